package dev.ramjet.client.cluster;

import static java.util.Objects.requireNonNull;

import dev.ramjet.protocol.AdminCommand;
import dev.ramjet.protocol.AdminMessage;
import dev.ramjet.protocol.AdminMessage.Part;
import dev.ramjet.protocol.Info;
import dev.ramjet.protocol.Password;
import dev.ramjet.protocol.ResultCode;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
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
  private final @Nullable SSLContext tls;
  private final UnaryOperator<String> tlsNameOfHost;
  private final String user;
  private final String credential;
  private final AtomicReference<byte[]> token = new AtomicReference<>(new byte[0]);

  /**
   * @param user empty for none
   */
  public Security(
      @Nullable SSLContext tls, UnaryOperator<String> tlsNameOfHost, String user, String password) {
    this.tls = tls;
    this.tlsNameOfHost = tlsNameOfHost;
    this.user = user;
    credential = user.isEmpty() ? "" : Password.credential(password, BCrypt::hashpw);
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

  private String nameOf(InetSocketAddress node) {
    return tlsNameOfHost.apply(node.getHostString());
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
    if (known.length == 0) {
      return user.isEmpty() ? null : login();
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
