package dev.ramjet.server.tls;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.DecoderException;
import java.io.IOException;

/** Reports a bad record as a broken socket, since later handlers take all else for a bug. */
final class BadRecords extends ChannelInboundHandlerAdapter {
  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    context.fireExceptionCaught(cause instanceof DecoderException ? new IOException(cause) : cause);
  }
}
