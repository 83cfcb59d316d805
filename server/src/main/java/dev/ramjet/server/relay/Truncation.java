package dev.ramjet.server.relay;

import dev.ramjet.cluster.Replicator;
import dev.ramjet.cluster.map.Member;
import dev.ramjet.cluster.map.Place;
import dev.ramjet.server.shard.Fatal;
import dev.ramjet.server.shard.Shard;
import io.netty.buffer.ByteBuf;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * Truncates some partitions, each on whichever node is its primary, and follows those that move. A
 * partition may so be truncated twice, but only before the client is answered. One shard's.
 */
public final class Truncation {
  private static final long PATIENCE_NANOS = Duration.ofSeconds(10).toNanos();
  private static final long PAUSE_MILLIS = 20;

  /** A truncation at a time reads the records, so it takes few partitions at once. */
  private static final int MOST_SCANNED_AT_ONCE = 16;

  private final Shard shard;
  private final Replicator replicator;
  private final Relays relays;
  private final Cut whole;
  private final Consumer<Boolean> done;
  private final BitSet left = new BitSet();
  private long progressNanos = System.nanoTime();
  private int pending;

  /** A request on a lost connection may yet arrive, and delete what is written after the answer. */
  private boolean mayRunLate;

  /**
   * @param whole of partitions that this shard owns, should this node be their primary
   * @param done hears whether all are truncated
   */
  public Truncation(
      Shard shard, Replicator replicator, Relays relays, Cut whole, Consumer<Boolean> done) {
    this.shard = shard;
    this.replicator = replicator;
    this.relays = relays;
    this.whole = whole;
    this.done = done;
    whole.partitions().forEach(left::set);
  }

  public void start() {
    int before = left.cardinality();
    BitSet due = new BitSet();
    left.stream()
        .filter(partition -> replicator.primaryOf(partition).isPresent())
        .limit(whole.beforeMillis().isPresent() ? MOST_SCANNED_AT_ONCE : Long.MAX_VALUE)
        .forEach(due::set);
    List<Place> places = replicator.placesOf(due);
    pending = places.size() + 1;
    for (Place place : places) {
      Cut cut = whole.of(place.partitions().stream().boxed().toList());
      run(place.primary(), cut, committed -> onPart(committed, before));
    }
    onPart(new BitSet(), before);
  }

  private void run(Member primary, Cut cut, Consumer<BitSet> then) {
    if (replicator.isSelf(primary)) {
      cut.run(replicator, then);
      return;
    }
    relays.send(
        primary,
        cut.partitions().getFirst(),
        Relays.TYPE_TRUNCATION,
        cut::write,
        new Relays.Answer() {
          @Override
          public void onReply(ByteBuf body, String reason) {
            then.accept(BitSet.valueOf(body.nioBuffer()));
          }

          @Override
          public void onLost(boolean wasSent) {
            mayRunLate |= wasSent;
            then.accept(new BitSet());
          }
        });
  }

  @SuppressWarnings("FutureReturnValueIgnored")
  private void onPart(BitSet committed, int leftBefore) {
    left.andNot(committed);
    if (--pending > 0) {
      return;
    }
    boolean progressed = left.cardinality() < leftBefore;
    progressNanos = progressed ? System.nanoTime() : progressNanos;
    if (left.isEmpty()
        || !replicator.store().isServing()
        || System.nanoTime() - progressNanos > PATIENCE_NANOS) {
      done.accept(left.isEmpty() && !mayRunLate);
    } else {
      shard.schedule(
          () -> Fatal.guard(this::start), progressed ? 0 : PAUSE_MILLIS, TimeUnit.MILLISECONDS);
    }
  }
}
