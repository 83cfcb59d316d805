package dev.ramjet.cluster.backup;

import static java.util.Objects.requireNonNull;

import dev.ramjet.cluster.map.Assignment;
import dev.ramjet.cluster.replica.KeyRequest;
import dev.ramjet.cluster.replica.Lease;
import dev.ramjet.cluster.replica.LocalShard;
import dev.ramjet.cluster.stream.Wire;
import dev.ramjet.storage.access.Clearing;
import dev.ramjet.storage.eviction.Copies;
import dev.ramjet.storage.format.Digest;
import dev.ramjet.storage.format.Stamp;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Knows which primary each of a shard's partitions follows, and what leases it has given. */
public final class Backups {
  private final LocalShard shard;
  private final @Nullable Session[] sessions;
  private final long[] leasedUntilNanos;
  private final List<PrimaryLink> links = new ArrayList<>();
  private final BitSet released = new BitSet();

  /** The partitions of which a full copy began in this run, and was not dropped since. */
  private final BitSet copyBegun = new BitSet();

  public Backups(LocalShard shard) {
    this.shard = shard;
    sessions = new Session[shard.rules().partitionCount()];
    leasedUntilNanos = new long[sessions.length];
    // The run before this one may have given a lease just now.
    Arrays.fill(leasedUntilNanos, shard.nowNanos() + Lease.GIVEN_NANOS);
  }

  /** Takes a connection from one run of another node. */
  public Wire.Listener accept(String peerId, long peerRun, Wire wire) {
    links.add(new PrimaryLink(shard, this, peerId, peerRun, wire));
    return links.getLast();
  }

  /** Stops following deposed primaries, and drops the partitions that belong elsewhere now. */
  public void onMap() {
    shard.forEachPartition(partition -> {
      Session session = sessions[partition];
      if (session != null && !isCurrent(session)) {
        refuse(session);
      }
      boolean wasReleased = released.get(partition);
      released.set(partition, belongsElsewhere(partition));
      if (released.get(partition) && !wasReleased) {
        copyBegun.clear(partition);
        shard.store().clear(Clearing.release(partition, () -> released.get(partition)));
      }
    });
  }

  private boolean belongsElsewhere(int partition) {
    Assignment assignment = shard.assignment(partition);
    return assignment != null && !assignment.names(shard.nodeId());
  }

  private boolean isCurrent(Session session) {
    Assignment assignment =
        shard.owns(session.partition) ? shard.assignment(session.partition) : null;
    return assignment != null
        && assignment.epoch() == session.epoch
        && assignment.names(shard.nodeId())
        && session.link.isFrom(shard.map().member(assignment.primary()));
  }

  /** Returns whether the map agrees. If so, the session takes the place of any other. */
  boolean open(Session session) {
    if (!isCurrent(session)) {
      return false;
    }
    Session old = sessions[session.partition];
    if (old != null) {
      refuse(old);
    }
    sessions[session.partition] = session;
    return true;
  }

  void onWiped(Session session) {
    session.onWiped();
    copyBegun.set(session.partition);
  }

  /** A primary that has skipped a map cannot know that this node dropped what it had copied. */
  Stamp markOf(int partition, Stamp copiedThrough) {
    Stamp stored = shard.store().marks().of(partition);
    return copyBegun.get(partition) ? Stamp.later(stored, copiedThrough) : stored;
  }

  @Nullable Session sessionOf(int partition) {
    return partition < sessions.length ? sessions[partition] : null;
  }

  void refuse(Session session) {
    if (session.isOpen) {
      close(session);
      session.link.out().refuse(session.number, session.partition);
    }
  }

  void close(Session session) {
    advanceMark(session);
    session.isOpen = false;
    sessions[session.partition] = null;
    long untilNanos = session.link.lastFrameNanos() + Lease.GIVEN_NANOS;
    if (untilNanos - leasedUntilNanos[session.partition] > 0) {
      leasedUntilNanos[session.partition] = untilNanos;
    }
  }

  void onClosed(PrimaryLink link) {
    forEachSession(session -> {
      if (session.link == link) {
        close(session);
      }
    });
  }

  private void forEachSession(Consumer<Session> action) {
    shard.forEachPartition(partition -> {
      Session session = sessions[partition];
      if (session != null) {
        action.accept(session);
      }
    });
  }

  private void advanceMark(Session session) {
    if (session.isSettled) {
      shard.store().marks().advance(session.partition, session.link.commit());
    }
  }

  /** Until when an earlier primary may be serving reads on this copy's word. */
  public long leasedUntilNanos(int partition) {
    return leasedUntilNanos[partition];
  }

  /** Runs a read on this copy, if it is up to date. Returns false if the primary must. */
  public boolean read(int partition, KeyRequest request) {
    Session session = sessions[partition];
    if (session == null || !session.isSettled) {
      return false;
    }
    shard.store().execute(new CopyRead(session, request, shard.rules().strong()));
    return true;
  }

  /** Asks the primary for a key whose record is damaged here. */
  public void onDamage(Digest key) {
    Session session = sessions[shard.partitionOf(key)];
    if (session != null) {
      session.link.out().damaged(key);
    }
  }

  /** Whether the partition's primary can be asked for evictions, and is likely to agree. */
  public boolean mayAskToEvict(int partition) {
    return sessions[partition] != null
        && requireNonNull(shard.assignment(partition)).inSync().size() >= shard.rules().minCopies();
  }

  public void askToEvict(Digest key, Stamp version, boolean isAwaited, Copies.Verdict verdict) {
    Session session = sessions[shard.partitionOf(key)];
    if (session == null) {
      verdict.onEnded(false);
    } else {
      session.link.askToEvict(key, version, isAwaited, verdict);
    }
  }

  /** Returns whether there is more to do at once. */
  public boolean poll() {
    boolean more = false;
    for (int i = 0; i < links.size(); i++) {
      more |= links.get(i).poll();
    }
    return more;
  }

  public void tick() {
    if (!links.isEmpty()) {
      forEachSession(this::advanceMark);
      links.forEach(PrimaryLink::tick);
      links.removeIf(PrimaryLink::isDrained);
    }
  }

  /** Closes every connection. */
  public void stop() {
    links.forEach(PrimaryLink::hangUp);
  }

  /** Frees its buffers, once storage has ended. */
  public void close() {
    links.forEach(PrimaryLink::free);
  }
}
