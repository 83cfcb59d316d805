package dev.ramjet.client;

import java.time.Duration;

/** How to scan. Each method returns a new value, so options are safe to keep and to share. */
public final class ScanOptions {
  private static final ScanOptions DEFAULTS =
      new ScanOptions(Duration.ofSeconds(30), ReadOptions.defaults(), 0);

  final Duration timeout;
  final ReadOptions selection;
  final int recordsPerSecond;

  private ScanOptions(Duration timeout, ReadOptions selection, int recordsPerSecond) {
    this.timeout = timeout;
    this.selection = selection;
    this.recordsPerSecond = recordsPerSecond;
  }

  /** Every bin, at full speed, with a timeout of 30 seconds. */
  public static ScanOptions defaults() {
    return DEFAULTS;
  }

  /** The longest wait for a silent or unreachable node. The scan as a whole may take any time. */
  public ScanOptions withTimeout(Duration timeout) {
    return new ScanOptions(Checks.timeout(timeout), selection, recordsPerSecond);
  }

  /**
   * Reads only these bins, and leaves out a record that has none of them. With no names, it reads
   * only each record's key, generation and expiry.
   */
  public ScanOptions withBins(String... names) {
    return new ScanOptions(timeout, selection.withBins(names), recordsPerSecond);
  }

  /** Keeps the scan to this pace, to spare the nodes. */
  public ScanOptions withRecordsPerSecond(int rate) {
    return new ScanOptions(timeout, selection, Checks.positive("a scan's rate", rate));
  }

  /** Leaves out each record for which the condition is false or unknown. */
  public ScanOptions withFilter(Condition condition) {
    return new ScanOptions(timeout, selection.withFilter(condition), recordsPerSecond);
  }
}
