package dev.ramjet.storage.upkeep;

import static java.util.Objects.requireNonNull;

import dev.ramjet.storage.format.Digest;
import dev.ramjet.storage.format.IndexEntry;
import dev.ramjet.storage.format.Label;
import dev.ramjet.storage.format.Summary;
import dev.ramjet.storage.index.IndexShape;
import dev.ramjet.storage.index.Slice;
import dev.ramjet.storage.indexfile.IndexReader;
import dev.ramjet.storage.log.ShardLog;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The records of a segment that is being cleaned, as far as they are one shard's, each with the
 * slice of the index that says whether it is current. For a flash index they come in the index's
 * order and their pages are fetched a window at a time, so that each page is read once.
 */
final class VictimRecords {
  static final int WINDOW = 256;

  private static final int CURSOR_BITS = 24;
  private static final int TAG_BITS_KEPT = 26;

  private final ShardLog log;
  private final IndexShape shape;
  private final Slice[] slices = new Slice[WINDOW];
  private @Nullable Summary summary;

  /** For each: partition, the top of the tag, and the place in the summary. */
  private long[] order = new long[0];

  private int count;
  private int next;

  VictimRecords(ShardLog log) {
    this.log = log;
    shape = log.index().shape();
    Arrays.setAll(slices, _ -> new Slice());
  }

  void begin(Summary records) {
    summary = records;
    count = 0;
    next = 0;
    for (int cursor = 0; records.next(); cursor = records.cursor()) {
      Digest key = records.label().digest();
      long partition = shape.partitionOf(key);
      if (ShardLog.ownerOf((int) partition, log.partitionStep()) == log.shard()) {
        long tag = shape.tagOf(key) >>> (IndexEntry.TAG_BITS - TAG_BITS_KEPT);
        if (count == order.length) {
          order = Arrays.copyOf(order, Math.max(WINDOW, 2 * count));
        }
        order[count++] = (partition << TAG_BITS_KEPT | tag) << CURSOR_BITS | cursor;
      }
    }
    if (log.index().isFlash()) {
      Arrays.sort(order, 0, count);
    }
  }

  boolean isDone() {
    return next == count;
  }

  /** The summary, at the record whose turn it is. */
  Summary current() {
    return at(next);
  }

  Slice slice() {
    return slices[next % WINDOW];
  }

  /** Whether the index can answer for the next window. If not, it will at a later poll. */
  boolean fetchWindow() {
    if (log.index().knowsAll()) {
      return true;
    }
    for (Slice slice : slices) {
      if (slice.isAwaited()) {
        return false;
      }
    }
    boolean ready = true;
    for (int record = next; record < Math.min(count, next + WINDOW); record++) {
      ready &= fetch(record);
    }
    return ready;
  }

  private boolean fetch(int record) {
    Label label = at(record).label();
    return label.kind().deletes()
        || log.indexReader()
            .fetch(
                shape.partitionOf(label.digest()),
                shape.tagOf(label.digest()),
                slices[record % WINDOW],
                IndexReader.AT_NEXT_POLL);
  }

  void advance() {
    next++;
  }

  private Summary at(int record) {
    Summary records = requireNonNull(summary);
    records.moveTo((int) order[record] & ((1 << CURSOR_BITS) - 1));
    return records;
  }
}
