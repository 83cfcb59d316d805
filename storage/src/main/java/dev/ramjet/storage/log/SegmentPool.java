package dev.ramjet.storage.log;

import static java.util.Objects.requireNonNull;

import dev.ramjet.storage.device.Device;
import dev.ramjet.storage.format.Geometry;
import dev.ramjet.storage.format.SegmentHeader;
import dev.ramjet.storage.format.SegmentTrailer;
import dev.ramjet.storage.format.Stamp;
import dev.ramjet.storage.format.Superblock;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;
import org.agrona.collections.IntArrayList;
import org.jspecify.annotations.Nullable;

/**
 * All the segments of a namespace: which are free, which are in use and in what order. Shards come
 * here once a segment, not once a record, so a lock serves.
 */
public final class SegmentPool {
  private static final int GROWTH_LEAD_BYTES = 64 << 20;
  private static final int GROWTH_STEP_BYTES = 8 << 20;

  /** The next stretch of a device to be written with zeroes and added to the pool. */
  public record Growth(Device device, int deviceNumber, int segments, long sizeBytes) {}

  private static final class Member {
    final Device device;
    final int firstSegment;
    final int capacity;
    final ArrayDeque<Segment> free = new ArrayDeque<>();
    int present;

    Member(Device device, int firstSegment, int capacity) {
      this.device = device;
      this.firstSegment = firstSegment;
      this.capacity = capacity;
    }
  }

  private final SpacePlan plan;
  private final Geometry geometry;
  private final long storeId;
  private final Runnable wakeShards;
  private final List<Member> members = new ArrayList<>();
  private final boolean unbounded;
  private final LogOrder order = new LogOrder();
  private final List<Segment> unclosed = new ArrayList<>();
  private final Map<Long, Segment> extentsByUse = new ConcurrentHashMap<>();
  private final AtomicLongArray liveBytesByShard;
  private final int[] wantedByShard;
  private final IntArrayList waitingShards = new IntArrayList();
  private final AtomicReferenceArray<Stamp> newestDeleteByShard;
  private int presentCount;
  private boolean growthBlocked;
  private int lowWater;

  /** Cleanings since more segments were free than before, or since a writer last took one. */
  private int fruitlessCleanings;

  private int mostFree;
  private int deadExtents;

  private volatile @Nullable Segment[] table = new Segment[0];
  private volatile long lastUse;
  private volatile int freeCount;
  private volatile long fullBytes;
  private volatile boolean shouldGrow;
  private volatile boolean shouldClean;
  private volatile boolean nearlyOut;
  private volatile boolean exhausted;
  private volatile int version;

  /** Makes an empty pool. A restart then adds the segments that the devices have. */
  public SegmentPool(
      SpacePlan plan, long storeId, int epoch, List<Device> devices, Runnable wakeShards) {
    this.plan = plan;
    this.storeId = storeId;
    this.wakeShards = wakeShards;
    geometry = plan.geometry();
    lastUse = SegmentHeader.useBefore(epoch);
    liveBytesByShard = new AtomicLongArray(plan.shardCount());
    wantedByShard = new int[plan.shardCount()];
    newestDeleteByShard =
        new AtomicReferenceArray<>(
            Collections.nCopies(plan.shardCount(), Stamp.NONE).toArray(Stamp[]::new));
    unbounded = devices.getFirst().capacityBytes() == Device.GROWS;
    int firstSegment = 0;
    for (Device device : devices) {
      int capacity = geometry.segmentsIn(unbounded ? Geometry.MAX_ADDRESS : device.capacityBytes());
      members.add(new Member(device, firstSegment, capacity));
      firstSegment += capacity;
    }
  }

  public SpacePlan plan() {
    return plan;
  }

  public Geometry geometry() {
    return geometry;
  }

  public Segment segmentAt(long address) {
    return requireNonNull(table[geometry.segmentOf(address)]);
  }

  public @Nullable Segment extent(long use) {
    return extentsByUse.get(use);
  }

  // Filling the pool

  /** Adds a device's next segments, which the caller then declares free, closed or extents. */
  public synchronized List<Segment> discover(int deviceNumber, int count) {
    Member member = members.get(deviceNumber);
    int end = member.firstSegment + member.present + count;
    @Nullable Segment[] grown =
        end > table.length ? Arrays.copyOf(table, Math.max(end, table.length * 5 / 4)) : table;
    List<Segment> added = new ArrayList<>();
    for (int i = 0; i < count; i++, member.present++, presentCount++) {
      int number = member.firstSegment + member.present;
      long address = (long) number * geometry.segmentBytes();
      long position = geometry.positionOf(member.present);
      grown[number] = new Segment(member.device, deviceNumber, position, address, storeId);
      added.add(grown[number]);
    }
    table = grown;
    return added;
  }

  /** Takes segments that are durably erased, or were never written. */
  public synchronized void addFree(List<Segment> segments) {
    for (Segment segment : segments) {
      order.remove(segment);
      deadExtents -= extentsByUse.remove(segment.use()) == null ? 0 : 1;
      segment.assume(SegmentHeader.ERASED);
      segment.state = Segment.State.FREE;
      members.get(segment.deviceNumber()).free.add(segment);
    }
    freeCount += segments.size();
    if (freeCount > mostFree) {
      noteProgress();
    }
    changed();
  }

  /**
   * Takes a segment of an earlier run. They must come in order of use, and then {@link #changed}.
   */
  public synchronized void addClosed(Segment segment, boolean covered) {
    SegmentTrailer trailer = requireNonNull(segment.trailer());
    order.addLast(segment);
    order.onClosed(trailer);
    segment.flushedBytes = geometry.segmentBytes();
    segment.state = Segment.State.CLOSED;
    segment.closedInRound = covered ? -1 : 0;
    noteDelete(0, trailer.deleteBytes() > 0 ? trailer.newest() : Stamp.NONE);
    noteDelete(0, trailer.header().newestDelete());
  }

  public synchronized void addExtent(Segment segment) {
    segment.state = Segment.State.EXTENT;
    extentsByUse.put(segment.use(), segment);
  }

  // Writing

  public int freeCount() {
    return freeCount;
  }

  boolean hasFree(int shard, int count, Purpose purpose) {
    return count == 0
        || freeCount - count - (purpose == Purpose.WRITE ? shardsAheadOf(shard) : 0)
            >= plan.floor(purpose);
  }

  private synchronized int shardsAheadOf(int shard) {
    int place = waitingShards.indexOf(shard);
    return place < 0 ? waitingShards.size() : place;
  }

  /**
   * Says whether a shard's writers wait for a segment. Such shards take turns, or the one that
   * cleans would get every segment that it frees, and the others none.
   */
  public synchronized void setWaiting(int shard, boolean waits) {
    if (!waits && waitingShards.removeInt(shard)) {
      wakeShards.run();
    } else if (waits && !waitingShards.contains(shard)) {
      waitingShards.add(shard);
    }
  }

  boolean isBelowFloorOf(Purpose purpose) {
    return freeCount < plan.floor(purpose);
  }

  /** Sets segments aside for {@link #open}, all or none. */
  synchronized boolean reserve(int shard, int count, Purpose purpose) {
    if (!hasFree(shard, count, purpose)) {
      return false;
    }
    freeCount -= count;
    if (purpose != Purpose.COPY) {
      waitingShards.removeInt(shard);
      noteProgress();
    }
    changed();
    return true;
  }

  synchronized Segment open(SegmentHeader.Role role, int shard) {
    Member roomiest = Collections.max(members, Comparator.comparingInt(m -> m.free.size()));
    Segment segment = roomiest.free.remove();
    segment.assume(new SegmentHeader(role, shard, plan.shardCount(), ++lastUse, newestDelete()));
    segment.flushedBytes = 0;
    segment.closeRequested = false;
    if (role == SegmentHeader.Role.EXTENT) {
      addExtent(segment);
    } else {
      segment.state = Segment.State.OPEN;
      order.addLast(segment);
      unclosed.add(segment);
    }
    return segment;
  }

  synchronized void closed(Segment segment, SegmentTrailer trailer, int round) {
    segment.endWith(trailer);
    segment.closedInRound = round;
    unclosed.remove(segment);
    order.onClosed(trailer);
    offerForCleaning(segment);
  }

  synchronized void offerForCleaning(Segment segment) {
    segment.state = Segment.State.CLOSED;
    exhausted = false;
    changed();
  }

  /** No segment opened so far has a later use. */
  public long lastUse() {
    return lastUse;
  }

  /**
   * Returns the horizon of a new tombstone or truncation. Segments opened from now on know its
   * stamp.
   */
  public long horizonFor(int shard, Stamp delete) {
    noteDelete(shard, delete);
    return lastUse;
  }

  private void noteDelete(int shard, Stamp delete) {
    newestDeleteByShard.set(shard, Stamp.later(newestDeleteByShard.get(shard), delete));
  }

  private Stamp newestDelete() {
    return IntStream.range(0, plan.shardCount())
        .mapToObj(newestDeleteByShard::get)
        .reduce(Stamp.NONE, Stamp::later);
  }

  /**
   * No delete with a later stamp has left the log. One is dropped only when every segment that was
   * opened before it is gone, so the oldest that is left knows of them all.
   */
  public synchronized Stamp floor() {
    Segment oldest = order.oldestBesides(null);
    return oldest == null ? newestDelete() : oldest.header().newestDelete();
  }

  /**
   * Adds the first few segments that a search picks, from a use on, and returns the use to go on
   * from. That is past {@link #lastUse} once there are no more.
   */
  public synchronized long findFrom(
      long fromUse, LogSearch search, Collection<ClosedSegment> found) {
    return search.findFrom(order, fromUse, Math.max(fromUse, lastUse + 1), found);
  }

  /** Adds the segment that has this use, if there is one and the search picks it. */
  public synchronized void findAt(long use, LogSearch search, Collection<ClosedSegment> found) {
    search.addIfPicked(order.find(use), found);
  }

  /** The uses of the segments that a shard has yet to close. */
  public synchronized List<Long> openUses(int shard) {
    return unclosed.stream()
        .filter(segment -> segment.header().shard() == shard)
        .map(Segment::use)
        .toList();
  }

  /** Tells the cleaner that a large record waits for this many segments. */
  public synchronized void want(int shard, int segments) {
    if (wantedByShard[shard] != segments) {
      wantedByShard[shard] = segments;
      changed();
    }
  }

  // Space

  void publishLiveBytes(int shard, long bytes) {
    liveBytesByShard.setRelease(shard, bytes);
  }

  long liveBytesOfOthers(int shard) {
    long sum = 0;
    for (int other = 0; other < liveBytesByShard.length(); other++) {
      sum += other == shard ? 0 : liveBytesByShard.getAcquire(other);
    }
    return sum;
  }

  public long liveBytes() {
    return liveBytesOfOthers(-1);
  }

  /** How many live bytes make it full. */
  public long fullBytes() {
    return fullBytes;
  }

  /** Whether writers have used up half of the lead that the cleaner is meant to have. */
  public boolean isNearlyOut() {
    return nearlyOut;
  }

  /** Whether cleaning can free no more, so that waiting for a segment is in vain. */
  public boolean isExhausted() {
    return exhausted && !shouldGrow;
  }

  synchronized void onDeadExtents(int count) {
    deadExtents += count;
    changed();
  }

  void onGarbage() {
    if (exhausted) {
      synchronized (this) {
        exhausted = false;
        noteProgress();
        changed();
      }
    }
  }

  public synchronized List<Superblock.DeviceSize> sizes() {
    return members.stream()
        .map(m -> new Superblock.DeviceSize(unbounded ? 0 : m.capacity, m.present))
        .toList();
  }

  public synchronized long totalBytes() {
    return (unbounded ? presentCount : capacityCount()) * geometry.segmentBytes();
  }

  /** What records may take, if a file that grows can get so many more bytes. */
  public synchronized long capacityBytes(long growthBytes) {
    return unbounded
        ? plan.fullBytes(presentCount + (growthBlocked ? 0 : growthBytes / geometry.segmentBytes()))
        : fullBytes;
  }

  /** What the cleaner has yet to free. */
  public synchronized long debtBytes() {
    return shouldClean ? (long) Math.max(0, shortfall()) * geometry.segmentBytes() : 0;
  }

  public synchronized int presentCount() {
    return presentCount;
  }

  public long capacityCount() {
    return members.getLast().firstSegment + (long) members.getLast().capacity;
  }

  // Growing

  public boolean isGrowing() {
    return shouldGrow;
  }

  public @Nullable Growth nextGrowth() {
    if (!shouldGrow) {
      return null;
    }
    synchronized (this) {
      return members.stream()
          .filter(m -> m.present < m.capacity)
          .min(Comparator.comparingInt(m -> m.free.size()))
          .map(this::growthOf)
          .orElse(null);
    }
  }

  private Growth growthOf(Member member) {
    int step = Math.max(1, GROWTH_STEP_BYTES / geometry.segmentBytes());
    int count = Math.min(step, member.capacity - member.present);
    long sizeBytes = geometry.positionOf(member.present + count);
    return new Growth(member.device, members.indexOf(member), count, sizeBytes);
  }

  public synchronized void grown(Growth growth) {
    growthBlocked = false;
    addFree(discover(growth.deviceNumber(), growth.segments()));
  }

  /** Makes do with the segments there are, until some growth succeeds. */
  public synchronized void growthFailed() {
    growthBlocked = true;
    changed();
  }

  public synchronized boolean isGrowthBlocked() {
    return growthBlocked;
  }

  /** Whether a growth is worth trying again although the last one failed. */
  public synchronized @Nullable Growth retryGrowth() {
    return members.stream()
        .filter(m -> growthBlocked && m.present < m.capacity)
        .findFirst()
        .map(this::growthOf)
        .orElse(null);
  }

  // For the cleaning policy, which holds this lock

  boolean shouldClean() {
    return shouldClean;
  }

  /** How many more segments should be free, or on their way to it. */
  int shortfall() {
    return lowWater - freeCount - deadExtents;
  }

  int version() {
    return version;
  }

  @Nullable Segment[] table() {
    return table;
  }

  @Nullable Segment oldestBesides(@Nullable Segment left) {
    return order.oldestBesides(left);
  }

  int countCleaning() {
    return ++fruitlessCleanings;
  }

  private void noteProgress() {
    fruitlessCleanings = 0;
    mostFree = freeCount;
  }

  void exhaust() {
    exhausted = true;
    changed();
  }

  /** Works out anew whether to grow or to clean, and lets the shards act on it. */
  public synchronized void changed() {
    lowWater = plan.lowWater(presentCount) + Arrays.stream(wantedByShard).sum();
    int lead = GROWTH_LEAD_BYTES / geometry.segmentBytes();
    boolean canGrow = !growthBlocked && presentCount < capacityCount();
    // A file with no size grows only when that is cheaper than cleaning: from half full.
    boolean worthGrowing =
        !unbounded
            || exhausted
            || presentCount < 4 * lowWater
            || 2 * liveBytes() > (long) presentCount * geometry.payloadBytes();
    shouldGrow =
        canGrow && worthGrowing && freeCount < lowWater + Math.min(lead, 4 + presentCount / 4);
    shouldClean = freeCount < lowWater && !shouldGrow && !exhausted;
    nearlyOut = shouldClean && 2 * freeCount <= lowWater + plan.floor(Purpose.WRITE);
    fullBytes = plan.fullBytes(canGrow ? capacityCount() : presentCount);
    version++;
    wakeShards.run();
  }
}
