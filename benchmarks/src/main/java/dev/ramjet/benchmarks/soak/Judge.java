package dev.ramjet.benchmarks.soak;

import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** Says whether a node was steady. It takes no account of how the machine fared. */
final class Judge {
  static final double DEVICE_SHARE = 0.75;

  /** Five minutes of 45, in which the cache fills and the cleaner starts. */
  private static final int SETTLING_FRACTION = 9;

  private static final double MOST_DIP = 0.15;
  private static final double MOST_MEMORY_GROWTH = 0.05;
  private static final double MOST_DEVICE_DRIFT = 0.03;

  /** A scan's connection and a checkpoint's files come and go. */
  private static final int MOST_FURTHER_DESCRIPTORS = 4;

  record Finding(boolean holds, String text) {
    @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency of its own.
    static Finding of(boolean holds, String pattern, Object... values) {
      return new Finding(holds, String.format(Locale.ROOT, pattern, values));
    }

    @Override
    public String toString() {
      return (holds ? "ok    " : "MISS  ") + text;
    }
  }

  private final List<Sample> settled;

  private Judge(List<Sample> settled) {
    this.settled = settled;
  }

  static List<Finding> of(List<Sample> samples) {
    int settling = Math.ceilDiv(samples.size(), SETTLING_FRACTION);
    if (samples.size() - settling < 2) {
      return List.of(Finding.of(false, "%d samples are too few to judge", samples.size()));
    }
    Judge judge = new Judge(samples.subList(settling, samples.size()));
    return List.of(judge.rate(), judge.memory(), judge.descriptors(), judge.fill(), judge.scans());
  }

  private Finding rate() {
    double[] rates = settled.stream().mapToDouble(Sample::perSecond).sorted().toArray();
    double median = (rates[(rates.length - 1) / 2] + rates[rates.length / 2]) / 2;
    double dip = 1 - rates[0] / median;
    return Finding.of(
        dip <= MOST_DIP,
        "the slowest sample is %.1f%% below the median of %,.0f ops/s (at most %.0f%%)",
        100 * dip,
        median,
        100 * MOST_DIP);
  }

  private Finding memory() {
    double first = settled.getFirst().residentMib();
    double growth = range(Sample::residentMib).getMax() / first - 1;
    return Finding.of(
        growth <= MOST_MEMORY_GROWTH,
        "resident memory rose %.1f%% above %.0f MiB (at most %.0f%%)",
        100 * growth,
        first,
        100 * MOST_MEMORY_GROWTH);
  }

  private Finding descriptors() {
    long first = settled.getFirst().descriptors();
    long further = (long) range(Sample::descriptors).getMax() - first;
    return Finding.of(
        further <= MOST_FURTHER_DESCRIPTORS,
        "descriptors rose %d above %d (at most %d)",
        further,
        first,
        MOST_FURTHER_DESCRIPTORS);
  }

  private Finding fill() {
    DoubleSummaryStatistics share = range(Sample::deviceShare);
    return Finding.of(
        share.getMin() >= DEVICE_SHARE - MOST_DEVICE_DRIFT
            && share.getMax() <= DEVICE_SHARE + MOST_DEVICE_DRIFT,
        "the device was %.1f%% to %.1f%% full (%.0f%% ± %.0f)",
        100 * share.getMin(),
        100 * share.getMax(),
        100 * DEVICE_SHARE,
        100 * MOST_DEVICE_DRIFT);
  }

  /** A rate that is steady because scans starve would prove nothing. */
  private Finding scans() {
    int done = settled.getLast().scansDone() - settled.getFirst().scansDone();
    int due = settled.size() - 1;
    return Finding.of(2 * done >= due, "%d of %d scans ended (at least half)", done, due);
  }

  private DoubleSummaryStatistics range(ToDoubleFunction<Sample> figure) {
    return settled.stream().mapToDouble(figure).summaryStatistics();
  }
}
