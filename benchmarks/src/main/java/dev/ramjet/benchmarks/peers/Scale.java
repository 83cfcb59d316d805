package dev.ramjet.benchmarks.peers;

import java.time.Duration;

/** Shrinks or grows every count, size and time of a run alike. */
record Scale(double factor) {
  int of(int full) {
    return (int) Math.ceil(full * factor);
  }

  Duration of(Duration full) {
    return Duration.ofNanos((long) (full.toNanos() * factor));
  }
}
