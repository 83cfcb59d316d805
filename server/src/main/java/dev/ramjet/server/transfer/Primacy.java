package dev.ramjet.server.transfer;

import dev.ramjet.cluster.Replicator;
import dev.ramjet.cluster.map.Assignment;
import dev.ramjet.cluster.map.NamespaceMap;
import dev.ramjet.storage.StoreShard;
import dev.ramjet.storage.format.Stamp;
import java.util.BitSet;
import java.util.Objects;
import java.util.function.Consumer;

/** What a lane can vouch for as a primary. Its shard's thread only. */
public record Primacy(Lane lane, Replicator replicator) {
  /** Ends any pause that an export has asked for, and says how the lane stands. */
  public void survey(TransferRequest.Survey survey, Consumer<Standing> then) {
    StoreShard store = replicator.store();
    Stamp now = store.stamps().now();
    Stamp since = Objects.requireNonNullElse(survey.since(), now);
    boolean still = replicator.lastWritten() <= since.sequence();
    long records =
        survey.partitions().stream().filter(replicator::owns).mapToLong(store::recordsIn).sum();
    if (survey.since() != null) {
      replicator.resumeWrites();
    }
    vouch(
        survey.partitions(),
        since,
        served -> then.accept(new Standing(served, records, now, still)));
  }

  /**
   * Finds which of some partitions this lane has served in one reign since a stamp of its own, once
   * all that it has written of them is committed.
   */
  void vouch(BitSet partitions, Stamp since, Consumer<BitSet> then) {
    replicator
        .store()
        .afterFlush(flushed -> {
          BitSet own = new BitSet();
          partitions.stream()
              .filter(partition -> flushed && isPrimarySince(partition, since))
              .forEach(own::set);
          replicator.vouch(own, since.sequence(), then);
        });
  }

  private boolean isPrimarySince(int partition, Stamp since) {
    return replicator.owns(partition)
        && map().isPlaced()
        && map().partitions().get(partition).epoch() <= since.epoch();
  }

  /** Whether a partition that it serves has had one history, with nothing undone, since a mark. */
  boolean descendsFrom(int partition, Stamp mark) {
    Assignment assignment = map().partitions().get(partition);
    // Without strong consistency, any new primary may lack writes that the last one has shown.
    return mark.epoch() >= (map().rules().strong() ? assignment.lineage() : assignment.epoch());
  }

  boolean hasOtherCopy(int partition) {
    return map().partitions().get(partition).inSync().size() > 1;
  }

  private NamespaceMap map() {
    return replicator.map().namespace(lane.namespace());
  }
}
