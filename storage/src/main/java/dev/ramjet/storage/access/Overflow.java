package dev.ramjet.storage.access;

import dev.ramjet.storage.log.Purpose;
import dev.ramjet.storage.log.ShardLog;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The writers that found a cache full, until evictions have made room. They wait apart from those
 * that the device holds up, since the deletes that free them must get past.
 */
final class Overflow<T extends Runnable> {
  /** Five seconds in which no record leaves mean that none can, as when no primary answers. */
  private static final int PATIENCE_TICKS = 100;

  private record Writer<T>(VersionWriter.Need need, T retry) {}

  private final ShardLog log;
  private final ArrayDeque<Writer<T>> writers = new ArrayDeque<>();
  private int fruitlessTicks;
  private long removedAtTick;

  Overflow(ShardLog log) {
    this.log = log;
  }

  /** Returns false if waiting is in vain. */
  boolean add(VersionWriter.Need need, T retry) {
    return need.purpose != Purpose.DELETE
        && need.growthBytes <= log.pool().fullBytes()
        && !hasGivenUp()
        && writers.add(new Writer<>(need, retry));
  }

  /** Takes a writer out, for the caller to retry. */
  @Nullable T withdraw(Predicate<T> which) {
    for (Iterator<Writer<T>> each = writers.iterator(); each.hasNext(); ) {
      T retry = each.next().retry();
      if (which.test(retry)) {
        each.remove();
        return retry;
      }
    }
    return null;
  }

  void poll(boolean isStopped) {
    for (int left = writers.size(); left > 0; left--) {
      if (!isStopped && !hasGivenUp() && !hasRoomFor(writers.getFirst().need())) {
        return;
      }
      writers.removeFirst().retry().run();
    }
  }

  private boolean hasRoomFor(VersionWriter.Need need) {
    return !log.pool().isExhausted()
        && (need.growthBytes <= 0 || log.ledger().hasRoomFor(need.growthBytes))
        && (!need.addsKey || (log.index().hasRoomForKey() && !log.indexRoom().isFull()));
  }

  void tick() {
    long removed = log.index().keysAdded() - log.index().records();
    fruitlessTicks = writers.isEmpty() || removed != removedAtTick ? 0 : fruitlessTicks + 1;
    removedAtTick = removed;
  }

  private boolean hasGivenUp() {
    return fruitlessTicks >= PATIENCE_TICKS;
  }

  long awaitedBytes() {
    return writers.isEmpty() ? 0 : Math.max(1, writers.getFirst().need().growthBytes);
  }

  int size() {
    return writers.size();
  }
}
