package dev.ramjet.storage.log;

import dev.ramjet.storage.format.IndexEntry;
import dev.ramjet.storage.index.Census;
import dev.ramjet.storage.index.SetIds;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;
import org.agrona.collections.Long2ObjectHashMap;

/** Keeps count of the space that one shard's current records take, and knows their extents. */
public final class Ledger implements Census.Listener {
  private final int shard;
  private final SegmentPool pool;
  private final SpacePlan plan;
  private final SetIds sets;
  private final Long2ObjectHashMap<List<Segment>> extentsByRecord = new Long2ObjectHashMap<>();
  private final ArrayDeque<Segment> deadExtents = new ArrayDeque<>();
  private long liveBytes;
  private long publishedBytes;
  private long othersBytes;

  public Ledger(int shard, SegmentPool pool, SetIds sets) {
    this.shard = shard;
    this.pool = pool;
    this.sets = sets;
    plan = pool.plan();
  }

  @Override
  public void onLive(long key, long address) {
    int bytes = charge(key);
    pool.segmentAt(address).addLiveBytes(bytes);
    liveBytes += bytes;
  }

  @Override
  public void onDead(long key, long address) {
    int bytes = charge(key);
    pool.segmentAt(address).addLiveBytes(-bytes);
    liveBytes -= bytes;
    if (IndexEntry.has(key, IndexEntry.SPANS)) {
      List<Segment> extents = detachExtents(address);
      deadExtents.addAll(extents);
      pool.onDeadExtents(extents.size());
    }
    pool.onGarbage(); // After the extents are counted, or the pool could be found exhausted anew.
  }

  public void attachExtents(long address, List<Segment> extents) {
    extentsByRecord.put(address, extents);
    liveBytes += extentBytes(extents.size());
  }

  public List<Segment> detachExtents(long address) {
    List<Segment> extents = Objects.requireNonNullElse(extentsByRecord.remove(address), List.of());
    liveBytes -= extentBytes(extents.size());
    return extents;
  }

  /** The space that a new record would take. */
  public long bytesFor(int setBytes, int recordBytes, int extentCount) {
    return plan.bytesFor(setBytes, recordBytes, extentCount);
  }

  /** The space that a current record takes. */
  public long bytesOf(long key, long address) {
    return charge(key) + (IndexEntry.has(key, IndexEntry.SPANS) ? extentBytesAt(address) : 0);
  }

  /** The space that the extents of the current record at this address take, if it has any. */
  public long extentBytesAt(long address) {
    List<Segment> extents = extentsByRecord.get(address);
    return extentBytes(extents == null ? 0 : extents.size());
  }

  private int charge(long key) {
    return plan.charge(key, sets.nameBytes(IndexEntry.setId(key)));
  }

  private long extentBytes(int count) {
    return (long) count * plan.geometry().payloadBytes();
  }

  public boolean hasRoomFor(long moreBytes) {
    if (liveBytes + othersBytes + moreBytes > pool.fullBytes()) {
      othersBytes = pool.liveBytesOfOthers(shard); // Refuse only on fresh figures.
    }
    return liveBytes + othersBytes + moreBytes <= pool.fullBytes();
  }

  /** Tells the other shards how much this one holds. */
  public void publish() {
    if (liveBytes != publishedBytes) {
      publishedBytes = liveBytes;
      pool.publishLiveBytes(shard, liveBytes);
      othersBytes = pool.liveBytesOfOthers(shard);
    }
  }

  /** Hands over the extents of records that are gone. */
  public void retireDeadExtents(Reclaimer reclaimer) {
    while (!deadExtents.isEmpty()) {
      reclaimer.retire(deadExtents.remove());
    }
  }

  public long liveBytes() {
    return liveBytes;
  }
}
