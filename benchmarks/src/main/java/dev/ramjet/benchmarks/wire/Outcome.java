package dev.ramjet.benchmarks.wire;

import java.time.Duration;
import org.HdrHistogram.Histogram;

/**
 * What a run measured.
 *
 * @param records one for each call on a key, and more for a batch, a scan or a query
 * @param overloads the calls that the server turned away as too many, which count nowhere else
 * @param elapsed until the last answer
 * @param latencyNanos from when each call was due
 */
public record Outcome(long records, long overloads, Duration elapsed, Histogram latencyNanos) {
  public double recordsPerSecond() {
    return records * 1e9 / elapsed.toNanos();
  }
}
