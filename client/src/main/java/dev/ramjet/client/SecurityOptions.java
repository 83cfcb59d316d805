package dev.ramjet.client;

import static java.util.Objects.requireNonNull;

import dev.ramjet.client.cluster.Security;
import dev.ramjet.protocol.Password;
import dev.ramjet.protocol.PemFile;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.NoSuchAlgorithmException;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/**
 * Whom a client trusts, and who it says that it is. Each method returns a new value, so options are
 * safe to keep and to share.
 */
public final class SecurityOptions {
  private static final SecurityOptions NONE = new SecurityOptions(null, null, "", "");

  private final @Nullable SSLContext tls;
  private final @Nullable String tlsName;
  private final String user;
  private final String password;
  private @Nullable Security security;

  private SecurityOptions(
      @Nullable SSLContext tls, @Nullable String tlsName, String user, String password) {
    this.tls = tls;
    this.tlsName = tlsName;
    this.user = user;
    this.password = password;
  }

  /** No TLS and no user. */
  public static SecurityOptions none() {
    return NONE;
  }

  /** Uses TLS, and trusts the authorities that the JVM does. */
  public SecurityOptions withTls() {
    try {
      return withTls(SSLContext.getDefault());
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("the JVM's own settings for TLS do not work", e);
    }
  }

  /**
   * Uses TLS, and trusts only the authorities in a PEM file.
   *
   * @throws IOException if it cannot be read, or holds none
   */
  public SecurityOptions withTls(Path authorities) throws IOException {
    try {
      TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
      trust.init(PemFile.read(authorities).authorities());
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, trust.getTrustManagers(), null);
      return withTls(context);
    } catch (GeneralSecurityException e) {
      throw new IOException("cannot trust " + authorities + ": " + e.getMessage(), e);
    }
  }

  /** Uses TLS with a context of your own. */
  public SecurityOptions withTls(SSLContext context) {
    return new SecurityOptions(requireNonNull(context), tlsName, user, password);
  }

  /**
   * Uses TLS, and expects this name in each node's certificate. The default is the host that is
   * dialed or, for a peer that is known only by its IP address, the first seed that is a name.
   */
  public SecurityOptions withTlsName(String name) {
    if (!name.matches("[\\w.-]+")) {
      throw new IllegalArgumentException("a TLS name is a DNS name, unlike " + Checks.quote(name));
    }
    return new SecurityOptions(tls == null ? withTls().tls : tls, name, user, password);
  }

  /** Signs in to nodes that ask for it. Without TLS, whoever sees the traffic could do the same. */
  public SecurityOptions withUser(String name, String password) {
    if (name.isEmpty() || password.isEmpty()) {
      throw new IllegalArgumentException("neither a user's name nor its password may be empty");
    }
    return new SecurityOptions(tls, tlsName, name, password);
  }

  /**
   * The same with a password that is a file's one line.
   *
   * @throws IOException if it cannot be read, or holds anything else
   */
  public SecurityOptions withUser(String name, Path passwordFile) throws IOException {
    return withUser(name, Password.read(passwordFile));
  }

  /** Empty without TLS. */
  public Optional<SSLContext> tls() {
    return Optional.ofNullable(tls);
  }

  /** The name that is expected in the certificate of a host. */
  public String tlsNameOf(String host) {
    return tlsName == null ? host : tlsName;
  }

  /** Empty if it does not sign in. */
  public String user() {
    return user;
  }

  /** Empty if it does not sign in. */
  public String password() {
    return password;
  }

  /** All who use these options share one session, and the password is hashed once. */
  synchronized Security security() {
    if (security == null) {
      security = new Security(tls, tlsName, user, password);
    }
    return security;
  }
}
