package dev.ramjet.client;

import static java.util.Objects.requireNonNull;

import dev.ramjet.client.cluster.Cluster;
import dev.ramjet.client.cluster.Share;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The first so many records of a range of keys. It goes in rounds, usually one. Each node is asked
 * for its share of the partitions, and answers in key order.
 *
 * <p>A node that has filled its limit, or has failed, may have more after its last record. So a
 * round keeps only what comes up to the lowest such record, and the next round starts there, with
 * the map as it is then. Every round covers every partition, which is why a result is never short.
 *
 * <p>One thread at a time has the state: the caller's, then that of each round's last reply.
 */
final class OrderedScan implements Task<List<StoredRecord>> {
  /** A node lets no larger scan share a connection with other calls. */
  private static final int MOST_A_ROUND = 1000;

  /** Of a node's records among those wanted. More would seldom be needed, and cost every scan. */
  private static final double STANDARD_DEVIATIONS = 2;

  private final Session session;
  private final ReadOptions options;
  private final int limit;
  private final Deadline deadline;
  private final ClientFuture<List<StoredRecord>> future = new ClientFuture<>();
  private final List<StoredRecord> records = new ArrayList<>();
  private OrderedSet<?> rest;
  private int setbacks;
  private int attempts;

  OrderedScan(Session session, OrderedSet<?> range, int limit, ReadOptions options) {
    if (options.consistency == ReadConsistency.LINEARIZED) {
      throw new IllegalArgumentException(
          "an ordered scan reads each record at its own moment, and so cannot be linearized");
    }
    this.session = session;
    this.options = options;
    this.limit = Checks.positive("a scan's limit", limit);
    deadline = session.deadline(options.timeout);
    rest = requireNonNull(range);
  }

  @Override
  public CompletableFuture<List<StoredRecord>> start() {
    ErrorCode refusal = session.enter();
    if (refusal == null) {
      startRound(null);
    } else {
      finish(null, failure(null, refusal, session.explain(refusal)));
    }
    return future;
  }

  private void startRound(@Nullable String setback) {
    setbacks = setback == null ? 0 : setbacks + 1;
    attempts++;
    List<Share> shares = session.cluster.sharesOf(rest.namespace);
    AtomicInteger left = new AtomicInteger(shares.size());
    List<ShareScan> parts = new ArrayList<>(shares.size());
    Runnable onEnd =
        () -> {
          if (left.decrementAndGet() == 0) {
            endRound(parts);
          }
        };
    for (Share share : shares) {
      parts.add(
          new ShareScan(
              session, rest, share, limitFor(share), options, deadline, future, setback, onEnd));
    }
    long pauseNanos = Cluster.pauseNanos(setbacks);
    for (ShareScan part : parts) {
      if (pauseNanos == 0) {
        session.cluster.send(part);
      } else {
        session.cluster.sendAfter(part, pauseNanos);
      }
    }
  }

  /** Keys are spread evenly, so a node has about its share of any run of them. */
  private int limitFor(Share share) {
    int wanted = Math.min(limit - records.size(), MOST_A_ROUND);
    double expected = wanted * share.fraction();
    return (int) Math.min(wanted, Math.ceil(expected + STANDARD_DEVIATIONS * Math.sqrt(expected)));
  }

  private void endRound(List<ShareScan> parts) {
    String node = parts.get(0).lastNode();
    String setback = null;
    for (ShareScan part : parts) {
      Mishap mishap = part.mishap();
      if (mishap != null) {
        end(part.lastNode(), failure(part.lastNode(), mishap.code(), mishap.why()));
        return;
      }
      setback = setback == null ? part.passingRefusal() : setback;
    }
    keepWhatIsCertain(parts);
    if (records.size() == limit || parts.stream().allMatch(ShareScan::isExhausted)) {
      end(node, null);
    } else {
      rest = records.isEmpty() ? rest : rest.afterRecord(records.get(records.size() - 1));
      startRound(setback);
    }
  }

  /** Merges the parts until one that may have more runs out. */
  private void keepWhatIsCertain(List<ShareScan> parts) {
    while (records.size() < limit) {
      ShareScan lowest = null;
      for (ShareScan part : parts) {
        if (part.hasNext()) {
          lowest = lowest == null || part.isBefore(lowest) ? part : lowest;
        } else if (!part.isExhausted()) {
          return;
        }
      }
      if (lowest == null) {
        return;
      }
      records.add(lowest.next());
    }
  }

  private void end(@Nullable String node, @Nullable RamjetException error) {
    session.leave();
    finish(node, error);
  }

  private void finish(@Nullable String node, @Nullable RamjetException error) {
    session.observe("ordered-scan", rest.namespace, node, deadline.startNanos(), attempts, error);
    if (error == null) {
      future.complete(Collections.unmodifiableList(records));
    } else {
      future.completeExceptionally(error);
    }
  }

  @Override
  public RamjetException interruption(boolean begun) {
    return failure(null, ErrorCode.INTERRUPTED, "the thread was interrupted");
  }

  private RamjetException failure(@Nullable String node, ErrorCode code, String why) {
    return RamjetException.of("ordered scan of " + rest, null, node, code, why, false);
  }
}
