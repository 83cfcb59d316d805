package dev.ramjet.server.users;

import java.util.concurrent.atomic.AtomicLong;
import org.agrona.concurrent.NanoClock;

/** So many operations in each second of the clock. All shards count in the same one. */
public final class Quota {
  private static final long NANOS_A_SECOND = 1_000_000_000;

  /** What a scan that was held up may make up for. */
  private static final long CREDIT_NANOS = NANOS_A_SECOND / 20;

  private final long perSecond;
  private final AtomicLong scansPaidAtNanos = new AtomicLong(System.nanoTime());

  /** The second in the upper half, and how many it has had in the lower. */
  private final AtomicLong window = new AtomicLong();

  /**
   * @param perSecond 0 for no limit
   */
  Quota(long perSecond) {
    this.perSecond = perSecond;
  }

  /** 0 for no limit. */
  public long perSecond() {
    return perSecond;
  }

  /**
   * Counts records of a scan or a job. They have an allowance of their own, apart from requests.
   */
  public void chargeScanned(long records) {
    if (perSecond > 0 && records > 0) {
      long nowNanos = System.nanoTime();
      long costNanos = records * NANOS_A_SECOND / perSecond;
      scansPaidAtNanos.updateAndGet(
          paid -> nowNanos + Math.max(paid - nowNanos, -CREDIT_NANOS) + costNanos);
    }
  }

  /** How long all of the user's scans must wait, if it is positive. */
  public long scansAheadNanos() {
    return scansPaidAtNanos.get() - System.nanoTime();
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
