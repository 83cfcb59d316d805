package dev.ramjet.cluster.primary;

import dev.ramjet.cluster.map.Assignment;
import dev.ramjet.cluster.map.Proposal;
import dev.ramjet.cluster.replica.LocalShard;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides what a primary asks of the control plane: which copies are in sync, and who leads next.
 */
final class Steering {
  /** Time for an in-sync copy to be compared. One that needs more goes on as a learner. */
  private static final long COMPARING_NANOS = Duration.ofSeconds(3).toNanos();

  /**
   * A copy must have kept up for this long before it takes a partition back from a healthy primary.
   */
  private static final long STEADY_NANOS = Duration.ofSeconds(2).toNanos();

  /**
   * Partitions stand still while they change hands, and for longer the more that do so together.
   */
  private static final int MOST_YIELDING = 128;

  private final LocalShard shard;
  private long yielding;
  private boolean isCalm;

  Steering(LocalShard shard) {
    this.shard = shard;
  }

  void beginRound(List<Reign> reigns, List<BackupLink> links) {
    isCalm =
        !reigns.isEmpty()
            && shard.map().member(shard.nodeId()).isUp()
            && links.stream().allMatch(link -> link.peer().isRunning() && !link.isSilent());
    yielding = reigns.stream().filter(Reign::isYielding).count();
  }

  /** Returns whether it made a proposal. */
  boolean steer(Reign reign, long flushedHere) {
    if (reign.proposal() != null || (isCalm && reign.isAtRest())) {
      return false;
    }
    Proposal abdication = abdication(reign);
    if (abdication != null) {
      reign.propose(abdication);
      return true;
    }
    Assignment now = reign.assignment();
    List<String> inSync = now.inSync();
    List<String> stale = now.stale();
    for (Follower follower : reign.followers()) {
      if (follower.isListed && isLost(follower)) {
        inSync = Assignment.without(inSync, follower.id());
        stale = with(List.of(follower.id()), stale);
      } else if (!follower.isListed && mayJoin(follower)) {
        inSync = with(inSync, List.of(follower.id()));
        stale = Assignment.without(stale, follower.id());
      }
      if (follower.state == Follower.State.NEEDS_COPY && stale.contains(follower.id())) {
        stale = Assignment.without(stale, follower.id());
      }
    }
    if (reign.isEstablished()
        && inSync.containsAll(now.target())
        && (inSync.size() > now.target().size() || !stale.isEmpty())) {
      inSync =
          inSync.stream()
              .filter(id -> id.equals(shard.nodeId()) || now.target().contains(id))
              .toList();
      stale = List.of();
    }
    boolean changes = !inSync.equals(now.inSync()) || !stale.equals(now.stale());
    String successor =
        changes || !reign.isEstablished() || (!reign.isYielding() && !mayYield())
            ? null
            : successorOf(reign);
    if (reign.isYielding() != (successor != null)) {
      reign.setYielding(successor != null);
      yielding += successor != null ? 1 : -1;
    }
    if (changes || (successor != null && reign.isQuiet(flushedHere))) {
      reign.propose(new Proposal(shard.rules().name(), now.revision(), inSync, stale, successor));
    }
    return reign.proposal() != null;
  }

  /** Only the voters can end a yield that has been proposed. */
  private boolean mayYield() {
    return yielding < MOST_YIELDING && shard.hearsLeader();
  }

  /**
   * A primary that has lost touch with copies which the voters still hear is the one that is cut
   * off. If dropping them would leave too few for writes, and they are enough, it asks to be
   * dropped itself.
   */
  private @Nullable Proposal abdication(Reign reign) {
    Assignment now = reign.assignment();
    if (shard.rules().minCopies() == 1 || !hasSilentCopy(reign)) {
      return null;
    }
    List<String> others =
        reign.followers().stream()
            .filter(each -> each.isListed && each.link.peer().isUp() && each.link.isFading())
            .map(Follower::id)
            .toList();
    return others.size() < shard.rules().minCopies()
            || now.inSync().size() - others.size() >= shard.rules().minCopies()
        ? null
        : new Proposal(
            shard.rules().name(),
            now.revision(),
            others,
            with(now.inSync().stream().filter(id -> !others.contains(id)).toList(), now.stale()),
            others.getFirst());
  }

  /** A loop, since it is asked of every partition at every tick. */
  private static boolean hasSilentCopy(Reign reign) {
    for (Follower follower : reign.followers()) {
      if (follower.isListed && follower.link.isSilent()) {
        return true;
      }
    }
    return false;
  }

  private static List<String> with(List<String> first, List<String> then) {
    return Stream.concat(first.stream(), then.stream()).distinct().toList();
  }

  private boolean isLost(Follower follower) {
    return !follower.contradicts
        && (!follower.link.peer().isRunning()
            || follower.link.isSilent()
            || follower.state == Follower.State.NEEDS_COPY
            || (!follower.isCaughtUp()
                && shard.nowNanos() - follower.behindSinceNanos > COMPARING_NANOS));
  }

  /**
   * A backup that has seen this revision has said so if an earlier one made it drop the partition.
   */
  private static boolean mayJoin(Follower follower) {
    return follower.isCaughtUp()
        && follower.link.peer().isRunning()
        && follower.link.peerMapVersion() >= follower.reign.assignment().revision();
  }

  /**
   * The first target that can lead, unless that is this node. Anyone will do for a node that stops.
   */
  private @Nullable String successorOf(Reign reign) {
    boolean staysUp = shard.map().member(shard.nodeId()).isUp();
    List<String> target = reign.assignment().target();
    boolean isUrgent = !staysUp || !target.contains(shard.nodeId());
    for (String id : staysUp ? target : with(target, reign.assignment().inSync())) {
      if (id.equals(shard.nodeId()) && staysUp) {
        return null;
      }
      for (Follower follower : reign.followers()) {
        if (follower.id().equals(id)
            && follower.isListed
            && follower.isCaughtUp()
            && follower.link.peer().isUp()
            && (isUrgent || shard.nowNanos() - follower.sinceNanos > STEADY_NANOS)) {
          return id;
        }
      }
    }
    return null;
  }
}
