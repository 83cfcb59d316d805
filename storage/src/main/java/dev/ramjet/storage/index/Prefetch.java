package dev.ramjet.storage.index;

import static dev.ramjet.storage.support.NativeBuffer.BLOCK_BYTES;

import org.agrona.UnsafeApi;

/**
 * Brings the index entries of some keys into the CPU's cache, for work that knows its keys ahead.
 *
 * <p>A lookup is a chain of cache misses, each of which must end before the next can begin. Taking
 * one link of many chains at a time lets the CPU have them all under way together.
 */
public final class Prefetch {
  /** More would push each other out of the cache before they are used. */
  public static final int MOST_KEYS = 64;

  private static final int LINE_BYTES = 64;

  /** Pages are cut from aligned regions, so all of the block that a slot is in can be read. */
  private static final long BLOCK_MASK = BLOCK_BYTES - 1;

  private final ShardIndex index;
  private final int[] partitions = new int[MOST_KEYS];
  private final long[] tags = new long[MOST_KEYS];
  private final long[] slots = new long[2 * MOST_KEYS];
  private int count;

  /** Keeps the compiler from leaving the reads out. */
  @SuppressWarnings("UnusedVariable")
  private long sum;

  public Prefetch(ShardIndex index) {
    this.index = index;
  }

  public void add(int partition, long tag) {
    partitions[count] = partition;
    tags[count++] = tag;
  }

  /** Fetches for the keys that have been added, and forgets them. */
  public void run() {
    for (int i = 0; i < count; i++) {
      sum += index.run(partitions[i]).rangeOf(tags[i]).touchFences(tags[i]);
    }
    for (int i = 0; i < count; i++) {
      Range range = index.run(partitions[i]).rangeOf(tags[i]);
      slots[2 * i] = range.likelySlot(tags[i]);
      slots[2 * i + 1] = range.likelyAddition(tags[i]);
    }
    for (int i = 0; i < 2 * count; i++) {
      long slot = slots[i];
      if (slot != Range.NO_SLOT) {
        sum += near(slot, -LINE_BYTES) + near(slot, 0) + near(slot, LINE_BYTES);
      }
    }
    count = 0;
  }

  private static long near(long slot, int bytes) {
    return UnsafeApi.getLong((slot & ~BLOCK_MASK) | ((slot + bytes) & BLOCK_MASK));
  }
}
