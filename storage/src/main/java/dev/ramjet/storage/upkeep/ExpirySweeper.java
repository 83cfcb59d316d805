package dev.ramjet.storage.upkeep;

import dev.ramjet.storage.index.EntryFilter;
import dev.ramjet.storage.index.ShardIndex;
import dev.ramjet.storage.index.Slice;
import dev.ramjet.storage.indexfile.IndexReader;
import dev.ramjet.storage.log.ShardLog;

/**
 * Drops expired entries from one shard's index, a range at a time, visiting only ranges that have
 * some. It reads no record and writes nothing. Readers do not depend on it: they check the record.
 */
public final class ExpirySweeper {
  /** Bounds the sweep's share of a core when every range always has something expired. */
  private static final int ENTRIES_A_TICK = 256 << 10;

  private static final int ENTRIES_A_STEP = 2 << 10;

  /** What reading a page counts as, which bounds the sweep's share of the disk to 10 MiB/s. */
  private static final int ENTRIES_FOR_A_PAGE = 2 << 10;

  private enum Stage {
    NEXT_PARTITION,
    FILE,
    RAM
  }

  private final ShardLog log;
  private final ShardIndex index;
  private final int partitionCount;
  private final EntryFilter unflushed;
  private final Slice slice = new Slice();
  private Stage stage = Stage.NEXT_PARTITION;
  private int partition;
  private long nextTag;
  private long passSeconds;
  private long entryBudget;

  public ExpirySweeper(ShardLog log) {
    this.log = log;
    index = log.index();
    partitionCount = index.shape().partitionCount();
    partition = partitionCount;
    unflushed = log.unflushedEntries();
  }

  public void tick() {
    entryBudget = ENTRIES_A_TICK;
    if (partition >= partitionCount && passSeconds != log.clock().expiryTimeSeconds()) {
      passSeconds = log.clock().expiryTimeSeconds();
      partition = log.shard();
    }
  }

  boolean isSweeping() {
    return partition < partitionCount;
  }

  /** Takes a step, and returns whether another could follow at once. */
  public boolean poll() {
    long nowSeconds = log.clock().expiryTimeSeconds();
    for (long stepEnd = Math.max(0, entryBudget - ENTRIES_A_STEP); partition < partitionCount; ) {
      if (entryBudget <= stepEnd) {
        return entryBudget > 0;
      }
      if (stage == Stage.NEXT_PARTITION) {
        enterPartition(nowSeconds);
      } else if (stage == Stage.RAM) {
        sweepInRam(nowSeconds);
      } else if (!sweepInFile(nowSeconds)) {
        return false;
      }
    }
    return false;
  }

  private void enterPartition(long nowSeconds) {
    if (index.mayHoldExpired(partition, nowSeconds)) {
      index.beginSweep(partition);
      stage = Stage.FILE;
      nextTag = 0;
    } else {
      partition += log.partitionStep();
    }
  }

  /** Returns false if it waits, for a read or for a merge. */
  private boolean sweepInFile(long nowSeconds) {
    nextTag = index.nextExpiredInFile(partition, nextTag, nowSeconds);
    if (nextTag == ShardIndex.END_OF_TAGS) {
      stage = Stage.RAM;
      nextTag = 0;
      return true;
    }
    if (log.indexRoom().mustWait(false)
        || !log.indexReader()
            .fetchFrom(
                partition, nextTag, ShardIndex.WHOLE_RANGE, slice, IndexReader.AT_NEXT_POLL)) {
      return false;
    }
    entryBudget -= (long) ENTRIES_FOR_A_PAGE * (slice.endPage() - slice.firstPage());
    index.adoptExpired(slice, nowSeconds);
    return true;
  }

  private void sweepInRam(long nowSeconds) {
    entryBudget -= index.entriesInRam(partition, nextTag);
    nextTag = index.sweepExpired(partition, nextTag, nowSeconds, unflushed);
    if (nextTag == ShardIndex.END_OF_TAGS) {
      stage = Stage.NEXT_PARTITION;
      partition += log.partitionStep();
    }
  }
}
