package dev.ramjet.storage.log;

import static java.util.Objects.requireNonNull;

import dev.ramjet.storage.cache.RecordCache;
import dev.ramjet.storage.device.BadBlocks;
import dev.ramjet.storage.device.DiskQueue;
import dev.ramjet.storage.format.Digest;
import dev.ramjet.storage.format.Geometry;
import dev.ramjet.storage.format.IndexEntry;
import dev.ramjet.storage.format.Label;
import dev.ramjet.storage.format.PackedBody;
import dev.ramjet.storage.format.StoredRecord;
import dev.ramjet.storage.schedule.DeviceGate;
import dev.ramjet.storage.schedule.Priority;
import dev.ramjet.storage.schedule.Scheduler;
import dev.ramjet.storage.support.LogLimit;
import dev.ramjet.storage.support.NativeBuffer;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.function.BiConsumer;
import org.agrona.BitUtil;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Fetches one shard's records by their index entries, from the writer's buffers, the cache or a
 * device. Whatever comes from a device is checked first.
 *
 * <p>Reads are numbered as they are asked for. A segment that no index entry points to any more can
 * be erased once every read asked for before then has ended.
 */
public final class LogReader implements AutoCloseable {
  /**
   * Gets a record, which is valid during the call. Null if it cannot be read or told whose it is.
   */
  public interface Receiver {
    void onRecord(long address, @Nullable StoredRecord record);
  }

  private static final Logger LOG = LoggerFactory.getLogger(LogReader.class);
  private static final int POOLED_BYTES = 16 << 10;

  /** With the pooled size, this allows 512 small reads at once: more than a device needs. */
  private static final int MAX_BYTES_IN_FLIGHT = 8 << 20;

  private final SegmentPool pool;
  private final Geometry geometry;
  private final LogWriter writer;
  private final RecordCache cache;
  private final Scheduler scheduler;
  private final DiskQueue disk;
  private final DamageFinder damage;
  private final StoredRecord peeked = new StoredRecord();
  private final ArrayDeque<Read> inOrder = new ArrayDeque<>();
  private final ArrayDeque<Read> waiting = new ArrayDeque<>();
  private final ArrayDeque<Read> idleReads = new ArrayDeque<>();
  private final ArrayDeque<NativeBuffer> idleBuffers = new ArrayDeque<>();
  private final LogLimit logLimit = new LogLimit();
  private long readsAsked;
  private int bytesInFlight;
  private int otherReads;
  private long deviceReads;
  private long failedReads;
  private long unreadable;
  private long cacheHits;

  public LogReader(SegmentPool pool, LogWriter writer, RecordCache cache, Scheduler scheduler) {
    this.pool = pool;
    this.writer = writer;
    this.cache = cache;
    this.scheduler = scheduler;
    disk = scheduler.disk();
    geometry = pool.geometry();
    damage = new DamageFinder(geometry, disk);
  }

  /** Returns a key's current record if it is cached, with its entry. See {@link RecordCache}. */
  public long cachedItem(long tag, Digest key) {
    long item = cache.itemOf(tag, key);
    cacheHits += item == RecordCache.MISS ? 0 : 1;
    return item;
  }

  /** Returns an entry's record if it is in memory, valid until the next peek or write. */
  public @Nullable StoredRecord peek(long entryKey, long address) {
    Segment segment = pool.segmentAt(address);
    int offset = geometry.offsetOf(address);
    if (IndexEntry.has(entryKey, IndexEntry.SPANS)) {
      return null;
    }
    if (!segment.isFlushed(offset)) {
      peeked.wrap(writer.unflushedRecord(segment, offset), IndexEntry.sizeBound(entryKey));
      return isSlowToUnpack(peeked) ? null : peeked;
    }
    long item = cache.itemAt(IndexEntry.tag(entryKey), address);
    return item == RecordCache.MISS ? null : cache.recordOf(item);
  }

  /**
   * Thousands of requests in one turn could each unpack it anew. If it is read instead, they line
   * up behind that read and share it, and their answers had to wait for its flush anyway.
   */
  private static boolean isSlowToUnpack(StoredRecord record) {
    return record.label().has(Label.PACKED)
        && new PackedBody().wrap(record.body()).plainBytes() > POOLED_BYTES;
  }

  /** Reads a record that {@link #peek} did not have. The receiver is called later, never now. */
  public void read(long entryKey, long address, Priority priority, Receiver receiver) {
    Read read = idleReads.isEmpty() ? new Read() : idleReads.removeLast();
    read.number = ++readsAsked;
    read.entryKey = entryKey;
    read.address = address;
    read.receiver = receiver;
    read.gate = scheduler.gateOf(priority);
    inOrder.add(read);
    read.gate.enter(read);
  }

  private void startWaiting() {
    while (bytesInFlight < MAX_BYTES_IN_FLIGHT && !waiting.isEmpty()) {
      waiting.remove().start();
    }
  }

  long readsAsked() {
    return readsAsked;
  }

  boolean hasEndedThrough(long readNumber) {
    return inOrder.isEmpty() || inOrder.getFirst().number > readNumber;
  }

  /** Counts reads of the log that do not go through here, which a stop must wait for too. */
  public void holdStop(int change) {
    otherReads += change;
  }

  public boolean isIdle() {
    return inOrder.isEmpty() && otherReads == 0;
  }

  public long deviceReads() {
    return deviceReads;
  }

  /** How many reads have given neither a record nor whose it was. */
  public long unreadable() {
    return unreadable;
  }

  /**
   * The number of the oldest read that is under way, or 0. One that waits at its gate, perhaps
   * behind another namespace's, says nothing of the device.
   */
  public long oldestRead() {
    for (Read read : inOrder) {
      if (read.isUnderWay) {
        return read.number;
      }
    }
    return 0;
  }

  public long cacheHits() {
    return cacheHits;
  }

  public long damagedReads() {
    return damage.damagedReads() + failedReads;
  }

  @Override
  public void close() {
    idleBuffers.forEach(NativeBuffer::close);
  }

  private final class Read implements DeviceGate.Entrant, DiskQueue.Completion, FlushWaiter {
    private final StoredRecord record = new StoredRecord();
    long number;
    long entryKey;
    long address;
    @Nullable Receiver receiver;
    @Nullable DeviceGate gate;
    boolean isUnderWay;
    private @Nullable NativeBuffer buffer;
    private int firstOffset;
    private int length;
    private int chargedBytes;

    /** A spanning record's size is unknown so far; two at a time keep a device busy. */
    @Override
    public int lengthBytes() {
      return IndexEntry.has(entryKey, IndexEntry.SPANS)
          ? MAX_BYTES_IN_FLIGHT / 2
          : IndexEntry.sizeBound(entryKey);
    }

    @Override
    public void onAdmitted() {
      isUnderWay = true;
      waiting.add(this);
      startWaiting();
    }

    void start() {
      chargedBytes = Math.max(POOLED_BYTES, lengthBytes());
      bytesInFlight += chargedBytes;
      writer.afterFlush(writer.unflushedBatchOf(address), this);
    }

    @Override
    public void onFlushed(boolean succeeded) {
      if (!succeeded) {
        disk.offload(() -> {}, _ -> deliver(null)); // Never inside the call that asked.
        return;
      }
      Segment segment = pool.segmentAt(address);
      int offset = geometry.offsetOf(address);
      int alignment = disk.readAlignment(segment.device());
      int end = Math.min(offset + IndexEntry.sizeBound(entryKey), geometry.segmentBytes());
      firstOffset = offset & -alignment;
      length = BitUtil.align(end, alignment) - firstOffset;
      boolean pooled = length <= POOLED_BYTES && !idleBuffers.isEmpty();
      buffer = pooled ? idleBuffers.removeLast() : new NativeBuffer(Math.max(length, POOLED_BYTES));
      deviceReads++;
      disk.read(segment.device(), segment.position() + firstOffset, buffer, 0, length, this);
    }

    @Override
    public void onComplete(@Nullable IOException failure) {
      if (failure == null) {
        onRead(null);
      } else {
        Segment segment = pool.segmentAt(address);
        BadBlocks.salvage(
            disk,
            segment.device(),
            segment.position() + firstOffset,
            requireNonNull(buffer),
            0,
            length,
            this::onRead);
      }
    }

    private void onRead(@Nullable IOException failure) {
      Segment segment = pool.segmentAt(address);
      int offset = geometry.offsetOf(address);
      if (failure != null) {
        fail(segment, failure.toString());
      } else if (!record.wrapIfIntact(
          requireNonNull(buffer), offset - firstOffset, length, segment.seal(), offset)) {
        damage.identify(segment, offset, this::deliver);
      } else if (record.label().has(Label.SPANS)) {
        join(segment, offset);
      } else {
        deliver(record);
      }
    }

    private void join(Segment segment, int offset) {
      BiConsumer<SpanRead.Result, StoredRecord> then =
          (result, whole) -> {
            switch (result) {
              case WHOLE -> deliver(whole);
              case DAMAGED -> damage.reportExtents(segment, offset, record.label(), this::deliver);
              case UNREADABLE -> fail(segment, "one of its extents cannot be read");
            }
          };
      new SpanRead(record, geometry, then).start(pool, disk);
    }

    private void fail(Segment segment, String cause) {
      failedReads++;
      if (logLimit.admitsLine()) {
        LOG.error("cannot read a record in {}: {}; check the device", segment, cause);
      }
      deliver(null);
    }

    private void deliver(@Nullable StoredRecord result) {
      unreadable += result == null ? 1 : 0;
      requireNonNull(receiver).onRecord(address, result);
      receiver = null;
      isUnderWay = false;
      if (buffer != null && buffer.capacity() == POOLED_BYTES) {
        idleBuffers.add(buffer);
      } else {
        CloseHelper.close(buffer);
      }
      buffer = null;
      bytesInFlight -= chargedBytes;
      requireNonNull(gate).leave(this);
      while (!inOrder.isEmpty() && inOrder.getFirst().receiver == null) {
        idleReads.add(inOrder.removeFirst());
      }
      startWaiting();
    }
  }
}
