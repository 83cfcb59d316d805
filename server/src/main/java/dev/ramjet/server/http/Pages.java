package dev.ramjet.server.http;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.ramjet.protocol.Refusal;
import dev.ramjet.server.monitor.Monitor;
import dev.ramjet.server.users.Guard;
import dev.ramjet.server.users.Rights;
import dev.ramjet.server.users.Session;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Says what each path answers. */
public final class Pages {
  private static final Answer NO_SUCH_PATH =
      Answer.line(
          HttpResponseStatus.NOT_FOUND,
          "no such path; try /, /ready, /metrics, /hot-keys or /slow-requests");
  private static final Answer FOREIGN_HOST =
      Answer.line(
          HttpResponseStatus.FORBIDDEN,
          "ask for this node by its IP address or as localhost, or set trusted-network = true");

  private static final Answer NO_KEYS =
      Answer.line(
          HttpResponseStatus.FORBIDDEN,
          "this shows keys, so it takes sys-admin, or read on every namespace");

  /** Says why the node is not ready. */
  public interface Readiness {
    Optional<String> whyNot(boolean needsAllCopies);
  }

  private final Readiness readiness;
  private final Monitor monitor;
  private final Guard guard;
  private final boolean trustedNetwork;

  public Pages(Readiness readiness, Monitor monitor, Guard guard, boolean trustedNetwork) {
    this.guard = guard;
    this.readiness = readiness;
    this.monitor = monitor;
    this.trustedNetwork = trustedNetwork;
  }

  CompletableFuture<Answer> answer(HttpRequest request, Channel channel) {
    InetAddress from = ((InetSocketAddress) channel.remoteAddress()).getAddress();
    if (request.decoderResult().isFailure()) {
      return completedFuture(Answer.line(HttpResponseStatus.BAD_REQUEST, "this port speaks HTTP"));
    }
    if (!request.method().equals(HttpMethod.GET) && !request.method().equals(HttpMethod.HEAD)) {
      return completedFuture(Answer.line(HttpResponseStatus.METHOD_NOT_ALLOWED, "use GET"));
    }
    QueryStringDecoder uri = new QueryStringDecoder(request.uri());
    Session session = new Session(guard, from, false);
    if (uri.rawPath().equals("/ready")) {
      return completedFuture(
          ready(uri.rawQuery(), from.isLoopbackAddress() || session.checkAnyUser() == null));
    }
    channel.closeFuture().addListener(_ -> session.onGone());
    return BasicSignIn.then(guard, request, session, () -> page(uri.rawPath(), request, session));
  }

  private CompletableFuture<Answer> page(String path, HttpRequest request, Session session) {
    return switch (path) {
      case "/metrics" -> as("text/plain; version=0.0.4", monitor.metrics());
      case "/overview" -> withKeys(request, session, monitor::overview);
      case "/hot-keys" -> withKeys(request, session, monitor::hotKeys);
      case "/slow-requests" -> withKeys(request, session, monitor::slowRequests);
      default -> completedFuture(DashboardFiles.at(path).orElse(NO_SUCH_PATH));
    };
  }

  /** Load balancers cannot sign in, so anyone may ask, but a reason may name files and nodes. */
  private Answer ready(String query, boolean explains) {
    if (!query.isEmpty() && !query.equals("replicated")) {
      return Answer.line(HttpResponseStatus.BAD_REQUEST, "expected /ready or /ready?replicated");
    }
    return readiness
        .whyNot(!query.isEmpty())
        .map(reason ->
            Answer.line(
                HttpResponseStatus.SERVICE_UNAVAILABLE,
                explains ? reason : "not ready; ramjet status or its log says why"))
        .orElseGet(() -> Answer.line(HttpResponseStatus.OK, "ready"));
  }

  /**
   * These show users' keys. A site that points its own name at 127.0.0.1 could read them through a
   * browser on this machine, and that name is what gives it away.
   */
  private CompletableFuture<Answer> withKeys(
      HttpRequest request, Session session, Supplier<CompletableFuture<String>> json) {
    Refusal refusal = session.check(Rights::maySeeKeys);
    if (refusal != null) {
      return completedFuture(
          refusal.equals(Session.NOT_PERMITTED) ? NO_KEYS : BasicSignIn.answerTo(refusal));
    }
    String host = request.headers().get(HttpHeaderNames.HOST, "localhost").replaceAll(":\\d+$", "");
    boolean allowed =
        trustedNetwork
            || guard.isOn()
            || host.equalsIgnoreCase("localhost")
            || NetUtil.isValidIpV4Address(host)
            || NetUtil.isValidIpV6Address(host);
    return allowed ? as("application/json", json.get()) : completedFuture(FOREIGN_HOST);
  }

  private static CompletableFuture<Answer> as(String mediaType, CompletableFuture<String> text) {
    return text.thenApply(body -> new Answer(HttpResponseStatus.OK, mediaType, body))
        .exceptionally(failure ->
            Answer.line(
                HttpResponseStatus.SERVICE_UNAVAILABLE,
                "no figures just now: " + failure.getMessage()));
  }
}
