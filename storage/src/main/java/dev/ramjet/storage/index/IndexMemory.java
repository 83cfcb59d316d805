package dev.ramjet.storage.index;

import dev.ramjet.storage.format.IndexEntry;
import dev.ramjet.storage.format.IndexPage;
import dev.ramjet.storage.support.NativeBuffer;

/**
 * The RAM that a namespace's index may take, and how it is spent.
 *
 * <p>A flash index is rewritten whenever its table of changes fills, so that table's size trades
 * RAM against wear: with one change for 32 keys it takes 0.6 bytes a key, and each change costs 512
 * bytes of writing. Given a limit, half of it caches pages and an eighth is for the fences.
 *
 * @param limitBytes for a flash index, it may be {@link #FOLLOWS_KEYS}
 */
public record IndexMemory(IndexMode mode, long limitBytes) {
  /** As little as keeps a flash index quick, however many keys it has. */
  public static final long FOLLOWS_KEYS = 0;

  /** An entry in RAM, plus its share of fences, holes and the pages of additions. */
  private static final int BYTES_PER_ENTRY = 18;

  /**
   * A fence and its share of a range take 1/16 of a byte for each key, in an eighth of the limit.
   */
  private static final int FLASH_KEYS_PER_BYTE = 2;

  /** A range is between half full and full, and has about a page of slack. */
  private static final int USUAL_RANGE_PAGES = Run.MAX_RANGE_PAGES * 3 / 4;

  private static final int KEYS_PER_CHANGE = 32;
  private static final int FEWEST_CHANGES = 32 << 10;

  /** So many records replay in a fraction of a second. */
  private static final long FREE_TAIL_RECORDS = 250_000;

  public boolean isFlash() {
    return mode == IndexMode.FLASH;
  }

  private boolean followsKeys() {
    return limitBytes == FOLLOWS_KEYS;
  }

  public long mostKeys() {
    if (!isFlash()) {
      return limitBytes / BYTES_PER_ENTRY;
    }
    return followsKeys() ? Long.MAX_VALUE / 2 : limitBytes * FLASH_KEYS_PER_BYTE;
  }

  public long bytesNeededFor(long keys) {
    return isFlash() ? keys / FLASH_KEYS_PER_BYTE : keys * BYTES_PER_ENTRY;
  }

  /** What an index with no limit takes at the most, for so many keys in so many partitions. */
  public long expectedBytes(long keys, int partitions) {
    if (isFlash()) {
      return mostChanges(keys, 1) * BYTES_PER_ENTRY + fenceBytes(keys);
    }
    long pages = keys / IndexShape.STANDARD.entriesPerPage();
    long slackPages = pages / USUAL_RANGE_PAGES + partitions / 2;
    return Math.max(Math.min(partitions, keys), pages + slackPages) * NativeBuffer.BLOCK_BYTES;
  }

  /** How much of that is in the heap: what an entry takes beside its own bytes, and the fences. */
  public long expectedHeapBytes(long keys) {
    return isFlash()
        ? mostChanges(keys, 1) * (BYTES_PER_ENTRY - IndexEntry.BYTES) + fenceBytes(keys)
        : 2 * fenceBytes(keys);
  }

  private static long fenceBytes(long keys) {
    return keys
        / IndexPage.MOST_ENTRIES
        * (Long.BYTES + StoredRange.HEAP_BYTES / USUAL_RANGE_PAGES);
  }

  /** What checkpoints write for each record that is appended to the log. */
  public double writtenBytesAChange(long keys) {
    return (double) keys
        * IndexEntry.BYTES
        / (isFlash() ? changesForMerge(keys, 1) : longestTail(keys));
  }

  /** How many changes one shard of a flash index, with so many keys, may gather. */
  public long mostChanges(long keys, int shardCount) {
    return followsKeys()
        ? (FEWEST_CHANGES / shardCount + keys / KEYS_PER_CHANGE) * 5 / 4
        : Math.max(2, limitBytes * 3 / 8 / shardCount / BYTES_PER_ENTRY);
  }

  /** A merge starts early enough that writers can go on while it runs. */
  public long changesForMerge(long keys, int shardCount) {
    return mostChanges(keys, shardCount) * 4 / 5;
  }

  public long pageCacheBytes(boolean evicts) {
    return isFlash() && !followsKeys() ? limitBytes / 2 - (evicts ? readTimesBytes() : 0) : 0;
  }

  /** What a cache may spend on knowing when keys were read: the tenth that eviction keeps free. */
  public long readTimesBytes() {
    return followsKeys() ? Long.MAX_VALUE : limitBytes / 10;
  }

  /** How many records a restart may have to replay: about as much work as loading the index. */
  public long longestTail(long keys) {
    return FREE_TAIL_RECORDS + keys / (!isFlash() ? 4 : followsKeys() ? KEYS_PER_CHANGE : 16);
  }

  /** How much of a tail's summaries a restart may hold at a time: 32 MiB, or more if it may. */
  public long passBytes(long summaryBytes, IndexShape shape) {
    long twoPagesAPartition =
        2L * shape.partitionCount() * shape.entriesPerPage() * IndexEntry.BYTES;
    long fewestBytes = Math.max(twoPagesAPartition, summaryBytes / (2L * shape.partitionCount()));
    return Math.max(fewestBytes, followsKeys() ? summaryBytes / 128 : limitBytes / 4);
  }
}
