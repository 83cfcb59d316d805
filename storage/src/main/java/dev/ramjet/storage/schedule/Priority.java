package dev.ramjet.storage.schedule;

/** A class of work. Classes that all have work get shares in the ratio of their weights. */
public enum Priority {
  /** Clients' calls on single records, and their replication. */
  INTERACTIVE(8),
  /** Scans, queries, background jobs, backups, and calls that are marked so. */
  BATCH(1),
  /** Cleaning, expiry, eviction, checkpoints and merges, and filling other copies. */
  HOUSEKEEPING(2);

  final int weight;

  Priority(int weight) {
    this.weight = weight;
  }

  /** Its due, where interactive work has had so much. */
  long shareBeside(long interactive) {
    return interactive * weight / INTERACTIVE.weight;
  }
}
