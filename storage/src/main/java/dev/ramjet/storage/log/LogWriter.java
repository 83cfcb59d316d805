package dev.ramjet.storage.log;

import static dev.ramjet.storage.support.Invariant.invariant;
import static dev.ramjet.storage.support.NativeBuffer.BLOCK_BYTES;

import dev.ramjet.storage.device.Device;
import dev.ramjet.storage.device.DiskQueue;
import dev.ramjet.storage.device.Fence;
import dev.ramjet.storage.format.ExtentList;
import dev.ramjet.storage.format.Geometry;
import dev.ramjet.storage.format.LogPosition;
import dev.ramjet.storage.format.SegmentHeader;
import dev.ramjet.storage.format.SegmentTrailer;
import dev.ramjet.storage.format.StoredRecord;
import dev.ramjet.storage.format.Summary;
import dev.ramjet.storage.support.NativeBuffer;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.agrona.DirectBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Appends one shard's records to the log, in numbered batches. One batch is flushed at a time, and
 * everything that arrives meanwhile goes out together in the next. So if any part of a batch is on
 * a device, all earlier batches are; of the last one, a power cut may leave any subset.
 *
 * <p>The cleaner's copies go to segments of their own, since what has survived once tends to last.
 *
 * <p>To append: {@link #makeRoom}, {@link #begin}, fill the record in, {@link #finish}.
 */
public final class LogWriter implements AutoCloseable {
  /** Bounds both the memory of a batch and how long its flush keeps others waiting. */
  public static final int BATCH_BYTES = 1 << 20;

  private record Extent(Segment segment, NativeBuffer bytes, int writeBytes) {}

  private final int shard;
  private final SegmentPool pool;
  private final Geometry geometry;
  private final Coverage coverage;
  private final Fence fence;
  private final DiskQueue disk;
  private final Stream fresh;
  private final Stream copies;
  private final List<Extent> extents = new ArrayList<>();
  private final Map<Device, DiskQueue.Completion> completions = new HashMap<>();
  private ArrayDeque<FlushWaiter> fillingWaiters = new ArrayDeque<>();
  private ArrayDeque<FlushWaiter> flushingWaiters = new ArrayDeque<>();
  private long fillingBatch = 1;
  private boolean fillingIsEmpty = true;
  private volatile long flushedBatch;
  private long lastUseAtBatchStart;
  private int writesInFlight;
  private boolean piecesIssued;
  private int summariesInFlight;
  private boolean keptForDeletes;
  private boolean failed;
  private long appendedRecords;
  private long writtenBytes;

  public LogWriter(int shard, SegmentPool pool, Coverage coverage, Fence fence, DiskQueue disk) {
    this.shard = shard;
    this.pool = pool;
    this.coverage = coverage;
    this.fence = fence;
    this.disk = disk;
    geometry = pool.geometry();
    fresh = new Stream(geometry, BATCH_BYTES);
    copies = new Stream(geometry, BATCH_BYTES / 2);
    markBatchStart();
  }

  // Appending

  /** Whether {@link #makeRoom} would succeed, if no other shard comes first. */
  public boolean hasRoom(Purpose purpose, int setBytes, int recordBytes, int extentCount) {
    Stream stream = streamFor(purpose);
    int segments = extentCount + (stream.fits(setBytes, recordBytes) ? 0 : 1);
    return isOpenTo(purpose) && pool.hasFree(shard, segments, purpose);
  }

  /** A segment that only a delete could have opened is kept for deletes until it is made up for. */
  private boolean isOpenTo(Purpose purpose) {
    keptForDeletes = keptForDeletes && pool.isBelowFloorOf(Purpose.WRITE);
    return !isBatchFull(purpose) && !(keptForDeletes && purpose == Purpose.WRITE);
  }

  public boolean isBatchFull(Purpose purpose) {
    return streamFor(purpose).isBatchFull()
        || (long) extents.size() * geometry.segmentBytes() >= BATCH_BYTES;
  }

  /**
   * Whether ending the batch before such a record would pad it by less than the record's length.
   */
  public boolean reachesNewBlock(Purpose purpose, int recordBytes) {
    return streamFor(purpose).reachesNewBlock(recordBytes);
  }

  /** Makes room for a record and its extents. False if the batch is full or no segment is free. */
  public boolean makeRoom(Purpose purpose, int setBytes, int recordBytes, int extentCount) {
    if (!isOpenTo(purpose)) {
      return false;
    }
    Stream stream = streamFor(purpose);
    boolean fits = stream.fits(setBytes, recordBytes);
    int segments = extentCount + (fits ? 0 : 1);
    if (segments > 0 && !pool.reserve(shard, segments, purpose)) {
      return false;
    }
    if (!fits) {
      closeSegmentOf(stream);
      stream.enter(pool.open(SegmentHeader.Role.LOG, shard));
      keptForDeletes |= purpose == Purpose.DELETE;
    }
    return true;
  }

  /** Returns the view to fill in. It stays valid until the next {@code begin}. */
  public StoredRecord begin(Purpose purpose) {
    fillingIsEmpty = false;
    return streamFor(purpose).begin(fillingBatch);
  }

  /** Lays a large body into extents, and the list of them into its record's body. */
  public List<Segment> addExtents(DirectBuffer body, int count, ExtentList list) {
    List<Segment> segments = new ArrayList<>();
    list.start(body.capacity(), count);
    int done = 0;
    for (int i = 0; i < count; i++) {
      int length = Math.min(geometry.extentPayloadBytes(), body.capacity() - done);
      int writeBytes = NativeBuffer.wholeBlocks(BLOCK_BYTES + length);
      Segment segment = pool.open(SegmentHeader.Role.EXTENT, shard);
      NativeBuffer bytes = new NativeBuffer(writeBytes);
      bytes.zero(0, BLOCK_BYTES);
      bytes.zero(writeBytes - BLOCK_BYTES, BLOCK_BYTES);
      segment.header().write(bytes, 0, segment.placeSeal());
      bytes.putBytes(BLOCK_BYTES, body, done, length);
      list.set(i, segment.use(), bytes.crc32c(BLOCK_BYTES, length));
      extents.add(new Extent(segment, bytes, writeBytes));
      segments.add(segment);
      done += length;
    }
    list.bytes().putBytes(list.restOffset(), body, done, body.capacity() - done);
    return segments;
  }

  /** Returns the record's address. */
  public long finish(Purpose purpose) {
    appendedRecords++;
    return streamFor(purpose).finish();
  }

  private Stream streamFor(Purpose purpose) {
    return purpose == Purpose.COPY ? copies : fresh;
  }

  // What is flushed

  /** The batch that holds the latest record. */
  public long lastBatch() {
    return fillingIsEmpty ? fillingBatch - 1 : fillingBatch;
  }

  /** Any thread may ask. */
  public long flushedBatch() {
    return flushedBatch;
  }

  /** The batch that holds a record, or 0 if it is flushed. */
  public long unflushedBatchOf(long address) {
    if (lastBatch() == flushedBatch) {
      return 0;
    }
    Segment segment = pool.segmentAt(address);
    int offset = geometry.offsetOf(address);
    if (segment.isFlushed(offset)) {
      return 0;
    }
    boolean filling =
        (fresh.filling().find(segment, offset) | copies.filling().find(segment, offset)) != 0;
    return filling ? fillingBatch : fillingBatch - 1;
  }

  public boolean isInFillingBatch(long address) {
    return unflushedBatchOf(address) == fillingBatch;
  }

  /** The memory address of a record that is not flushed yet. */
  long unflushedRecord(Segment segment, int offset) {
    long memory =
        fresh.filling().find(segment, offset)
            | fresh.flushing().find(segment, offset)
            | copies.filling().find(segment, offset)
            | copies.flushing().find(segment, offset);
    invariant(memory != 0, "an unflushed record is in no buffer");
    return memory;
  }

  /** Calls the waiter when the batch has been flushed, which may be at once. */
  public void afterFlush(long batch, FlushWaiter waiter) {
    if (batch <= flushedBatch) {
      waiter.onFlushed(true);
    } else if (failed) {
      waiter.onFlushed(false);
    } else {
      (batch == fillingBatch ? fillingWaiters : flushingWaiters).add(waiter);
    }
  }

  /**
   * Where the filling batch starts. No position may lie inside a batch, whose records do not name
   * each other as replaced.
   */
  public LogPosition position() {
    if (fillingIsEmpty) {
      markBatchStart();
    }
    return new LogPosition(lastUseAtBatchStart, fresh.batchStart(), copies.batchStart());
  }

  private void markBatchStart() {
    lastUseAtBatchStart = pool.lastUse();
    fresh.markBatchStart();
    copies.markBatchStart();
  }

  // Flushing

  /**
   * Starts to flush what has been appended, unless a flush is under way. Returns whether that made
   * room in a full batch.
   */
  public boolean flush() {
    if (fillingIsEmpty || writesInFlight > 0 || failed) {
      return false;
    }
    boolean wasFull = isBatchFull(Purpose.WRITE) || isBatchFull(Purpose.COPY);
    fresh.endBatch();
    copies.endBatch();
    markBatchStart();
    fillingBatch++;
    fillingIsEmpty = true;
    ArrayDeque<FlushWaiter> empty = flushingWaiters;
    flushingWaiters = fillingWaiters;
    fillingWaiters = empty;
    if (extents.isEmpty()) {
      writePieces();
    } else {
      writeExtents();
    }
    return wasFull;
  }

  /** Extents go first: a record that survived without its own would look damaged, not unwritten. */
  private void writeExtents() {
    piecesIssued = false;
    for (Extent extent : extents) {
      Segment segment = extent.segment();
      write(
          segment,
          0,
          extent.bytes(),
          0,
          extent.writeBytes(),
          failure -> {
            extent.bytes().close();
            onWritten(segment.device(), failure);
          });
      writesInFlight++;
    }
    extents.clear();
  }

  private void writePieces() {
    piecesIssued = true;
    writePieces(fresh.flushing());
    writePieces(copies.flushing());
  }

  private void writePieces(Staging staging) {
    for (int i = 0; i < staging.count(); i++) {
      Staging.Piece piece = staging.piece(i);
      DiskQueue.Completion done = completionFor(piece.segment.device());
      write(
          piece.segment,
          piece.start,
          staging.buffer(),
          piece.bufferStart,
          piece.writeBytes(),
          done);
      writesInFlight++;
    }
  }

  private DiskQueue.Completion completionFor(Device device) {
    DiskQueue.Completion done = completions.get(device);
    if (done == null) {
      done = failure -> onWritten(device, failure);
      completions.put(device, done);
    }
    return done;
  }

  void write(
      Segment segment,
      int offset,
      NativeBuffer from,
      int start,
      int length,
      DiskQueue.Completion done) {
    writtenBytes += length;
    disk.write(segment.device(), segment.position() + offset, from, start, length, done);
  }

  private void onWritten(Device device, @Nullable IOException failure) {
    if (failure != null) {
      failed = true;
      fence.raise(device, failure);
    }
    if (--writesInFlight > 0) {
      return;
    }
    if (failed) {
      release(flushingWaiters, false);
      release(fillingWaiters, false);
    } else if (piecesIssued) {
      fresh.flushing().markFlushed();
      copies.flushing().markFlushed();
      flushedBatch = fillingBatch - 1;
      release(flushingWaiters, true);
    } else {
      writePieces();
    }
  }

  private static void release(ArrayDeque<FlushWaiter> waiters, boolean succeeded) {
    for (FlushWaiter waiter = waiters.poll(); waiter != null; waiter = waiters.poll()) {
      waiter.onFlushed(succeeded);
    }
  }

  // Closing segments

  /** Closes the open segments that the cleaner is waiting for or, at a stop, all of them. */
  public void closeSegments(boolean all) {
    if (all || fresh.isCloseRequested()) {
      closeSegmentOf(fresh);
    }
    if (all || copies.isCloseRequested()) {
      closeSegmentOf(copies);
    }
  }

  /** The summary waits for the last batch, or a power cut could leave it listing torn records. */
  private void closeSegmentOf(Stream stream) {
    Stream.Open left = stream.leave();
    if (left != null) {
      summariesInFlight++;
      afterFlush(
          lastBatch(),
          succeeded -> {
            if (succeeded) {
              writeSummary(left.segment(), left.summary());
            } else {
              left.summary().close();
              summariesInFlight--;
            }
          });
    }
  }

  private void writeSummary(Segment segment, Summary summary) {
    SegmentTrailer trailer = summary.finish(segment.header(), flushedBatch, segment.placeSeal());
    int length = SegmentTrailer.footerBytes(trailer.summaryBytes());
    write(
        segment,
        geometry.segmentBytes() - length,
        summary.footer(),
        0,
        length,
        failure -> {
          summary.close();
          summariesInFlight--;
          if (failure != null) {
            fence.raise(segment.device(), failure);
          } else {
            pool.closed(segment, trailer, coverage.begunRound());
          }
        });
  }

  /**
   * Gives each open segment with a copy of its summary, unless a segment is neither open nor closed
   * just now.
   */
  public boolean copyOpenSummaries(BiConsumer<Segment, Summary> into) {
    if (summariesInFlight == 0) {
      fresh.copySummary(into);
      copies.copySummary(into);
    }
    return summariesInFlight == 0;
  }

  public boolean isIdle() {
    return writesInFlight == 0 && summariesInFlight == 0 && (fillingIsEmpty || failed);
  }

  public long appendedRecords() {
    return appendedRecords;
  }

  /** Every byte sent to the devices: records, copies, padding, summaries and erasures. */
  public long writtenBytes() {
    return writtenBytes;
  }

  @Override
  public void close() {
    fresh.close();
    copies.close();
    extents.forEach(extent -> extent.bytes().close());
  }
}
