package dev.ramjet.cluster.simulation;

import dev.ramjet.storage.format.Checksums;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.function.Supplier;

/**
 * The simulated time and its events, which happen one at a time in an order that the seed fixes.
 */
final class World {
  static final long MILLI = 1_000_000;
  static final long SECOND = 1000 * MILLI;

  private static final long START_MILLIS = Instant.parse("2030-01-01T00:00:00Z").toEpochMilli();
  private static final boolean TRACES = Boolean.getBoolean("trace");

  private record Event(long atNanos, long number, Runnable action) {}

  final Random random;
  boolean compresses;
  private final PriorityQueue<Event> events =
      new PriorityQueue<>((a, b) ->
          a.atNanos != b.atNanos
              ? Long.compare(a.atNanos, b.atNanos)
              : Long.compare(a.number, b.number));
  private long nowNanos;
  private long eventCount;

  World(long seed) {
    random = new Random(Checksums.mix(seed));
  }

  long nowNanos() {
    return nowNanos;
  }

  long wallMillis() {
    return START_MILLIS + nowNanos / MILLI;
  }

  void after(long nanos, Runnable action) {
    events.add(new Event(nowNanos + nanos, eventCount++, action));
  }

  /** Usually a small part of the bound, and now and then all of it. */
  long delay(long mostNanos) {
    return 1 + random.nextLong(random.nextInt(20) == 0 ? mostNanos : mostNanos / 10);
  }

  void runFor(long nanos) {
    long endNanos = nowNanos + nanos;
    while (!events.isEmpty() && events.peek().atNanos() <= endNanos) {
      Event event = events.remove();
      nowNanos = event.atNanos();
      event.action().run();
    }
    nowNanos = endNanos;
  }

  /** Runs until nothing stands in the way, which must be within a minute. */
  void await(Supplier<Optional<String>> obstacle) {
    for (long start = nowNanos; obstacle.get().isPresent(); runFor(50 * MILLI)) {
      if (nowNanos - start > 60 * SECOND) {
        throw new AssertionError("no progress: " + obstacle.get().orElseThrow());
      }
    }
  }

  /** {@code -Dtrace=true} shows these. */
  void trace(Supplier<String> what) {
    if (TRACES) {
      System.out.printf("%10.3f %s%n", nowNanos / 1e6, what.get());
    }
  }

  boolean chance(int inAHundred) {
    return random.nextInt(100) < inAHundred;
  }

  int oneOf(int... choices) {
    return choices[random.nextInt(choices.length)];
  }

  <T> T anyOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
