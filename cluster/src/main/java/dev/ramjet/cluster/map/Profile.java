package dev.ramjet.cluster.map;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What one run of a node says of itself.
 *
 * @param run random, and new at each start
 * @param vote null unless it is a seed
 * @param bringsCatalog whether it has users or indexes from when it was alone
 */
public record Profile(
    String id,
    long run,
    Addresses addresses,
    int rack,
    int shardCount,
    @Nullable Vote vote,
    List<Store> stores,
    boolean bringsCatalog) {
  /** Each as {@code host:port}, for others to dial. */
  public record Addresses(String client, String fabric, String control) {}

  /**
   * Its Raft storage.
   *
   * @param id random, and new whenever that storage is
   * @param starts how many runs have used it
   */
  public record Vote(String id, int starts) {}

  /**
   * The devices of one of its namespaces, as this run found them.
   *
   * @param starts how many runs have used them
   * @param reachedSeconds the latest time that they had stored
   * @param clustered whether they name a cluster
   */
  public record Store(
      NamespaceRules rules,
      long id,
      int starts,
      long reachedSeconds,
      boolean clustered,
      boolean holdsRecords) {}

  public Optional<Store> store(String namespace) {
    return stores.stream().filter(store -> store.rules().name().equals(namespace)).findFirst();
  }

  public Profile with(Vote newVote) {
    return new Profile(id, run, addresses, rack, shardCount, newVote, stores, bringsCatalog);
  }
}
