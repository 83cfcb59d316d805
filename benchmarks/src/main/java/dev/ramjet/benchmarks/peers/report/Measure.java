package dev.ramjet.benchmarks.peers.report;

/** A figure of a turn that a target can be about. Only of the rate is more better. */
public enum Measure {
  RATE,
  CPU,
  P50,
  P99,
  P999;

  public double of(Sample sample) {
    return switch (this) {
      case RATE -> sample.perSecond();
      case CPU -> sample.cost().cpuMicros();
      case P50 -> sample.latency().p50Micros();
      case P99 -> sample.latency().p99Micros();
      case P999 -> sample.latency().p999Micros();
    };
  }

  String label() {
    return switch (this) {
      case RATE -> "rate";
      case CPU -> "CPU";
      case P50 -> "p50";
      case P99 -> "p99";
      case P999 -> "p99.9";
    };
  }
}
