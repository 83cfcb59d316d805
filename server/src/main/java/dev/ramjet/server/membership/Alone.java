package dev.ramjet.server.membership;

import dev.ramjet.cluster.control.Order;
import dev.ramjet.cluster.map.Catalog;
import dev.ramjet.cluster.map.ClusterMap;
import dev.ramjet.cluster.map.Profile;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** A node with no seeds. Its partitions never move, and it has no Raft. */
public final class Alone implements Membership {
  private final CatalogFile file;
  private final Executor blocking;
  private volatile ClusterMap map;

  public Alone(Profile node, CatalogFile file, Executor blocking) throws IOException {
    this.file = file;
    this.blocking = blocking;
    map = ClusterMap.alone(node).with(file.read());
  }

  @Override
  public String nodeId() {
    return map.members().firstKey();
  }

  @Override
  public ClusterMap map() {
    return map;
  }

  @Override
  public Optional<String> whyNotJoined() {
    return Optional.empty();
  }

  @Override
  public List<String> problems() {
    return List.of();
  }

  @Override
  public CompletableFuture<Optional<String>> order(Order order) {
    return CompletableFuture.completedFuture(
        Optional.of("this node is in no cluster; list seeds under [cluster] to found one"));
  }

  @Override
  public CompletableFuture<Catalog> amend(Function<Catalog, Catalog.Amendment> decide) {
    return CompletableFuture.supplyAsync(() -> amendNow(decide), blocking);
  }

  private synchronized Catalog amendNow(Function<Catalog, Catalog.Amendment> decide) {
    Catalog before = map.catalog();
    Catalog next = before.amended(decide.apply(before), before.revision() + 1).orElseThrow();
    if (next.revision() != before.revision()) {
      try {
        file.write(next);
      } catch (IOException e) {
        throw new CatalogException(
            "the catalog cannot be written, so the change may or may not outlast a restart; check data-dir: "
                + e);
      }
      map = map.with(next);
    }
    return next;
  }

  @Override
  public void leave(BooleanSupplier hasClients) {}

  @Override
  public void close() {}
}
