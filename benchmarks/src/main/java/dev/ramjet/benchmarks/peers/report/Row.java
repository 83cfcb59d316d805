package dev.ramjet.benchmarks.peers.report;

/** One line of a table, and one bar of a plot. */
record Row(CellResult cell, Comparison comparison) {
  boolean isRate() {
    return comparison.target().measure() == Measure.RATE;
  }

  /** Such as {@code get / Aerospike}. */
  String label() {
    return cell.name() + measureSuffix() + " / " + comparison.peer();
  }

  /** Such as {@code , p99}; nothing for a rate. */
  String measureSuffix() {
    return isRate() ? "" : ", " + comparison.target().measure().label();
  }
}
