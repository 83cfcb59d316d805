package dev.ramjet.cluster.primary;

import static dev.ramjet.storage.support.Invariant.invariant;
import static java.util.Objects.requireNonNull;

import dev.ramjet.cluster.map.Assignment;
import dev.ramjet.cluster.map.ClusterMap;
import dev.ramjet.cluster.map.Member;
import dev.ramjet.cluster.map.Proposal;
import dev.ramjet.cluster.replica.KeyRequest;
import dev.ramjet.cluster.replica.LocalShard;
import dev.ramjet.cluster.stream.Version;
import dev.ramjet.cluster.stream.Wire;
import dev.ramjet.storage.format.Digest;
import dev.ramjet.storage.format.Stamp;
import dev.ramjet.storage.format.StoredRecord;
import dev.ramjet.storage.schedule.Job;
import dev.ramjet.storage.schedule.Priority;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.IntToLongFunction;
import java.util.function.Predicate;
import org.agrona.DirectBuffer;
import org.jspecify.annotations.Nullable;

/** All the reigns of one shard, and the links to their backups. */
public final class Primaries {
  private static final long OWN_PAUSE_NANOS = Duration.ofMillis(500).toNanos();

  /**
   * What an operator may want to know.
   *
   * @param silentPeers running members that this shard cannot replicate to
   * @param copiedBytes what it has sent to copies that had missed it
   */
  public record Health(
      SortedSet<String> silentPeers, int haltedPartitions, long copiedBytes, long mendedRecords) {}

  private record LinkName(long run, int shard) {}

  private final LocalShard shard;
  private final Wire.Dialer dialer;
  private final Consumer<List<Proposal.Batch>> onProposals;
  private final @Nullable Reign[] byPartition;
  private final List<Reign> reigns = new ArrayList<>();
  private final List<Reign> busy = new ArrayList<>();
  private final List<Waiter> vouched = new ArrayList<>();
  private final Map<LinkName, BackupLink> linksByName = new LinkedHashMap<>();
  private final List<BackupLink> links = new ArrayList<>();
  private final Requests requests;
  private final Mender mender;
  private final Steering steering;
  private final CommitPoint commitPoint;
  private final Job filling;
  private final Version scratch = new Version();
  private int lastSession;
  private long tickNanos;
  private long copiedBytes;
  private boolean acked;

  /** Keeps the compiler from leaving out the reads of {@link #announce}. */
  @SuppressWarnings("UnusedVariable")
  private boolean touched;

  private boolean reviewDue;
  private boolean proposalsChanged;

  /** The sequence number up to which every reign's writes are on its awaited followers. */
  private long flushedElsewhere;

  /**
   * @param onProposals gets all the proposals that the map has not answered, whenever they change
   */
  public Primaries(
      LocalShard shard, Wire.Dialer dialer, Consumer<List<Proposal.Batch>> onProposals) {
    this.shard = shard;
    this.dialer = dialer;
    this.onProposals = onProposals;
    byPartition = new Reign[shard.rules().partitionCount()];
    requests = new Requests(shard, this);
    mender = new Mender(shard, this);
    steering = new Steering(shard);
    commitPoint = new CommitPoint(shard);
    filling = shard.store().scheduler().newJob(Priority.HOUSEKEEPING, this::stepLearners);
    tickNanos = shard.nowNanos();
  }

  // The map

  /** Ends the reigns that the new map has ended. It comes before the backups hear of that map. */
  public void endReigns(ClusterMap next) {
    List<Assignment> assignments = next.namespace(shard.rules().name()).partitions();
    end(reign -> assignments.get(reign.partition()).epoch() != reign.assignment().epoch());
  }

  private void end(Predicate<Reign> which) {
    advanceMarks();
    List<Reign> ending = reigns.stream().filter(which).toList();
    reigns.removeIf(which);
    ending.forEach(reign -> byPartition[reign.partition()] = null);
    ending.forEach(Reign::end);
  }

  /**
   * Begins the reigns that the map calls for, and shows the others their assignments.
   *
   * @param leasedUntilNanos for a partition, when the last lease that this copy gave is over
   */
  public void onMap(IntToLongFunction leasedUntilNanos) {
    commitPoint.enterEpoch(shard.map().version());
    Set<BackupLink> used = new HashSet<>();
    shard.forEachPartition(partition -> {
      Assignment assignment = shard.assignment(partition);
      if (assignment == null || !assignment.primary().equals(shard.nodeId())) {
        return;
      }
      Reign reign = byPartition[partition];
      boolean changed = reign == null || reign.assignment().revision() != assignment.revision();
      if (reign == null) {
        long notBeforeNanos =
            assignment.handedOver() ? shard.nowNanos() : leasedUntilNanos.applyAsLong(partition);
        reign =
            byPartition[partition] =
                new Reign(shard, partition, assignment, notBeforeNanos, this::touch);
        reigns.add(reign);
      }
      if (changed) {
        reign.follow(assignment, id -> linkTo(shard.map().member(id), partition));
        reign.tryToEstablish();
      }
      reign.followers().forEach(follower -> used.add(follower.link));
    });
    links.stream().filter(link -> !used.contains(link)).forEach(BackupLink::hangUp);
    linksByName.values().retainAll(used);
    links.clear();
    links.addAll(linksByName.values());
    links.forEach(link -> link.setPeer(shard.map().member(link.peerId())));
    links.forEach(link -> link.tick(dialer, 0));
    proposalsChanged = reviewDue = acked = true;
  }

  private BackupLink linkTo(Member peer, int partition) {
    int peerShard = peer.shardOf(partition);
    return linksByName.computeIfAbsent(
        new LinkName(peer.profile().run(), peerShard),
        _ -> new BackupLink(shard, this, peer, peerShard));
  }

  // Clients

  /** Reads a partition's reign, so that the CPU has it at hand for {@link #execute}. */
  public void announce(int partition) {
    Reign reign = byPartition[partition];
    touched ^= reign != null && reign.holdsAny();
  }

  /** Returns false if this node is not the key's primary. */
  public boolean execute(int partition, KeyRequest request) {
    Reign reign = byPartition[partition];
    if (reign != null) {
      requests.execute(reign, request);
    }
    return reign != null;
  }

  /** Ends the shard's pause, and lets what it has held run. */
  public void resumeWrites() {
    shard.pause().end();
    acked = true;
  }

  /**
   * Unlike other writes, evictions do not wait for a backup's backlog, which may be waiting for
   * them.
   *
   * @param isAwaited whether it does wait. Those pass a pause too, which cannot find the partition
   *     still until the backlog is flushed.
   */
  public boolean acceptsEvictions(int partition, boolean isAwaited) {
    Reign reign = byPartition[partition];
    return reign != null
        && reign.admits(false)
        && (isAwaited || !shard.pause().isOn())
        && !reign.hasTooFewCopies();
  }

  public boolean acceptsWrites(int partition) {
    Reign reign = byPartition[partition];
    return reign != null && reign.admits(true) && !reign.hasTooFewCopies();
  }

  /**
   * Says whether this node has served a partition since a sequence number, once all that it shows
   * of it is committed.
   */
  public void vouch(
      int partition, long sinceSequence, KeyRequest.Level level, Consumer<Boolean> verdict) {
    Reign reign = byPartition[partition];
    if (reign == null || !reign.hasServedSince(sinceSequence)) {
      verdict.accept(false);
      return;
    }
    Waiter waiter =
        new Waiter() {
          @Override
          void release(boolean isVouched) {
            verdict.accept(
                isVouched && !(level == KeyRequest.Level.WRITE && reign.hasTooFewCopies()));
          }
        };
    waiter.flushed = reign.lastWritten();
    waiter.deadlineNanos = tickNanos + Requests.VOUCH_NANOS;
    reign.await(waiter, level);
  }

  /** Whether {@link #vouch} would say yes to a read without waiting. A query asks of thousands. */
  public boolean vouchesAtOnce(int partition, long sinceSequence) {
    Reign reign = byPartition[partition];
    return reign != null && reign.hasServedSince(sinceSequence) && reign.mayShowAll();
  }

  /** Streams a version that this shard has just stamped. */
  public void onWrite(StoredRecord record, DirectBuffer body) {
    Reign reign = byPartition[shard.partitionOf(record.label().digest())];
    invariant(reign != null, "a node writes a partition of which it is not the primary");
    requireNonNull(reign).onWrite(scratch.of(record, body));
  }

  /** Mends a key from another copy, if it is damaged here and this node is its primary. */
  public void mend(Digest key, Runnable then) {
    mender.check(key, then);
  }

  // For the parts of this package

  @Nullable Reign reignOf(int partition) {
    return partition < byPartition.length ? byPartition[partition] : null;
  }

  Mender mender() {
    return mender;
  }

  void countCopied(int bytes) {
    copiedBytes += bytes;
  }

  int nextSession() {
    return ++lastSession;
  }

  long tickNanos() {
    return tickNanos;
  }

  private void touch(Reign reign) {
    if (!reign.isBusy) {
      reign.isBusy = true;
      busy.add(reign);
    }
  }

  /** Has the next poll look at every reign. Returns true, as there is more to do. */
  boolean review() {
    reviewDue = true;
    return true;
  }

  void onAck(boolean hasNewMap) {
    acked = true;
    reviewDue |= hasNewMap;
  }

  void requireCopy(Follower follower) {
    follower.state = Follower.State.NEEDS_COPY;
    follower.isSettled = false;
    follower.bookmark = null;
    reviewDue = true;
  }

  void onDisconnected(BackupLink link) {
    for (Reign reign : reigns) {
      Follower follower = reign.followerOn(link);
      if (follower != null) {
        follower.onDisconnected(shard.nowNanos());
      }
    }
    mender.onDisconnected(link);
  }

  // The loop

  /** Returns whether there is more to do at once. */
  public boolean poll() {
    if (reviewDue) {
      reviewDue = false;
      steerAll();
    }
    boolean more = false;
    boolean hasLearners = false;
    for (int i = 0; i < links.size(); i++) {
      more |= links.get(i).filling().pollListed();
      hasLearners |= links.get(i).filling().hasLearners();
    }
    more |= filling.runIf(hasLearners);
    more |= releaseAcked();
    if (proposalsChanged) {
      proposalsChanged = false;
      onProposals.accept(proposals());
    }
    for (int i = 0; i < links.size(); i++) {
      if (links.get(i).hasFrame()) {
        commitPoint.awaitFlush();
        links.get(i).send(commitPoint.advance(flushedElsewhere));
      }
    }
    return more || reviewDue;
  }

  private boolean stepLearners() {
    boolean more = false;
    for (int i = 0; i < links.size(); i++) {
      more |= links.get(i).filling().stepLearners();
    }
    return more;
  }

  /** Lets go what acks have made ready. Returns whether storage was given work. */
  boolean releaseAcked() {
    if (!acked) {
      return false;
    }
    acked = false;
    long least = shard.store().stamps().last();
    List<Reign> resuming = List.of();
    int kept = 0;
    for (int i = 0; i < busy.size(); i++) {
      Reign reign = busy.get(i);
      if (!reign.hasEnded()) {
        reign.tryToEstablish();
        boolean waits = reign.takeVouched(vouched);
        long committed = reign.committed();
        boolean uncommitted = committed < reign.lastWritten();
        least = uncommitted ? Math.min(least, committed) : least;
        if (reign.holdsAny() && reign.admits(true)) {
          resuming = resuming.isEmpty() ? new ArrayList<>() : resuming;
          resuming.add(reign);
        }
        if (reign.isYielding()) {
          proposalsChanged |= steering.steer(reign, commitPoint.flushedHere());
        }
        reign.isBusy =
            waits
                || uncommitted
                || reign.holdsAny()
                || !reign.isEstablished()
                || reign.isYielding();
        if (reign.isBusy) {
          busy.set(kept++, reign);
        }
      }
    }
    while (busy.size() > kept) {
      busy.removeLast();
    }
    flushedElsewhere = least;
    boolean released = !vouched.isEmpty();
    for (int i = 0; i < vouched.size(); i++) {
      vouched.get(i).release(true);
    }
    vouched.clear();
    resuming.forEach(requests::resume);
    return released || !resuming.isEmpty();
  }

  private void steerAll() {
    links.forEach(link -> link.filling().beginOffers());
    steering.beginRound(reigns, links);
    commitPoint.awaitFlush();
    long committed = commitPoint.advance(flushedElsewhere).sequence();
    for (Reign reign : reigns) {
      if (!reign.followers().isEmpty() || !reign.assignment().stale().isEmpty()) {
        proposalsChanged |= steering.steer(reign, commitPoint.flushedHere());
      }
      for (Follower follower : reign.followers()) {
        follower.link.filling().offer(follower);
        if (follower.hasDrained(tickNanos)) {
          follower.becomeWhole(shard.store().stamps().next(), tickNanos);
        }
        if (!follower.isSettled && follower.isCaughtUp() && committed >= follower.wholeAt) {
          follower.isSettled = true;
          follower.bookmark = null;
          follower.link.out().settle(reign.partition());
        }
      }
    }
    links.forEach(link -> link.filling().endOffers());
  }

  private List<Proposal.Batch> proposals() {
    Map<Proposal, List<Integer>> alike = new LinkedHashMap<>();
    for (Reign reign : reigns) {
      Optional.ofNullable(reign.proposal())
          .ifPresent(proposal ->
              alike.computeIfAbsent(proposal, _ -> new ArrayList<>()).add(reign.partition()));
    }
    return alike.entrySet().stream()
        .map(entry -> new Proposal.Batch(entry.getKey(), entry.getValue()))
        .toList();
  }

  public void tick() {
    long gapNanos = shard.nowNanos() - tickNanos;
    tickNanos += gapNanos;

    links.forEach(link -> link.tick(dialer, gapNanos > OWN_PAUSE_NANOS ? gapNanos : 0));
    List.copyOf(busy).forEach(reign -> reign.expire(tickNanos));
    commitPoint.awaitFlush();
    advanceMarks();
    reviewDue = acked = true;
  }

  private void advanceMarks() {
    Stamp point = commitPoint.advance(flushedElsewhere);
    for (Reign reign : reigns) {
      if (point.sequence() >= reign.startSequence()) {
        shard.store().marks().advance(reign.partition(), point);
      }
    }
  }

  public long records() {
    return reigns.stream().mapToLong(reign -> shard.store().recordsIn(reign.partition())).sum();
  }

  public boolean areEstablished() {
    return reigns.stream().allMatch(Reign::isEstablished);
  }

  /** How long the device has kept a flush waiting. */
  public long stalledNanos() {
    return commitPoint.stalledNanos();
  }

  public Health health() {
    SortedSet<String> silent = new TreeSet<>();
    links.stream()
        .filter(link -> link.peer().isRunning() && link.isSilent())
        .forEach(link -> silent.add(link.peerId()));
    int halted = links.isEmpty() ? 0 : (int) reigns.stream().filter(Reign::isHalted).count();
    return new Health(silent, halted, copiedBytes, mender.mended());
  }

  /** Frees its buffers, and answers nothing. */
  public void close() {
    links.forEach(BackupLink::free);
  }

  /** Ends every reign and closes every connection. */
  public void stop() {
    end(reign -> true);
    links.forEach(BackupLink::hangUp);
    links.clear();
    linksByName.clear();
  }
}
