package dev.ramjet.storage.access;

import static dev.ramjet.storage.support.NativeBuffer.BLOCK_BYTES;
import static java.util.Objects.requireNonNull;

import dev.ramjet.storage.device.DiskQueue;
import dev.ramjet.storage.format.Digest;
import dev.ramjet.storage.format.Label;
import dev.ramjet.storage.format.PackedBody;
import dev.ramjet.storage.format.RecordKind;
import dev.ramjet.storage.format.Stamp;
import dev.ramjet.storage.format.StoredRecord;
import dev.ramjet.storage.index.Entries;
import dev.ramjet.storage.index.IndexShape;
import dev.ramjet.storage.index.Prefetch;
import dev.ramjet.storage.index.Slice;
import dev.ramjet.storage.indexfile.IndexReader;
import dev.ramjet.storage.log.Segment;
import dev.ramjet.storage.log.ShardLog;
import dev.ramjet.storage.support.NativeBuffer;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Hands over what one shard has written between two stamps: the versions that are still current,
 * and the deletes. To bring a copy from the first stamp to the second, apply all the deletes and
 * then the versions. A key that has been written again since the second stamp may be left in any
 * state, for the next export to put right.
 *
 * <p>It goes in the log's order, so one read fetches hundreds of records where a {@link Scan} needs
 * one for each. A {@link LogWalk} gives their labels, and the index says which are current. What
 * cannot be had from such a read, being large, damaged or moved, is looked up by its key.
 *
 * <p>It hands over a batch at a time, and only when asked, but reads a little ahead.
 */
public final class LogExport implements AutoCloseable {
  private static final int BATCH_BYTES = 1 << 20;

  /** What a label counts toward a batch, so that one which finds few records still ends. */
  private static final int LABEL_BYTES = 32;

  private static final int ROWS_A_WINDOW = 512;
  private static final int WINDOW_BYTES = 256 << 10;
  private static final int WINDOWS_AT_ONCE = 8;

  private final ShardLog log;
  private final DiskQueue disk;
  private final ExportLookups lookups;
  private final LogWalk walk;
  private final Stamp upTo;
  private final ExportSink sink;
  private final Prefetch prefetch;

  /** The first may hold rows that wait for the index. */
  private final ArrayDeque<Window> idleWindows = new ArrayDeque<>();

  /** Those that are being read, or have been, oldest first. */
  private final ArrayDeque<Window> busyWindows = new ArrayDeque<>();

  private final Slice[] slices = new Slice[ROWS_A_WINDOW];
  private final Entries candidates = new Entries();
  private final StoredRecord view = new StoredRecord();

  /** The last step of the walk. At a label, that label has yet to be taken. */
  private LogWalk.Step step = LogWalk.Step.WAITING;

  /** Of the window that is being gathered, with what {@link LogWalk#fullBytes} said of it. */
  private LogWalk.@Nullable Source source;

  private long fullBytes;
  private boolean inBatch;
  private long batchBytes;

  private boolean closed;

  /** All writes up to {@code upTo} must be flushed. It closes the walk. */
  public LogExport(
      ShardLog log, DiskQueue disk, KeyedAccess access, LogWalk walk, Stamp upTo, ExportSink sink) {
    this.log = log;
    this.disk = disk;
    lookups = new ExportLookups(log, access, sink);
    this.walk = walk;
    this.upTo = upTo;
    this.sink = sink;
    prefetch = new Prefetch(log.index());
    Arrays.setAll(slices, _ -> new Slice());
    for (int i = 0; i < WINDOWS_AT_ONCE; i++) {
      idleWindows.add(new Window());
    }
  }

  /** Starts the next batch, which the sink gets during later polls. */
  public void next() {
    inBatch = true;
    batchBytes = 0;
  }

  /** Between batches: where another export with the same stamps could take over. */
  public LogWalk.Position position() {
    Window oldest = busyWindows.isEmpty() ? idleWindows.getFirst() : busyWindows.getFirst();
    return oldest.count > 0 ? oldest.position : walk.position();
  }

  /** Takes a bounded step, and returns whether another could follow at once. */
  public boolean poll(boolean isServing) {
    if (!inBatch) {
      return false;
    }
    boolean goesOn = isServing && step != LogWalk.Step.FAILED;
    if (goesOn && batchBytes < BATCH_BYTES && !isFinished()) {
      boolean delivers = !busyWindows.isEmpty() && busyWindows.getFirst().isRead;
      if (delivers) {
        busyWindows.removeFirst().deliver();
      }
      return (batchBytes < BATCH_BYTES && hasRowsLeft() && advance(idleWindows.getFirst()))
          || delivers;
    }
    if (!lookups.isIdle()) {
      return false;
    }
    inBatch = false;
    sink.onBatchEnd(
        goesOn ? Outcome.OK : isServing ? Outcome.UNREADABLE : Outcome.STOPPED, isFinished());
    return true;
  }

  /** Whether there is a free window, and something to put in it. */
  private boolean hasRowsLeft() {
    return !idleWindows.isEmpty()
        && (step != LogWalk.Step.ENDED || idleWindows.getFirst().count > 0);
  }

  private boolean isFinished() {
    return busyWindows.isEmpty() && !hasRowsLeft();
  }

  private boolean advance(Window window) {
    if (window.count == 0) {
      gather(window);
    }
    if (window.count == 0) {
      return step != LogWalk.Step.WAITING;
    }
    if (!window.isAllCurrent()) {
      if (!window.fetchIndex()) {
        return false;
      }
      window.keepCurrent();
    }
    if (window.count > 0) {
      idleWindows.removeFirst().read();
    }
    return true;
  }

  private void gather(Window window) {
    for (int taken = 0; taken < ROWS_A_WINDOW; taken++) {
      step = step == LogWalk.Step.AT_LABEL ? step : walk.advance();
      if (step != LogWalk.Step.AT_LABEL || !take(walk.label(), window)) {
        return;
      }
      batchBytes += LABEL_BYTES;
      step = walk.advance();
    }
  }

  /** Returns false if the label must wait for the next window. */
  private boolean take(Label label, Window window) {
    if (label.isAfter(upTo) || !sink.wants(label)) {
      return true;
    }
    switch (label.kind()) {
      case TOMBSTONE -> sink.onDelete(label.digest());
      case TRUNCATION -> sink.onTruncation(label);
      case VALUE, DAMAGED -> {
        // The index cannot tell a key that has expired from another with the same tag.
        if (!label.isExpiredAt(log.clock().expiryTimeSeconds())) {
          return window.add(label);
        }
        sink.onDelete(label.digest());
      }
    }
    return true;
  }

  private void enter(LogWalk.Source next) {
    if (!next.equals(source)) {
      source = next;
      fullBytes = walk.fullBytes();
    }
  }

  public boolean isClosed() {
    return closed;
  }

  /** Call it between batches, or when no I/O is under way. */
  @Override
  public void close() {
    if (!closed) {
      closed = true;
      walk.close();
      idleWindows.forEach(window -> window.bytes.close());
      busyWindows.stream().filter(window -> window.isRead).forEach(window -> window.bytes.close());
    }
  }

  /** Records that lie close together in one segment. Reused. */
  private final class Window implements DiskQueue.Completion {
    private final Digest[] keys = new Digest[ROWS_A_WINDOW];
    private final int[] epochs = new int[ROWS_A_WINDOW];
    private final long[] sequences = new long[ROWS_A_WINDOW];
    private final int[] offsets = new int[ROWS_A_WINDOW];
    private final int[] ends = new int[ROWS_A_WINDOW];
    private final int[] mostPlainBytes = new int[ROWS_A_WINDOW];
    private NativeBuffer bytes = new NativeBuffer(BLOCK_BYTES);
    private int count;

    /** A record that spans segments may be megabytes, so it has a window to itself. */
    private boolean spans;

    private LogWalk.Position position = LogWalk.Position.START;
    private boolean isRead;
    private boolean isReadable;
    private long seal;
    private int readFrom;
    private int readBytes;

    Window() {
      Arrays.setAll(keys, _ -> new Digest());
    }

    boolean add(Label label) {
      int end = walk.offset() + label.recordBytes();
      if (count == 0) {
        enter(walk.source());
        position = walk.position();
        spans = label.has(Label.SPANS);
      } else if (spans
          || label.has(Label.SPANS)
          || !walk.source().equals(source)
          || end - offsets[0] > WINDOW_BYTES) {
        return false;
      }
      keys[count].set(label.digest());
      epochs[count] = label.epoch();
      sequences[count] = label.sequence();
      offsets[count] = walk.offset();
      mostPlainBytes[count] =
          label.recordBytes() * (label.has(Label.PACKED) ? PackedBody.MOST_RATIO : 1);
      ends[count++] = end;
      return true;
    }

    /** In a segment where nothing has died, the index need not be asked. */
    boolean isAllCurrent() {
      LogWalk.Source from = requireNonNull(source);
      return !spans
          && !log.index().owesTruncation()
          && from.segment().isUncleaned(from.use())
          && from.segment().liveBytes() == fullBytes;
    }

    boolean fetchIndex() {
      IndexShape shape = log.index().shape();

      boolean ready = true;
      for (int row = 0; row < count && !log.index().knowsAll(); row++) {
        ready &=
            log.indexReader()
                .fetch(
                    shape.partitionOf(keys[row]),
                    shape.tagOf(keys[row]),
                    slices[row],
                    IndexReader.AT_NEXT_POLL);
      }
      return ready;
    }

    /** Settles the rows that one read will not fetch, and leaves the rest. */
    void keepCurrent() {
      IndexShape shape = log.index().shape();
      LogWalk.Source from = requireNonNull(source);
      boolean mayHaveMoved = !from.segment().isUncleaned(from.use());
      int kept = 0;
      for (int row = 0; row < count; row++) {
        if (row % Prefetch.MOST_KEYS == 0) {
          prefetchFrom(row);
        }
        Digest key = keys[row];
        log.index().find(shape.partitionOf(key), shape.tagOf(key), slices[row], candidates);
        if (candidates.count() == 0) {
          sink.onDelete(key);
        } else if (mayHaveMoved || candidates.hasAddress(from.segment().address() + offsets[row])) {
          if (mayHaveMoved || spans) {
            batchBytes += spans ? BATCH_BYTES : mostPlainBytes[row];
            lookUp(row);
          } else {
            keys[kept].set(key);
            epochs[kept] = epochs[row];
            sequences[kept] = sequences[row];
            offsets[kept] = offsets[row];
            mostPlainBytes[kept] = mostPlainBytes[row];
            ends[kept++] = ends[row];
          }
        }
      }
      count = kept;
    }

    private void lookUp(int row) {
      lookups.start(keys[row], new Stamp(epochs[row], sequences[row]));
    }

    private void prefetchFrom(int first) {
      for (int row = first; row < Math.min(count, first + Prefetch.MOST_KEYS); row++) {
        prefetch.add(
            log.index().shape().partitionOf(keys[row]), log.index().shape().tagOf(keys[row]));
      }
      prefetch.run();
    }

    void read() {
      Segment segment = requireNonNull(source).segment();
      seal = segment.seal();
      readFrom = offsets[0] & -BLOCK_BYTES;
      readBytes = NativeBuffer.wholeBlocks(ends[count - 1]) - readFrom;
      bytes = bytes.atLeast(readBytes, 0);
      isRead = false;
      busyWindows.add(this);
      log.reader().holdStop(1);
      disk.read(segment.device(), segment.position() + readFrom, bytes, 0, readBytes, this);
    }

    @Override
    public void onComplete(@Nullable IOException failure) {
      isRead = true;
      isReadable = failure == null;
      log.reader().holdStop(-1);
      if (closed) {
        bytes.close();
      }
    }

    void deliver() {
      for (int row = 0; row < count; row++) {
        int offset = offsets[row];
        StoredRecord record =
            isReadable && view.wrapIfIntact(bytes, offset - readFrom, readBytes, seal, offset)
                ? log.codec().plainForSink(view)
                : null;
        if (record != null && record.label().kind() == RecordKind.VALUE) {
          batchBytes += record.label().recordBytes();
          lookups.emit(record);
        } else {
          batchBytes += mostPlainBytes[row];
          lookUp(row);
        }
      }
      count = 0;
      idleWindows.add(this);
    }
  }
}
