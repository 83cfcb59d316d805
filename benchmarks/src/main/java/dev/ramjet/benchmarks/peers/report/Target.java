package dev.ramjet.benchmarks.peers.report;

import org.jspecify.annotations.Nullable;

/**
 * What Ramjet's figure should be over a peer's.
 *
 * @param ratio the least for a rate and the most for a time; null if the peer is only shown
 * @param paysFor what Ramjet does by design that the peer skips, if that allows a miss
 */
public record Target(Measure measure, @Nullable Double ratio, @Nullable String paysFor) {
  public static final Target NONE = new Target(Measure.RATE, null, null);

  public static Target rate(double atLeast) {
    return new Target(Measure.RATE, atLeast, null);
  }

  public static Target time(Measure measure, double atMost) {
    return new Target(measure, atMost, null);
  }

  public static Target notSlowerBut(String paysFor) {
    return new Target(Measure.RATE, 1.0, paysFor);
  }

  Verdict judge(double measured) {
    if (ratio == null) {
      return Verdict.NO_TARGET;
    }
    if (measure == Measure.RATE ? measured >= ratio : measured <= ratio) {
      return Verdict.MET;
    }
    return paysFor == null ? Verdict.MISSED : Verdict.BY_DESIGN;
  }

  String label() {
    return ratio == null ? "" : (measure == Measure.RATE ? "≥ " : "≤ ") + Spread.figure(ratio);
  }
}
