package dev.ramjet.bench.driver;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Sends {@code mg} and {@code ms}. A key is its number in decimal, which is Memcached's cheapest.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write closes its connection.
final class MemcachedDriver implements Driver {
  private final EventLoopGroup loops;
  private final List<Connection> connections = new ArrayList<>();
  private int callers;

  MemcachedDriver(Target target, int connectionCount) throws UnreachableException {
    boolean epoll = Epoll.isAvailable();
    loops =
        new MultiThreadIoEventLoopGroup(
            Runtime.getRuntime().availableProcessors(),
            epoll ? EpollIoHandler.newFactory() : NioIoHandler.newFactory());
    URI address = URI.create("memcached://" + target.host());
    for (int i = 0; i < connectionCount; i++) {
      Bootstrap bootstrap = new Bootstrap().group(loops);
      bootstrap.channel(epoll ? EpollSocketChannel.class : NioSocketChannel.class);
      ArrayDeque<Answers> awaiting = new ArrayDeque<>();
      ChannelFuture connected =
          bootstrap
              .handler(new Replies(awaiting))
              .connect(address.getHost(), address.getPort())
              .awaitUninterruptibly();
      if (!connected.isSuccess()) {
        close();
        throw new UnreachableException(
            "no Memcached answers at " + target.host(), connected.cause());
      }
      connections.add(new Connection(connected.channel(), awaiting));
    }
  }

  @Override
  public Caller newCaller(Answers answers) {
    Connection connection = connections.get(callers++ % connections.size());
    return new Caller() {
      @Override
      public void read(long key) {
        connection.send("mg " + key + " v\r\n", null, answers);
      }

      @Override
      public void write(long key, byte[] value) {
        connection.send("ms " + key + " " + value.length + "\r\n", value, answers);
      }
    };
  }

  @Override
  public Optional<ThreadFactory> callerThreads() {
    return Optional.empty();
  }

  @Override
  public void close() {
    loops.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
  }

  /** The calls of one turn of its loop leave in one write. */
  private static final class Connection {
    private final Channel channel;
    private final ArrayDeque<Answers> awaiting;
    private @Nullable ByteBuf gathered;

    Connection(Channel channel, ArrayDeque<Answers> awaiting) {
      this.channel = channel;
      this.awaiting = awaiting;
    }

    void send(String line, byte @Nullable [] value, Answers answers) {
      if (!channel.eventLoop().inEventLoop()) {
        channel.eventLoop().execute(() -> send(line, value, answers));
        return;
      }
      if (!channel.isActive()) {
        answers.onFailure(new IOException("the connection to Memcached is closed"));
        return;
      }
      if (gathered == null) {
        gathered = channel.alloc().ioBuffer();
        channel.eventLoop().execute(this::flush);
      }
      gathered.writeCharSequence(line, US_ASCII);
      if (value != null) {
        gathered.writeBytes(value).writeByte('\r').writeByte('\n');
      }
      awaiting.add(answers);
    }

    private void flush() {
      channel.writeAndFlush(gathered, channel.voidPromise());
      gathered = null;
    }
  }

  /** Replies come in the order of their calls. */
  private static final class Replies extends ByteToMessageDecoder {
    private static final int LINE_END_BYTES = 2;

    private final ArrayDeque<Answers> awaiting;
    private boolean hasHeard;

    Replies(ArrayDeque<Answers> awaiting) {
      this.awaiting = awaiting;
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
      hasHeard = true;
      for (int length; (length = in.bytesBefore((byte) '\r')) >= 0; ) {
        String line = in.toString(in.readerIndex(), length, US_ASCII);
        int valueBytes = line.startsWith("VA ") ? Integer.parseInt(line.substring(3).strip()) : -1;
        int restBytes = valueBytes < 0 ? 0 : valueBytes + LINE_END_BYTES;
        if (in.readableBytes() < length + LINE_END_BYTES + restBytes) {
          return;
        }
        in.skipBytes(length + LINE_END_BYTES);
        if (valueBytes < 0) {
          answer(line.strip(), awaiting.remove());
        } else {
          byte[] value = new byte[valueBytes];
          in.readBytes(value).skipBytes(LINE_END_BYTES);
          awaiting.remove().onRead(value);
        }
      }
    }

    private static void answer(String line, Answers answers) {
      switch (line) {
        case "EN" -> answers.onRead(null);
        case "HD" -> answers.onWritten();
        default -> answers.onFailure(new IOException("Memcached says " + line));
      }
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
      watch(context.channel(), false);
    }

    /** Hangs up once calls have waited for a whole timeout without a byte. */
    private void watch(Channel channel, boolean wasAwaited) {
      if (wasAwaited && !hasHeard) {
        channel.close();
      } else if (channel.isActive()) {
        hasHeard = false;
        boolean isAwaited = !awaiting.isEmpty();
        channel
            .eventLoop()
            .schedule(() -> watch(channel, isAwaited), TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
      }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      context.close();
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) throws Exception {
      super.channelInactive(context);
      while (!awaiting.isEmpty()) {
        awaiting.remove().onFailure(new IOException("Memcached hung up or stopped answering"));
      }
    }
  }
}
