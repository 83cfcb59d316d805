package dev.ramjet.cluster;

import dev.ramjet.cluster.backup.Backups;
import dev.ramjet.cluster.primary.Primaries;
import dev.ramjet.storage.eviction.Copies;
import dev.ramjet.storage.format.Digest;
import dev.ramjet.storage.format.Stamp;

/** Leads a shard's evictions to the primaries of their partitions. */
record ClusterCopies(Primaries primaries, Backups backups) implements Copies {
  @Override
  public boolean mayEvictHere(int partition) {
    return primaries.acceptsEvictions(partition, false);
  }

  @Override
  public boolean mayAskPrimary(int partition) {
    return backups.mayAskToEvict(partition);
  }

  @Override
  public void askPrimary(Digest key, Stamp version, boolean isAwaited, Verdict verdict) {
    backups.askToEvict(key, version, isAwaited, verdict);
  }
}
