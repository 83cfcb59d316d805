package dev.ramjet.server.testing;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Waits for what must happen soon, with a deadline that only a fault misses. */
public final class Await {
  public static final Duration DEADLINE = Duration.ofSeconds(60);

  private static final long SHORTEST_PAUSE_NANOS = Duration.ofMillis(5).toNanos();
  private static final long LONGEST_PAUSE_NANOS = Duration.ofMillis(50).toNanos();

  /** A costly check, such as a scrape, would otherwise take a core from what it waits for. */
  private static final int PAUSE_PER_CHECK_TIME = 5;

  private Await() {}

  public static void until(String expectation, BooleanSupplier condition) {
    long start = System.nanoTime();
    for (long asked = start; !condition.getAsBoolean(); asked = System.nanoTime()) {
      long now = System.nanoTime();
      if (now - start > DEADLINE.toNanos()) {
        throw new AssertionError("gave up waiting until " + expectation);
      }
      LockSupport.parkNanos(
          Math.clamp(
              PAUSE_PER_CHECK_TIME * (now - asked), SHORTEST_PAUSE_NANOS, LONGEST_PAUSE_NANOS));
    }
  }
}
