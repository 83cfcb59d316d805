package dev.ramjet.storage.upkeep;

import dev.ramjet.storage.index.ShardIndex;
import dev.ramjet.storage.index.Slice;
import dev.ramjet.storage.indexfile.IndexReader;
import dev.ramjet.storage.log.ShardLog;

/**
 * Pays the truncations that one shard's index owes, a range at a time, which frees their space.
 * Readers do not depend on it: each pays for the range that it needs.
 */
final class TruncationSweeper {
  private static final int LOOKS_A_STEP = 1024;

  private final ShardIndex index;
  private final IndexReader reader;
  private final Slice slice = new Slice();
  private int partition;
  private long nextTag;

  TruncationSweeper(ShardLog log) {
    index = log.index();
    reader = log.indexReader();
  }

  /** Takes a step, and returns whether another could follow at once. */
  boolean poll() {
    for (int looks = 0; looks < LOOKS_A_STEP && index.owesTruncation(); looks++) {
      if (nextTag == ShardIndex.END_OF_TAGS || !index.owesTruncation(partition)) {
        partition = (partition + 1) % index.shape().partitionCount();
        nextTag = 0;
      } else if (index.owesTruncation(partition, nextTag)) {
        return reader.isReady(partition, nextTag, slice, IndexReader.AT_NEXT_POLL);
      } else {
        nextTag = index.endOfStoredRange(partition, nextTag);
      }
    }
    return index.owesTruncation();
  }
}
