package dev.ramjet.benchmarks.peers.report;

/**
 * One turn of one side.
 *
 * @param perSecond records, so a batch of 100 counts 100 times
 * @param overloads calls that the server turned away as too many
 * @param loadCores how busy the load's core was
 * @param otherCores how busy the servers were that did not have the turn
 */
public record Sample(
    double perSecond,
    Cost cost,
    Latency latency,
    long overloads,
    double loadCores,
    double otherCores) {
  /** For each record, with what the server did afterwards until it was idle again. */
  public record Cost(double cpuMicros, double deviceReadBytes, double deviceWrittenBytes) {}

  /** Of a call. */
  public record Latency(double p50Micros, double p99Micros, double p999Micros) {}
}
