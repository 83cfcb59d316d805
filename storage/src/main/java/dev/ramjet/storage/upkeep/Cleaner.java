package dev.ramjet.storage.upkeep;

import static java.util.Objects.requireNonNull;

import dev.ramjet.storage.cache.RecordCache;
import dev.ramjet.storage.device.DiskQueue;
import dev.ramjet.storage.format.Digest;
import dev.ramjet.storage.format.Geometry;
import dev.ramjet.storage.format.Label;
import dev.ramjet.storage.format.RecordKind;
import dev.ramjet.storage.format.StoredRecord;
import dev.ramjet.storage.format.Summary;
import dev.ramjet.storage.index.Entries;
import dev.ramjet.storage.index.IndexShape;
import dev.ramjet.storage.log.CleaningPolicy;
import dev.ramjet.storage.log.LogWriter;
import dev.ramjet.storage.log.Purpose;
import dev.ramjet.storage.log.Reclaimer;
import dev.ramjet.storage.log.Segment;
import dev.ramjet.storage.log.SegmentImage;
import dev.ramjet.storage.log.ShardLog;
import dev.ramjet.storage.support.LogLimit;
import dev.ramjet.storage.support.NativeBuffer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Copies what is still needed out of a segment, so that it can be erased. One shard's.
 *
 * <p>A copy is checked against the index, appended and applied in one step, so no write to its key
 * can come between. It keeps its stamp, and so its place among the key's versions.
 *
 * <p>Each pause may end a batch, which is then padded to a whole block. Copying a few records at a
 * time would so fill more space than it frees. A step therefore begins only when the index is ready
 * for all its records, and ends where a block does.
 */
public final class Cleaner implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Cleaner.class);
  private static final int FEWEST_RECORDS_A_STEP = VictimRecords.WINDOW / 2;

  /** A failed read may pass, and a segment that stays keeps every later tombstone with it. */
  private static final int FIRST_RETRY_TICKS = 20;

  private static final int LONGEST_RETRY_TICKS = FIRST_RETRY_TICKS << 10;

  private enum State {
    IDLE,
    LOADING,
    COPYING
  }

  private final ShardLog log;
  private final LogWriter writer;
  private final CleaningPolicy policy;
  private final Reclaimer reclaimer;
  private final Consumer<Digest> onDamage;
  private final SegmentImage image;
  private final StoredRecord original = new StoredRecord();
  private final VictimRecords records;
  private final Entries candidates = new Entries();
  private final LogLimit logLimit = new LogLimit();
  private State state = State.IDLE;
  private @Nullable Segment victim;
  private long oldestOtherUse;

  private int seenVersion = -1;
  private boolean hasIndexRoom;
  private int retryTicks = FIRST_RETRY_TICKS;
  private int ticksUntilRetry;
  private long copiedBytes;
  private long damagedReads;

  public Cleaner(
      ShardLog log,
      CleaningPolicy policy,
      Reclaimer reclaimer,
      DiskQueue disk,
      Consumer<Digest> onDamage) {
    this.log = log;
    this.onDamage = onDamage;
    this.policy = policy;
    this.reclaimer = reclaimer;
    writer = log.writer();
    records = new VictimRecords(log);
    image = new SegmentImage(log.pool().geometry(), disk);
  }

  /** Makes the next poll look for a victim, since garbage appears without notice. */
  public void tick() {
    seenVersion = -1;
    if (ticksUntilRetry > 0 && --ticksUntilRetry == 0) {
      retryTicks = Math.min(2 * retryTicks, LONGEST_RETRY_TICKS);
      policy.endQuarantines();
    }
  }

  /** Takes a step, and returns whether another could follow at once. */
  public boolean poll() {
    if (state == State.COPYING) {
      return copySome(requireNonNull(victim));
    }
    if (state == State.IDLE && seenVersion != policy.version()) {
      seenVersion = policy.version();
      victim = policy.next(log.shard());
      if (victim != null) {
        load(victim);
      }
    }
    return false;
  }

  public boolean isReading() {
    return state == State.LOADING;
  }

  long copiedBytes() {
    return copiedBytes;
  }

  long damagedReads() {
    return damagedReads;
  }

  private void load(Segment segment) {
    state = State.LOADING;
    image.load(
        segment,
        failure -> {
          if (failure == null && !image.hidesRecords()) {
            oldestOtherUse = policy.oldestUseBesides(segment);
            records.begin(image.summary());
            state = State.COPYING;
            return;
          }
          damagedReads++;
          if (logLimit.admitsLine()) {
            LOG.error(
                "cannot clean {}, so its space stays in use for now: {}; check the device",
                segment,
                failure == null ? "its summary and some records are damaged" : failure);
          }
          policy.quarantine(segment);
          ticksUntilRetry = retryTicks;
          finish(segment);
        });
  }

  private boolean copySome(Segment segment) {
    boolean mayBeCurrent = segment.liveBytes() > 0;
    if (mayBeCurrent && !isIndexReady()) {
      return false;
    }
    for (int i = 0; i < VictimRecords.WINDOW; i++, records.advance()) {
      if (records.isDone()) {
        finish(segment);
        break;
      }
      if (i >= FEWEST_RECORDS_A_STEP
          && writer.reachesNewBlock(Purpose.COPY, records.current().label().recordBytes())) {
        break;
      }
      if (!keepIfNeeded(segment, mayBeCurrent)) {
        return false;
      }
    }
    return true;
  }

  /** It keeps its turn while pages are read, so one step may overfill the table of changes. */
  private boolean isIndexReady() {
    hasIndexRoom = hasIndexRoom || !log.indexRoom().mustWait(false);
    if (!hasIndexRoom || !records.fetchWindow()) {
      return false;
    }
    hasIndexRoom = false;
    return true;
  }

  private void finish(Segment segment) {
    reclaimer.retire(segment);
    state = State.IDLE;
    seenVersion = -1;
  }

  /** Returns false if the record is needed and the log has no room just now. */
  private boolean keepIfNeeded(Segment segment, boolean mayBeCurrent) {
    Summary entry = records.current();
    int offset = entry.offset();
    Label label = entry.label();
    if (log.marks().isOfDroppedCopy(label)) {
      return true;
    }
    if (label.kind().deletes()) {
      long horizon = isIntact(segment, offset) ? original.horizon() : log.pool().lastUse();
      return (horizon < oldestOtherUse && !log.marks().mayBeUncommitted(label))
          || appendDelete(label, label.kind(), horizon);
    }
    if (mayBeCurrent && isCurrent(label.digest(), segment.address() + offset)) {
      return move(segment, offset, label);
    }
    // If it expired as the key's last version, only it keeps a longer-lived older one dead.
    boolean shadows =
        label.has(Label.SHADOWS) && label.isExpiredAt(log.clock().expiryTimeSeconds());
    return !shadows
        || appendDelete(
            label, RecordKind.TOMBSTONE, log.pool().horizonFor(log.shard(), label.stamp()));
  }

  private boolean isCurrent(Digest key, long address) {
    IndexShape shape = log.index().shape();
    log.index().find(shape.partitionOf(key), shape.tagOf(key), records.slice(), candidates);
    return candidates.hasAddress(address);
  }

  private boolean isIntact(Segment segment, int offset) {
    NativeBuffer bytes = image.bytes();
    return original.wrapIfIntact(bytes, offset, bytes.capacity(), segment.seal(), offset);
  }

  private boolean appendDelete(Label label, RecordKind kind, long horizon) {
    int setBytes = label.set().capacity();
    int recordBytes = StoredRecord.lengthOf(setBytes, StoredRecord.HORIZON_BYTES);
    if (!writer.makeRoom(Purpose.COPY, setBytes, recordBytes, 0)) {
      return false;
    }
    StoredRecord copy = writer.begin(Purpose.COPY);
    copy.startInPlaceOf(label, kind, StoredRecord.HORIZON_BYTES);
    copy.setHorizon(horizon);
    finishCopy(copy, Geometry.NO_ADDRESS);
    return true;
  }

  private boolean move(Segment segment, int offset, Label label) {
    if (!writer.makeRoom(Purpose.COPY, label.set().capacity(), label.recordBytes(), 0)) {
      return false;
    }
    StoredRecord copy = writer.begin(Purpose.COPY);
    if (isIntact(segment, offset)) {
      copy.copyFrom(original);
    } else {
      damagedReads++;
      if (logLimit.admitsLine()) {
        LOG.error(
            "the record at offset {} of {} is damaged; its key is {}",
            offset,
            segment,
            label.digest());
      }
      copy.startInPlaceOf(label, RecordKind.DAMAGED, 0);
      onDamage.accept(new Digest().set(label.digest()));
    }
    long from = segment.address() + offset;
    long to = finishCopy(copy, from);
    Geometry geometry = log.pool().geometry();
    log.pool()
        .segmentAt(to)
        .inherit(segment.originOf(offset, geometry), geometry.offsetOf(to), geometry);
    if (copy.label().has(Label.SPANS)) {
      log.ledger().attachExtents(to, log.ledger().detachExtents(from));
    }
    long tag = log.index().shape().tagOf(label.digest());
    boolean wasCached = log.cache().itemAt(tag, from) != RecordCache.MISS;
    long entryKey =
        log.index().apply(copy.label(), to, from, records.slice(), log.clock().expiryTimeSeconds());
    if (wasCached) {
      log.cache().put(entryKey, to, log.codec().plain(copy));
    }
    return true;
  }

  private long finishCopy(StoredRecord copy, long replaces) {
    copy.label().add(Label.COPY);
    copy.label().setReplaces(replaces);
    copiedBytes += copy.label().recordBytes();
    return writer.finish(Purpose.COPY);
  }

  @Override
  public void close() {
    image.close();
  }
}
