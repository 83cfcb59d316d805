package dev.ramjet.storage.eviction;

import dev.ramjet.storage.log.SegmentPool;
import dev.ramjet.storage.log.ShardLog;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.LongAdder;

/**
 * Says which shards must evict. Any thread may use it.
 *
 * <p>Eviction begins short of the limits, so that writers need not wait for it. Shards share those
 * limits, and only one that holds at least its share evicts, or the quickest would end up empty.
 */
public final class Crowding {
  /** Of the devices' and the index's capacity. */
  static final double KEPT_SHARE = 0.9;

  private final SegmentPool pool;
  private final long keptKeys;
  private final Runnable wakeShards;
  private final AtomicLongArray bytes;
  private final AtomicLongArray keys;
  private final AtomicLongArray awaitedBytes;
  private final LongAdder evicted = new LongAdder();

  public Crowding(SegmentPool pool, long mostKeys, Runnable wakeShards) {
    this.pool = pool;
    this.wakeShards = wakeShards;
    keptKeys = (long) (mostKeys * KEPT_SHARE);
    int shardCount = pool.plan().shardCount();
    bytes = new AtomicLongArray(shardCount);
    keys = new AtomicLongArray(shardCount);
    awaitedBytes = new AtomicLongArray(shardCount);
  }

  /**
   * Tells the other shards how one stands.
   *
   * @param awaited the space that its first waiting writer needs, or 0 if none waits
   */
  void publish(ShardLog log, long awaited) {
    int shard = log.shard();
    if (bytes.get(shard) != log.ledger().liveBytes()
        || keys.get(shard) != log.index().records()
        || awaitedBytes.get(shard) != awaited) {
      boolean hadExcess = hasExcess(shard);
      bytes.set(shard, log.ledger().liveBytes());
      keys.set(shard, log.index().records());
      awaitedBytes.set(shard, awaited);
      boolean leavesItToOthers = hadExcess && !hasExcess(shard) && fullness() > 1;
      if (leavesItToOthers || isAwaited()) {
        log.ledger().publish();
        wakeShards.run();
      }
    }
  }

  /** Whether a writer on any shard waits for evictions. */
  boolean isAwaited() {
    return sum(awaitedBytes) > 0;
  }

  private boolean hasExcess(int shard) {
    return excessBytesOf(shard) > 0 || excessKeysOf(shard) > 0;
  }

  long excessBytesOf(int shard) {
    return excessOf(shard, bytes, keptBytes() - sum(awaitedBytes));
  }

  long excessKeysOf(int shard) {
    return excessOf(shard, keys, keptKeys);
  }

  private static long excessOf(int shard, AtomicLongArray held, long kept) {
    long total = sum(held);
    return held.get(shard) * held.length() >= total ? Math.max(0, total - kept) : 0;
  }

  /** It is 1 where eviction begins. */
  double fullness() {
    return Math.max(
        (double) (sum(bytes) + sum(awaitedBytes)) / Math.max(1, keptBytes()),
        (double) sum(keys) / Math.max(1, keptKeys));
  }

  void countEviction() {
    evicted.increment();
  }

  public long evicted() {
    return evicted.sum();
  }

  private long keptBytes() {
    return (long) (pool.fullBytes() * KEPT_SHARE);
  }

  private static long sum(AtomicLongArray counts) {
    long sum = 0;
    for (int shard = 0; shard < counts.length(); shard++) {
      sum += counts.get(shard);
    }
    return sum;
  }
}
