package dev.ramjet.storage.access;

import static java.util.Objects.requireNonNull;

import dev.ramjet.storage.format.Digest;
import dev.ramjet.storage.format.ExtentList;
import dev.ramjet.storage.format.Geometry;
import dev.ramjet.storage.format.IndexEntry;
import dev.ramjet.storage.format.Label;
import dev.ramjet.storage.format.RecordKind;
import dev.ramjet.storage.format.Stamp;
import dev.ramjet.storage.format.StoredRecord;
import dev.ramjet.storage.index.SetIds;
import dev.ramjet.storage.index.ShardIndex;
import dev.ramjet.storage.index.ShardSets;
import dev.ramjet.storage.index.Slice;
import dev.ramjet.storage.log.Ledger;
import dev.ramjet.storage.log.LogObserver;
import dev.ramjet.storage.log.LogWriter;
import dev.ramjet.storage.log.Purpose;
import dev.ramjet.storage.log.Segment;
import dev.ramjet.storage.log.ShardLog;
import java.util.List;
import java.util.Objects;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/** Turns decisions into stamped records: checks the limits, appends, and applies to the index. */
public final class VersionWriter {
  private static final DirectBuffer NO_SET = new UnsafeBuffer(new byte[0]);

  /** A hundredth more than its capacity is half of what the cleaner can still cope with. */
  private static final int OVERRUN_DIVISOR = 100;

  /** The version that a change replaces. Reused. */
  static final class Previous {
    Slice slice = new Slice();
    @Nullable StoredRecord record;
    long entryKey;
    long address;

    void set(Slice slice, @Nullable StoredRecord record, long entryKey, long address) {
      this.slice = slice;
      this.record = record;
      this.entryKey = entryKey;
      this.address = address;
    }
  }

  /** The room that a change needs in the log. Reused. */
  static final class Need {
    Purpose purpose = Purpose.WRITE;
    int setBytes;
    int bodyBytes;
    int extents;
    boolean addsKey;
    long growthBytes;

    int recordBytes() {
      return StoredRecord.lengthOf(setBytes, bodyBytes);
    }
  }

  private final ShardLog log;
  private final ShardIndex index;
  private final LogWriter writer;
  private final Geometry geometry;
  private final Stamps stamps;
  private final long[] truncatedInBatch;
  private final UnflushedTombstones tombstones;
  private @Nullable LogObserver observer;
  private @Nullable VersionWatcher watcher;
  private long clientBytes;
  private long savedBytes;
  private boolean grewUnforeseen;

  /** The body of the change that was last measured, unless it is to be stored plain. */
  private @Nullable DirectBuffer packed;

  public VersionWriter(ShardLog log, Stamps stamps) {
    this.log = log;
    this.stamps = stamps;
    index = log.index();
    writer = log.writer();
    geometry = log.pool().geometry();
    truncatedInBatch = new long[index.shape().partitionCount()];
    tombstones = new UnflushedTombstones(index, writer);
  }

  public void observe(LogObserver by) {
    observer = by;
  }

  public void watch(@Nullable VersionWatcher by) {
    watcher = by;
  }

  boolean isWatcherBehind() {
    return watcher != null && watcher.isBehind();
  }

  /** Must come just before {@link #write}, as it also compresses the body. */
  void measure(Change change, Previous previous, Need need) {
    need.addsKey = previous.record == null || IndexEntry.has(previous.entryKey, IndexEntry.DELETED);
    boolean deletes = change.kind == RecordKind.TOMBSTONE;
    packed = deletes ? null : log.codec().pack(change.body);
    int bodyBytes = deletes ? StoredRecord.HORIZON_BYTES : storedBody(change).capacity();
    need.purpose = deletes ? Purpose.DELETE : Purpose.WRITE;
    need.setBytes = deletes ? 0 : change.set.capacity();
    need.extents = geometry.extentsFor(bodyBytes);
    need.bodyBytes = geometry.inlineBytesFor(bodyBytes);
    Ledger ledger = log.ledger();
    long freed = need.addsKey ? 0 : ledger.bytesOf(previous.entryKey, previous.address);
    need.growthBytes = ledger.bytesFor(need.setBytes, need.recordBytes(), need.extents) - freed;
  }

  private DirectBuffer storedBody(Change change) {
    return packed == null ? change.body : packed;
  }

  /** Checks the limits that waiting would not lift. A change that adds nothing passes them all. */
  Outcome admit(Change change, Previous previous, Need need) {
    if (need.purpose == Purpose.DELETE) {
      return Outcome.OK;
    }
    if (need.addsKey && change.isBoundByCapacity && !index.hasRoomForKey()) {
      return Outcome.INDEX_FULL;
    }
    if (need.addsKey && log.indexRoom().isFull()) {
      return Outcome.INDEX_SPACE_FULL;
    }
    if (!change.isBoundByCapacity || change.restates) {
      return Outcome.OK;
    }
    boolean fits =
        change.mayGrow
            ? need.growthBytes <= 0 || log.ledger().hasRoomFor(need.growthBytes)
            : need.growthBytes <= 0 && !growsWhenPlain(change, previous);
    return fits && change.mayStore ? Outcome.OK : Outcome.DEVICE_FULL;
  }

  private static boolean growsWhenPlain(Change change, Previous previous) {
    return previous.record == null || change.body.capacity() > previous.record.body().capacity();
  }

  /**
   * Whether versions that were no longer than those they replaced have taken a copy well past its
   * capacity. Their primary cannot foresee that, as it does not know how they compress here.
   */
  public boolean isOverrun() {
    grewUnforeseen = grewUnforeseen && isWellPastCapacity();
    return grewUnforeseen;
  }

  private boolean isWellPastCapacity() {
    return !log.ledger().hasRoomFor(-log.pool().fullBytes() / OVERRUN_DIVISOR);
  }

  /** Returns null, having changed nothing, if the log has no room just now. */
  @Nullable Outcome write(Digest key, Change change, Previous previous, Need need) {
    if (need.purpose == Purpose.DELETE || index.sets().idOf(change.set) != ShardSets.NONE) {
      return append(key, change, previous, need);
    }
    int setId = index.sets().add(change.set, SetIds.MAX_LIVE_SETS);
    if (setId == ShardSets.NONE) {
      return Outcome.TOO_MANY_SETS;
    }
    Outcome outcome = append(key, change, previous, need);
    index.sets().remove(setId);
    return outcome;
  }

  private @Nullable Outcome append(Digest key, Change change, Previous previous, Need need) {
    if (!writer.makeRoom(need.purpose, need.setBytes, need.recordBytes(), need.extents)) {
      return null;
    }
    StoredRecord record = writer.begin(need.purpose);
    Label label = record.label();
    List<Segment> extents = null;
    if (need.purpose == Purpose.DELETE) {
      record.start(RecordKind.TOMBSTONE, key, NO_SET, need.bodyBytes);
    } else {
      record.start(requireNonNull(change.kind), key, change.set, need.bodyBytes);
      record.setVersion(
          change.generation,
          change.updatedAtMillis == Change.NOW ? log.clock().nowMillis() : change.updatedAtMillis);
      label.setExpiresAtSeconds(change.expiresAtSeconds);
      DirectBuffer body = storedBody(change);
      label.add(packed == null ? 0 : Label.PACKED);
      grewUnforeseen |=
          change.isStamped
              && need.growthBytes > 0
              && !growsWhenPlain(change, previous)
              && isWellPastCapacity();
      clientBytes += change.body.capacity();
      savedBytes += change.body.capacity() - body.capacity();
      if (need.extents == 0) {
        record.body().putBytes(0, body, 0, need.bodyBytes);
      } else {
        label.add(Label.SPANS);
        extents = writer.addExtents(body, need.extents, new ExtentList(record.body()));
      }
    }
    if (previous.record != null) {
      link(label, previous.record.label(), previous.address);
    }
    if (change.shadows) {
      label.add(Label.SHADOWS);
    }
    long address =
        change.isStamped
            ? finish(record, change.epoch, change.sequence, need.purpose)
            : finishAsNew(record, change.body, need.purpose);
    if (watcher != null) {
      watcher.onVersion(previous.record, label, change.body);
    }
    long nowSeconds = log.clock().expiryTimeSeconds();
    long entryKey = index.apply(label, address, previous.address, previous.slice, nowSeconds);
    log.cache().put(entryKey, address, packed == null ? record : log.codec().beforePacking(record));
    if (need.purpose == Purpose.DELETE) {
      tombstones.add(key, address);
    } else if (extents != null) {
      log.ledger().attachExtents(address, extents);
    }
    return Outcome.OK;
  }

  private void link(Label label, Label previous, long previousAddress) {
    // A power cut may keep this record and lose one of the same batch, so name an earlier one.
    boolean sameBatch = writer.isInFillingBatch(previousAddress);
    label.setReplaces(sameBatch ? previous.replaces() : previousAddress);
    long expiry = label.expiresAtSeconds();
    if (previous.has(Label.SHADOWS)
        || (expiry != Label.NEVER_EXPIRES && !previous.isExpiredAt(expiry))) {
      label.add(Label.SHADOWS);
    }
  }

  /** Appends the mark of a clearing. False if there is no room just now. */
  boolean mark(Clearing order) {
    DirectBuffer name = Objects.requireNonNullElse(order.set(), NO_SET);
    int recordBytes = StoredRecord.lengthOf(name.capacity(), StoredRecord.HORIZON_BYTES);
    if (!writer.makeRoom(Purpose.DELETE, name.capacity(), recordBytes, 0)) {
      return false;
    }
    StoredRecord record = writer.begin(Purpose.DELETE);
    Digest inPartition = new Digest().set(order.partition(), 0, 0);
    record.start(RecordKind.TRUNCATION, inPartition, name, StoredRecord.HORIZON_BYTES);
    record
        .label()
        .add((order.set() == null ? Label.ALL_SETS : 0) | (order.drops() ? Label.DROP : 0));
    if (order.drops()) {
      Runnable publish = log.marks().drop(order.partition());
      writer.afterFlush(
          writer.lastBatch(),
          succeeded -> {
            if (succeeded) {
              publish.run();
            }
          });
    }
    Stamp stamp = order.stamp();
    if (stamp == null) {
      finishAsNew(record, NO_SET, Purpose.DELETE);
    } else {
      finish(record, stamp.epoch(), stamp.sequence(), Purpose.DELETE);
    }
    truncatedInBatch[order.partition()] = writer.lastBatch();
    return true;
  }

  private long finishAsNew(StoredRecord record, DirectBuffer body, Purpose purpose) {
    long address = finish(record, stamps.epoch(), stamps.next(), purpose);
    if (observer != null) {
      observer.onWrite(record, body);
    }
    return address;
  }

  /** Completes the record that is being appended, and returns its address. */
  private long finish(StoredRecord record, int epoch, long sequence, Purpose purpose) {
    Label label = record.label();
    label.setStamp(
        log.marks().incarnationOf(index.shape().partitionOf(label.digest())), epoch, sequence);
    if (purpose == Purpose.DELETE) {
      record.setHorizon(log.pool().horizonFor(log.shard(), label.stamp()));
    }
    return writer.finish(purpose);
  }

  /** Of a change that has just been written. */
  long sequenceOf(Change change) {
    return change.isStamped ? change.sequence : stamps.last();
  }

  /** Until this batch is flushed, the partition's index lacks entries that a restart might have. */
  long truncatedInBatch(int partition) {
    return truncatedInBatch[partition];
  }

  /** The bytes of the bodies that callers have stored. */
  public long clientBytes() {
    return clientBytes;
  }

  /** How many fewer they were once compressed. */
  public long savedBytes() {
    return savedBytes;
  }
}
