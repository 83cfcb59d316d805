package dev.ramjet.storage.access;

import static dev.ramjet.storage.support.NativeBuffer.BLOCK_BYTES;

import dev.ramjet.storage.format.Digest;
import dev.ramjet.storage.format.IndexEntry;
import dev.ramjet.storage.format.StoredRecord;
import dev.ramjet.storage.index.Entries;
import dev.ramjet.storage.index.EntryFilter;
import dev.ramjet.storage.index.Prefetch;
import dev.ramjet.storage.index.ShardIndex;
import dev.ramjet.storage.index.Slice;
import dev.ramjet.storage.log.FlushWaiter;
import dev.ramjet.storage.log.LogReader;
import dev.ramjet.storage.log.ShardLog;
import dev.ramjet.storage.schedule.TaskQueue;
import dev.ramjet.storage.support.NativeBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import org.agrona.DirectBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Walks some of one shard's partitions, each in (tag, digest) order. That order depends on digests
 * alone, so a walk can resume anywhere after any digest, even a deleted one.
 *
 * <p>It moves a window at a time, and only when asked: the records of a window are fetched together
 * and then handed over in order. Between windows it holds nothing, so it needs no closing.
 */
public final class Scan {
  /**
   * A partition, to be walked from its start or from just after a digest.
   *
   * @param fromTag where an earlier walk of it stopped, or 0
   */
  public record Start(int partition, @Nullable Digest after, long fromTag) {
    public Start(int partition, @Nullable Digest after) {
      this(partition, after, 0);
    }
  }

  /** Takes the records of one window. */
  public interface Sink {
    /** The record is valid during the call, and may be {@code DAMAGED}. False ends the scan. */
    boolean onRecord(StoredRecord record);

    /** After {@code UNREADABLE} the scan can go on, without the records that could not be read. */
    void onWindowEnd(Outcome outcome, boolean finished);
  }

  private static final int MAX_WINDOW_RECORDS = 256;
  private static final int MAX_WINDOW_BYTES = 256 << 10;

  /** Bounds the work of one window when few entries are of the set. */
  private static final int ENTRIES_PASSED_A_RECORD = 64;

  private static final int INDEX_PAGES_A_READ = 4;

  private final ShardLog log;
  private final TaskQueue later;
  private final @Nullable DirectBuffer set;
  private final Iterator<Start> starts;
  private final Entries entries = new Entries();
  private final Slice slice = new Slice();
  private final long[] tags = new long[Prefetch.MOST_KEYS];
  private @Nullable Start current;
  private long nextTag;

  /**
   * @param set the set to walk, or null for all
   * @param later hands over the windows, and says how large they may be and what class their reads
   *     are of
   */
  public Scan(ShardLog log, TaskQueue later, @Nullable DirectBuffer set, List<Start> starts) {
    this.log = log;
    this.later = later;
    this.set = set;
    this.starts = starts.iterator();
    nextPartition();
  }

  /** Fetches the next window, of about {@code mostRecords}. The sink is called later, never now. */
  public void next(int mostRecords, Sink sink) {
    int portion = later.job().portion(MAX_WINDOW_RECORDS);
    fill(new Window(Math.min(mostRecords, portion), sink), portion * ENTRIES_PASSED_A_RECORD);
  }

  private void fill(Window window, int mostPassed) {
    ShardIndex index = log.index();
    EntryFilter inSet = index.filterFor(set);
    if (!index.holdsAny(set) || log.fence().isRaised()) {
      current = null;
    }
    for (int passed = 0; current != null && !window.isFull() && passed < mostPassed; ) {
      int left = mostPassed - passed;
      int partition = current.partition();
      Runnable goOn = () -> fill(window, left);
      if (!log.indexReader().fetchFrom(partition, nextTag, INDEX_PAGES_A_READ, slice, goOn)) {
        window.fetchAll();
        return;
      }
      entries.clear();
      nextTag = index.collect(partition, nextTag, MAX_WINDOW_RECORDS, slice, entries);
      for (int i = 0; i < entries.count(); i++) {
        if (window.isFull() && entries.tag(i) != entries.tag(i - 1)) {
          nextTag = entries.tag(i);
          break;
        }
        if (inSet.test(entries.key(i), entries.place(i))) {
          window.add(current, entries.key(i), entries.address(i));
        }
      }
      passed += 1 + entries.count();
      if (nextTag == ShardIndex.END_OF_TAGS) {
        nextPartition();
      }
    }
    window.fetchAll();
    // What the index shows, and what it no longer shows, may not be flushed yet.
    log.writer().afterFlush(log.writer().lastBatch(), window);
  }

  private void nextPartition() {
    current = starts.hasNext() ? starts.next() : null;
    Digest after = current == null ? null : current.after();
    nextTag =
        Math.max(
            current == null ? 0 : current.fromTag(),
            after == null ? 0 : log.index().shape().tagOf(after));
  }

  /** Where the next window starts, on any copy; null if there is none. */
  public @Nullable Start rest() {
    return current == null ? null : new Start(current.partition(), current.after(), nextTag);
  }

  private final class Window implements FlushWaiter {
    private static final int MISSING = -1;

    private final int mostRecords;
    private final Sink sink;
    private final List<Row> rows = new ArrayList<>();
    private final StoredRecord view = new StoredRecord();
    private NativeBuffer copies = new NativeBuffer(BLOCK_BYTES);
    private int fetched;
    private int copiedBytes;
    private long expectedBytes;
    private int pending = 1;
    private Outcome outcome = Outcome.OK;

    Window(int mostRecords, Sink sink) {
      this.mostRecords = mostRecords;
      this.sink = sink;
    }

    boolean isFull() {
      return rows.size() >= mostRecords || expectedBytes >= MAX_WINDOW_BYTES;
    }

    void add(Start start, long entryKey, long address) {
      rows.add(new Row(start, entryKey, address));
      expectedBytes += log.ledger().bytesOf(entryKey, address);
      if (rows.size() - fetched == tags.length) {
        fetchAll();
      }
    }

    /** It must follow in the same step as {@link #add}, while the addresses are current. */
    void fetchAll() {
      for (int i = fetched; i < rows.size(); i++) {
        tags[i - fetched] = rows.get(i).tag;
      }
      log.cache().prefetch(tags, rows.size() - fetched);
      while (fetched < rows.size()) {
        Row row = rows.get(fetched++);
        pending++;
        StoredRecord record = log.reader().peek(row.entryKey, row.address);
        if (record != null) {
          row.onRecord(row.address, record);
        } else {
          log.reader().read(row.entryKey, row.address, later.job().rank(), row);
        }
      }
    }

    @Override
    public void onFlushed(boolean succeeded) {
      onPart();
    }

    private void onPart() {
      if (--pending == 0) {
        later.execute(this::deliver);
      }
    }

    private void deliver() {
      if (log.fence().isRaised()) {
        outcome = Outcome.STOPPED;
        current = null;
      } else {
        rows.removeIf(row -> row.offset == MISSING);
        orderTies();
        for (Row row : rows) {
          if (row.isAfterStart()
              && !isExpired(row)
              && !sink.onRecord(log.codec().plainForSink(view))) {
            current = null;
            break;
          }
        }
      }
      copies.close();
      sink.onWindowEnd(outcome, current == null);
    }

    private boolean isExpired(Row row) {
      return view.wrap(copies, row.offset).label().isExpiredAt(row.seenAtSeconds);
    }

    private void orderTies() {
      for (int from = 0, to = 1; to <= rows.size(); to++) {
        if (to == rows.size() || !rows.get(to).tiesWith(rows.get(from))) {
          if (to - from > 1) {
            rows.subList(from, to).sort(Comparator.comparing(Row::digest));
          }
          from = to;
        }
      }
    }

    private final class Row implements LogReader.Receiver {
      private final Start start;
      private final long tag;
      private final long entryKey;
      private final long address;

      /** By the time that it is handed over, a version that lives longer may have replaced it. */
      private final long seenAtSeconds = log.clock().expiryTimeSeconds();

      private int offset = MISSING;

      Row(Start start, long entryKey, long address) {
        this.start = start;
        this.entryKey = entryKey;
        this.address = address;
        tag = IndexEntry.tag(entryKey);
      }

      @Override
      public void onRecord(long address, @Nullable StoredRecord record) {
        if (record == null) {
          outcome = Outcome.UNREADABLE;
        } else {
          int length = record.label().recordBytes();
          copies = copies.atLeast(copiedBytes + length, copiedBytes);
          offset = copiedBytes;
          view.wrap(copies, offset).copyFrom(record);
          copiedBytes += length;
        }
        onPart();
      }

      Digest digest() {
        return new Digest().set(view.wrap(copies, offset).label().digest());
      }

      boolean tiesWith(Row other) {
        return tag == other.tag && start.partition() == other.start.partition();
      }

      boolean isAfterStart() {
        Digest after = start.after();
        return after == null
            || tag != log.index().shape().tagOf(after)
            || digest().compareTo(after) > 0;
      }
    }
  }
}
