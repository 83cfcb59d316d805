package dev.ramjet.benchmarks.peers.report;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** The median and the range of a figure over the turns. */
public record Spread(double median, double lowest, double highest) {
  private static final MathContext THREE_DIGITS = new MathContext(3);

  public static <T> Spread of(List<T> turns, ToDoubleFunction<T> figure) {
    double[] sorted = turns.stream().mapToDouble(figure).sorted().toArray();
    int last = sorted.length - 1;
    return new Spread((sorted[last / 2] + sorted[(last + 1) / 2]) / 2, sorted[0], sorted[last]);
  }

  /** Such as {@code 1.25} or {@code 58.3k}. */
  static String figure(double value) {
    return value >= 10_000
        ? figure(value / 1000) + "k"
        : new BigDecimal(value, THREE_DIGITS).stripTrailingZeros().toPlainString();
  }

  String label() {
    return figure(median) + " (" + figure(lowest) + "-" + figure(highest) + ")";
  }
}
