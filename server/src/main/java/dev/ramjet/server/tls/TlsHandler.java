package dev.ramjet.server.tls;

import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.ssl.SslHandler;
import java.io.IOException;
import java.util.concurrent.Executor;
import javax.net.ssl.SSLEngine;

/** Keeps bad records from the handlers behind it, which take all but a broken socket for a bug. */
final class TlsHandler extends SslHandler {
  /** For the closing alert, which a peer that has stopped reading will never take. */
  private static final long CLOSE_MILLIS = 100;

  TlsHandler(SSLEngine engine, Executor handshakes) {
    super(engine, handshakes);
    setCloseNotifyFlushTimeoutMillis(CLOSE_MILLIS);
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    context.fireExceptionCaught(cause instanceof DecoderException ? new IOException(cause) : cause);
  }
}
