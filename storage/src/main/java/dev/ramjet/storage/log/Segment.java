package dev.ramjet.storage.log;

import dev.ramjet.storage.device.Device;
import dev.ramjet.storage.format.Checksums;
import dev.ramjet.storage.format.Geometry;
import dev.ramjet.storage.format.SegmentHeader;
import dev.ramjet.storage.format.SegmentTrailer;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * One segment of a device. The pool guards its state; its header is set before any address in it
 * reaches an index, and stays until no index and no read refers to it.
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

  private static final int PARTS = 8;

  private final Device device;
  private final int deviceNumber;
  private final long position;
  private final long address;
  private final long storeId;
  private final AtomicInteger liveBytes = new AtomicInteger();
  private SegmentHeader header = SegmentHeader.ERASED;
  private long seal;

  /**
   * For each part that the cleaner has filled, the use in which its youngest record was written.
   */
  private long @Nullable [] origins;

  State state = State.FREE;
  volatile @Nullable SegmentTrailer trailer;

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

  public void assume(SegmentHeader header) {
    this.header = header;
    origins = null;
    seal = Checksums.seal(storeId, header.use());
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
    return header;
  }

  public long use() {
    return header.use();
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
    return use() == use && (state == State.OPEN || state == State.CLOSED);
  }

  public boolean isFlushed(int offset) {
    return offset < flushedBytes;
  }

  public int liveBytes() {
    return liveBytes.get();
  }

  void addLiveBytes(int bytes) {
    liveBytes.addAndGet(bytes);
  }

  @Override
  public String toString() {
    return "the segment at byte " + position + " of " + device.name();
  }
}
