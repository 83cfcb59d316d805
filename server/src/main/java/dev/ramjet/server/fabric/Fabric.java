package dev.ramjet.server.fabric;

import dev.ramjet.cluster.map.Member;
import dev.ramjet.cluster.stream.Wire;
import dev.ramjet.server.config.HostPort;
import dev.ramjet.server.lobby.Lobby;
import dev.ramjet.server.shard.Fatal;
import dev.ramjet.server.shard.Shard;
import dev.ramjet.server.shard.Shards;
import dev.ramjet.server.tls.Tls;
import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.LengthFieldBasedFrameDecoder;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Dials other nodes' shards, and passes each connection that they dial to the shard that it is for.
 *
 * <p>TLS starts once the connection is on its shard, since a handshake would leave reads pending as
 * it changes rings. The greeting in the clear then only names the shard, and the one that counts
 * follows inside TLS.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Whatever fails here, the connection closes.
public final class Fabric {
  private static final int CONNECT_MILLIS = 1000;
  private static final int HANDSHAKE_MILLIS = 3000;
  private static final Duration GREETING_TIME = Duration.ofSeconds(5);
  private static final byte WELCOME = 1;
  private static final byte START_TLS = 2;

  /** Takes a connection over, on its shard. Returns false to have it closed. */
  public interface Receiver {
    boolean accept(Greeting greeting, Shard shard, Channel channel);
  }

  private final Shards shards;
  private final String nodeId;
  private final long run;
  private final Tls tls;
  private final Lobby lobby = Lobby.forNodes("fabric");

  public Fabric(Shards shards, String nodeId, long run, Tls tls) {
    this.tls = tls;
    this.shards = shards;
    this.nodeId = nodeId;
    this.run = run;
  }

  /**
   * Connects a shard to a shard of a member. It calls {@code then} later, on that shard: with the
   * channel once the other side has taken it, or with null.
   */
  public void dial(
      Shard from,
      Member peer,
      int shard,
      @Nullable String namespace,
      Consumer<@Nullable Channel> then) {
    Greeting greeting =
        new Greeting(Wire.FORMAT_VERSION, nodeId, run, peer.profile().run(), shard, namespace);
    shards.runBlocking(() -> {
      InetSocketAddress address = HostPort.parse(peer.profile().addresses().fabric()).resolve();
      from.run(() -> connect(from, address, greeting, then));
    });
  }

  private void connect(
      Shard from, InetSocketAddress address, Greeting greeting, Consumer<@Nullable Channel> then) {
    if (address.isUnresolved() || from.isShuttingDown()) {
      then.accept(null);
      return;
    }
    Caller caller = new Caller(greeting, then);
    shards
        .transport()
        .configure(new Bootstrap())
        .group(from)
        .option(ChannelOption.TCP_NODELAY, true)
        .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, CONNECT_MILLIS)
        .handler(caller)
        .connect(address)
        .addListener(connected -> {
          if (!connected.isSuccess()) {
            caller.end(null);
          }
        });
  }

  /** Greets, and waits for the welcome. */
  private final class Caller extends SimpleChannelInboundHandler<ByteBuf> {
    private final Greeting greeting;
    private @Nullable Consumer<@Nullable Channel> then;
    private boolean awaitsTls = tls.isOn();

    Caller(Greeting greeting, Consumer<@Nullable Channel> then) {
      this.greeting = greeting;
      this.then = then;
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
      context.writeAndFlush((awaitsTls ? greeting.anonymous() : greeting).encode());
      context
          .executor()
          .schedule(
              () -> {
                if (then != null) {
                  context.close();
                }
              },
              awaitsTls ? HANDSHAKE_MILLIS : CONNECT_MILLIS,
              TimeUnit.MILLISECONDS);
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, ByteBuf answer) {
      if (answer.readableBytes() != 1 || answer.readByte() != (awaitsTls ? START_TLS : WELCOME)) {
        context.close();
      } else if (awaitsTls) {
        awaitsTls = false;
        tls.secure(context.channel(), Tls.Side.DIALS_NODE);
        context.channel().writeAndFlush(greeting.encode());
      } else {
        context.pipeline().remove(this);
        end(context.channel());
      }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
      end(null);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      context.close();
    }

    void end(@Nullable Channel channel) {
      Consumer<@Nullable Channel> once = then;
      then = null;
      if (once != null) {
        Fatal.guard(() -> once.accept(channel));
      }
    }
  }

  /** Returns what accepts connections once it is bound. */
  public ServerBootstrap prepare(Receiver receiver) {
    return shards
        .transport()
        .configure(new ServerBootstrap())
        .group(shards)
        .option(ChannelOption.SO_REUSEADDR, true)
        .childOption(ChannelOption.TCP_NODELAY, true)
        .childOption(ChannelOption.SO_KEEPALIVE, true)
        .childOption(ChannelOption.AUTO_READ, false)
        .childHandler(
            new ChannelInitializer<>() {
              @Override
              protected void initChannel(Channel channel) {
                channel.pipeline().addLast(new Doorman(receiver, tls.isOn()));
              }
            });
  }

  /**
   * Reads the greeting and no more, so that no read is pending when the connection changes rings.
   */
  private final class Doorman extends LengthFieldBasedFrameDecoder {
    private final Receiver receiver;
    private final boolean startsTls;
    private Lobby.Stay stay = () -> {};
    private boolean greeted;

    Doorman(Receiver receiver, boolean startsTls) {
      super(Greeting.MOST_BYTES, 0, Greeting.LENGTH_BYTES, 0, Greeting.LENGTH_BYTES);
      this.receiver = receiver;
      this.startsTls = startsTls;
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
      awaitGreeting(context);
    }

    private void awaitGreeting(ChannelHandlerContext context) {
      stay = lobby.enter(context.channel(), GREETING_TIME);
      context.read();
    }

    @Override
    protected @Nullable Object decode(ChannelHandlerContext context, ByteBuf in) throws Exception {
      ByteBuf json = greeted ? null : (ByteBuf) super.decode(context, in);
      if (json != null) {
        try {
          admit(context.channel(), Greeting.decode(json));
        } finally {
          json.release();
        }
      }
      return null;
    }

    private void admit(Channel channel, @Nullable Greeting greeting) {
      if (greeting == null
          || greeting.version() != Wire.FORMAT_VERSION
          || greeting.toRun() != run
          || greeting.shard() < 0
          || greeting.shard() >= shards.count()
          || (tls.isOn() && !startsTls && channel.eventLoop() != shards.get(greeting.shard()))) {
        channel.close();
        return;
      }
      greeted = true;
      stay.end();
      Shard shard = shards.get(greeting.shard());
      if (channel.eventLoop() == shard) {
        shard.run(() -> welcome(greeting, shard, channel));
      } else {
        channel
            .eventLoop()
            .execute(() ->
                channel
                    .deregister()
                    .addListener(left ->
                        shard
                            .register(channel)
                            .addListener(arrived -> welcome(greeting, shard, channel))));
      }
    }

    /** A decoder asks for more bytes until it has passed a message on, and this one passes none. */
    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
      if (!greeted) {
        context.read();
      }
    }

    private void welcome(Greeting greeting, Shard shard, Channel channel) {
      if (!channel.isActive()) {
        return;
      }
      channel.pipeline().remove(this);
      if (startsTls) {
        channel.writeAndFlush(channel.alloc().directBuffer(1).writeByte(START_TLS));
        tls.secure(channel, Tls.Side.ACCEPTS_NODE);
        Doorman inner = new Doorman(receiver, false);
        inner.awaitGreeting(channel.pipeline().addLast(inner).context(inner));
      } else if (receiver.accept(greeting, shard, channel)) {
        channel.writeAndFlush(channel.alloc().directBuffer(1).writeByte(WELCOME));
        channel.config().setAutoRead(true);
      } else {
        channel.close();
      }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      context.close();
    }
  }
}
