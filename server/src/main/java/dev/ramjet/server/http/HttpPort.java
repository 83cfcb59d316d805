package dev.ramjet.server.http;

import dev.ramjet.server.tls.Tls;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Serves {@link Pages}. Each connection gets one answer, so none holds a descriptor for long. */
@SuppressWarnings("FutureReturnValueIgnored") // Whatever fails here, the connection closes.
public final class HttpPort implements AutoCloseable {
  private static final int MOST_CONNECTIONS = 32;
  private static final long CONNECTION_SECONDS = 10;

  private final EventLoopGroup thread =
      new MultiThreadIoEventLoopGroup(
          1, new DefaultThreadFactory("ramjet-http"), NioIoHandler.newFactory());
  private final Pages pages;
  private final Tls tls;
  private final Set<Channel> oldestFirst = new LinkedHashSet<>();

  public HttpPort(Pages pages, Tls tls) {
    this.tls = tls;
    this.pages = pages;
  }

  /** Returns what accepts connections once it is bound. */
  public ServerBootstrap prepare() {
    return new ServerBootstrap()
        .group(thread)
        .channel(NioServerSocketChannel.class)
        .option(ChannelOption.SO_REUSEADDR, true)
        .childHandler(
            new ChannelInitializer<>() {
              @Override
              protected void initChannel(Channel channel) {
                admit(channel);
                tls.secure(channel, Tls.Side.ACCEPTS_CLIENT);
                channel.pipeline().addLast(new HttpServerCodec(), new Responder());
              }
            });
  }

  /** The oldest makes way, so that idle connections cannot lock a health check out. */
  private void admit(Channel channel) {
    if (oldestFirst.size() >= MOST_CONNECTIONS) {
      oldestFirst.iterator().next().close();
    }
    oldestFirst.add(channel);
    var timeout =
        channel.eventLoop().schedule(() -> channel.close(), CONNECTION_SECONDS, TimeUnit.SECONDS);
    channel
        .closeFuture()
        .addListener(closed -> {
          oldestFirst.remove(channel);
          timeout.cancel(false);
        });
  }

  @Override
  public void close() {
    thread.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
  }

  private final class Responder extends SimpleChannelInboundHandler<HttpRequest> {
    private boolean asked;

    @Override
    protected void channelRead0(ChannelHandlerContext context, HttpRequest request) {
      // A client that sent requests without end would otherwise pile their answers up.
      if (asked) {
        return;
      }
      asked = true;
      pages
          .answer(request, context.channel())
          .thenAccept(answer ->
              context.writeAndFlush(answer.toResponse()).addListener(ChannelFutureListener.CLOSE));
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      context.close();
    }
  }
}
