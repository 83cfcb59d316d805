package dev.ramjet.server.tls;

import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.Collection;
import java.util.List;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509ExtendedTrustManager;
import javax.net.ssl.X509TrustManager;

/**
 * Takes a certificate for a node's only if it could serve the cluster's clients: signed by the
 * authority, fit for a server, and with the cluster's own name. The same authority may so sign for
 * clients and for other clusters. Which side has dialed makes no difference.
 */
final class NodeTrust extends X509ExtendedTrustManager {
  private static final int DNS_NAME = 2;

  /** What TLS 1.3 calls its key exchange, which asks that the key may sign. */
  private static final String KEY_EXCHANGE = "UNKNOWN";

  private final X509TrustManager authorities;
  private final String name;

  NodeTrust(KeyStore trusted, String name) throws GeneralSecurityException {
    this.name = name;
    TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
    factory.init(trusted);
    authorities = (X509TrustManager) factory.getTrustManagers()[0];
  }

  void check(X509Certificate[] chain) throws CertificateException {
    try {
      authorities.checkServerTrusted(chain, KEY_EXCHANGE);
    } catch (CertificateException e) {
      throw new CertificateException(
          "the certificate is not a server's that tls.ca has signed (" + e.getMessage() + ")");
    }
    Collection<List<?>> names = chain[0].getSubjectAlternativeNames();
    if (names == null || names.stream().noneMatch(this::isClusterName)) {
      throw new CertificateException(
          "the certificate lacks tls.name, " + name + ", among its DNS names");
    }
  }

  /** No wildcard counts, as it would make a node of every server in a domain. */
  private boolean isClusterName(List<?> typeAndValue) {
    return typeAndValue.get(0).equals(DNS_NAME)
        && name.equalsIgnoreCase((String) typeAndValue.get(1));
  }

  @Override
  public X509Certificate[] getAcceptedIssuers() {
    return authorities.getAcceptedIssuers();
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String type) throws CertificateException {
    check(chain);
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String type, Socket socket)
      throws CertificateException {
    check(chain);
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String type, SSLEngine engine)
      throws CertificateException {
    check(chain);
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String type) throws CertificateException {
    check(chain);
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String type, Socket socket)
      throws CertificateException {
    check(chain);
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String type, SSLEngine engine)
      throws CertificateException {
    check(chain);
  }
}
