package dev.ramjet.server.users;

import java.util.concurrent.atomic.AtomicLong;
import org.agrona.concurrent.NanoClock;

/** So many operations in each second of the clock. All shards count in the same one. */
final class Quota {
  private static final long NANOS_A_SECOND = 1_000_000_000;

  private final long perSecond;

  /** The second in the upper half, and how many it has had in the lower. */
  private final AtomicLong window = new AtomicLong();

  /**
   * @param perSecond 0 for no limit
   */
  Quota(long perSecond) {
    this.perSecond = perSecond;
  }

  long perSecond() {
    return perSecond;
  }

  boolean take(NanoClock clock) {
    while (perSecond > 0) {
      long seen = window.get();
      long start = (clock.nanoTime() / NANOS_A_SECOND) << Integer.SIZE;
      long taken = seen >>> Integer.SIZE == start >>> Integer.SIZE ? seen - start : 0;
      if (taken >= perSecond) {
        return false;
      }
      if (window.compareAndSet(seen, start + taken + 1)) {
        break;
      }
    }
    return true;
  }
}
