package dev.ramjet.storage.log;

import static dev.ramjet.storage.support.Invariant.invariant;
import static java.util.Objects.requireNonNull;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the segments to clean. Any shard may call it.
 *
 * <p>The choice is greedy: the segment that frees the most. A tombstone is not garbage until every
 * older segment is gone, so when tombstones fill much of the spare space, every other choice is the
 * oldest segment instead, however full.
 *
 * <p>A segment is cleaned by the shard that wrote it. One written under another number of shards
 * may hold anyone's records, so all shards clean it together.
 */
public final class CleaningPolicy {
  private static final int SURVEY_SEGMENTS = 2048;

  /** A twelfth of a full device is garbage, so a sample of this size that finds none is right. */
  private static final int LONGEST_SURVEY_SEGMENTS = 16 * SURVEY_SEGMENTS;

  private static final double GOLDEN_RATIO = 0.618;
  private static final int MAX_FRUITLESS_CLEANINGS = 128;

  /**
   * A shard leaves the cleaning to others when its own best frees less than this share of theirs.
   */
  private static final double COMPETITIVE_SHARE = 0.95;

  private final SegmentPool pool;
  private final Coverage coverage;
  private final LongSupplier checkpointBytes;
  private final int shardCount;
  private final int payloadBytes;
  private final boolean[] choseOldest;
  private final boolean[] owesShared;
  private final Set<Segment> quarantined = new LinkedHashSet<>();
  private volatile @Nullable Segment shared;
  private int inProgress;
  private int lastSurveyed;

  public CleaningPolicy(SegmentPool pool, Coverage coverage, LongSupplier checkpointBytes) {
    this.pool = pool;
    this.coverage = coverage;
    this.checkpointBytes = checkpointBytes;
    shardCount = pool.plan().shardCount();
    payloadBytes = pool.geometry().payloadBytes();
    choseOldest = new boolean[shardCount];
    owesShared = new boolean[shardCount];
  }

  /** Changes whenever {@link #next} might have another answer, new garbage apart. */
  public int version() {
    return pool.version();
  }

  /** The segment that this shard should clean now, if any. */
  public @Nullable Segment next(int shard) {
    if (shared == null && !pool.shouldClean()) {
      return null;
    }
    synchronized (pool) {
      // Victims in hand count as freed: one cleaned before it is needed has had less time to empty.
      if (!owesShared[shard] && pool.shouldClean() && inProgress < pool.shortfall()) {
        Segment victim = choose(shard);
        if (victim != null) {
          begin(victim);
          if (!isShared(victim)) {
            return victim;
          }
        }
      }
      Segment owed = owesShared[shard] ? shared : null;
      owesShared[shard] = false;
      return owed;
    }
  }

  private @Nullable Segment choose(int shard) {
    if (pool.oldestBesides(null) == null) {
      return null;
    }
    Survey survey = new Survey(shard);
    boolean deletesCrowd =
        survey.keptDeleteBytes > 0
            && (survey.bestGain == 0 || survey.keptDeleteBytes > survey.gainBytes / 3);
    if (survey.isCheckpointWorthwhile()) {
      coverage.request();
    }
    choseOldest[shard] = deletesCrowd && (!choseOldest[shard] || survey.bestGain == 0);
    Segment oldest = choseOldest[shard] ? oldestIfReady(shard) : null;
    if (oldest != null) {
      return oldest;
    }
    boolean hopeless = survey.bestGain == 0 && survey.uncoveredGain == 0 && !deletesCrowd;
    if (survey.own != null && survey.ownGain >= COMPETITIVE_SHARE * survey.bestGain) {
      hopeless = pool.countCleaning() > MAX_FRUITLESS_CLEANINGS * shardCount && !deletesCrowd;
      if (!hopeless) {
        return survey.own;
      }
    }
    if (hopeless && inProgress == 0) {
      pool.exhaust();
    }
    return null;
  }

  private @Nullable Segment oldestIfReady(int shard) {
    Segment oldest = pool.oldestBesides(null);
    if (oldest == null) {
      return null;
    }
    if (oldest.state == Segment.State.OPEN) {
      oldest.closeRequested = true;
    } else if (oldest.state == Segment.State.CLOSED && !coverage.covers(oldest)) {
      coverage.request();
    } else if (oldest.state == Segment.State.CLOSED && mayClean(shard, oldest)) {
      return oldest;
    }
    return null;
  }

  private void begin(Segment victim) {
    inProgress++;
    victim.state = Segment.State.CLEANING;
    victim.cleaners = 1;
    if (isShared(victim)) {
      victim.cleaners = shardCount;
      shared = victim;
      Arrays.fill(owesShared, true);
      pool.changed();
    }
  }

  private boolean isShared(Segment segment) {
    return segment.header().shardCount() != shardCount;
  }

  /**
   * One shared segment at a time, or a fast shard could copy the reserve away before any is free.
   */
  private boolean mayClean(int shard, Segment segment) {
    return isShared(segment) ? shared == null : segment.header().shard() == shard;
  }

  /**
   * Tombstones in this segment whose horizon is earlier than the answer delete nothing elsewhere.
   */
  public long oldestUseBesides(Segment victim) {
    synchronized (pool) {
      Segment oldest = pool.oldestBesides(victim);
      return oldest == null ? pool.lastUse() + 1 : oldest.use();
    }
  }

  /** Notes that one shard could not clean its part, so that the segment must stay. */
  public void quarantine(Segment victim) {
    synchronized (pool) {
      victim.state = Segment.State.QUARANTINED;
      quarantined.add(victim);
    }
  }

  /** Lets the segments that could not be cleaned be chosen again. */
  public void endQuarantines() {
    synchronized (pool) {
      for (Segment segment : List.copyOf(quarantined)) {
        if (segment.cleaners == 0) {
          quarantined.remove(segment);
          pool.offerForCleaning(segment);
        }
      }
    }
  }

  /** Notes that a shard is done with a victim. Returns whether that shard must now erase it. */
  boolean release(Segment victim) {
    synchronized (pool) {
      if (--victim.cleaners > 0) {
        return false;
      }
      if (victim.state == Segment.State.QUARANTINED) {
        ended(victim);
        pool.changed();
        return false;
      }
      invariant(victim.liveBytes() == 0, "a cleaned segment still has live records");
      return true;
    }
  }

  void erased(Segment segment) {
    synchronized (pool) {
      if (segment.state == Segment.State.CLEANING) {
        ended(segment);
      }
      pool.addFree(List.of(segment));
    }
  }

  private void ended(Segment victim) {
    inProgress--;
    if (shared == victim) {
      shared = null;
    }
  }

  /**
   * A step that comes to every one of so many places, and spreads any run of steps over them all.
   */
  private static int strideOver(int places) {
    int stride = (int) Math.ceil(places * GOLDEN_RATIO);
    while (!BigInteger.valueOf(stride).gcd(BigInteger.valueOf(places)).equals(BigInteger.ONE)) {
      stride++;
    }
    return stride;
  }

  /**
   * A look at the closed segments: all of a small namespace, and a new sample of a large one.
   * Neighbours would be no sample, as they were written together.
   */
  private final class Survey {
    @Nullable Segment own;
    int ownGain;
    int bestGain;
    int uncoveredGain;
    long uncoveredBytes;
    long gainBytes;
    long keptDeleteBytes;
    int looked;

    Survey(int shard) {
      @Nullable Segment[] table = pool.table();
      Segment oldest = requireNonNull(pool.oldestBesides(null));
      int stride = strideOver(table.length);
      while (looked
          < Math.min(table.length, hasFoundAny() ? SURVEY_SEGMENTS : LONGEST_SURVEY_SEGMENTS)) {
        looked++;
        lastSurveyed = (int) (((long) lastSurveyed + stride) % table.length);
        Segment segment = table[lastSurveyed];
        if (segment != null && segment.state == Segment.State.CLOSED) {
          add(shard, segment, oldest);
        }
      }
    }

    /** Finding nothing means that the device is full, which is worth a longer look. */
    private boolean hasFoundAny() {
      return gainBytes > 0;
    }

    private void add(int shard, Segment segment, Segment oldest) {
      int kept = segment.deleteBytesKeptBy(oldest.use());
      int gain = payloadBytes - segment.liveBytes() - kept;
      if (oldest.state != Segment.State.QUARANTINED) {
        keptDeleteBytes += kept;
      }
      if (gain < payloadBytes / 32) {
        return;
      }
      gainBytes += gain;
      if (!coverage.covers(segment)) {
        uncoveredGain = Math.max(uncoveredGain, gain);
        uncoveredBytes += gain;
        return;
      }
      bestGain = Math.max(bestGain, gain);
      boolean better =
          gain > ownGain || (gain == ownGain && own != null && segment.use() < own.use());
      if (better && mayClean(shard, segment)) {
        own = segment;
        ownGain = gain;
      }
    }

    /** A checkpoint opens newer segments to the cleaner, at the cost of writing the index. */
    boolean isCheckpointWorthwhile() {
      if (uncoveredGain <= bestGain) {
        return false;
      }
      double opened = (double) uncoveredBytes * pool.table().length / looked;
      int paybacks = uncoveredGain > 1.5 * bestGain ? 1 : 8;
      return bestGain == 0 || opened > paybacks * checkpointBytes.getAsLong();
    }
  }
}
