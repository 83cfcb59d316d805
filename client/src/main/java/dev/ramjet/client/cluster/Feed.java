package dev.ramjet.client.cluster;

import dev.ramjet.protocol.NodeView;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.EventLoop;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One request's long reply, which a thread takes at its own pace. It has a connection to itself: to
 * slow the node down it stops reading, and to cancel it closes, and no other call feels either.
 */
public final class Feed implements AutoCloseable {
  /**
   * Some whole messages.
   *
   * @param reason the node's words for a refusal among them, or empty
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Part(byte[] messages, String reason) {}

  /** The socket's own buffers hold more. */
  private static final int PARTS_READ_AHEAD = 2;

  /** The reader keeps its own time. */
  private static final long NO_DEADLINE_NANOS = Long.MAX_VALUE / 2;

  /** Parts, and perhaps at last a string that says why no more will come. */
  private final BlockingQueue<Object> arrivals = new LinkedBlockingQueue<>();

  private final CompletableFuture<Connection> connection = new CompletableFuture<>();
  private volatile String node;

  private Feed(InetSocketAddress address) {
    node = Addresses.format(address);
  }

  static Feed open(
      EventLoop loop, InetSocketAddress node, Settings settings, int bodyType, byte[] message) {
    Feed feed = new Feed(node);
    Request request = feed.new Request(bodyType, message);
    Dialer.dial(
        loop,
        node,
        settings,
        request,
        (opened, failure) -> {
          if (failure != null) {
            feed.arrivals.add(Dialer.describe(failure));
          } else {
            feed.connection.complete(opened.connection());
            opened.connection().send(request);
            feed.node = Objects.requireNonNull(request.node);
          }
        });
    return feed;
  }

  public String node() {
    return node;
  }

  /**
   * Returns null if nothing came in time.
   *
   * @throws IOException if the connection is lost
   */
  public @Nullable Part take(long timeoutNanos) throws IOException, InterruptedException {
    Object arrival = arrivals.poll(timeoutNanos, TimeUnit.NANOSECONDS);
    if (arrival instanceof String why) {
      throw new IOException(why);
    }
    if (arrival != null) {
      pace();
    }
    return (Part) arrival;
  }

  private void pace() {
    connection.join().setReading(() -> arrivals.size() < PARTS_READ_AHEAD);
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored")
  public void close() {
    connection.thenAccept(Connection::close);
  }

  private final class Request extends Call implements Connection.Owner {
    private final int bodyType;
    private final byte[] message;

    Request(int bodyType, byte[] message) {
      super("", 0, System.nanoTime() + NO_DEADLINE_NANOS);
      this.bodyType = bodyType;
      this.message = message;
    }

    @Override
    protected int bodyType() {
      return bodyType;
    }

    @Override
    protected void writeBody(ByteBuf out) {
      out.writeBytes(message);
    }

    @Override
    protected boolean isRepeatable() {
      return false;
    }

    @Override
    protected Verdict onReply(ByteBuf buffer, int offset, int length, String reason) {
      arrivals.add(new Part(ByteBufUtil.getBytes(buffer, offset, length), reason));
      pace();
      return Verdict.ACCEPTED;
    }

    @Override
    protected void onFailure(Failure failure, boolean unanswered) {
      arrivals.add(Objects.requireNonNullElse(setback(), "the connection was lost"));
    }

    @Override
    public void onUndelivered(Call call) {
      onFailure(Failure.CONNECTION_LOST, false);
    }

    @Override
    public void onPush(NodeView view) {}

    @Override
    public void onClosed(Connection closed) {}
  }
}
