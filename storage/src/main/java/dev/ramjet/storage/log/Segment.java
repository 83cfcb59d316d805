package dev.ramjet.storage.log;

import dev.ramjet.storage.device.Device;
import dev.ramjet.storage.format.Checksums;
import dev.ramjet.storage.format.Geometry;
import dev.ramjet.storage.format.SegmentHeader;
import dev.ramjet.storage.format.SegmentTrailer;
import dev.ramjet.storage.format.Stamp;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * One segment of a device. The pool guards its state; its header is set before any address in it
 * reaches an index, and stays until no index and no read refers to it.
 *
 * <p>A large device has millions, so each holds its header and trailer as plain fields. It is then
 * one object for the collector, and its next use leaves neither behind as garbage.
 */
public final class Segment {
  enum State {
    FREE,
    OPEN,
    CLOSED,
    CLEANING,
    EXTENT,
    /** It could not be cleaned, and is left alone for a while. */
    QUARANTINED
  }

  /** About what one takes of the heap, with its places in the pool and the cleaner's notes. */
  public static final int HEAP_BYTES = 240;

  private static final int PARTS = 8;
  private static final AtomicIntegerFieldUpdater<Segment> LIVE_BYTES =
      AtomicIntegerFieldUpdater.newUpdater(Segment.class, "liveBytes");

  private final Device device;
  private final int deviceNumber;
  private final long position;
  private final long address;
  private final long storeId;
  private volatile int liveBytes;
  private long seal;

  // The header
  private SegmentHeader.Role role = SegmentHeader.Role.ERASED;
  private short shard;
  private short shardCount;
  private long use;
  private int newestDeleteEpoch;
  private long newestDeleteSequence;

  // The trailer
  private volatile boolean hasTrailer;
  private int summaryBytes;
  private int summaryCrc32c;
  private long sealedThroughBatch;
  private int deleteBytes;
  private long horizon;
  private int newestEpoch;
  private long newestSequence;

  /**
   * For each part that the cleaner has filled, the use in which its youngest record was written.
   */
  private long @Nullable [] origins;

  State state = State.FREE;

  /** The latest checkpoint round that had begun when it was closed. */
  int closedInRound;

  /** How many shards have yet to finish cleaning it. */
  int cleaners;

  /** Records from here on are still in the writer's buffers. Only the writing shard changes it. */
  int flushedBytes;

  volatile boolean closeRequested;

  Segment(Device device, int deviceNumber, long position, long address, long storeId) {
    this.device = device;
    this.deviceNumber = deviceNumber;
    this.position = position;
    this.address = address;
    this.storeId = storeId;
  }

  /** Begins a use, which has no trailer yet. */
  public void assume(SegmentHeader header) {
    hasTrailer = false;
    role = header.role();
    shard = (short) header.shard();
    shardCount = (short) header.shardCount();
    use = header.use();
    newestDeleteEpoch = header.newestDelete().epoch();
    newestDeleteSequence = header.newestDelete().sequence();
    origins = null;
    seal = Checksums.seal(storeId, header.use());
  }

  /** Takes the trailer of its present use. */
  public void endWith(SegmentTrailer trailer) {
    summaryBytes = trailer.summaryBytes();
    summaryCrc32c = trailer.summaryCrc32c();
    sealedThroughBatch = trailer.sealedThroughBatch();
    deleteBytes = trailer.deleteBytes();
    horizon = trailer.horizon();
    newestEpoch = trailer.newest().epoch();
    newestSequence = trailer.newest().sequence();
    hasTrailer = true;
  }

  public @Nullable SegmentTrailer trailer() {
    return hasTrailer
        ? new SegmentTrailer(
            header(),
            summaryBytes,
            summaryCrc32c,
            sealedThroughBatch,
            deleteBytes,
            horizon,
            new Stamp(newestEpoch, newestSequence))
        : null;
  }

  public boolean hasTrailer() {
    return hasTrailer;
  }

  /** The space that its deletes must keep while a segment of this use is in the log. */
  int deleteBytesKeptBy(long oldestUse) {
    return horizon < oldestUse ? 0 : deleteBytes;
  }

  public Device device() {
    return device;
  }

  int deviceNumber() {
    return deviceNumber;
  }

  /** Where it starts on its device. */
  public long position() {
    return position;
  }

  public long address() {
    return address;
  }

  public SegmentHeader header() {
    return new SegmentHeader(
        role, shard, shardCount, use, new Stamp(newestDeleteEpoch, newestDeleteSequence));
  }

  public long use() {
    return use;
  }

  /**
   * About when a client wrote the record at an offset, as the use of the segment that it went to. A
   * restart forgets this for the cleaner's copies, which then seem as young as their segment.
   */
  public long originOf(int offset, Geometry geometry) {
    long origin = origins == null ? 0 : origins[partOf(offset, geometry)];
    return origin == 0 ? use() : origin;
  }

  /** Notes the origin of a record that the cleaner has copied here. */
  public void inherit(long origin, int offset, Geometry geometry) {
    if (origins == null) {
      origins = new long[PARTS];
    }
    int part = partOf(offset, geometry);
    origins[part] = Math.max(origins[part], origin);
  }

  private static int partOf(int offset, Geometry geometry) {
    return offset / (geometry.segmentBytes() / PARTS);
  }

  /** Seals the batches and records of its present use. */
  public long seal() {
    return seal;
  }

  /** Seals its header and trailer, which must be checked before the use is known. */
  public long placeSeal() {
    return Checksums.seal(storeId, ~((long) deviceNumber << 56 | position));
  }

  /** Whether it is still in this use, and the cleaner has moved nothing out of it. */
  public boolean isUncleaned(long use) {
    return this.use == use && (state == State.OPEN || state == State.CLOSED);
  }

  public boolean isFlushed(int offset) {
    return offset < flushedBytes;
  }

  public int liveBytes() {
    return liveBytes;
  }

  void addLiveBytes(int bytes) {
    LIVE_BYTES.addAndGet(this, bytes);
  }

  @Override
  public String toString() {
    return "the segment at byte " + position + " of " + device.name();
  }
}
