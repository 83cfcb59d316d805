package dev.ramjet.storage.log;

import dev.ramjet.storage.cache.RecordCache;
import dev.ramjet.storage.compression.Codec;
import dev.ramjet.storage.device.Fence;
import dev.ramjet.storage.format.IndexEntry;
import dev.ramjet.storage.index.EntryFilter;
import dev.ramjet.storage.index.ShardIndex;
import dev.ramjet.storage.indexfile.IndexReader;
import dev.ramjet.storage.indexfile.IndexRoom;
import dev.ramjet.storage.support.NamespaceClock;

/**
 * One shard's view of a namespace: its index, and its ways to read, write and account for records.
 */
public record ShardLog(
    int shard,
    ShardIndex index,
    IndexReader indexReader,
    IndexRoom indexRoom,
    LogWriter writer,
    LogReader reader,
    Ledger ledger,
    RecordCache cache,
    Codec codec,
    SegmentPool pool,
    PartitionMarks marks,
    Fence fence,
    NamespaceClock clock) {

  /** Which of a node's shards owns a partition. */
  public static int ownerOf(int partition, int shardCount) {
    return partition % shardCount;
  }

  /**
   * Picks the entries that must stay though expired, or a reader would hear "not found" too early.
   */
  public EntryFilter unflushedEntries() {
    return (key, place) -> writer.unflushedBatchOf(IndexEntry.address(place)) != 0;
  }

  /** The shard's partitions are its own number and every so many after it. */
  public int partitionStep() {
    return pool.plan().shardCount();
  }
}
