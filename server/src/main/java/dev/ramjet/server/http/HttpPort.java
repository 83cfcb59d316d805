package dev.ramjet.server.http;

import dev.ramjet.server.lobby.Lobby;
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
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Serves {@link Pages}. Each connection gets one answer, so none holds a descriptor for long. */
@SuppressWarnings("FutureReturnValueIgnored") // Whatever fails here, the connection closes.
public final class HttpPort implements AutoCloseable {
  private static final int MOST_CONNECTIONS = 32;
  private static final Duration CONNECTION_LIFE = Duration.ofSeconds(10);

  private final EventLoopGroup thread =
      new MultiThreadIoEventLoopGroup(
          1, new DefaultThreadFactory("ramjet-http"), NioIoHandler.newFactory());
  private final Pages pages;
  private final Tls tls;
  private final Lobby lobby = new Lobby("http", MOST_CONNECTIONS);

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
                lobby.enter(channel, CONNECTION_LIFE);
                tls.secure(channel, Tls.Side.ACCEPTS_CLIENT);
                channel.pipeline().addLast(new HttpServerCodec(), new Responder());
              }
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
