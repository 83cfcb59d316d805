package dev.ramjet.benchmarks.peers;

import dev.ramjet.benchmarks.peers.report.Sample;
import dev.ramjet.benchmarks.servers.Usage;
import dev.ramjet.benchmarks.wire.Outcome;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.HdrHistogram.Histogram;

/** Finds what a run costs one server, and sees that it is over before another has the core. */
final class Meter {
  /** An idle process still has its timers, and in a cluster its heartbeats. */
  private static final double IDLE_CORES_A_PROCESS = 0.06;

  private static final long IDLE_BYTES = 256 << 10;
  private static final Duration GLANCE = Duration.ofMillis(100);
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  interface Run {
    Outcome complete() throws IOException, InterruptedException;
  }

  private final List<ProcessHandle> server;
  private final List<ProcessHandle> others;
  private final Duration patience;

  Meter(List<ProcessHandle> server, List<ProcessHandle> others, Scale scale) {
    this.server = server;
    this.others = others;
    patience = scale.of(PATIENCE);
  }

  Sample measure(Run run) throws IOException, InterruptedException {
    Usage serverBefore = Usage.of(server);
    Usage othersBefore = Usage.of(others);
    Usage loadBefore = Usage.ofThisProcess();
    Outcome outcome = run.complete();
    double loadCores = Usage.ofThisProcess().since(loadBefore).cores();
    double otherCores = Usage.of(others).since(othersBefore).cores();
    Usage used = awaitIdle().since(serverBefore);
    double records = outcome.records();
    if (records == 0) {
      throw new IOException("no call succeeded in a turn");
    }
    Histogram nanos = outcome.latencyNanos();
    return new Sample(
        outcome.recordsPerSecond(),
        new Sample.Cost(
            used.cpuNanos() / 1e3 / records,
            used.readBytes() / records,
            used.writtenBytes() / records),
        new Sample.Latency(
            nanos.getValueAtPercentile(50) / 1e3,
            nanos.getValueAtPercentile(99) / 1e3,
            nanos.getValueAtPercentile(99.9) / 1e3),
        outcome.overloads(),
        loadCores,
        otherCores);
  }

  /**
   * Waits out flushing, cleaning and compiling, and returns what the server had used by then. If
   * they outlast the patience, the next turn's {@link Sample#otherCores} shows it.
   */
  Usage awaitIdle() throws IOException, InterruptedException {
    Usage start = Usage.of(server);
    for (Usage last = start; ; ) {
      Thread.sleep(GLANCE);
      Usage now = Usage.of(server);
      Usage used = now.since(last);
      boolean isIdle =
          used.cores() < IDLE_CORES_A_PROCESS * server.size()
              && used.readBytes() + used.writtenBytes() < IDLE_BYTES;
      if (isIdle || now.since(start).wallNanos() > patience.toNanos()) {
        return last;
      }
      last = now;
    }
  }
}
