package dev.ramjet.cluster.primary;

import dev.ramjet.cluster.replica.LocalShard;
import dev.ramjet.storage.schedule.Priority;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/**
 * The work that brings one link's followers up to date. In-sync copies have a catch-up of their
 * own, since their partitions wait for it. The others are housekeeping.
 */
final class Filling {
  /**
   * Each change of the map costs every node milliseconds. So while a copy is being filled, its
   * partitions join the in-sync sets in groups, this far apart.
   */
  private static final long ADMISSION_NANOS = Duration.ofSeconds(1).toNanos();

  private final LocalShard shard;
  private final Primaries primaries;
  private final BackupLink link;
  private final List<Follower> idleListed = new ArrayList<>();
  private final List<Follower> idleLearners = new ArrayList<>();
  private final ArrayDeque<Follower> toCopy = new ArrayDeque<>();
  private final ArrayDeque<Follower> toResume = new ArrayDeque<>();
  private @Nullable CatchUp ofListed;
  private @Nullable CatchUp ofLearners;
  private @Nullable FullCopy copy;
  private long admittedAtNanos;
  private boolean admitsLearners;

  /** No new copy begins before an interrupted one goes on, or none might ever end. */
  private boolean hasInterrupted;

  Filling(LocalShard shard, Primaries primaries, BackupLink link) {
    this.shard = shard;
    this.primaries = primaries;
    this.link = link;
    admittedAtNanos = shard.nowNanos();
  }

  /** Forgets what was offered, before all followers are looked at again. */
  void beginOffers() {
    admitsLearners = !hasLearners() || shard.nowNanos() - admittedAtNanos >= ADMISSION_NANOS;
    admittedAtNanos = admitsLearners ? shard.nowNanos() : admittedAtNanos;
    idleListed.clear();
    idleLearners.clear();
    toCopy.clear();
    toResume.clear();
    hasInterrupted = false;
  }

  boolean admitsLearners() {
    return admitsLearners;
  }

  void offer(Follower follower) {
    hasInterrupted |= follower.isInterrupted();
    if (link.peerMapVersion() < follower.reign.assignment().revision()) {
      return;
    }
    if (follower.state == Follower.State.NEEDS_COPY) {
      toCopy.add(follower);
    } else if (follower.state == Follower.State.COPYING) {
      toResume.add(follower);
    } else if (follower.state == Follower.State.IDLE
        && shard.nowNanos() - follower.retryAtNanos >= 0) {
      if (follower.isListed) {
        idleListed.add(follower);
      } else if (follower.reign.isEstablished()) {
        idleLearners.add(follower);
      }
    }
  }

  /** Begins catch-ups for what was offered, unless earlier ones are under way. */
  void endOffers() {
    if (ofListed == null && !idleListed.isEmpty()) {
      ofListed = new CatchUp(shard, primaries, link, idleListed, Priority.INTERACTIVE);
    }
    if (ofLearners == null && !idleLearners.isEmpty()) {
      ofLearners = new CatchUp(shard, primaries, link, idleLearners, Priority.HOUSEKEEPING);
    }
  }

  Optional<CatchUp> catchUp(int session) {
    return Optional.ofNullable(
            ofListed != null && ofListed.session() == session ? ofListed : ofLearners)
        .filter(each -> each.session() == session);
  }

  /** Returns whether there is more to do at once. */
  boolean pollListed() {
    boolean more = ofListed != null && ofListed.poll();
    if (ofListed != null && ofListed.isOver()) {
      ofListed = null;
      more = primaries.review();
    }
    return more;
  }

  boolean hasLearners() {
    return ofLearners != null || copy != null || !toCopy.isEmpty() || !toResume.isEmpty();
  }

  /** Returns whether another step could follow at once. */
  boolean stepLearners() {
    boolean more = ofLearners != null && ofLearners.poll();
    if (ofLearners != null && ofLearners.isOver()) {
      ofLearners = null;
      more = primaries.review();
    }
    if (copy != null && copy.isOver()) {
      copy = null;
    }
    while (copy == null && !toResume.isEmpty()) {
      Follower next = toResume.remove();
      copy = next.state == Follower.State.COPYING ? new FullCopy(shard, primaries, next) : null;
    }
    while (copy == null && !hasInterrupted && !toCopy.isEmpty() && link.hasRoomForFilling()) {
      Follower next = toCopy.remove();
      copy = mayWipe(next) ? new FullCopy(shard, primaries, next) : null;
    }
    return (copy != null && copy.poll()) || more || (copy != null && copy.isOver());
  }

  /** A copy is emptied only once the map has stopped counting on it. */
  private static boolean mayWipe(Follower follower) {
    return follower.state == Follower.State.NEEDS_COPY
        && follower.reign.isEstablished()
        && !follower.isListed
        && !follower.reign.assignment().stale().contains(follower.id());
  }

  void onDisconnected() {
    beginOffers();
    CloseHelper.closeAll(ofListed, ofLearners);
    ofListed = null;
    ofLearners = null;
    copy = null;
  }
}
