package dev.ramjet.storage.eviction;

import dev.ramjet.storage.format.Checksums;
import dev.ramjet.storage.format.Geometry;
import dev.ramjet.storage.format.IndexEntry;
import dev.ramjet.storage.format.LogPosition;
import dev.ramjet.storage.index.ShardIndex;
import dev.ramjet.storage.log.ShardLog;
import java.util.Arrays;
import org.agrona.UnsafeApi;

/**
 * Remembers roughly when one shard's keys were last read, in one to two bytes a key. It stands
 * beside the index, whose entries have no bits to spare and may be on flash.
 *
 * <p>Time is the log's position, since a record's address then says when it was written. It is
 * noted in eras, each as long as it takes new keys to replace a thirty-second of the cache.
 *
 * <p>Each partition has a table in the order of its tags. It is lossy: a full bucket forgets the
 * key that was read first, which then counts as unread since it was written.
 *
 * <pre>
 * bucket: | four slots, the latest lowest |
 * slot:   | fingerprint (8 bits, never 0) | era (8) |
 * </pre>
 */
final class ReadTimes implements AutoCloseable {
  static final int UNREAD = -1;

  private static final int ERAS = 256;
  private static final int ERAS_A_TURNOVER = 32;
  private static final int SLOT_BITS = 16;
  private static final int SLOT_MASK = 0xffff;
  private static final int ERA_BITS = 8;
  private static final int FEWEST_BUCKETS = 4;
  private static final int MOST_KEYS_A_BUCKET = 8;

  private final ShardLog log;
  private final ShardIndex index;
  private final long mostBytes;
  private final long[] tables;
  private final int[] bucketCounts;
  private final LogPosition.Cut[] endOfEra = new LogPosition.Cut[ERAS];
  private long bytes;
  private int era;
  private long keysAddedAtEra;

  /**
   * @param mostBytes beyond which tables stop growing
   */
  ReadTimes(ShardLog log, long mostBytes) {
    this.log = log;
    this.mostBytes = mostBytes;
    index = log.index();
    tables = new long[index.shape().partitionCount()];
    bucketCounts = new int[tables.length];
  }

  /** Returns whether that is news: the key was not known to have been read in this era. */
  boolean noteRead(int partition, long tag) {
    growIfCrowded(partition);
    long at = bucketOf(partition, tag);
    long bucket = UnsafeApi.getLong(at);
    long fingerprint = fingerprintOf(tag);
    long slot = fingerprint << ERA_BITS | era;
    int shift = Math.min(shiftOf(fingerprint, bucket), Long.SIZE - SLOT_BITS);
    if ((bucket >>> shift & SLOT_MASK) == slot) {
      return false;
    }
    long later = bucket & ((1L << shift) - 1);
    long earlier = bucket & (-1L << shift << SLOT_BITS);
    UnsafeApi.putLong(at, earlier | later << SLOT_BITS | slot);
    return true;
  }

  /** The era of a key's last read, or {@link #UNREAD}. */
  int eraOf(int partition, long tag) {
    if (bucketCounts[partition] == 0) {
      return UNREAD;
    }
    long bucket = UnsafeApi.getLong(bucketOf(partition, tag));
    int shift = shiftOf(fingerprintOf(tag), bucket);
    return shift == Long.SIZE ? UNREAD : (int) (bucket >>> shift) & (ERAS - 1);
  }

  /**
   * For how long a record has been neither read nor written.
   *
   * @param lastUse the pool's, which stands for now
   * @return in segments opened since
   */
  double idleness(int readEra, long address, long lastUse) {
    Geometry geometry = log.pool().geometry();
    int offset = geometry.offsetOf(address);
    double sinceWrite =
        since(log.pool().segmentAt(address).originOf(offset, geometry), offset, lastUse);
    if (readEra == UNREAD) {
      return sinceWrite;
    }
    LogPosition.Cut end = endOfEra[readEra];
    return readEra == era ? 0 : Math.min(sinceWrite, since(end.use(), end.offset(), lastUse));
  }

  private double since(long use, int offset, long lastUse) {
    return (double) (lastUse + 1 - use) - (double) offset / log.pool().geometry().segmentBytes();
  }

  /**
   * Ends the era if enough new keys have come.
   *
   * @param fullness how much of what the cache can keep it holds
   */
  void advance(double fullness) {
    long added = index.keysAdded() - keysAddedAtEra;
    if (added * fullness * ERAS_A_TURNOVER > index.records()) {
      LogPosition now = log.writer().position();
      boolean isOpen = now.fresh().use() != LogPosition.Cut.NO_USE;
      endOfEra[era] = isOpen ? now.fresh() : new LogPosition.Cut(now.lastUse() + 1, 0);
      era = (era + 1) % ERAS;
      keysAddedAtEra = index.keysAdded();
    }
  }

  /**
   * Both halves of a bucket start as copies of it, since its slots do not say which they are in.
   */
  private void growIfCrowded(int partition) {
    int count = bucketCounts[partition];
    if (count > 0
        && (index.recordsIn(partition) <= (long) count * MOST_KEYS_A_BUCKET
            || bytes + (long) count * Long.BYTES > mostBytes)) {
      return;
    }
    int larger = Math.max(FEWEST_BUCKETS, 2 * count);
    long table = UnsafeApi.allocateMemory((long) larger * Long.BYTES);
    for (long i = 0; i < larger; i++) {
      long bucket = count == 0 ? 0 : UnsafeApi.getLong(tables[partition] + i / 2 * Long.BYTES);
      UnsafeApi.putLong(table + i * Long.BYTES, bucket);
    }
    UnsafeApi.freeMemory(tables[partition]);
    tables[partition] = table;
    bucketCounts[partition] = larger;
    bytes += (long) (larger - count) * Long.BYTES;
  }

  private long bucketOf(int partition, long tag) {
    long bucket =
        Math.unsignedMultiplyHigh(
            tag << (Long.SIZE - IndexEntry.TAG_BITS), bucketCounts[partition]);
    return tables[partition] + bucket * Long.BYTES;
  }

  private static long fingerprintOf(long tag) {
    return 1 + Math.unsignedMultiplyHigh(Checksums.mix(tag), 255);
  }

  /** Where in a bucket the slot with this fingerprint starts; past its end if there is none. */
  private static int shiftOf(long fingerprint, long bucket) {
    int shift = 0;
    while (shift < Long.SIZE && (bucket >>> shift & SLOT_MASK) >>> ERA_BITS != fingerprint) {
      shift += SLOT_BITS;
    }
    return shift;
  }

  long memoryBytes() {
    return bytes;
  }

  @Override
  public void close() {
    Arrays.stream(tables).forEach(UnsafeApi::freeMemory);
    Arrays.fill(tables, 0);
    Arrays.fill(bucketCounts, 0);
  }
}
