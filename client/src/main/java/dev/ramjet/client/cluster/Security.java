package dev.ramjet.client.cluster;

import static java.util.Objects.requireNonNull;

import dev.ramjet.protocol.AdminCommand;
import dev.ramjet.protocol.AdminMessage;
import dev.ramjet.protocol.AdminMessage.Part;
import dev.ramjet.protocol.Info;
import dev.ramjet.protocol.Password;
import dev.ramjet.protocol.ResultCode;
import io.netty.buffer.ByteBuf;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;
import org.springframework.security.crypto.bcrypt.BCrypt;

/**
 * What a new connection goes through before it carries requests: TLS, and then signing in. One
 * login's token serves for every further connection, to any node. Any thread may use it.
 */
public final class Security {
  /**
   * No node takes it. Without TLS it goes first, so that a port that wants TLS is never sent the
   * password in the clear.
   */
  private static final byte[] NO_TOKEN = new byte[1];

  private final @Nullable SSLContext tls;
  private final @Nullable String tlsName;
  private final List<String> seedHosts;
  private final String user;
  private final String credential;
  private final AtomicReference<byte[]> token;

  /**
   * @param tlsName null to expect each node's host
   * @param user empty for none
   */
  public Security(
      @Nullable SSLContext tls, @Nullable String tlsName, String user, String password) {
    this.tls = tls;
    this.tlsName = tlsName;
    seedHosts = List.of();
    this.user = user;
    credential = user.isEmpty() ? "" : Password.credential(password, BCrypt::hashpw);
    token = new AtomicReference<>(tls == null ? NO_TOKEN : new byte[0]);
  }

  private Security(Security shared, List<String> seedHosts) {
    tls = shared.tls;
    tlsName = shared.tlsName;
    this.seedHosts = seedHosts;
    user = shared.user;
    credential = shared.credential;
    token = shared.token;
  }

  /** For the cluster of these seeds. It shares this one's session. */
  public Security withSeeds(List<InetSocketAddress> seeds) {
    return new Security(this, seeds.stream().map(InetSocketAddress::getHostString).toList());
  }

  public boolean usesTls() {
    return tls != null;
  }

  SSLEngine engineFor(InetSocketAddress node) {
    SSLEngine engine = requireNonNull(tls).createSSLEngine(nameOf(node), node.getPort());
    engine.setUseClientMode(true);
    engine.setSSLParameters(checkingName(engine.getSSLParameters()));
    return engine;
  }

  /** Puts TLS, if there is any, on a socket that is connected. */
  public Socket secure(Socket socket, InetSocketAddress node) throws IOException {
    if (tls == null) {
      return socket;
    }
    SSLSocket secure =
        (SSLSocket) tls.getSocketFactory().createSocket(socket, nameOf(node), node.getPort(), true);
    secure.setSSLParameters(checkingName(secure.getSSLParameters()));
    try {
      secure.startHandshake();
    } catch (IOException e) {
      throw new IOException(explainHandshake(e));
    }
    return secure;
  }

  /**
   * Nodes name their peers by IP address, which certificates seldom have, so a seed's name serves.
   */
  private String nameOf(InetSocketAddress node) {
    String host = node.getHostString();
    if (tlsName != null) {
      return tlsName;
    }
    return isName(host) || seedHosts.contains(host)
        ? host
        : seedHosts.stream().filter(Security::isName).findFirst().orElse(host);
  }

  private static boolean isName(String host) {
    return !host.contains(":") && !NetUtil.isValidIpV4Address(host);
  }

  private static SSLParameters checkingName(SSLParameters parameters) {
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    return parameters;
  }

  static String explainHandshake(Throwable failure) {
    return "TLS failed: %s; check that the node has TLS, and its authority and name"
        .formatted(Dialer.describe(failure));
  }

  /** Why a node may have hung up at once. */
  public String explainSilence() {
    return tls == null ? "; it may want TLS" : "";
  }

  /** The first message that signs a connection in, or null if there is no user. */
  public @Nullable AdminMessage opening() {
    byte[] known = requireNonNull(token.get());
    if (user.isEmpty()) {
      return null;
    } else if (known.length == 0) {
      return login();
    }
    return AdminMessage.request(AdminCommand.AUTHENTICATE)
        .with(Part.USER, user)
        .with(Part.TOKEN, known);
  }

  private AdminMessage login() {
    return AdminMessage.request(AdminCommand.LOGIN)
        .with(Part.USER, user)
        .with(Part.CREDENTIAL, credential);
  }

  /** Reads the answer to a message. Returns the next, or null once the connection is signed in. */
  public @Nullable AdminMessage after(AdminMessage sent, ByteBuf answer) throws IOException {
    AdminMessage reply;
    try {
      reply = AdminMessage.read(answer);
    } catch (IllegalArgumentException e) {
      throw new IOException("its answer to a login is malformed");
    }
    if (reply.result() == ResultCode.OK || reply.result() == ResultCode.SECURITY_NOT_ENABLED) {
      if (reply.has(Part.TOKEN)) {
        token.set(reply.bytes(Part.TOKEN));
      }
      return null;
    }
    if (sent.has(Part.TOKEN)) {
      return login();
    }
    throw new IOException("cannot sign in as " + user + ": " + explain(reply.result()));
  }

  private static String explain(ResultCode refusal) {
    return switch (refusal) {
      case BAD_USER, BAD_PASSWORD, BAD_CREDENTIAL -> "the user or the password is wrong";
      case ADDRESS_NOT_ALLOWED -> "its roles do not allow this machine's address";
      case QUOTA_EXCEEDED -> "there were too many tries; wait a few seconds";
      case PARTITION_UNAVAILABLE -> "the node knows no users yet; its log says why";
      default -> "the server refused";
    };
  }

  /** Fails if the body of an info reply says that nobody is signed in. */
  public static void checkSignedIn(Map<String, String> answers) throws IOException {
    String refusal = Info.error(ResultCode.NOT_AUTHENTICATED, "");
    if (Stream.concat(answers.keySet().stream(), answers.values().stream())
        .anyMatch(text -> text.startsWith(refusal))) {
      throw new IOException("it wants a user and a password");
    }
  }
}
