package dev.ramjet.server.tls;

import static java.util.Objects.requireNonNull;

import dev.ramjet.protocol.PemFile;
import dev.ramjet.server.config.TlsConfig;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProtocols;
import io.netty.handler.ssl.SslProvider;
import java.io.IOException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;

/** What one version of the node's files comes to, checked and ready to make connections with. */
final class Contexts {
  /** Aerospike's Java client offers only 1.2 unless it is told otherwise. */
  private static final List<String> PROTOCOLS =
      List.of(SslProtocols.TLS_v1_3, SslProtocols.TLS_v1_2);

  /** All have forward secrecy and authenticated encryption. */
  private static final List<String> CIPHERS =
      List.of(
          "TLS_AES_128_GCM_SHA256",
          "TLS_AES_256_GCM_SHA384",
          "TLS_CHACHA20_POLY1305_SHA256",
          "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256",
          "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256",
          "TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384",
          "TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384");

  /** The files' texts at one moment. */
  record Files(PemFile certificate, PemFile key, @Nullable PemFile ca) {
    static Files read(TlsConfig config) throws IOException {
      TlsConfig.Nodes nodes = config.nodes();
      return new Files(
          PemFile.read(config.certificate()),
          PemFile.read(config.key()),
          nodes == null ? null : PemFile.read(nodes.ca()));
    }
  }

  private final Files files;
  private final List<X509Certificate> chain;
  private final PrivateKey key;
  private final Map<Tls.Side, SslContext> bySide = new EnumMap<>(Tls.Side.class);

  Contexts(Files files, TlsConfig config, Instant now) throws IOException {
    this.files = files;
    chain = files.certificate().certificates();
    checkUsable(now);
    key = PrivateKeys.read(files.key(), chain.getFirst().getPublicKey());
    bySide.put(Tls.Side.ACCEPTS_CLIENT, forServer().build());
    if (files.ca() != null) {
      NodeTrust trust = trust(files.ca(), requireNonNull(config.nodes()).name());
      bySide.put(Tls.Side.ACCEPTS_NODE, betweenNodes(forServer(), trust));
      bySide.put(
          Tls.Side.DIALS_NODE,
          betweenNodes(SslContextBuilder.forClient().keyManager(key, chain), trust));
    }
  }

  private void checkUsable(Instant now) throws IOException {
    String algorithm = chain.getFirst().getPublicKey().getAlgorithm();
    if (!Set.of("RSA", "EC").contains(algorithm)) {
      throw new IOException(
          "%s has a key of type %s; use RSA or ECDSA".formatted(files.certificate(), algorithm));
    }
    if (now.isAfter(expiry())) {
      throw new IOException("%s expired at %s; renew it".formatted(files.certificate(), expiry()));
    }
    Instant start = chain.getFirst().getNotBefore().toInstant();
    if (now.isBefore(start)) {
      throw new IOException(
          "%s is not valid before %s; check this machine's clock"
              .formatted(files.certificate(), start));
    }
  }

  private NodeTrust trust(PemFile ca, String name) throws IOException {
    try {
      NodeTrust trust = new NodeTrust(ca.authorities(), name);
      trust.check(chain.toArray(X509Certificate[]::new));
      return trust;
    } catch (GeneralSecurityException e) {
      throw new IOException(
          "other nodes would refuse %s: %s".formatted(files.certificate(), e.getMessage()), e);
    }
  }

  private SslContextBuilder forServer() {
    return SslContextBuilder.forServer(key, chain).protocols(PROTOCOLS).ciphers(CIPHERS);
  }

  private static SslContext betweenNodes(SslContextBuilder builder, NodeTrust trust)
      throws IOException {
    return builder
        .protocols(SslProtocols.TLS_v1_3)
        .trustManager(trust)
        .clientAuth(ClientAuth.REQUIRE)
        .endpointIdentificationAlgorithm(null) // The trust manager checks the name.
        .build();
  }

  Files files() {
    return files;
  }

  Instant expiry() {
    return chain.getFirst().getNotAfter().toInstant();
  }

  SslContext of(Tls.Side side) {
    return requireNonNull(bySide.get(side));
  }

  /** For a blocking socket that a client has dialed. */
  Socket secure(Socket accepted) throws IOException {
    var context = (JdkSslContext) forServer().sslProvider(SslProvider.JDK).build();
    var socket =
        (SSLSocket) context.context().getSocketFactory().createSocket(accepted, null, true);
    socket.setEnabledProtocols(PROTOCOLS.toArray(String[]::new));
    socket.setEnabledCipherSuites(CIPHERS.toArray(String[]::new));
    return socket;
  }
}
