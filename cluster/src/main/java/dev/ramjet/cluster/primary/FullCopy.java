package dev.ramjet.cluster.primary;

import static java.util.Objects.requireNonNull;

import dev.ramjet.cluster.replica.LocalShard;
import dev.ramjet.storage.access.Outcome;
import dev.ramjet.storage.access.Scan;
import dev.ramjet.storage.format.RecordKind;
import dev.ramjet.storage.format.Stamp;
import dev.ramjet.storage.format.StoredRecord;
import dev.ramjet.storage.schedule.Priority;
import java.time.Duration;
import java.util.ArrayDeque;
import org.agrona.collections.LongHashSet;

/**
 * Empties a follower's copy of one partition and sends it every record, while it also gets each new
 * write. A primary whose log is damaged first reads the partition through, so that it empties no
 * copy that it cannot refill.
 *
 * <p>A large partition takes hours, so a copy outlasts a broken link. The follower keeps the last
 * {@link Bookmark} that the backup has flushed. Its stamp then stands for the backup's mark in a
 * {@link CatchUp}, after which the copy goes on. It starts again if that catch-up cannot work, if
 * either side ends the session, or with a new reign or a new run of the backup.
 */
final class FullCopy implements Scan.Sink {
  private static final long DAMAGED_RETRY_NANOS = Duration.ofSeconds(10).toNanos();

  /** The follower has been sent the records before {@code rest}, and each write up to a stamp. */
  record Bookmark(Stamp through, Scan.Start rest) {}

  private final LocalShard shard;
  private final Follower follower;
  private final int session;
  private final KeyJobs jobs;
  private final ArrayDeque<Bookmark> unflushed = new ArrayDeque<>();
  private final LongHashSet writtenInWindow = new LongHashSet();
  private Scan scan;
  private boolean rehearsing;
  private long truncatedAtWindow;
  private boolean reading;
  private boolean scanned;

  FullCopy(LocalShard shard, Primaries primaries, Follower follower) {
    this.shard = shard;
    this.follower = follower;
    session = follower.session;
    jobs = new KeyJobs(shard, primaries, follower.link, Priority.HOUSEKEEPING);
    rehearsing = follower.hasDoubtfulSource;
    scan =
        follower.bookmark == null ? begin() : shard.store().scanForCopy(follower.bookmark.rest());
  }

  private Scan begin() {
    if (!rehearsing) {
      follower.link.out().wipe(follower.partition(), shard.store().stamps().now());
      follower.state = Follower.State.COPYING;
    }
    return shard.store().scanForCopy(new Scan.Start(follower.partition(), null));
  }

  boolean isOver() {
    return !follower.isIn(session, rehearsing ? Follower.State.NEEDS_COPY : Follower.State.COPYING);
  }

  /** Returns whether there is more to do at once. */
  boolean poll() {
    boolean started = jobs.poll();
    advanceBookmark();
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
      beginWindow();
    }
    return started || reading;
  }

  /**
   * An ack counts only while the session lasts: a backup refuses before it acks what it left out.
   */
  private void advanceBookmark() {
    while (!isOver()
        && !unflushed.isEmpty()
        && unflushed.getFirst().through().sequence() < follower.link.flushedThrough()) {
      follower.bookmark = unflushed.removeFirst();
    }
  }

  private void beginWindow() {
    if (!rehearsing) {
      unflushed.add(new Bookmark(shard.store().stamps().now(), requireNonNull(scan.rest())));
    }
    reading = true;
    truncatedAtWindow = follower.reign.lastTruncation();
    writtenInWindow.clear();
    follower.writtenInWindow = writtenInWindow;
    scan.next(Integer.MAX_VALUE, this);
  }

  /** A record that may have changed since the window began is looked up again. */
  @Override
  public boolean onRecord(StoredRecord record) {
    if (isOver() || rehearsing) {
      return !isOver();
    }
    if (follower.reign.lastTruncation() == truncatedAtWindow
        && !writtenInWindow.contains(record.label().digest().mixed())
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
    if (follower.session == session) {
      follower.writtenInWindow = null;
    }
    scanned = finished;
    if (outcome != Outcome.OK && !isOver()) {
      follower.hasDoubtfulSource = true;
      follower.close(shard.nowNanos());
      follower.retryAtNanos += DAMAGED_RETRY_NANOS;
    }
  }
}
