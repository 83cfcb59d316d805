package dev.ramjet.client;

import dev.ramjet.client.cluster.Cluster;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** What one client's calls share: the cluster, the bound on their number, and the observer. */
final class Session {
  final Cluster cluster;
  private final ClientOptions options;
  private final AtomicInteger pendingCalls = new AtomicInteger();
  private final AtomicBoolean observerHasFailed = new AtomicBoolean();

  Session(Cluster cluster, ClientOptions options) {
    this.cluster = cluster;
    this.options = options;
  }

  <T> RecordCall<T> call(Command command, Meaning<T> meaning) {
    return new RecordCall<>(this, command, meaning, deadline(command.timeout()), null, true);
  }

  Duration timeout() {
    return options.timeout();
  }

  Deadline deadline(@Nullable Duration timeout) {
    return new Deadline(System.nanoTime(), timeout == null ? options.timeout() : timeout);
  }

  /** Returns why a call may not begin, or null; it must then {@link #leave} when it ends. */
  @Nullable ErrorCode enter() {
    if (cluster.isClosed()) {
      return ErrorCode.CLIENT_CLOSED;
    }
    if (pendingCalls.incrementAndGet() > options.maxPendingCalls()) {
      leave();
      return ErrorCode.QUEUE_FULL;
    }
    return null;
  }

  void leave() {
    pendingCalls.decrementAndGet();
  }

  /** The words for a failure that the client itself causes. */
  String explain(ErrorCode code) {
    return code == ErrorCode.QUEUE_FULL
        ? "%d calls are under way already; slow down, or raise withMaxPendingCalls"
            .formatted(options.maxPendingCalls())
        : Mishap.CLOSED.why();
  }

  void observe(
      String operation,
      String namespace,
      @Nullable String node,
      long startNanos,
      int attempts,
      @Nullable RamjetException error) {
    CallObserver observer = options.observer();
    if (observer == null) {
      return;
    }
    try {
      observer.onCall(
          new CallObserver.Event(
              operation,
              namespace,
              Optional.ofNullable(node),
              Duration.ofNanos(System.nanoTime() - startNanos),
              attempts,
              Optional.ofNullable(error)));
    } catch (RuntimeException | Error e) {
      if (!observerHasFailed.getAndSet(true)) {
        System.getLogger(RamjetClient.class.getName())
            .log(Level.WARNING, "the call observer threw; this is logged only once", e);
      }
    }
  }

  ClientStats stats() {
    return new ClientStats(
        cluster.nodeCount(),
        cluster.connectionCount(),
        Math.min(pendingCalls.get(), options.maxPendingCalls()));
  }

  void close() {
    cluster.close(() -> pendingCalls.get() == 0);
  }
}
