package dev.ramjet.storage.access;

import dev.ramjet.storage.cache.RecordCache;
import dev.ramjet.storage.format.Digest;
import dev.ramjet.storage.index.IndexShape;
import dev.ramjet.storage.index.Prefetch;
import dev.ramjet.storage.log.ShardLog;

/** Brings what operations on some keys will look at into the CPU's cache, for all keys at once. */
public final class Lookahead {
  public static final int MOST_KEYS = Prefetch.MOST_KEYS;

  private final IndexShape shape;
  private final RecordCache cache;
  private final Prefetch index;
  private final int[] partitions = new int[MOST_KEYS];
  private final long[] tags = new long[MOST_KEYS];
  private final long[] items = new long[MOST_KEYS];
  private final boolean[] writes = new boolean[MOST_KEYS];
  private int count;

  public Lookahead(ShardLog log) {
    shape = log.index().shape();
    cache = log.cache();
    index = new Prefetch(log.index());
  }

  public void add(Digest key, boolean isWritten) {
    partitions[count] = shape.partitionOf(key);
    tags[count] = items[count] = shape.tagOf(key);
    writes[count++] = isWritten;
  }

  /** Fetches for the keys that have been added, and forgets them. A single key gains nothing. */
  public void run() {
    if (count > 1) {
      cache.prefetch(items, count);
      for (int i = 0; i < count; i++) {
        if (writes[i] || items[i] == RecordCache.MISS) {
          index.add(partitions[i], tags[i]);
        }
      }
      index.run();
    }
    count = 0;
  }
}
