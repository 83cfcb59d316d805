package dev.ramjet.client.cluster;

import dev.ramjet.protocol.AdminMessage;
import dev.ramjet.protocol.Envelope;
import dev.ramjet.protocol.Frame;
import dev.ramjet.protocol.Handshake;
import dev.ramjet.protocol.Info;
import dev.ramjet.protocol.NodeView;
import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.ssl.SslHandler;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Opens one connection: connects, signs in, switches to envelopes, and waits for the node's first
 * push.
 */
final class Dialer extends ByteToMessageDecoder {
  /** A connection that is ready for calls, and what its node said. */
  record Opened(Connection connection, Handshake handshake, NodeView view) {}

  private static final int MOST_FRAME_BYTES = 4 << 20;
  private static final String NOT_RAMJET = "what answers there is not a Ramjet node's client port";

  /** One read takes all that has come, even if the last ones found little. */
  private static final AdaptiveRecvByteBufAllocator READ_SIZES =
      new AdaptiveRecvByteBufAllocator(16 << 10, 16 << 10, 256 << 10);

  private final InetSocketAddress address;
  private final Connection.Owner owner;
  private final CompletableFuture<Opened> opened = new CompletableFuture<>();
  private final Security security;
  private @Nullable AdminMessage signingIn;
  private @Nullable Handshake handshake;

  private Dialer(InetSocketAddress address, Security security, Connection.Owner owner) {
    this.address = address;
    this.security = security;
    this.owner = owner;
  }

  /**
   * @param then hears of the outcome on the loop, before the owner hears anything; a failure's
   *     message is fit for a user
   */
  @SuppressWarnings("FutureReturnValueIgnored")
  static void dial(
      EventLoop loop,
      InetSocketAddress address,
      Settings settings,
      Connection.Owner owner,
      BiConsumer<Opened, Throwable> then) {
    Dialer dialer = new Dialer(address, settings.security(), owner);
    dialer.opened.whenComplete(then);
    IoThreads.run(loop, () -> dialer.connect(loop, settings.connectTimeout()));
  }

  @SuppressWarnings("FutureReturnValueIgnored")
  private void connect(EventLoop loop, Duration timeout) {
    if (loop.isShuttingDown()) {
      fail("the client is closed");
      return;
    }
    Channel channel =
        new Bootstrap()
            .group(loop)
            .channel(NioSocketChannel.class)
            .option(ChannelOption.TCP_NODELAY, true)
            .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, 0)
            .option(ChannelOption.RECVBUF_ALLOCATOR, READ_SIZES)
            .handler(this)
            .connect(address)
            .addListener(connected -> {
              if (!connected.isSuccess()) {
                fail(describe(connected.cause()));
              }
            })
            .channel();
    Future<?> timer =
        loop.schedule(
            () -> fail("no answer in " + timeout.toMillis() + " ms"),
            timeout.toNanos(),
            TimeUnit.NANOSECONDS);
    opened.whenComplete((success, failure) -> {
      timer.cancel(false);
      if (failure != null && channel.isRegistered()) {
        channel.close();
      }
    });
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored")
  public void channelActive(ChannelHandlerContext context) {
    if (!security.usesTls()) {
      ask(context, security.opening());
      return;
    }
    SslHandler tls = new SslHandler(security.engineFor(address));
    tls.setHandshakeTimeoutMillis(0); // The dial has its own.
    context.pipeline().addFirst(tls);
    tls.handshakeFuture()
        .addListener(ended -> {
          if (ended.isSuccess()) {
            ask(context, security.opening());
          } else {
            fail(Security.explainHandshake(ended.cause()));
          }
        });
  }

  /** Sends a message that signs in, or with none left the handshake. */
  @SuppressWarnings("FutureReturnValueIgnored")
  private void ask(ChannelHandlerContext context, @Nullable AdminMessage message) {
    signingIn = message;
    ByteBuf out = context.alloc().buffer();
    int frame = Frame.begin(out);
    if (message == null) {
      Info.writeCommand(out, Handshake.COMMAND);
    } else {
      message.write(out);
    }
    Frame.finish(out, frame, message == null ? Frame.TYPE_INFO : Frame.TYPE_ADMIN);
    context.writeAndFlush(out, context.voidPromise());
  }

  @Override
  protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> unused)
      throws IOException {
    if (opened.isDone() || in.readableBytes() < Frame.HEADER_BYTES) {
      return;
    }
    int frame = in.readerIndex();
    long length = Frame.bodyLength(in, frame);
    if (!Frame.hasKnownVersion(in, frame) || length > MOST_FRAME_BYTES) {
      fail(NOT_RAMJET + security.explainSilence());
    } else if (in.readableBytes() >= Frame.HEADER_BYTES + length) {
      in.skipBytes(Frame.HEADER_BYTES + (int) length);
      if (signingIn != null) {
        ask(context, security.after(signingIn, in.slice(frame + Frame.HEADER_BYTES, (int) length)));
      } else if (handshake == null) {
        readHandshake(in, frame + Frame.HEADER_BYTES, (int) length);
      } else {
        readPush(context, handshake, in, frame);
      }
    }
  }

  private void readHandshake(ByteBuf in, int body, int length) throws IOException {
    Map<String, String> answers = Info.answers(in, body, length);
    Security.checkSignedIn(answers);
    String answer = answers.getOrDefault(Handshake.COMMAND, "");
    handshake = Handshake.parse(answer).orElse(null);
    if (handshake == null) {
      fail(
          "the server does not speak %s; use a client of its own version, or a stock one"
              .formatted(Handshake.COMMAND));
    }
  }

  private void readPush(ChannelHandlerContext context, Handshake agreed, ByteBuf in, int frame) {
    NodeView view = null;
    if (in.readerIndex() - frame >= Envelope.HEADER_BYTES && Envelope.isValid(in, frame)) {
      int body = frame + Envelope.bytesBeforeBody(in, frame);
      view = NodeView.parse(Info.answers(in, body, in.readerIndex() - body)).orElse(null);
    }
    if (view == null) {
      fail("the node sent a malformed partition map");
      return;
    }
    String node = view.id() + " at " + Addresses.format(address);
    Connection connection = new Connection(context.channel(), node, owner);
    context.pipeline().replace(this, null, connection);
    opened.complete(new Opened(connection, agreed, view));
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) throws Exception {
    fail("the node closed the connection before it answered" + security.explainSilence());
    super.channelInactive(context);
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    fail(describe(cause));
  }

  private void fail(String reason) {
    opened.completeExceptionally(new IOException(reason));
  }

  /** The first cause's words, which Netty's wrappers only pad with the address. */
  static String describe(Throwable failure) {
    return failure.getCause() != null
        ? describe(failure.getCause())
        : Objects.requireNonNullElse(failure.getMessage(), failure.getClass().getSimpleName());
  }
}
