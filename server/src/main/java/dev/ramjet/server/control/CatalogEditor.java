package dev.ramjet.server.control;

import dev.ramjet.cluster.control.Agent;
import dev.ramjet.cluster.control.Order;
import dev.ramjet.cluster.map.Catalog;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Takes one node's changes of the catalog to the leader, in turn. The control thread only. */
final class CatalogEditor {
  /** After this, a change is reported although some node has yet to say that it has seen it. */
  private static final long SPREAD_NANOS = Duration.ofSeconds(2).toNanos();

  private record Edit(
      Function<Catalog, Catalog.Amendment> decide, CompletableFuture<Catalog> done) {}

  private final Agent agent;
  private final ArrayDeque<Edit> edits = new ArrayDeque<>();

  private Catalog.@Nullable Amendment sent;
  private Runnable giveUp = () -> {};
  private boolean answered;
  private boolean outdated;
  private long answeredAtNanos;

  CatalogEditor(Agent agent) {
    this.agent = agent;
  }

  /** Whoever completes {@code done} first ends the attempt. */
  void add(Function<Catalog, Catalog.Amendment> decide, CompletableFuture<Catalog> done) {
    edits.add(new Edit(decide, done));
    advance();
  }

  void advance() {
    while (!edits.isEmpty()) {
      Edit edit = edits.getFirst();
      if (edit.done().isDone()) {
        giveUp.run();
        sent = null;
        edits.remove();
      } else if (!step(edit)) {
        return;
      }
    }
  }

  /** Returns false while it has to wait. */
  private boolean step(Edit edit) {
    Catalog known = agent.map().catalog();
    if (sent == null) {
      return agent.map().version() > 0 && send(edit, known);
    }
    if (!answered || (known.revision() == sent.baseRevision() && isAwaitingMap(known, sent))) {
      return false;
    }
    if (outdated) {
      sent = null;
      return true;
    }
    return (agent.servingVersion() >= known.revision()
            || System.nanoTime() - answeredAtNanos > SPREAD_NANOS)
        && edit.done().complete(known);
  }

  private boolean isAwaitingMap(Catalog known, Catalog.Amendment amendment) {
    return outdated || !known.reflects(amendment);
  }

  private boolean send(Edit edit, Catalog known) {
    try {
      sent = edit.decide().apply(known);
    } catch (RuntimeException refusal) {
      edit.done().completeExceptionally(refusal);
      return true;
    }
    answered = false;
    giveUp =
        agent.order(
            Order.to(sent),
            refusal -> {
              answered = true;
              outdated = refusal != null;
              answeredAtNanos = System.nanoTime();
            });
    return false;
  }
}
