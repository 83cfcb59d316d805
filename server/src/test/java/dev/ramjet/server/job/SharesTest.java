package dev.ramjet.server.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ramjet.cluster.control.Order;
import dev.ramjet.cluster.map.Catalog;
import dev.ramjet.cluster.map.ClusterMap;
import dev.ramjet.protocol.Partitions;
import dev.ramjet.server.membership.CatalogException;
import dev.ramjet.server.membership.Membership;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SharesTest {
  private record Edit(
      Function<Catalog, Catalog.Amendment> decide, CompletableFuture<Catalog> done) {}

  private final ArrayDeque<Edit> edits = new ArrayDeque<>();
  private final Shares shares = new Shares(new HandWorked());
  private ClusterMap map = ClusterMap.EMPTY;

  private CompletableFuture<BitSet> bid(int job) {
    return shares.add(new Claim.Bid(job, Partitions.all(), true));
  }

  /** Commits the oldest edit, and returns what would tell of that. */
  private CompletableFuture<Catalog> commit() {
    Edit edit = edits.remove();
    int version = map.version() + 1;
    Catalog next = map.catalog().amended(edit.decide().apply(map.catalog()), version).orElseThrow();
    map = new ClusterMap(version, map.members(), map.namespaces(), next);
    return edit.done();
  }

  @Test
  void bidsThatComeDuringOneClaimShareTheNext() {
    List<CompletableFuture<BitSet>> all = IntStream.range(0, 64).mapToObj(this::bid).toList();
    commit().complete(map.catalog());
    commit().complete(map.catalog());

    assertThat(edits).isEmpty();
    all.forEach(share -> assertThat(share).isCompletedWithValue(Partitions.all()));
  }

  @Test
  void aClaimThatCountedButTimedOutKeepsItsPartitions() {
    CompletableFuture<BitSet> share = bid(1);
    CompletableFuture<BitSet> later = bid(2);
    commit().completeExceptionally(new CatalogException("too late"));
    commit().complete(map.catalog());

    assertThat(share).isCompletedWithValue(Partitions.all());
    assertThat(later).isNotDone();
  }

  @Test
  void aClaimFailsWhileNothingIsCommittedAndTheNextIsTried() {
    CompletableFuture<BitSet> share = bid(1);
    CompletableFuture<BitSet> later = bid(2);
    edits.remove().done().completeExceptionally(new CatalogException("no leader"));
    commit().complete(map.catalog());

    assertThat(share).isCompletedExceptionally();
    assertThat(later).isCompletedWithValue(Partitions.all());
  }

  private final class HandWorked implements Membership {
    @Override
    public String nodeId() {
      return "a";
    }

    @Override
    public ClusterMap map() {
      return map;
    }

    @Override
    public CompletableFuture<Catalog> amend(Function<Catalog, Catalog.Amendment> decide) {
      edits.add(new Edit(decide, new CompletableFuture<>()));
      return edits.getLast().done();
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
      throw new UnsupportedOperationException();
    }

    @Override
    public void leave(BooleanSupplier hasClients) {}

    @Override
    public void close() {}
  }
}
