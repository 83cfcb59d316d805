package dev.ramjet.storage;

import dev.ramjet.storage.access.Clearer;
import dev.ramjet.storage.access.Clearing;
import dev.ramjet.storage.access.ExportSink;
import dev.ramjet.storage.access.KeyedAccess;
import dev.ramjet.storage.access.LogExport;
import dev.ramjet.storage.access.LogWalk;
import dev.ramjet.storage.access.Lookahead;
import dev.ramjet.storage.access.Operation;
import dev.ramjet.storage.access.Scan;
import dev.ramjet.storage.access.Stall;
import dev.ramjet.storage.access.Stamps;
import dev.ramjet.storage.access.VersionWatcher;
import dev.ramjet.storage.access.VersionWriter;
import dev.ramjet.storage.eviction.Evictor;
import dev.ramjet.storage.format.Digest;
import dev.ramjet.storage.format.Label;
import dev.ramjet.storage.format.LogPosition;
import dev.ramjet.storage.format.Stamp;
import dev.ramjet.storage.index.ShardSets;
import dev.ramjet.storage.indexfile.IndexParts;
import dev.ramjet.storage.log.FlushWaiter;
import dev.ramjet.storage.log.LogObserver;
import dev.ramjet.storage.log.PartitionMarks;
import dev.ramjet.storage.log.Purpose;
import dev.ramjet.storage.log.ShardLog;
import dev.ramjet.storage.schedule.Job;
import dev.ramjet.storage.schedule.Priority;
import dev.ramjet.storage.schedule.Scheduler;
import dev.ramjet.storage.schedule.TaskQueue;
import dev.ramjet.storage.support.NativeBuffer;
import dev.ramjet.storage.upkeep.Upkeep;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.agrona.CloseHelper;
import org.agrona.DirectBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The part of a store that one shard owns. One thread makes every call, and no call blocks. That
 * thread must {@link #poll} at the end of each turn of its loop, and {@link #tick} now and then.
 */
public final class StoreShard implements AutoCloseable {
  /** How often to tick. Expiry is late by up to this much. */
  public static final Duration TICK = Duration.ofMillis(50);

  private final ShardLog log;
  private final IndexParts index;
  private final Upkeep upkeep;
  private final VersionWriter versions;
  private final KeyedAccess access;
  private final Lookahead lookahead;
  private final Scheduler scheduler;
  private final TaskQueue scans;
  private final TaskQueue copyScans;
  private final Job exporting;
  private final Job clearing;
  private final List<LogExport> exports = new ArrayList<>();

  private final Stamps stamps;
  private final Clearer clearer;
  private final @Nullable Evictor evictor;
  private @Nullable LogObserver observer;
  private boolean stopping;

  /**
   * @param newEvictor null unless the namespace evicts
   */
  StoreShard(
      ShardLog log,
      IndexParts index,
      Scheduler scheduler,
      Stamps stamps,
      Upkeep upkeep,
      @Nullable Function<KeyedAccess, Evictor> newEvictor) {
    this.index = index;
    this.log = log;
    this.scheduler = scheduler;
    this.stamps = stamps;
    this.upkeep = upkeep;
    versions = new VersionWriter(log, stamps);
    access = new KeyedAccess(log, versions, newEvictor != null);
    evictor = newEvictor == null ? null : newEvictor.apply(access);
    lookahead = new Lookahead(log);
    clearer = new Clearer(log, versions);
    scans = new TaskQueue(scheduler, Priority.BATCH);
    copyScans = new TaskQueue(scheduler, Priority.HOUSEKEEPING);
    exporting = scheduler.newJob(Priority.BATCH, this::stepExports);
    clearing = scheduler.newJob(Priority.HOUSEKEEPING, () -> clearer.step(stopping));
  }

  public int number() {
    return log.shard();
  }

  public int shardCount() {
    return log.partitionStep();
  }

  /** The namespace's time, in milliseconds since 2010. */
  public long nowMillis() {
    return log.clock().nowMillis();
  }

  /** Runs an operation on a key that this shard owns. It may finish before this returns. */
  public void execute(Operation operation) {
    if (operation.priority() == Priority.INTERACTIVE) {
      scheduler.noteRequest();
    }
    access.execute(operation);
  }

  /** Whether a write would go straight into the batch that is filling. */
  public boolean takesWritesAtOnce() {
    return !log.writer().isBatchFull(Purpose.WRITE) && access.stalledWriters() == 0;
  }

  /** Null unless the namespace evicts. */
  public @Nullable Evictor evictor() {
    return evictor;
  }

  /**
   * Counts a client's read against eviction. Returns whether the key's other copies should hear.
   */
  public boolean noteRead(Digest key) {
    return evictor != null && evictor.noteRead(key);
  }

  /** For whoever knows the keys of its next operations. */
  public Lookahead lookahead() {
    return lookahead;
  }

  /** Prepares a scan of partitions that this shard owns, in a set or, given null, in all. */
  public Scan scan(@Nullable DirectBuffer set, List<Scan.Start> partitions) {
    return new Scan(log, scans, set, partitions);
  }

  /** Prepares a scan of all of a partition's sets as housekeeping. */
  public Scan scanForCopy(Scan.Start start) {
    return new Scan(log, copyScans, null, List.of(start));
  }

  public Scheduler scheduler() {
    return scheduler;
  }

  /** Empties a partition that this shard owns, in a later step. */
  public void clear(Clearing order) {
    clearer.add(order);
  }

  /** Calls the waiter when all that has been written so far is flushed, which may be at once. */
  public void afterFlush(FlushWaiter waiter) {
    log.writer().afterFlush(log.writer().lastBatch(), waiter);
  }

  // For secondary indexes

  public void watch(@Nullable VersionWatcher watcher) {
    versions.watch(watcher);
  }

  public long records() {
    return log.index().records();
  }

  public boolean hasExpired(Label label) {
    return label.isExpiredAt(log.clock().expiryTimeSeconds());
  }

  /** A walk that starts there sees all that is written from now on. */
  public LogWalk.Position endOfLog() {
    LogPosition now = log.writer().position();
    return new LogWalk.Position(now.lastUse() + 1, List.of(now.fresh().use(), now.copies().use()));
  }

  // For replication

  public void observe(LogObserver by) {
    observer = by;
    versions.observe(by);
  }

  /** Takes the time that the cluster has agreed on, in seconds since 2010. */
  public void followTime(long seconds) {
    log.clock().follow(seconds);
    stamps.keepUpWith(nowMillis());
  }

  public long recordsIn(int partition) {
    return log.index().recordsIn(partition);
  }

  public Stamps stamps() {
    return stamps;
  }

  public PartitionMarks marks() {
    return log.marks();
  }

  /** A copy whose mark is earlier may have missed deletes that the log no longer has. */
  public Stamp floor() {
    return log.pool().floor();
  }

  public LogWalk walk(Stamp after) {
    return new LogWalk(log, scheduler.disk(), after, false, LogWalk.Position.START);
  }

  /** A walk that may leave out all but tombstones and truncations. */
  public LogWalk walkDeletes(Stamp after) {
    return new LogWalk(log, scheduler.disk(), after, true, LogWalk.Position.START);
  }

  /**
   * Prepares an export of the writes after one stamp and up to another, which must be flushed.
   *
   * @param deletesOnly whether it may leave out all but tombstones and truncations
   */
  public LogExport export(
      Stamp after, Stamp upTo, boolean deletesOnly, LogWalk.Position from, ExportSink sink) {
    LogWalk walk = new LogWalk(log, exporting.disk(), after, deletesOnly, from);
    exports.add(new LogExport(log, exporting.disk(), access, walk, upTo, sink));
    return exports.getLast();
  }

  /** Whether it would refuse a client a new key. */
  public boolean isFull() {
    return evictor == null
        && (!log.ledger().hasRoomFor(NativeBuffer.BLOCK_BYTES)
            || !log.index().hasRoomForKey()
            || log.indexRoom().isFull());
  }

  /** Whether it must be sent nothing but deletes. See {@link VersionWriter#isOverrun}. */
  public boolean isOverrun() {
    return evictor == null && versions.isOverrun();
  }

  public boolean isServing() {
    return !stopping && !log.fence().isRaised();
  }

  // The loop

  /**
   * Gives each kind of background work its share, and starts to flush what this turn wrote. Returns
   * whether to poll again without waiting for anything.
   */
  public boolean poll() {
    access.poll();
    boolean more = clearing.runIf(clearer.hasOrders());
    more |= exporting.runIf(!exports.isEmpty());
    if (!stopping) {
      more |= scans.poll();
      more |= copyScans.poll();
      more |= upkeep.poll();
      more |= evictor != null && evictor.poll();
    }
    for (Digest damaged; (damaged = upkeep.takeDamaged()) != null; ) {
      if (observer != null) {
        observer.onDamage(damaged);
      }
    }
    log.ledger().publish();
    return log.writer().flush() || more;
  }

  private boolean stepExports() {
    boolean more = false;
    for (int i = exports.size() - 1; i >= 0; i--) {
      more |= exports.get(i).poll(isServing());
      if (exports.get(i).isClosed()) {
        exports.remove(i);
      }
    }
    return more;
  }

  public void tick() {
    if (!stopping) {
      stamps.keepUpWith(nowMillis());
      upkeep.tick();
      log.codec().tick();
      access.tick();
      if (evictor != null) {
        evictor.tick();
      }
    }
  }

  /** All that it has sent to the log and the index files. It stands still if a device hangs. */
  public long writtenBytes() {
    return log.writer().writtenBytes() + index.writer().writtenBytes();
  }

  /** What keeps writers waiting for room just now, if any are. */
  public @Nullable Stall stall() {
    return access.stall();
  }

  /**
   * Two of these show whether reads fail or hang.
   *
   * @param oldestRead the number of the oldest one under way, or 0
   */
  public record ReadProgress(long unreadable, long oldestRead) {}

  public ReadProgress readProgress() {
    return new ReadProgress(log.reader().unreadable(), log.reader().oldestRead());
  }

  public ShardStats stats() {
    return new ShardStats(
        log.index().records(),
        log.index().sets().all().stream()
            .collect(Collectors.toMap(ShardSets.Held::name, ShardSets.Held::records)),
        new ShardStats.Index(
            log.index().memoryBytes()
                + index.cache().bytesInUse()
                + (evictor == null ? 0 : evictor.memoryBytes()),
            log.indexReader().reads(),
            log.indexReader().readBytes(),
            index.writer().writtenBytes(),
            index.room().keysLeft()),
        log.ledger().liveBytes(),
        versions.clientBytes(),
        versions.savedBytes(),
        log.writer().writtenBytes(),
        upkeep.copiedBytes(),
        log.reader().deviceReads(),
        log.reader().cacheHits(),
        log.reader().damagedReads() + upkeep.damagedReads() + log.codec().damagedReads(),
        access.stalledWriters());
  }

  /** Refuses further operations, abandons scans and truncations, and closes the open segments. */
  public void stop() {
    stopping = true;
    access.stop();
    log.writer().closeSegments(true);
  }

  /** Whether, after {@link #stop}, all I/O has ended. */
  public boolean isStopped() {
    return stopping
        && log.writer().isIdle()
        && log.reader().isIdle()
        && log.indexReader().isIdle()
        && log.codec().isIdle()
        && upkeep.isIdle();
  }

  /** Frees its memory. No I/O may be under way. */
  @Override
  public void close() {
    CloseHelper.closeAll(exports);
    CloseHelper.closeAll(
        evictor, upkeep, log.codec(), log.indexReader(), log.reader(), log.writer());
  }
}
