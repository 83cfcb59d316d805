package dev.ramjet.server.command;

import dev.ramjet.server.shard.Fatal;
import dev.ramjet.server.users.Quota;
import java.util.concurrent.TimeUnit;

/** Holds a scan or a job to its rate, and wakes its caller when it may go on. Home shard only. */
final class Pacer {
  private static final long NANOS_A_SECOND = 1_000_000_000;

  /** A very slow scan still notices within this time that it has been ended. */
  private static final long LONGEST_PAUSE_NANOS = NANOS_A_SECOND / 5;

  private final Caller caller;
  private final long recordsPerSecond;
  private final Quota shared;
  private final long startedAtNanos = System.nanoTime();
  private boolean pausing;

  /**
   * @param recordsPerSecond zero for no limit
   * @param shared with the user's other scans and jobs
   */
  Pacer(Caller caller, long recordsPerSecond, Quota shared) {
    this.shared = shared;
    this.caller = caller;
    this.recordsPerSecond = recordsPerSecond;
  }

  /** A tenth of a second's worth, so that a slow scan flows rather than bursts. */
  long mostAtOnce() {
    return recordsPerSecond == 0 ? Long.MAX_VALUE : recordsPerSecond / 10;
  }

  boolean isAheadWith(long records) {
    if (recordsPerSecond == 0 || pausing) {
      return pausing;
    }
    double dueNanos = (double) records * NANOS_A_SECOND / recordsPerSecond;
    long aheadNanos =
        Math.max((long) dueNanos - (System.nanoTime() - startedAtNanos), shared.scansAheadNanos());
    pausing = aheadNanos > 0;
    if (pausing) {
      after(Math.min(aheadNanos, LONGEST_PAUSE_NANOS), () -> pausing = false);
    }
    return pausing;
  }

  @SuppressWarnings("FutureReturnValueIgnored")
  void after(long nanos, Runnable action) {
    Runnable guarded =
        () ->
            Fatal.guard(() -> {
              action.run();
              caller.wake();
            });
    caller.home().shard().schedule(guarded, nanos, TimeUnit.NANOSECONDS);
  }
}
