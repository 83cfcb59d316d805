package dev.ramjet.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.ramjet.protocol.Refusal;
import dev.ramjet.server.users.DeniedException;
import dev.ramjet.server.users.Guard;
import dev.ramjet.server.users.Session;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.Base64;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** HTTP's basic scheme, which browsers, curl and Prometheus all speak. */
final class BasicSignIn {
  private static final String SCHEME = "Basic ";

  private BasicSignIn() {}

  /** Answers with a page if the request's user is known, or none is needed. */
  static CompletableFuture<Answer> then(
      Guard guard, HttpRequest request, Session session, Supplier<CompletableFuture<Answer>> page) {
    Refusal refusal = session.checkAnyUser();
    if (!Session.NOT_SIGNED_IN.equals(refusal)) {
      return refusal == null ? page.get() : completedFuture(answerTo(refusal));
    }
    String[] given = decode(request.headers().get(HttpHeaderNames.AUTHORIZATION, "")).split(":", 2);
    if (given.length < 2) {
      return completedFuture(answerTo(Session.NOT_SIGNED_IN));
    }
    return guard
        .signIn(session, given[0], given[1])
        .thenCompose(_ -> page.get())
        .exceptionally(failure -> answerTo(DeniedException.refusalOf(failure)));
  }

  private static String decode(String header) {
    try {
      return header.regionMatches(true, 0, SCHEME, 0, SCHEME.length())
          ? new String(Base64.getDecoder().decode(header.substring(SCHEME.length()).strip()), UTF_8)
          : "";
    } catch (IllegalArgumentException _) {
      return "";
    }
  }

  static Answer answerTo(Refusal refusal) {
    HttpResponseStatus status =
        switch (refusal.code()) {
          case NOT_AUTHENTICATED, BAD_CREDENTIAL -> HttpResponseStatus.UNAUTHORIZED;
          case ADDRESS_NOT_ALLOWED -> HttpResponseStatus.FORBIDDEN;
          case QUOTA_EXCEEDED -> HttpResponseStatus.TOO_MANY_REQUESTS;
          default -> HttpResponseStatus.SERVICE_UNAVAILABLE;
        };
    return Answer.line(status, refusal.reason());
  }
}
