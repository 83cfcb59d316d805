package dev.ramjet.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;

/** What a request is answered with. */
record Answer(HttpResponseStatus status, String mediaType, String text) {
  /** The browser then sees to it that the dashboard asks no other host, and runs no user's text. */
  private static final String ONLY_THIS_NODE = "default-src 'self'; base-uri 'none'";

  static Answer line(HttpResponseStatus status, String line) {
    return new Answer(status, "text/plain", line + "\n");
  }

  FullHttpResponse toResponse() {
    ByteBuf body = Unpooled.wrappedBuffer(text.getBytes(UTF_8));
    FullHttpResponse response = new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, status, body);
    response
        .headers()
        .set(HttpHeaderNames.CONTENT_TYPE, mediaType + "; charset=utf-8")
        .set(HttpHeaderNames.CONTENT_LENGTH, body.readableBytes())
        .set(HttpHeaderNames.CONTENT_SECURITY_POLICY, ONLY_THIS_NODE)
        .set("x-content-type-options", "nosniff")
        .set(HttpHeaderNames.CACHE_CONTROL, HttpHeaderValues.NO_STORE)
        .set(HttpHeaderNames.CONNECTION, HttpHeaderValues.CLOSE);
    if (status.equals(HttpResponseStatus.UNAUTHORIZED)) {
      response
          .headers()
          .set(HttpHeaderNames.WWW_AUTHENTICATE, "Basic realm=\"Ramjet\", charset=\"UTF-8\"");
    }
    return response;
  }
}
