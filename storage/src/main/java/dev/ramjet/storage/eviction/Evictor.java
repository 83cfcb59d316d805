package dev.ramjet.storage.eviction;

import dev.ramjet.storage.access.Change;
import dev.ramjet.storage.access.KeyedAccess;
import dev.ramjet.storage.access.Operation;
import dev.ramjet.storage.access.Outcome;
import dev.ramjet.storage.format.Digest;
import dev.ramjet.storage.format.IndexEntry;
import dev.ramjet.storage.format.Label;
import dev.ramjet.storage.format.Stamp;
import dev.ramjet.storage.format.StoredRecord;
import dev.ramjet.storage.index.Entries;
import dev.ramjet.storage.index.IndexShape;
import dev.ramjet.storage.index.Slice;
import dev.ramjet.storage.log.LogReader;
import dev.ramjet.storage.log.ShardLog;
import dev.ramjet.storage.schedule.Job;
import dev.ramjet.storage.schedule.Priority;
import dev.ramjet.storage.schedule.Scheduler;
import java.util.ArrayDeque;
import java.util.function.BooleanSupplier;
import org.agrona.collections.LongHashSet;
import org.jspecify.annotations.Nullable;

/**
 * Evicts from one shard while the namespace is crowded.
 *
 * <p>An eviction is an ordinary delete, so logging, replication and recovery keep it from coming
 * back. A shard picks its victims among all that it holds, as primary or as backup, and has the
 * primary delete them. So the node that is short of room sets the pace, and takes from every
 * partition alike.
 */
public final class Evictor implements AutoCloseable {
  private static final int MOST_IN_FLIGHT = 256;

  /** Half way from where eviction begins to where writers wait. */
  private static final double PRESSING_FULLNESS = (1 + 1 / Crowding.KEPT_SHARE) / 2;

  /** Victims that were not needed for so long may no longer be the worst. */
  private static final int STALE_TICKS = 20;

  /** By then it is clear that the shards which hold more cannot evict. */
  private static final int OVERDUE_TICKS = 4;

  private final ShardLog log;
  private final KeyedAccess access;
  private final Crowding crowding;
  private final Job job;
  private final ReadTimes readTimes;
  private final VictimSampler sampler;
  private final ArrayDeque<Victim> victims = new ArrayDeque<>();
  private final LongHashSet addressesInFlight = new LongHashSet();

  /** Victims that cannot go just now. Until the next tick, the next worst go in their place. */
  private final LongHashSet passedOver = new LongHashSet();

  private final Entries candidates = new Entries();
  private Copies copies = Copies.ALONE;
  private long bytesInFlight;
  private int idleTicks;
  private int ticksAwaited;

  /** It rests until the next tick when these run out, rather than spin. */
  private int failuresLeft = MOST_IN_FLIGHT;

  private boolean foundNone;

  public Evictor(
      ShardLog log,
      KeyedAccess access,
      Scheduler scheduler,
      Crowding crowding,
      long readTimesBytes) {
    job = scheduler.newJob(Priority.HOUSEKEEPING, this::step);
    this.log = log;
    this.access = access;
    this.crowding = crowding;
    readTimes = new ReadTimes(log, readTimesBytes);
    sampler =
        new VictimSampler(
            log,
            readTimes,
            partition -> copies.mayEvictHere(partition) || copies.mayAskPrimary(partition),
            address -> !addressesInFlight.contains(address) && !passedOver.contains(address));
    crowding.publish(log, 0);
  }

  public void shareWith(Copies others) {
    copies = others;
  }

  /** Returns whether that is news, which the key's other copies should hear. */
  public boolean noteRead(Digest key) {
    IndexShape shape = log.index().shape();
    return readTimes.noteRead(shape.partitionOf(key), shape.tagOf(key));
  }

  public void tick() {
    ticksAwaited = access.bytesAwaitingEviction() > 0 ? ticksAwaited + 1 : 0;
    failuresLeft = MOST_IN_FLIGHT;
    foundNone = false;
    passedOver.clear();
    if (++idleTicks == STALE_TICKS) {
      victims.clear();
      sampler.forget();
    }
  }

  /** Returns whether to poll again without waiting for anything. */
  public boolean poll() {
    crowding.publish(log, access.bytesAwaitingEviction());
    double fullness =
        Math.max(
            crowding.fullness(),
            (double) log.index().records() / Math.max(1, log.indexRoom().keysThatFitIfBlocked()));
    readTimes.advance(fullness);
    job.setPressing(fullness > PRESSING_FULLNESS || access.bytesAwaitingEviction() > 0);
    return job.runIf(wantsVictim());
  }

  private boolean step() {
    if (!wantsVictim()) {
      return false;
    }
    idleTicks = 0;
    if (victims.isEmpty()) {
      return findVictims();
    }
    new Attempt(victims.remove()).run();
    return true;
  }

  private boolean wantsVictim() {
    long records = log.index().records();
    int inFlight = addressesInFlight.size();
    if (foundNone
        || failuresLeft <= 0
        || log.fence().isRaised()
        || inFlight
            >= Math.clamp(records / VictimSampler.ENTRIES_FOR_A_VICTIM, 1, MOST_IN_FLIGHT)) {
      return false;
    }
    return crowding.excessBytesOf(log.shard()) > bytesInFlight
        || crowding.excessKeysOf(log.shard()) > inFlight
        || records - inFlight > log.indexRoom().keysThatFitIfBlocked() * Crowding.KEPT_SHARE
        // Space that the cleaner cannot gather, or keys that other shards have drawn and not used.
        || (access.bytesAwaitingEviction() > 0
            && (crowding.fullness() <= 1 || ticksAwaited >= OVERDUE_TICKS));
  }

  private boolean findVictims() {
    if (!sampler.isComplete()) {
      return sampler.step();
    }
    victims.addAll(sampler.takeVictims());
    foundNone = victims.isEmpty();
    return !foundNone;
  }

  /**
   * Evicts a key of which this shard is the primary.
   *
   * @param version a later one stays; given null, any goes, and a tombstone is written even for
   *     none
   * @param isAllowed asked just before it is done
   */
  public void evict(
      Digest key, @Nullable Stamp version, BooleanSupplier isAllowed, Copies.Verdict verdict) {
    if (!access.executeEviction(new Delete(key, version, isAllowed, verdict))) {
      verdict.onEnded(false);
    }
  }

  public long memoryBytes() {
    return readTimes.memoryBytes();
  }

  @Override
  public void close() {
    readTimes.close();
  }

  /** One victim on its way out. Its record is read first, as the index has no digests. */
  private final class Attempt implements Runnable, LogReader.Receiver, Copies.Verdict {
    private final Victim victim;
    private final Slice slice = new Slice();
    private final long bytes;

    Attempt(Victim victim) {
      this.victim = victim;
      bytes =
          IndexEntry.sizeBound(victim.entryKey()) + log.ledger().extentBytesAt(victim.address());
      bytesInFlight += bytes;
      addressesInFlight.add(victim.address());
    }

    @Override
    public void run() {
      if (log.fence().isRaised()
          || readTimes.eraOf(victim.partition(), victim.tag()) != victim.readEra()) {
        onEnded(false);
      } else if (log.indexReader().fetch(victim.partition(), victim.tag(), slice, this)) {
        if (isCurrent()) {
          log.reader().read(victim.entryKey(), victim.address(), job.rank(), this);
        } else {
          onEnded(false);
        }
      }
    }

    private boolean isCurrent() {
      log.index().find(victim.partition(), victim.tag(), slice, candidates);
      for (int i = 0; i < candidates.count(); i++) {
        if (candidates.address(i) == victim.address() && candidates.key(i) == victim.entryKey()) {
          return true;
        }
      }
      return false;
    }

    @Override
    public void onRecord(long address, @Nullable StoredRecord record) {
      if (record == null || !handOn(record)) {
        onEnded(false);
      }
    }

    /**
     * A backup cannot let a tombstone overtake the key's earlier versions, which may wait for it.
     */
    private boolean handOn(StoredRecord record) {
      Label label = record.label();
      BooleanSupplier mayEvictHere = () -> copies.mayEvictHere(victim.partition());
      if (mayEvictHere.getAsBoolean()) {
        return access.executeEviction(
            new Delete(label.digest(), label.stamp(), mayEvictHere, this),
            slice,
            victim.address(),
            record);
      }
      if (access.isWaitedFor(label.digest())) {
        passedOver.add(victim.address());
        return false;
      }
      copies.askPrimary(label.digest(), label.stamp(), crowding.isAwaited(), this);
      return true;
    }

    @Override
    public void onEnded(boolean isGone) {
      bytesInFlight -= bytes;
      addressesInFlight.remove(victim.address());
      failuresLeft = Math.min(MOST_IN_FLIGHT, failuresLeft + (isGone ? 1 : -1));
      foundNone = false;
    }
  }

  private final class Delete implements Operation {
    private final Digest key;
    private final @Nullable Stamp version;
    private final BooleanSupplier isAllowed;
    private final Copies.Verdict verdict;
    private boolean deletes;
    private boolean foundRecord;

    Delete(Digest key, @Nullable Stamp version, BooleanSupplier isAllowed, Copies.Verdict verdict) {
      this.key = new Digest().set(key);
      this.version = version;
      this.isAllowed = isAllowed;
      this.verdict = verdict;
    }

    @Override
    public Digest key() {
      return key;
    }

    @Override
    public Priority priority() {
      return job.rank();
    }

    @Override
    public void decide(@Nullable StoredRecord current, Change change) {
      foundRecord = current != null;
      deletes =
          isAllowed.getAsBoolean()
              && (version == null || (current != null && !current.label().isAfter(version)));
      if (deletes) {
        change.repeat(null);
      }
    }

    @Override
    public void finish(Outcome outcome) {
      boolean isGone = deletes && outcome == Outcome.OK;
      if (isGone && foundRecord) {
        crowding.countEviction();
      }
      verdict.onEnded(isGone);
    }
  }
}
