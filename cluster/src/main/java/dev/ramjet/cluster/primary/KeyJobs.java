package dev.ramjet.cluster.primary;

import static java.util.Objects.requireNonNull;

import dev.ramjet.cluster.replica.LocalShard;
import dev.ramjet.cluster.stream.Version;
import dev.ramjet.storage.access.Change;
import dev.ramjet.storage.access.Operation;
import dev.ramjet.storage.access.Outcome;
import dev.ramjet.storage.format.Digest;
import dev.ramjet.storage.format.RecordKind;
import dev.ramjet.storage.format.Stamp;
import dev.ramjet.storage.format.StoredRecord;
import dev.ramjet.storage.schedule.Priority;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * Looks up keys for followers, a bounded number at a time. Each job sees the key's current version
 * and acts in the same step, so what it sends takes its right place among the new writes.
 */
final class KeyJobs {
  private static final int MOST_AT_ONCE = 64;

  /** What to do with a key's current record, or with none. */
  interface Step {
    void run(@Nullable StoredRecord current, Change change);
  }

  private final LocalShard shard;
  private final Primaries primaries;
  private final BackupLink link;
  private final Priority priority;
  private final ArrayDeque<Job> queue = new ArrayDeque<>();
  private final Version scratch = new Version();
  private int running;

  KeyJobs(LocalShard shard, Primaries primaries, BackupLink link, Priority priority) {
    this.shard = shard;
    this.primaries = primaries;
    this.link = link;
    this.priority = priority;
  }

  /** The job is dropped if the follower's session ends. If it fails, it ends the session. */
  void add(Follower follower, Digest key, Step step) {
    queue.add(new Job(follower, new Digest().set(key), step));
  }

  /**
   * Adds a job that sends the key's version or, if it has none and a stamp is given, a tombstone.
   */
  void addSending(Follower follower, Digest key, @Nullable Stamp ifAbsent) {
    Digest own = new Digest().set(key);
    add(
        follower,
        own,
        (current, change) -> {
          if (current != null) {
            send(current);
          } else if (ifAbsent != null) {

            link.out().version(scratch.ofTombstone(own, ifAbsent));
          }
        });
  }

  void send(StoredRecord current) {
    primaries.countCopied(current.label().recordBytes());
    link.out().version(scratch.of(current, current.body()).afterGap());
  }

  boolean hasRoom() {
    return link.hasRoomForFilling();
  }

  boolean wantsMore() {
    return queue.size() < MOST_AT_ONCE;
  }

  boolean isIdle() {
    return running == 0 && queue.isEmpty();
  }

  /** Returns whether it started any. */
  boolean poll() {
    int started = 0;
    for (;
        started < MOST_AT_ONCE && running < MOST_AT_ONCE && !queue.isEmpty() && hasRoom();
        started++) {
      running++;
      shard.store().execute(queue.remove());
    }
    return started > 0;
  }

  private final class Job implements Operation {
    private final Follower follower;
    private final int session;
    private final Digest key;
    private final Step step;
    private @Nullable Stamp damaged;
    private boolean mendTried;
    private boolean postponed;

    Job(Follower follower, Digest key, Step step) {
      this.follower = follower;
      this.key = key;
      this.step = step;
      session = follower.session;
    }

    @Override
    public Digest key() {
      return key;
    }

    @Override
    public Priority priority() {
      return priority;
    }

    @Override
    public void decide(@Nullable StoredRecord current, Change change) {
      boolean isDamaged = current != null && current.label().kind() == RecordKind.DAMAGED;
      damaged = isDamaged && !mendTried ? requireNonNull(current).label().stamp() : null;
      postponed = link.isCongested();
      if (follower.session == session && damaged == null && !postponed) {
        step.run(current, change);
      }
    }

    @Override
    public void finish(Outcome outcome) {
      if (follower.session != session) {
        running--;
      } else if (outcome != Outcome.OK) {
        running--;
        follower.close(shard.nowNanos());
      } else if (damaged != null) {
        mendTried = true;
        primaries.mender().mend(key, damaged, this::requeue);
      } else if (postponed) {
        requeue();
      } else {
        running--;
      }
    }

    private void requeue() {
      running--;
      queue.add(this);
    }
  }
}
