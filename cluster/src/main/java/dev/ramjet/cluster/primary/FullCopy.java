package dev.ramjet.cluster.primary;

import dev.ramjet.cluster.replica.LocalShard;
import dev.ramjet.storage.access.Outcome;
import dev.ramjet.storage.access.Scan;
import dev.ramjet.storage.format.RecordKind;
import dev.ramjet.storage.format.StoredRecord;
import dev.ramjet.storage.schedule.Priority;
import java.time.Duration;

/**
 * Empties a follower's copy of one partition and sends it every record, while it also gets each new
 * write. A primary whose log is damaged first reads the partition through, so that it empties no
 * copy that it cannot refill.
 */
final class FullCopy implements Scan.Sink {
  private static final long DAMAGED_RETRY_NANOS = Duration.ofSeconds(10).toNanos();

  private final LocalShard shard;
  private final Follower follower;
  private final int session;
  private final KeyJobs jobs;
  private Scan scan;
  private boolean rehearsing;
  private long writtenAtWindow;
  private boolean reading;
  private boolean scanned;

  FullCopy(LocalShard shard, Primaries primaries, Follower follower) {
    this.shard = shard;
    this.follower = follower;
    session = follower.session;
    jobs = new KeyJobs(shard, primaries, follower.link, Priority.HOUSEKEEPING);
    rehearsing = follower.hasDoubtfulSource;
    scan = begin();
  }

  private Scan begin() {
    if (!rehearsing) {
      follower.link.out().wipe(follower.partition(), shard.store().stamps().now());
      follower.state = Follower.State.COPYING;
    }
    return shard.store().scanForCopy(follower.partition());
  }

  boolean isOver() {
    return !follower.isIn(session, rehearsing ? Follower.State.NEEDS_COPY : Follower.State.COPYING);
  }

  /** Returns whether there is more to do at once. */
  boolean poll() {
    boolean started = jobs.poll();
    if (reading || !jobs.isIdle() || isOver()) {
      return started;
    }
    if (scanned && rehearsing) {
      scanned = rehearsing = follower.hasDoubtfulSource = false;
      scan = begin();
      return true;
    }
    if (scanned) {
      follower.onAllSent(shard.store().stamps().next(), shard.nowNanos());
    } else if (jobs.hasRoom() && !follower.link.isFull()) {
      reading = true;
      writtenAtWindow = follower.reign.lastWritten();
      scan.next(Integer.MAX_VALUE, this);
    }
    return started || reading;
  }

  /**
   * If the partition has been written since the window began, the record may no longer be current.
   */
  @Override
  public boolean onRecord(StoredRecord record) {
    if (isOver() || rehearsing) {
      return !isOver();
    }
    if (follower.reign.lastWritten() == writtenAtWindow
        && record.label().kind() == RecordKind.VALUE) {
      jobs.send(record);
    } else {
      jobs.addSending(follower, record.label().digest(), null);
    }
    return true;
  }

  @Override
  public void onWindowEnd(Outcome outcome, boolean finished) {
    reading = false;
    scanned = finished;
    if (outcome != Outcome.OK && !isOver()) {
      follower.hasDoubtfulSource = true;
      follower.close(shard.nowNanos());
      follower.retryAtNanos += DAMAGED_RETRY_NANOS;
    }
  }
}
