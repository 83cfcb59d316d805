package dev.ramjet.cluster.primary;

import dev.ramjet.cluster.stream.Version;
import java.time.Duration;
import org.agrona.collections.LongHashSet;
import org.jspecify.annotations.Nullable;

/** What a primary knows of one other copy of one partition. */
final class Follower {
  private static final long RETRY_NANOS = Duration.ofMillis(100).toNanos();

  private static final long MOST_DRAINING_NANOS = Duration.ofSeconds(3).toNanos();

  /** How far its session has got. */
  enum State {
    IDLE,
    /** It reports what it holds, and the primary writes what differs again. */
    COMPARING,
    NEEDS_COPY,
    /** It gets each new write, and meanwhile what it has missed. */
    FILLING,
    /** It has been emptied. It gets each new write, and meanwhile every record. */
    COPYING,
    /** It has been sent everything, and no answer waits for it until it keeps up. */
    DRAINING,
    /** It has been sent everything up to {@link #wholeAt}, and each write since. */
    WHOLE
  }

  final Reign reign;
  final BackupLink link;
  State state = State.IDLE;
  int session;

  /** A sequence number. */
  long wholeAt;

  boolean isSettled;

  /** When it had last been sent everything. */
  long sinceNanos;

  /** When it last stopped being caught up. A session that fails before it is does not count. */
  long behindSinceNanos;

  /** Whether the primary's own log has proved damaged while it was being caught up. */
  boolean hasDoubtfulSource;

  long retryAtNanos;

  /** Whether the map has it in sync, or may have by now. */
  boolean isListed;

  /** Whether it knows of a committed write that the primary lacks. */
  boolean contradicts;

  /** Where its full copy would go on after a broken link. Null if it would start again. */
  FullCopy.@Nullable Bookmark bookmark;

  /** While its full copy reads a window: the mixes of the keys that have been written meanwhile. */
  @Nullable LongHashSet writtenInWindow;

  Follower(Reign reign, BackupLink link, long nowNanos) {
    this.reign = reign;
    this.link = link;
    behindSinceNanos = retryAtNanos = nowNanos;
  }

  String id() {
    return link.peerId();
  }

  int partition() {
    return reign.partition();
  }

  boolean isIn(int number, State wanted) {
    return session == number && state == wanted;
  }

  /** Whether its full copy was interrupted, and it has yet to be caught up to go on. */
  boolean isInterrupted() {
    return bookmark != null
        && (state == State.IDLE || state == State.COMPARING || state == State.FILLING);
  }

  void onWrite(Version version) {
    if (getsWrites()) {
      link.out().version(version);
    }
    if (writtenInWindow != null) {
      writtenInWindow.add(version.key().mixed());
    }
  }

  boolean getsWrites() {
    return state == State.FILLING
        || state == State.COPYING
        || state == State.DRAINING
        || state == State.WHOLE;
  }

  /**
   * Whether answers wait for it. They must from before it is proposed as in sync, or it could be
   * promoted while it lacks some of them.
   */
  boolean isAwaited() {
    return isListed || state == State.WHOLE;
  }

  boolean isCaughtUp() {
    return state == State.WHOLE && link.flushedThrough() >= wholeAt;
  }

  long flushedThrough() {
    return isCaughtUp() ? link.flushedThrough() : 0;
  }

  long confirmedThrough() {
    return isCaughtUp() ? link.receivedThrough() : 0;
  }

  /**
   * A backlog, or a process that has just started, would hold up every write that waited for it.
   */
  void onAllSent(long sequence, long nowNanos) {
    enter(isListed ? State.WHOLE : State.DRAINING, sequence, nowNanos);
  }

  /** One that is always slow is waited for all the same, as the partition needs its copy. */
  boolean hasDrained(long nowNanos) {
    return state == State.DRAINING
        && link.filling().admitsLearners()
        && link.flushedThrough() >= wholeAt
        && (link.isPrompt() || nowNanos - sinceNanos > MOST_DRAINING_NANOS);
  }

  void becomeWhole(long sequence, long nowNanos) {
    enter(State.WHOLE, sequence, nowNanos);
  }

  private void enter(State next, long sequence, long nowNanos) {
    state = next;
    wholeAt = sequence;
    sinceNanos = nowNanos;
    link.hurry();
    reign.touch();
  }

  /** Ends its session, telling the backup. */
  void close(long nowNanos) {
    if (state != State.IDLE) {
      link.out().close(partition());
    }
    onClosed(nowNanos);
  }

  void onClosed(long nowNanos) {
    bookmark = null;
    onDisconnected(nowNanos);
  }

  void onDisconnected(long nowNanos) {
    if (isCaughtUp()) {
      behindSinceNanos = nowNanos;
    }
    state = State.IDLE;
    session = 0;
    writtenInWindow = null;
    isSettled = false;
    retryAtNanos = nowNanos + RETRY_NANOS;
    reign.touch();
  }
}
