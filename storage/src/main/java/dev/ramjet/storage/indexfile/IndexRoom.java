package dev.ramjet.storage.indexfile;

import static dev.ramjet.storage.support.NativeBuffer.BLOCK_BYTES;

import dev.ramjet.storage.device.Device;
import dev.ramjet.storage.device.DiskQueue;
import dev.ramjet.storage.format.IndexPage;
import dev.ramjet.storage.index.IndexMemory;
import dev.ramjet.storage.index.ShardIndex;
import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Says whether one shard's index can take a change now, later or not at all. A flash index must
 * have room in RAM for the change, and room in both its files for the key. The files grow ahead of
 * the keys, so that a merge never finds its disk full.
 */
public final class IndexRoom {
  private static final Logger LOG = LoggerFactory.getLogger(IndexRoom.class);

  /** For the names of all sets, and a section's header for each partition. */
  private static final long OVERHEAD_BYTES = 400 << 10;

  private static final long SMALLEST_STEP_BYTES = 256 << 10;
  private static final long LARGEST_STEP_BYTES = 16 << 20;
  private static final int MOST_ENTRIES_A_PAGE = IndexPage.MOST_ENTRIES - 1;
  private static final int LEAD_PARTS = 8;
  private static final int TICKS_BETWEEN_RETRIES = 20;

  private final ShardIndex index;
  private final IndexMemory memory;
  private final int shardCount;
  private final List<Device> files;
  private final int entriesPerPage;
  private long sizeBytes;
  private boolean growing;
  private boolean blocked;
  private int ticksUntilRetry;
  private long namespaceKeys;

  /** During a merge: the keys at its start, less all that had been added by then. */
  private long mergeBase;

  private boolean merging;

  public IndexRoom(ShardIndex index, IndexMemory memory, int shardCount, List<Device> files) {
    this.index = index;
    this.memory = memory;
    this.shardCount = shardCount;
    this.files = files;
    entriesPerPage = Math.min(index.shape().entriesPerPage(), MOST_ENTRIES_A_PAGE);
  }

  /**
   * About what both files of one shard's flash index grow to. Those of a RAM index take no more.
   */
  public static long expectedBytes(long keys) {
    long neededBytes = OVERHEAD_BYTES + Math.ceilDiv(keys, MOST_ENTRIES_A_PAGE) * BLOCK_BYTES;
    long leadBytes = Math.max(SMALLEST_STEP_BYTES, neededBytes / (LEAD_PARTS - 1));
    return 2 * (neededBytes + leadBytes + Math.min(leadBytes, LARGEST_STEP_BYTES) / 2);
  }

  /** Gives the files of a flash index room for the keys that a restart found. It blocks. */
  public void prepare() throws IOException {
    if (index.isFlash()) {
      long pages = Math.ceilDiv(index.records(), entriesPerPage);
      extendTo(OVERHEAD_BYTES + pages * BLOCK_BYTES);
      sizeBytes = Math.min(files.get(0).sizeBytes(), files.get(1).sizeBytes()) & -BLOCK_BYTES;
    }
  }

  /** Whether a new key must be refused, since the files are full and cannot grow. */
  public boolean isFull() {
    return blocked && index.records() >= keysThatFit();
  }

  /** Whether a change must wait, for a merge or for the files to grow. */
  public boolean mustWait(boolean addsKey) {
    return index.isFlash()
        && (index.slotsInRam() >= memory.mostChanges(keysForTable(), shardCount)
            || (addsKey && keysToWrite() >= keysThatFit() && !isFull()));
  }

  public boolean wantsMerge() {
    return index.isFlash()
        && index.slotsInRam() >= memory.changesForMerge(keysForTable(), shardCount);
  }

  /** Whether writers have used up half of the room that they have during a merge. */
  public boolean isNearlyOut() {
    return index.isFlash()
        && 2 * index.slotsInRam()
            >= memory.changesForMerge(keysForTable(), shardCount)
                + memory.mostChanges(keysForTable(), shardCount);
  }

  /** All shards merge together, so a small one that is filling must not call for it too often. */
  private long keysForTable() {
    return Math.max(index.records(), namespaceKeys / shardCount);
  }

  /** A merge also writes keys that are removed once it has passed them. */
  private long keysToWrite() {
    return merging ? mergeBase + index.keysAdded() : index.records();
  }

  public void setMerging(boolean merging) {
    this.merging = merging;
    mergeBase = index.records() - index.keysAdded();
  }

  private long keysThatFit() {
    return keysIn(sizeBytes - OVERHEAD_BYTES);
  }

  private long keysIn(long bytes) {
    return bytes / BLOCK_BYTES * entriesPerPage;
  }

  /** If the files cannot grow, how many more keys they have room for. */
  public OptionalLong keysLeft() {
    return blocked
        ? OptionalLong.of(Math.max(0, keysThatFit() - index.records()))
        : OptionalLong.empty();
  }

  /** As good as endless, unless the files cannot grow. */
  public long keysThatFitIfBlocked() {
    return blocked ? keysThatFit() : Long.MAX_VALUE;
  }

  public void tick(long namespaceKeys) {
    this.namespaceKeys = namespaceKeys;
    ticksUntilRetry = Math.max(0, ticksUntilRetry - 1);
  }

  /** Lengthens the files when they are an eighth from full, which is also the time to warn. */
  public void poll(DiskQueue disk) {
    if (!index.isFlash() || growing || ticksUntilRetry > 0) {
      return;
    }
    long leadBytes = Math.max(SMALLEST_STEP_BYTES, sizeBytes / LEAD_PARTS);
    if (keysToWrite() + keysIn(leadBytes) <= keysThatFit()) {
      blocked = false;
      return;
    }
    long largerBytes = sizeBytes + (Math.min(leadBytes, LARGEST_STEP_BYTES) & -BLOCK_BYTES);
    growing = true;
    disk.offload(() -> extendTo(largerBytes), failure -> onGrown(largerBytes, failure));
  }

  private void extendTo(long bytes) throws IOException {
    for (Device file : files) {
      if (file.sizeBytes() < bytes) {
        file.extendTo(bytes);
      }
    }
  }

  private void onGrown(long largerBytes, @Nullable IOException failure) {
    growing = false;
    if (failure == null) {
      sizeBytes = largerBytes;
      blocked = false;
      return;
    }
    ticksUntilRetry = TICKS_BETWEEN_RETRIES;
    if (!blocked) {
      blocked = true;
      LOG.warn(
          "the index file {} cannot grow ({}); it has room for {} more keys",
          files.getFirst().name(),
          failure.getMessage(),
          keysLeft().orElseThrow());
    }
  }

  public boolean isIdle() {
    return !growing;
  }
}
