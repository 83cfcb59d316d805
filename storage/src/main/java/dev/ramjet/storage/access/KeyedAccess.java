package dev.ramjet.storage.access;

import static dev.ramjet.storage.support.Invariant.invariant;
import static java.util.Objects.requireNonNull;

import dev.ramjet.storage.cache.RecordCache;
import dev.ramjet.storage.format.Digest;
import dev.ramjet.storage.format.Geometry;
import dev.ramjet.storage.format.RecordKind;
import dev.ramjet.storage.format.StoredRecord;
import dev.ramjet.storage.index.Entries;
import dev.ramjet.storage.index.ShardIndex;
import dev.ramjet.storage.index.Slice;
import dev.ramjet.storage.log.FlushWaiter;
import dev.ramjet.storage.log.LogReader;
import dev.ramjet.storage.log.LogWriter;
import dev.ramjet.storage.log.Purpose;
import dev.ramjet.storage.log.ShardLog;
import java.util.ArrayDeque;
import org.agrona.collections.Long2ObjectHashMap;
import org.agrona.collections.LongArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Runs one shard's operations on single keys.
 *
 * <p>An operation finds the index entries with its key's tag, fetches their records until one has
 * its digest, and decides. Whenever it must wait, for a read or for room, later operations on the
 * same key queue behind it, and it then starts over from the index, which the cleaner or a
 * truncation may have changed.
 *
 * <p>Deciding does not wait for flushes: the next write to a key builds on the last at once, so a
 * hot key is fast. Only {@link Operation#finish} waits, for whatever the operation wrote or saw.
 */
public final class KeyedAccess {
  private final ShardLog log;
  private final ShardIndex index;
  private final LogWriter writer;
  private final VersionWriter versions;
  private final Entries candidates = new Entries();
  private final Change change = new Change();
  private final VersionWriter.Previous previous = new VersionWriter.Previous();
  private final ArrayDeque<Task> idleTasks = new ArrayDeque<>();

  /** The last task in line for each key that has one waiting, by the mix of its digest. */
  private final Long2ObjectHashMap<Task> lastInLine = new Long2ObjectHashMap<>();

  private final StalledWriters stalled;
  private final @Nullable Overflow<Task> overflow;
  private boolean stopping;

  /**
   * @param evicts whether a writer that finds the namespace full waits for evictions
   */
  public KeyedAccess(ShardLog log, VersionWriter versions, boolean evicts) {
    overflow = evicts ? new Overflow<>(log) : null;
    stalled = new StalledWriters(log, versions);
    this.log = log;
    this.versions = versions;
    index = log.index();
    writer = log.writer();
  }

  public void execute(Operation operation) {
    start(taskFor(operation), Geometry.NO_ADDRESS, null);
  }

  /**
   * Runs an eviction, ahead of any writer of its key that waits for evictions. Returns false if
   * others are in line, since they might come to wait for it.
   */
  public boolean executeEviction(Operation eviction) {
    return startEviction(taskFor(eviction), Geometry.NO_ADDRESS, null);
  }

  /** The same, given a record that has just been read, and the slice that led to it to keep. */
  public boolean executeEviction(
      Operation eviction, Slice slice, long address, StoredRecord fetched) {
    Task task = taskFor(eviction);
    task.slice = slice;
    return startEviction(task, address, fetched);
  }

  private boolean startEviction(Task task, long fetchedAddress, @Nullable StoredRecord fetched) {
    if (!lastInLine.containsKey(task.line)) {
      start(task, fetchedAddress, fetched);
      return true;
    }
    task.follower = requireNonNull(overflow).withdraw(waiting -> waiting.line == task.line);
    if (task.follower == null) {
      idleTasks.add(task);
      return false;
    }
    resume(task, fetchedAddress, fetched);
    return true;
  }

  private Task taskFor(Operation operation) {
    Task task = idleTasks.isEmpty() ? new Task() : idleTasks.removeLast();
    task.begin(operation);
    return task;
  }

  private void start(Task task, long fetchedAddress, @Nullable StoredRecord fetched) {
    Task last = lastInLine.isEmpty() ? null : lastInLine.get(task.line);
    if (last != null) {
      last.follower = task;
      task.tell(Wait.TURN);
    } else if (task.attempt(fetchedAddress, fetched)) {
      task.end();
      return;
    }
    lastInLine.put(task.line, task);
  }

  /** Whether an operation on this key would have to wait its turn. */
  public boolean isWaitedFor(Digest key) {
    return lastInLine.containsKey(key.mixed());
  }

  /** Runs a task that waited, and those behind it, which can all use what was just fetched. */
  private void resume(Task first, long fetchedAddress, @Nullable StoredRecord fetched) {
    for (Task task = first; task != null && task.attempt(fetchedAddress, fetched); ) {
      Task follower = task.follower;
      if (follower == null) {
        lastInLine.remove(task.line);
      } else {
        task.passSliceTo(follower);
      }
      task.end();
      task = follower;
    }
  }

  /** Lets waiting writers go on. */
  public void poll() {
    if (overflow != null) {
      overflow.poll(isStopped());
    }
    stalled.poll(isStopped());
  }

  public void tick() {
    if (overflow != null) {
      overflow.tick();
    }
  }

  /** The space that the first writer who waits for evictions needs. Positive if any does. */
  public long bytesAwaitingEviction() {
    return overflow == null ? 0 : overflow.awaitedBytes();
  }

  private boolean isStopped() {
    return stopping || log.fence().isRaised();
  }

  /** Refuses what has not been decided yet. */
  public void stop() {
    stopping = true;
  }

  public int stalledWriters() {
    return stalled.size() + (overflow == null ? 0 : overflow.size());
  }

  /** What the first stalled writer waits for; null if there is none, or it is about to go on. */
  public @Nullable Stall stall() {
    Stall cause = stalled.cause();
    return cause == null && bytesAwaitingEviction() > 0 ? Stall.EVICTION : cause;
  }

  /** One operation on its way. Reused. */
  private final class Task implements LogReader.Receiver, FlushWaiter, Runnable {
    private final VersionWriter.Need need = new VersionWriter.Need();
    private final StalledWriters.Place place = stalled.new Place(need, this);

    /** Address and segment use of each record that has the tag and is not the key's. */
    private final LongArrayList others = new LongArrayList();

    private Slice slice = new Slice();
    private @Nullable Operation operation;
    private @Nullable Task follower;
    private int partition;
    private long tag;
    private long line;
    private boolean sawUnreadable;

    private long awaitedBatch;
    private boolean wrote;
    private boolean deletesFirst;

    /** Null until it is decided. */
    private @Nullable Outcome outcome;

    void begin(Operation operation) {
      this.operation = operation;
      partition = index.shape().partitionOf(operation.key());
      tag = index.shape().tagOf(operation.key());
      line = operation.key().mixed();
      others.clear();
      follower = null;
      outcome = null;
      sawUnreadable = false;
      awaitedBatch = 0;
      wrote = false;
    }

    /** Returns whether it got as far as an outcome. If not, something will resume it. */
    boolean attempt(long fetchedAddress, @Nullable StoredRecord fetched) {
      if (isStopped()) {
        return conclude(Outcome.STOPPED);
      }
      if (versions.truncatedInBatch(partition) > writer.flushedBatch()) {
        tell(Wait.DEVICE);
        writer.afterFlush(versions.truncatedInBatch(partition), this);
        return false;
      }
      Digest key = requireNonNull(operation).key();
      if (index.owesTruncation(partition, tag) && !fetchIndexPage()) {
        return false; // Until then the cache may have a truncated version.
      }
      long cached = log.reader().cachedItem(tag, key);
      if (cached != RecordCache.MISS) {
        return decide(
            log.cache().recordOf(cached),
            RecordCache.entryKeyOf(cached),
            RecordCache.addressOf(cached));
      }
      if (!fetchIndexPage()) {
        return false;
      }
      index.find(partition, tag, slice, candidates);
      for (int i = 0; i < candidates.count(); i++) {
        long address = candidates.address(i);
        if (isOther(address)) {
          continue;
        }
        StoredRecord record =
            address == fetchedAddress && fetched != null
                ? fetched
                : log.reader().peek(candidates.key(i), address);
        if (record == null) {
          tell(Wait.DEVICE);
          log.reader().read(candidates.key(i), address, requireNonNull(operation).priority(), this);
          return false;
        }
        if (record.label().digest().sameAs(key)) {
          StoredRecord plain = log.codec().plain(record);
          boolean decided = decide(plain, candidates.key(i), address);
          if (!wrote) {
            log.cache().put(candidates.key(i), address, plain);
          }
          return decided;
        }
        noteOther(address);
      }
      if (sawUnreadable) {
        return conclude(Outcome.UNREADABLE);
      }
      return decide(null, 0, Geometry.NO_ADDRESS);
    }

    private boolean decide(@Nullable StoredRecord record, long entryKey, long address) {
      previous.set(slice, record, entryKey, address);
      awaitedBatch = record == null ? 0 : writer.unflushedBatchOf(address);
      boolean live =
          record != null
              && record.label().kind() != RecordKind.TOMBSTONE
              && !record.label().isExpiredAt(log.clock().expiryTimeSeconds());
      change.cancel();
      requireNonNull(operation).decide(live ? record : null, change);
      if (change.kind == null
          || (change.kind == RecordKind.TOMBSTONE && !live && !change.repeats)
          || (change.isStamped
              && record != null
              && record.label().compareStampTo(change.epoch, change.sequence) >= 0)) {
        return conclude(Outcome.OK);
      }
      // A truncation of one set would otherwise uncover the key's older version in the other.
      deletesFirst =
          live
              && change.kind != RecordKind.TOMBSTONE
              && !change.set.equals(requireNonNull(record).label().set());
      if (deletesFirst) {
        invariant(change.isStamped, "a record changes its set");
        change.delete(); // The one that this copy has missed.
        change.sequence--;
      }
      return write();
    }

    private boolean write() {
      if (!fetchIndexPage()) {
        return false; // The record came from the cache, and the index has yet to see its page.
      }
      boolean wasLetGo = place.releasePromise();
      boolean hasTurn = wasLetGo || stalled.isNobodyAhead();
      versions.measure(change, previous, need);
      Outcome result = versions.admit(change, previous, need);
      if (result != Outcome.OK) {
        return overflow(result);
      }
      Digest key = requireNonNull(operation).key();
      // In a cache the writers ahead wait for the cleaner, whose work this delete lightens.
      hasTurn |= overflow != null && need.purpose == Purpose.DELETE;
      hasTurn &= !log.indexRoom().mustWait(need.addsKey) && !versions.isWatcherBehind();
      result = hasTurn ? versions.write(key, change, previous, need) : null;
      if (result == Outcome.OK) {
        wrote = true;
        awaitedBatch = writer.lastBatch();
        operation.onWritten(versions.sequenceOf(change));
        if (deletesFirst) {
          return attempt(Geometry.NO_ADDRESS, null);
        }
      }
      if (result != null) {
        return conclude(result);
      }
      if (hasTurn && stalled.isHopeless(need)) {
        return overflow(Outcome.DEVICE_FULL);
      }
      tell(Wait.ROOM);
      place.join(/* atFront= */ wasLetGo);
      return false;
    }

    /** Waits for evictions if they can help, and otherwise ends with a refusal. */
    private boolean overflow(Outcome refusal) {
      if (overflow == null || !change.isBoundByCapacity || !overflow.add(need, this)) {
        return conclude(refusal);
      }
      tell(Wait.ROOM);
      return false;
    }

    private boolean fetchIndexPage() {
      boolean isHere = log.indexReader().fetch(partition, tag, slice, this);
      if (!isHere) {
        tell(Wait.DEVICE);
      }
      return isHere;
    }

    private void tell(Wait wait) {
      requireNonNull(operation).onWait(wait);
    }

    private boolean conclude(Outcome result) {
      place.releasePromise();
      outcome = result;
      return true;
    }

    void passSliceTo(Task next) {
      Slice filled = slice;
      slice = next.slice;
      next.slice = filled;
    }

    /** Its page of the index has been read, or there is room for it. */
    @Override
    public void run() {
      resume(this, Geometry.NO_ADDRESS, null);
    }

    void end() {
      if (awaitedBatch > writer.flushedBatch()) {
        tell(Wait.DEVICE);
      }
      writer.afterFlush(awaitedBatch, this);
    }

    @Override
    public void onFlushed(boolean succeeded) {
      if (outcome == null) {
        resume(this, Geometry.NO_ADDRESS, null);
        return;
      }
      Operation finished = requireNonNull(operation);
      Outcome result = succeeded ? outcome : wrote ? Outcome.IN_DOUBT : Outcome.STOPPED;
      operation = null;
      idleTasks.add(this);
      finished.finish(result);
    }

    @Override
    public void onRecord(long address, @Nullable StoredRecord record) {
      if (record == null) {
        sawUnreadable = true;
        noteOther(address);
      }
      resume(this, address, record);
    }

    private void noteOther(long address) {
      others.addLong(address);
      others.addLong(log.pool().segmentAt(address).use());
    }

    private boolean isOther(long address) {
      for (int i = 0; i < others.size(); i += 2) {
        if (others.getLong(i) == address
            && others.getLong(i + 1) == log.pool().segmentAt(address).use()) {
          return true;
        }
      }
      return false;
    }
  }
}
