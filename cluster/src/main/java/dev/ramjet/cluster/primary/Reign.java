package dev.ramjet.cluster.primary;

import dev.ramjet.cluster.map.Assignment;
import dev.ramjet.cluster.map.Proposal;
import dev.ramjet.cluster.replica.KeyRequest;
import dev.ramjet.cluster.replica.LocalShard;
import dev.ramjet.cluster.stream.Version;
import dev.ramjet.storage.access.Change;
import dev.ramjet.storage.format.Digest;
import dev.ramjet.storage.format.RecordKind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One partition during one epoch in which this node is its primary.
 *
 * <p>A write is committed when every awaited follower has flushed it. No answer leaves before what
 * it shows is committed, and before it is certain that no other node was primary when it was read.
 *
 * <p>What the log held at the start may never have been committed. So the reign serves only when
 * every in-sync copy has been made equal to this one, and any lease of the last primary is over.
 */
final class Reign {
  /** A request that waits for the reign to serve. */
  record Held(KeyRequest request, long arrival, long deadlineNanos) {}

  private static final long NONE_HELD = Long.MAX_VALUE;

  private final LocalShard shard;
  private final int partition;
  private final Consumer<Reign> onTouched;
  private final long startSequence;
  private final long notBeforeNanos;

  private final List<Waiter> waiters = new ArrayList<>();
  private final List<Held> held = new ArrayList<>();

  /** Every request looks at these two, and on a single node that should cost no cache miss. */
  private List<Follower> followers = List.of();

  private long earliestHeld = NONE_HELD;
  private Assignment assignment;
  private @Nullable Proposal proposal;
  private long lastWritten;
  private long lastTruncation;
  private long committed;
  private long servingSince = Long.MAX_VALUE;
  private boolean isAsPlanned;
  private boolean yielding;
  private boolean ended;

  /** Whether it is in the list of those that are polled. */
  boolean isBusy;

  Reign(
      LocalShard shard,
      int partition,
      Assignment assignment,
      long notBeforeNanos,
      Consumer<Reign> onTouched) {
    this.shard = shard;
    this.partition = partition;
    this.assignment = assignment;
    this.notBeforeNanos = notBeforeNanos;
    this.onTouched = onTouched;
    startSequence = lastWritten = shard.store().stamps().next();
  }

  int partition() {
    return partition;
  }

  Assignment assignment() {
    return assignment;
  }

  List<Follower> followers() {
    return followers;
  }

  @Nullable Follower followerOn(BackupLink link) {
    for (int i = 0; i < followers.size(); i++) {
      if (followers.get(i).link == link) {
        return followers.get(i);
      }
    }
    return null;
  }

  /** Makes sure that it is polled. */
  void touch() {
    onTouched.accept(this);
  }

  // The map

  /**
   * Takes the latest assignment of its epoch, and keeps a follower for each copy that it calls for.
   */
  void follow(Assignment next, Function<String, BackupLink> linkTo) {
    if (next.revision() != assignment.revision()) {
      proposal = null;
      yielding = false;
    }
    assignment = next;
    isAsPlanned =
        next.stale().isEmpty()
            && next.target().indexOf(next.primary()) == 0
            && Set.copyOf(next.inSync()).equals(Set.copyOf(next.target()));
    List<BackupLink> links =
        Stream.concat(next.inSync().stream(), next.target().stream())
            .distinct()
            .filter(id -> !id.equals(shard.nodeId()))
            .map(linkTo)
            .toList();
    followers.stream()
        .filter(follower -> !links.contains(follower.link))
        .forEach(follower -> follower.close(shard.nowNanos()));
    followers =
        List.copyOf(
            links.stream()
                .map(link ->
                    Objects.requireNonNullElseGet(
                        followerOn(link), () -> new Follower(this, link, shard.nowNanos())))
                .toList());
    listFollowers();
  }

  @Nullable Proposal proposal() {
    return proposal;
  }

  /** Until the map answers, the reign waits for both the old copies and the new. */
  void propose(Proposal change) {
    proposal = change;
    listFollowers();
  }

  private void listFollowers() {
    for (Follower follower : followers) {
      follower.isListed =
          assignment.inSync().contains(follower.id())
              || (proposal != null && proposal.inSync().contains(follower.id()));
    }
    touch();
  }

  boolean isHalted() {
    for (int i = 0; i < followers.size(); i++) {
      if (followers.get(i).contradicts) {
        return true;
      }
    }
    return false;
  }

  /**
   * Whether it has just the copies and the primary that it should. Nearly all do, at every tick.
   */
  boolean isAtRest() {
    for (int i = 0; i < followers.size(); i++) {
      if (!followers.get(i).isCaughtUp()) {
        return false;
      }
    }
    return isAsPlanned && !yielding;
  }

  boolean hasTooFewCopies() {
    return assignment.inSync().size() < shard.rules().minCopies();
  }

  // Writes

  void onWrite(Version version) {
    lastWritten = version.sequence();
    lastTruncation = version.kind() == RecordKind.TRUNCATION ? lastWritten : lastTruncation;
    if (followers.isEmpty()) {
      return;
    }
    for (int i = 0; i < followers.size(); i++) {
      followers.get(i).onWrite(version);
    }
    touch();
  }

  /** Every copy picks its own victims for eviction, so each must know what clients read. */
  void onRead(Digest key) {
    if (shard.store().noteRead(key)) {
      for (int i = 0; i < followers.size(); i++) {
        if (followers.get(i).getsWrites()) {
          followers.get(i).link.out().wasRead(key);
        }
      }
    }
  }

  long startSequence() {
    return startSequence;
  }

  long lastWritten() {
    return lastWritten;
  }

  long lastTruncation() {
    return lastTruncation;
  }

  /** The sequence number up to which its writes are on every awaited follower. */
  long committed() {
    long flushed = shard.store().stamps().last();
    for (int i = 0; i < followers.size(); i++) {
      Follower follower = followers.get(i);
      flushed = follower.isAwaited() ? Math.min(flushed, follower.flushedThrough()) : flushed;
    }
    committed = Math.max(committed, flushed);
    return committed;
  }

  /** Keeps a write from taking space that a backup does not have. */
  void limitToRoomOfFollowers(Change change) {
    for (int i = 0; i < followers.size(); i++) {
      Follower follower = followers.get(i);
      if (follower.getsWrites() && follower.link.isOverrun()) {
        change.forbidStoring();
      } else if (follower.getsWrites() && follower.link.isFull()) {
        change.forbidGrowth();
      }
    }
  }

  // Serving

  /** Whether this reign has every in-sync copy behind it, and no earlier one can still serve. */
  boolean isEstablished() {
    return servingSince != Long.MAX_VALUE;
  }

  void tryToEstablish() {
    if (!isEstablished()
        && committed() >= startSequence
        && shard.nowNanos() - notBeforeNanos >= 0) {
      servingSince = shard.store().stamps().last();
    }
  }

  boolean hasServedSince(long sequence) {
    return !ended
        && !yielding
        && !isHalted()
        && (servingSince <= sequence || !shard.rules().strong());
  }

  /**
   * Whether a request may run now. Holding one back is what lets it fail cleanly, or go elsewhere.
   */
  boolean admits(boolean writes) {
    if (ended
        || yielding
        || (writes && shard.pause().isOn())
        || (!isEstablished() && shard.rules().strong())) {
      return false;
    }
    for (int i = 0; i < followers.size(); i++) {
      Follower follower = followers.get(i);
      if (follower.contradicts
          || (follower.isListed && follower.state != Follower.State.WHOLE && shard.rules().strong())
          || (writes && follower.getsWrites() && follower.link.isCongested())) {
        return false;
      }
    }
    return true;
  }

  /** Stops serving, or starts again. */
  void setYielding(boolean handsOver) {
    yielding = handsOver;
    touch();
  }

  boolean isYielding() {
    return yielding;
  }

  boolean hasEnded() {
    return ended;
  }

  /** Whether every request that it ran has been answered, given how far this copy is flushed. */
  boolean isQuiet(long flushedHere) {
    return waiters.isEmpty() && Math.min(committed(), flushedHere) >= lastWritten;
  }

  /**
   * Releases a waiter once its {@code flushed} is committed, which may be at once.
   *
   * @param level what must show that no other node was primary. A committed write shows it itself.
   */
  void await(Waiter waiter, KeyRequest.@Nullable Level level) {
    if (ended) {
      waiter.release(level == null && waiter.flushed <= committed);
      return;
    }
    if (followers.isEmpty() || !shard.rules().strong()) {
      waiter.release(true);
      return;
    }
    boolean needsRound =
        level == KeyRequest.Level.LINEARIZED
            || level == KeyRequest.Level.WRITE
            || (level == KeyRequest.Level.READ && !holdsLease());
    waiter.confirmed = needsRound ? beginRound() : 0;
    if (waiter.flushed <= committed() && waiter.confirmed <= confirmed()) {
      waiter.release(true);
    } else {
      waiters.add(waiter);
      touch();
    }
  }

  boolean mayShowAll() {
    return followers.isEmpty()
        || !shard.rules().strong()
        || (lastWritten() <= committed() && holdsLease());
  }

  /** Only a copy that the map lists, or may list by now, can be made primary. */
  private boolean holdsLease() {
    long nowNanos = shard.nowNanos();
    for (int i = 0; i < followers.size(); i++) {
      Follower follower = followers.get(i);
      if (follower.isListed && !(follower.isCaughtUp() && follower.link.holdsLeaseAt(nowNanos))) {
        return false;
      }
    }
    return true;
  }

  private long beginRound() {
    for (int i = 0; i < followers.size(); i++) {
      followers.get(i).link.hurry();
    }
    return shard.store().stamps().next();
  }

  private long confirmed() {
    long least = Long.MAX_VALUE;
    for (int i = 0; i < followers.size(); i++) {
      Follower follower = followers.get(i);
      least = follower.isListed ? Math.min(least, follower.confirmedThrough()) : least;
    }
    return least;
  }

  /** Moves the waiters whose wait is over to a list, and returns whether any is left. */
  boolean takeVouched(List<Waiter> into) {
    long flushed = committed();
    long confirmed = confirmed();
    int kept = 0;
    for (int i = 0; i < waiters.size(); i++) {
      Waiter waiter = waiters.get(i);
      if (waiter.flushed <= flushed && waiter.confirmed <= confirmed) {
        into.add(waiter);
      } else {
        waiters.set(kept++, waiter);
      }
    }
    while (waiters.size() > kept) {
      waiters.removeLast();
    }
    return kept > 0;
  }

  void hold(Held request) {
    held.add(request);
    earliestHeld = Math.min(earliestHeld, request.arrival());
    touch();
  }

  boolean holdsAny() {
    return earliestHeld != NONE_HELD;
  }

  boolean holdsAnyBefore(long arrival) {
    return earliestHeld < arrival;
  }

  /** In order of arrival, which is the order that one key's requests must keep. */
  List<Held> takeHeld() {
    List<Held> all = held.stream().sorted(Comparator.comparingLong(Held::arrival)).toList();
    held.clear();
    earliestHeld = NONE_HELD;
    return all;
  }

  /** Gives up on what has waited too long. */
  void expire(long nowNanos) {
    if ((held.isEmpty() || nowNanos - held.getFirst().deadlineNanos() <= 0)
        && (waiters.isEmpty() || nowNanos - waiters.getFirst().deadlineNanos <= 0)) {
      return; // Both lists are in about the order of their deadlines.
    }
    List<Held> lateRequests =
        held.stream().filter(each -> nowNanos - each.deadlineNanos() > 0).toList();
    List<Waiter> lateWaiters =
        waiters.stream().filter(each -> nowNanos - each.deadlineNanos > 0).toList();
    held.removeIf(each -> nowNanos - each.deadlineNanos() > 0);
    earliestHeld = held.stream().mapToLong(Held::arrival).min().orElse(NONE_HELD);
    waiters.removeIf(each -> nowNanos - each.deadlineNanos > 0);
    lateRequests.forEach(each -> each.request().turnAway(KeyRequest.Detour.NOT_CONFIRMED));
    lateWaiters.forEach(each -> each.release(false));
  }

  void end() {
    List<Waiter> vouched = new ArrayList<>();
    takeVouched(vouched);
    ended = true;
    followers.forEach(follower -> follower.close(shard.nowNanos()));
    vouched.forEach(waiter -> waiter.release(true));
    waiters.forEach(waiter -> waiter.release(false));
    waiters.clear();
    takeHeld().forEach(each -> each.request().turnAway(KeyRequest.Detour.NOT_PRIMARY));
  }
}
