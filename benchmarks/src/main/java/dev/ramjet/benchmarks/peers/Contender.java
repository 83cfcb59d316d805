package dev.ramjet.benchmarks.peers;

import dev.ramjet.benchmarks.peers.report.Sample;
import java.io.IOException;
import java.time.Duration;
import java.util.OptionalDouble;

/** A side that is ready to take turns at one cell. */
interface Contender extends AutoCloseable {
  /** Without a rate, as fast as it can. Its server is idle again by the end. */
  Sample turn(Duration time, OptionalDouble callsPerSecond)
      throws IOException, InterruptedException;

  @Override
  default void close() {}
}
