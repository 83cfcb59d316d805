package dev.ramjet.cluster.map;

/**
 * The settings of a namespace on which all its nodes must agree.
 *
 * @param minCopies how many must be in sync for a write to be accepted
 * @param strong false for {@code consistency = "available"}
 * @param evicts true for {@code when-full = "evict"}
 */
public record NamespaceRules(
    String name, int partitionCount, int copies, int minCopies, boolean strong, boolean evicts) {
  /** As the config file says it. */
  public String describe() {
    return "replication-factor = %d, min-copies = %d, consistency = \"%s\", when-full = \"%s\""
        .formatted(copies, minCopies, strong ? "strong" : "available", evicts ? "evict" : "refuse");
  }
}
