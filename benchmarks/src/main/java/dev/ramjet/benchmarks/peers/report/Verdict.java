package dev.ramjet.benchmarks.peers.report;

/** How a ratio stands to its target. */
enum Verdict {
  MET,
  MISSED,
  /** Slower, because of a flush or a read that the peer skips. */
  BY_DESIGN,
  NO_TARGET
}
