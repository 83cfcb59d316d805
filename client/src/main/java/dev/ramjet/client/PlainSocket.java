package dev.ramjet.client;

import dev.ramjet.client.cluster.Security;
import dev.ramjet.protocol.AdminMessage;
import dev.ramjet.protocol.Frame;
import dev.ramjet.protocol.Info;
import io.netty.buffer.ByteBuf;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A blocking connection that carries Aerospike's own frames. Any thread may close it. */
final class PlainSocket implements Closeable {
  private static final int CONNECT_MILLIS = 2000;
  private static final int MOST_BODY_BYTES = 128 << 20;

  private static final Duration SIGN_IN_TIMEOUT = Duration.ofSeconds(10);

  private final Security security;

  /** Closing this one never waits for a write, as closing TLS would. */
  private final Socket plain;

  private Socket socket;
  private boolean hasHeard;
  private InputStream in = InputStream.nullInputStream();

  PlainSocket(Security security) {
    this(security, new Socket());
  }

  PlainSocket(Security security, Socket unconnected) {
    this.security = security;
    plain = socket = unconnected;
  }

  /** Asks on a connection of its own, and returns the answer to each command. */
  static Map<String, String> info(
      Security security, InetSocketAddress node, List<String> commands, Duration timeout)
      throws IOException {
    ByteBuf request = Ops.newBuffer(0);
    commands.forEach(command -> Info.writeCommand(request, command));
    try (PlainSocket socket = new PlainSocket(security)) {
      socket.connect(node);
      socket.send(Frame.TYPE_INFO, request);
      byte[] body = socket.receive(Frame.TYPE_INFO, timeout);
      Map<String, String> answers = Info.answers(Ops.view(body), 0, body.length);
      Security.checkSignedIn(answers);
      return answers;
    }
  }

  /** As users write it. */
  static String nameOf(InetSocketAddress node) {
    String host = node.getHostString();
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + node.getPort();
  }

  void connect(InetSocketAddress node) throws IOException {
    InetSocketAddress resolved = new InetSocketAddress(node.getHostString(), node.getPort());
    if (resolved.isUnresolved()) {
      throw new IOException("there is no such host");
    }
    plain.connect(resolved, CONNECT_MILLIS);
    plain.setTcpNoDelay(true);
    waitAtMost(SIGN_IN_TIMEOUT.toNanos());
    socket = security.secure(plain, node);
    in = new BufferedInputStream(socket.getInputStream());
    for (AdminMessage message = security.opening(); message != null; ) {
      ByteBuf body = Ops.newBuffer(0);
      message.write(body);
      send(Frame.TYPE_ADMIN, body);
      message = security.after(message, Ops.view(receive(Frame.TYPE_ADMIN, SIGN_IN_TIMEOUT)));
    }
  }

  /** For a caller that takes the connection over, with nothing left to read. */
  Socket socket() {
    return socket;
  }

  boolean isConnected() {
    return socket.isConnected();
  }

  void send(int type, ByteBuf body) throws IOException {
    ByteBuf out = Ops.newBuffer(Frame.HEADER_BYTES + body.readableBytes());
    int frame = Frame.begin(out);
    Frame.finish(out.writeBytes(body), frame, type);
    socket.getOutputStream().write(out.array(), 0, out.writerIndex());
  }

  /** Whether something came in time, be it only the connection's end. */
  boolean awaitArrival(long timeoutNanos) throws IOException {
    waitAtMost(timeoutNanos);
    try {
      in.mark(1);
      in.read();
      in.reset();
      return true;
    } catch (SocketTimeoutException e) {
      return false;
    }
  }

  /** The body of the next frame. The timeout is for each silence. */
  byte[] receive(int type, Duration timeout) throws IOException {
    waitAtMost(timeout.toNanos());
    ByteBuf header = Ops.view(read(Frame.HEADER_BYTES));
    if (!Frame.hasKnownVersion(header, 0)
        || Frame.type(header, 0) != type
        || Frame.bodyLength(header, 0) > MOST_BODY_BYTES) {
      throw new IOException(
          "what answers there is not a node's client port" + security.explainSilence());
    }
    return read((int) Frame.bodyLength(header, 0));
  }

  private byte[] read(int length) throws IOException {
    byte[] bytes = in.readNBytes(length);
    if (bytes.length < length) {
      throw new IOException("it hung up" + (hasHeard ? "" : security.explainSilence()));
    }
    hasHeard = true;
    return bytes;
  }

  /** To a socket, zero would mean for ever. */
  private void waitAtMost(long nanos) throws IOException {
    long millis = Math.min(TimeUnit.NANOSECONDS.toMillis(nanos), Integer.MAX_VALUE);
    socket.setSoTimeout((int) Math.max(1, millis));
  }

  @Override
  public void close() throws IOException {
    plain.close();
  }
}
