package dev.ramjet.server.membership;

import dev.ramjet.cluster.control.Order;
import dev.ramjet.cluster.map.Catalog;
import dev.ramjet.cluster.map.ClusterMap;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** What a node knows of its cluster. Any thread may call it. */
public interface Membership extends AutoCloseable {
  String nodeId();

  /** The latest map that admits this node; {@link ClusterMap#EMPTY} before there is one. */
  ClusterMap map();

  /** Why the node is not yet a member that the others know. */
  Optional<String> whyNotJoined();

  /** What is wrong with this node, or with its links to others. */
  List<String> problems();

  /** Gives why the order is refused, if it is. */
  CompletableFuture<Optional<String>> order(Order order);

  /**
   * Changes the catalog, and completes once the running nodes have the change. It fails with
   * whatever {@code decide} throws, or a {@link CatalogException}.
   *
   * @param decide runs on another thread, and again if someone else changes the catalog first
   */
  CompletableFuture<Catalog> amend(Function<Catalog, Catalog.Amendment> decide);

  /** Hands the node's partitions over, for a bounded time. It blocks. */
  void leave(BooleanSupplier hasClients);

  @Override
  void close();
}
