package dev.ramjet.storage;

import dev.ramjet.storage.index.SetName;
import java.util.Map;
import java.util.OptionalLong;

/**
 * One shard's share of a namespace, at one moment. Counts of events are since the start.
 *
 * @param liveBytes the device space that current records take
 * @param clientBytes the bodies that callers stored
 * @param savedBytes what compression took off those
 * @param writtenBytes all that was written to segments
 * @param copiedBytes the records that the cleaner moved
 * @param damagedReads reads that failed or found damage, the cleaner's too
 * @param stalledWriters writes that are waiting for the device, the cleaner, a merge or evictions
 */
public record ShardStats(
    long records,
    Map<SetName, Long> recordsBySet,
    Index index,
    long liveBytes,
    long clientBytes,
    long savedBytes,
    long writtenBytes,
    long copiedBytes,
    long deviceReads,
    long cacheHits,
    long damagedReads,
    int stalledWriters) {

  /**
   * The primary index, and what it read from and wrote to its files.
   *
   * @param keysLeft present if the files of a flash index cannot grow
   */
  public record Index(
      long memoryBytes, long reads, long readBytes, long writtenBytes, OptionalLong keysLeft) {}
}
