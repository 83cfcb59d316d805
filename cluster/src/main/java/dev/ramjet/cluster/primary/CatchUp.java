package dev.ramjet.cluster.primary;

import static java.util.Objects.requireNonNull;

import dev.ramjet.cluster.map.Assignment;
import dev.ramjet.cluster.replica.LocalShard;
import dev.ramjet.cluster.stream.Version;
import dev.ramjet.storage.access.Change;
import dev.ramjet.storage.access.LogWalk;
import dev.ramjet.storage.format.Digest;
import dev.ramjet.storage.format.Label;
import dev.ramjet.storage.format.RecordKind;
import dev.ramjet.storage.format.Stamp;
import dev.ramjet.storage.format.StoredRecord;
import dev.ramjet.storage.index.SetName;
import dev.ramjet.storage.schedule.Priority;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.agrona.CloseHelper;
import org.agrona.DirectBuffer;
import org.agrona.collections.Int2ObjectHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes one link's copies of some partitions equal to the primary's, which is the truth.
 *
 * <p>Each copy has a <em>mark</em>: a stamp up to which it holds the committed history and nothing
 * else. Past its mark it may lack writes, and may hold writes of a deposed primary.
 *
 * <ol>
 *   <li>The backup reports what it holds past the mark. Where that is newer than the primary's
 *       version, the primary writes its own version again, or a tombstone. No log is cut.
 *   <li>The primary looks through its own log past the mark for truncations, and sends those that
 *       the backup lacks. From then on the backup gets each new write.
 *   <li>It looks through its log again, and sends the current version of each key that it finds.
 * </ol>
 *
 * After step 1 nothing that the backup holds is newer than what it will be sent, so it can install
 * whatever comes. Where these steps cannot work, the partition is copied whole.
 */
final class CatchUp implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(CatchUp.class);
  private static final int LABELS_A_STEP = 512;

  private enum Stage {
    COMPARING,
    TRUNCATING,
    SENDING,
    OVER
  }

  private static final class Part {
    final Follower follower;
    final Stamp primaryMark;
    final Set<Stamp> theirTruncations = new HashSet<>();
    final SortedMap<Stamp, @Nullable DirectBuffer> ownTruncations = new TreeMap<>();
    Stamp mark = Stamp.NONE;
    Stamp theirNewest = Stamp.NONE;

    /** An in-sync copy holds every committed delete, whatever its mark says. */
    boolean holdsAllCommitted;

    Part(Follower follower, Stamp primaryMark) {
      this.follower = follower;
      this.primaryMark = primaryMark;
      holdsAllCommitted = follower.isListed;
    }

    Stamp comparedAfter() {
      return Stamp.earlier(mark, primaryMark);
    }
  }

  private final LocalShard shard;
  private final Primaries primaries;
  private final BackupLink link;
  private final int session;
  private final long startSequence;
  private final KeyJobs jobs;
  private final Int2ObjectHashMap<Part> parts = new Int2ObjectHashMap<>();
  private Stage stage = Stage.COMPARING;
  private @Nullable LogWalk walk;
  private Stamp streamedAfter = Stamp.NONE;
  private boolean awaitsPage = true;
  private boolean reported;

  CatchUp(
      LocalShard shard,
      Primaries primaries,
      BackupLink link,
      List<Follower> followers,
      Priority priority) {
    this.shard = shard;
    this.primaries = primaries;
    this.link = link;
    session = primaries.nextSession();
    startSequence = shard.store().stamps().last();
    jobs = new KeyJobs(shard, primaries, link, priority);
    Stamp floor = shard.store().floor();
    for (Follower follower : followers) {
      Part part = new Part(follower, shard.store().marks().of(follower.partition()));
      parts.put(follower.partition(), part);
      follower.state = Follower.State.COMPARING;
      follower.session = session;
      Assignment assignment = follower.reign.assignment();
      Stamp oldestUseful =
          follower.isListed ? Stamp.NONE : Stamp.later(floor, new Stamp(assignment.lineage(), 1));
      link.out()
          .open(
              session,
              follower.partition(),
              assignment.epoch(),
              part.primaryMark,
              oldestUseful,
              follower.bookmark == null ? Stamp.NONE : follower.bookmark.through());
    }
    link.out().askReport(session);
  }

  int session() {
    return session;
  }

  private @Nullable Part partIn(int partition, Follower.State state) {
    Part part = parts.get(partition);
    return part != null && part.follower.isIn(session, state) ? part : null;
  }

  private List<Part> partsIn(Follower.State state) {
    return parts.values().stream().filter(part -> part.follower.isIn(session, state)).toList();
  }

  // Step 1

  void onOpened(int partition, Stamp mark) {
    Optional.ofNullable(parts.get(partition)).ifPresent(part -> part.mark = mark);
  }

  void onNewest(int partition, Stamp stamp) {
    Optional.ofNullable(parts.get(partition)).ifPresent(part -> part.theirNewest = stamp);
  }

  void onHeld(Digest key, RecordKind kind, Stamp stamp) {
    Part part = partIn(shard.partitionOf(key), Follower.State.COMPARING);
    if (part != null && kind == RecordKind.TRUNCATION) {
      part.theirTruncations.add(stamp);
    } else if (part != null) {
      jobs.add(part.follower, key, (current, change) -> repair(part, kind, stamp, current, change));
    }
  }

  private void repair(
      Part part, RecordKind theirKind, Stamp theirs, @Nullable StoredRecord own, Change change) {
    if (own == null ? theirKind == RecordKind.TOMBSTONE : !theirs.isAfter(own.label().stamp())) {
      return;
    }
    if (own == null || theirs.isAfter(part.mark)) {
      change.repeat(own);
    } else if (!part.follower.contradicts) {
      part.follower.contradicts = true;
      LOG.error(
          "namespace {}: partition {} is halted, since node {} holds a committed write that this node lacks; restore this node's devices, or empty that node's to give the write up",
          shard.rules().name(),
          part.follower.partition(),
          link.peerId());
    }
  }

  void onPageEnd(boolean isLast) {
    awaitsPage = false;
    reported = isLast;
  }

  /** Returns whether there is more to do at once. */
  boolean poll() {
    boolean started = jobs.poll();
    if (stage == Stage.COMPARING) {
      return compare() || started;
    }
    for (int i = 0; i < LABELS_A_STEP && stage != Stage.OVER; i++) {
      if (!jobs.wantsMore() || !takeLabel()) {
        return jobs.poll() || started;
      }
    }
    return true;
  }

  private boolean compare() {
    if (awaitsPage || !jobs.isIdle()) {
      return false;
    }
    if (reported) {
      beginWalk(Stage.TRUNCATING, partsIn(Follower.State.COMPARING), Part::comparedAfter);
    } else {
      awaitsPage = true;
      link.out().askReport(session);
    }
    return true;
  }

  private void beginWalk(Stage next, List<Part> left, Function<Part, Stamp> after) {
    close();
    if (!left.isEmpty()) {
      stage = next;
      Stamp earliest = left.stream().map(after).reduce(Stamp::earlier).orElseThrow();
      walk =
          next == Stage.TRUNCATING
              ? shard.store().walkDeletes(earliest)
              : shard.store().walk(earliest);
    }
  }

  /** Returns false if it must wait. */
  private boolean takeLabel() {
    LogWalk log = requireNonNull(walk);
    switch (log.advance()) {
      case AT_LABEL -> {
        if (stage == Stage.TRUNCATING) {
          noteTruncation(log.label());
        } else {
          sendKeyOf(log.label());
        }
      }
      case WAITING -> {
        return false;
      }
      case ENDED -> {
        if (stage == Stage.TRUNCATING) {
          beginSending();
        } else if (jobs.isIdle()) {
          finish();
        } else {
          return false;
        }
      }
      case FAILED -> {
        for (Part part :
            partsIn(
                stage == Stage.TRUNCATING ? Follower.State.COMPARING : Follower.State.FILLING)) {
          part.follower.hasDoubtfulSource = true;
          primaries.requireCopy(part.follower);
        }
        close();
      }
    }
    return true;
  }

  // Step 2

  private void noteTruncation(Label label) {
    Part part =
        label.kind() == RecordKind.TRUNCATION
            ? partIn(shard.partitionOf(label.digest()), Follower.State.COMPARING)
            : null;
    if (part == null || !label.isAfter(part.comparedAfter())) {
      return;
    }
    if (!label.has(Label.DROP)) {
      part.ownTruncations.put(
          label.stamp(), label.has(Label.ALL_SETS) ? null : SetName.copyOf(label.set()).bytes());
    } else if (label.isAfter(part.mark) && !isStillInSync(part)) {
      primaries.requireCopy(
          part.follower); // This copy was made whole later, so it lacks the deletes before.
    }
  }

  private static boolean isStillInSync(Part part) {
    part.holdsAllCommitted &= part.follower.isListed;
    return part.holdsAllCommitted;
  }

  private void beginSending() {
    Version scratch = new Version();
    for (Part part : partsIn(Follower.State.COMPARING)) {
      Follower follower = part.follower;
      List<Stamp> missing =
          part.ownTruncations.keySet().stream()
              .filter(stamp -> stamp.isAfter(part.mark) && !part.theirTruncations.contains(stamp))
              .toList();
      boolean diverges =
          part.theirTruncations.stream()
              .anyMatch(
                  stamp -> stamp.isAfter(part.mark) && !part.ownTruncations.containsKey(stamp));
      if (follower.contradicts || follower.reign.lastTruncation() > startSequence) {
        follower.close(shard.nowNanos());
      } else if (diverges || (!missing.isEmpty() && part.theirNewest.isAfter(missing.getFirst()))) {
        // A truncation cannot be undone, nor slipped in under later writes.
        primaries.requireCopy(follower);
      } else {
        missing.forEach(stamp ->
            link.out()
                .version(
                    scratch.ofTruncation(
                        follower.partition(), part.ownTruncations.get(stamp), stamp)));
        follower.state = Follower.State.FILLING;
      }
    }
    streamedAfter = shard.store().stamps().now();
    beginWalk(Stage.SENDING, partsIn(Follower.State.FILLING), part -> part.mark);
  }

  // Step 3

  private void sendKeyOf(Label label) {
    Part part = partIn(shard.partitionOf(label.digest()), Follower.State.FILLING);
    if (part != null
        && label.kind() != RecordKind.TRUNCATION
        && label.isAfter(part.mark)
        && !label.isAfter(streamedAfter)) {
      jobs.addSending(part.follower, label.digest(), label.stamp());
    }
  }

  /** The cleaner may have dropped a tombstone before the walk got to it. */
  private void finish() {
    Stamp floor = shard.store().floor();
    long sequence = shard.store().stamps().next();
    for (Part part : partsIn(Follower.State.FILLING)) {
      if (floor.isAfter(part.mark) && !isStillInSync(part)) {
        primaries.requireCopy(part.follower);
      } else if (part.follower.bookmark != null && !isStillInSync(part)) {
        part.follower.state = Follower.State.COPYING;
      } else {
        part.follower.onAllSent(sequence, shard.nowNanos());
      }
    }
    close();
  }

  boolean isOver() {
    return stage == Stage.OVER;
  }

  @Override
  public void close() {
    CloseHelper.close(walk);
    walk = null;
    stage = Stage.OVER;
  }
}
