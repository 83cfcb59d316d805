package dev.ramjet.server.control;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.ramjet.cluster.control.Message;
import dev.ramjet.cluster.control.Voter;
import dev.ramjet.server.config.HostPort;
import dev.ramjet.server.lobby.Lobby;
import dev.ramjet.server.shard.Fatal;
import dev.ramjet.server.tls.Tls;
import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.codec.LengthFieldBasedFrameDecoder;
import io.netty.handler.codec.LengthFieldPrepender;
import io.netty.handler.timeout.ReadTimeoutHandler;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The control port's connections. A node dials each voter, and that one connection carries its
 * reports and its Raft calls. The control thread only, but for {@link #call}.
 *
 * <pre>
 * | length:4 | 0 | message |
 * | length:4 | 1 | call:8 | Raft request |
 * | length:4 | 2, or 3 for a failure | call:8 | Raft reply |
 * </pre>
 */
@SuppressWarnings("FutureReturnValueIgnored") // Whatever fails here, the connection closes.
final class ControlLinks {
  private static final int MOST_FRAME_BYTES = 64 << 20;
  private static final int MOST_CALLERS = 4096;
  private static final Duration FIRST_FRAME_TIME = Duration.ofSeconds(5);
  private static final int CONNECT_MILLIS = 1000;
  private static final long REDIAL_NANOS = Duration.ofMillis(50).toNanos();

  /** A cut connection is dialed anew, since TCP would take long to notice that it has healed. */
  private static final int SILENCE_SECONDS = 2;

  private static final byte MESSAGE = 0;
  private static final byte CALL = 1;
  private static final byte REPLY = 2;
  private static final byte FAILURE = 3;

  /** Takes what arrives. */
  interface Receiver {
    void fromVoter(String address, Message message);

    void fromAgent(Voter.Caller caller, Message message);

    void onClosed(Voter.Caller caller);

    CompletableFuture<byte[]> onRaftCall(byte[] request);
  }

  private final EventLoop thread;
  private final Executor blocking;
  private final Tls tls;
  private final Receiver receiver;
  private final Map<String, Outgoing> byAddress = new HashMap<>();
  private final Map<String, String> addressesByVoter = new HashMap<>();
  private final Lobby lobby = Lobby.forNodes("control");
  private int callers;

  ControlLinks(EventLoop thread, Executor blocking, Tls tls, Receiver receiver) {
    this.tls = tls;
    this.thread = thread;
    this.blocking = blocking;
    this.receiver = receiver;
  }

  ServerBootstrap prepare() {
    return new ServerBootstrap()
        .group(thread)
        .channel(NioServerSocketChannel.class)
        .option(ChannelOption.SO_REUSEADDR, true)
        .childOption(ChannelOption.TCP_NODELAY, true)
        .childHandler(pipeline(Tls.Side.ACCEPTS_NODE, Incoming::new));
  }

  private ChannelInitializer<Channel> pipeline(Tls.Side side, Supplier<ChannelHandler> last) {
    return new ChannelInitializer<>() {
      @Override
      protected void initChannel(Channel channel) {
        tls.secure(channel, side);
        channel
            .pipeline()
            .addLast(
                new ReadTimeoutHandler(SILENCE_SECONDS),
                new LengthFieldBasedFrameDecoder(
                    MOST_FRAME_BYTES, 0, Integer.BYTES, 0, Integer.BYTES),
                new LengthFieldPrepender(Integer.BYTES),
                last.get());
      }
    };
  }

  /** A message that finds no connection, or a full one, is dropped. It will be said again. */
  void send(String address, Message message) {
    Outgoing link = byAddress.get(address);
    if (link == null || (link.closed && System.nanoTime() - link.dialedAtNanos > REDIAL_NANOS)) {
      link = new Outgoing(address);
      byAddress.put(address, link);
      link.dial();
    }
    link.send(message);
  }

  /** Makes a Raft call to wherever a voter last answered from. Any thread may. */
  CompletableFuture<byte[]> call(String voterId, byte[] request) {
    CompletableFuture<byte[]> reply = new CompletableFuture<>();
    thread.execute(() -> {
      Outgoing link = byAddress.get(addressesByVoter.getOrDefault(voterId, ""));
      if (link == null || link.channel == null || link.closed) {
        reply.completeExceptionally(new IOException("no connection to " + voterId));
      } else {
        link.calls.put(++link.lastCall, reply);
        link.channel.writeAndFlush(
            Unpooled.buffer().writeByte(CALL).writeLong(link.lastCall).writeBytes(request));
      }
    });
    return reply;
  }

  private abstract static class End extends SimpleChannelInboundHandler<ByteBuf>
      implements Voter.Caller {
    @Nullable Channel channel;

    @Override
    public void send(Message message) {
      if (channel != null && channel.isWritable()) {
        channel.writeAndFlush(
            Unpooled.buffer().writeByte(MESSAGE).writeBytes(ControlCodec.encode(message)));
      }
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, ByteBuf frame) throws IOException {
      byte kind = frame.readByte();
      if (kind == MESSAGE) {
        Message message = ControlCodec.decodeMessage(frame);
        Fatal.guard(() -> onMessage(message));
      } else {
        onRaft(kind, frame.readLong(), ByteBufUtil.getBytes(frame));
      }
    }

    abstract void onMessage(Message message);

    abstract void onRaft(byte kind, long call, byte[] bytes);

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      context.close();
    }
  }

  private final class Outgoing extends End {
    final String address;
    final long dialedAtNanos = System.nanoTime();
    final Map<Long, CompletableFuture<byte[]>> calls = new HashMap<>();
    long lastCall;
    boolean closed;

    Outgoing(String address) {
      this.address = address;
    }

    /** The name is looked up afresh each time. */
    void dial() {
      CompletableFuture.supplyAsync(() -> HostPort.parse(address).resolve(), blocking)
          .thenAcceptAsync(
              resolved -> {
                closed = resolved.isUnresolved();
                if (!closed) {
                  new Bootstrap()
                      .group(thread)
                      .channel(NioSocketChannel.class)
                      .option(ChannelOption.TCP_NODELAY, true)
                      .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, CONNECT_MILLIS)
                      .handler(pipeline(Tls.Side.DIALS_NODE, () -> this))
                      .connect(resolved)
                      .addListener(connected -> closed |= !connected.isSuccess());
                }
              },
              thread);
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
      channel = context.channel();
    }

    @Override
    void onMessage(Message message) {
      if (message instanceof Message.Pulse pulse) {
        addressesByVoter.put(pulse.voterId(), address);
      }
      receiver.fromVoter(address, message);
    }

    @Override
    void onRaft(byte kind, long call, byte[] bytes) {
      CompletableFuture<byte[]> reply = calls.remove(call);
      if (reply != null && kind == REPLY) {
        reply.complete(bytes);
      } else if (reply != null) {
        reply.completeExceptionally(new IOException(new String(bytes, UTF_8)));
      }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
      closed = true;
      calls
          .values()
          .forEach(reply ->
              reply.completeExceptionally(
                  new IOException("the connection to " + address + " closed")));
      calls.clear();
    }
  }

  /** With TLS, only a node gets a frame through. Until then it takes no node's place. */
  private final class Incoming extends End {
    private Lobby.@Nullable Stay stay;

    @Override
    public void channelActive(ChannelHandlerContext context) {
      channel = context.channel();
      stay = lobby.enter(channel, FIRST_FRAME_TIME);
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, ByteBuf frame) throws IOException {
      if (stay != null) {
        stay.end();
        stay = null;
        if (++callers > MOST_CALLERS) {
          context.close();
        }
      }
      super.channelRead0(context, frame);
    }

    @Override
    void onMessage(Message message) {
      receiver.fromAgent(this, message);
    }

    @Override
    void onRaft(byte kind, long call, byte[] bytes) {
      receiver
          .onRaftCall(bytes)
          .whenComplete((reply, failure) ->
              requireNonNull(channel)
                  .writeAndFlush(
                      Unpooled.buffer()
                          .writeByte(failure == null ? REPLY : FAILURE)
                          .writeLong(call)
                          .writeBytes(
                              failure == null ? reply : failure.toString().getBytes(UTF_8))));
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
      callers -= stay == null ? 1 : 0;
      receiver.onClosed(this);
    }
  }
}
