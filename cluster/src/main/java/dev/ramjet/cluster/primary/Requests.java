package dev.ramjet.cluster.primary;

import static java.util.Objects.requireNonNull;

import dev.ramjet.cluster.replica.KeyRequest;
import dev.ramjet.cluster.replica.LocalShard;
import dev.ramjet.cluster.stream.Version;
import dev.ramjet.storage.access.Change;
import dev.ramjet.storage.access.Operation;
import dev.ramjet.storage.access.Outcome;
import dev.ramjet.storage.access.Wait;
import dev.ramjet.storage.format.Digest;
import dev.ramjet.storage.format.Label;
import dev.ramjet.storage.format.RecordKind;
import dev.ramjet.storage.format.Stamp;
import dev.ramjet.storage.format.StoredRecord;
import dev.ramjet.storage.schedule.Priority;
import java.time.Duration;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * Runs clients' requests on a primary: holds them until it serves, and their answers until the
 * backups vouch.
 */
final class Requests {
  /** Longer than a failover, and shorter than a patient client waits. */
  private static final long HOLD_NANOS = Duration.ofSeconds(4).toNanos();

  /** Only a lost control plane keeps a silent backup in sync for this long. */
  static final long VOUCH_NANOS = Duration.ofSeconds(10).toNanos();

  private final LocalShard shard;
  private final Primaries primaries;
  private final ArrayDeque<Task> idleTasks = new ArrayDeque<>();
  private long arrivals;

  /** The task whose change storage is about to write, if it is one of these. */
  private @Nullable Task deciding;

  Requests(LocalShard shard, Primaries primaries) {
    this.shard = shard;
    this.primaries = primaries;
  }

  void execute(Reign reign, KeyRequest request) {
    if (reign.holdsAny() || !reign.admits(writes(request))) {
      hold(reign, request, ++arrivals);
    } else {
      start(reign, request, ++arrivals, false);
    }
  }

  private static boolean writes(KeyRequest request) {
    return request.level() == KeyRequest.Level.WRITE;
  }

  private void hold(Reign reign, KeyRequest request, long arrival) {
    if (reign.hasEnded()) {
      request.turnAway(KeyRequest.Detour.NOT_PRIMARY);
    } else {
      request.onWait(
          !reign.admits(false) ? Wait.HANDOVER : shard.pause().isOn() ? Wait.BACKUP : Wait.BACKLOG);
      reign.hold(new Reign.Held(request, arrival, shard.nowNanos() + HOLD_NANOS));
    }
  }

  /** Runs what a reign has held, for as long as it admits writes. */
  void resume(Reign reign) {
    for (Reign.Held held : reign.takeHeld()) {
      if (reign.holdsAny() || !reign.admits(true)) {
        reign.hold(held);
      } else {
        start(reign, held.request(), held.arrival(), false);
      }
    }
  }

  private void start(Reign reign, KeyRequest request, long arrival, boolean mendTried) {
    Task task = idleTasks.isEmpty() ? new Task() : idleTasks.removeLast();
    task.begin(reign, request, arrival, mendTried);
    shard.store().execute(task);
  }

  /** Storage writes a change in the same step as it was decided, or has it decided again. */
  void onWrite(Version version) {
    if (deciding != null && deciding.isWriting(version)) {
      deciding.written = version.sequence();
    }
    deciding = null;
  }

  /** One request on its way. Reused. */
  private final class Task extends Waiter implements Operation {
    private final Digest key = new Digest();
    private @Nullable Reign reign;
    private @Nullable KeyRequest request;
    private long arrival;
    private long written;
    private boolean mendTried;
    private boolean lacksCopies;
    private @Nullable Stamp damaged;

    void begin(Reign of, KeyRequest asked, long arrivalNumber, boolean wasMendTried) {
      reign = of;
      request = asked;
      key.set(asked.key());
      arrival = arrivalNumber;
      mendTried = wasMendTried;
      written = 0;
      lacksCopies = false;
      damaged = null;
    }

    @Override
    public Digest key() {
      return key;
    }

    @Override
    public void onWait(Wait wait) {
      if (request != null) {
        request.onWait(wait);
      }
    }

    @Override
    public Priority priority() {
      return request == null ? Priority.INTERACTIVE : request.priority();
    }

    boolean isWriting(Version version) {
      return version.kind() != RecordKind.TRUNCATION && version.key().sameAs(key);
    }

    @Override
    public void decide(@Nullable StoredRecord current, Change change) {
      Reign of = requireNonNull(reign);
      KeyRequest asked = requireNonNull(request);
      deciding = null;
      if (!of.admits(writes(asked))) {
        request = null; // Held now rather than at the finish, so that nothing overtakes it.
        hold(of, asked, arrival);
        return;
      }
      Label label = current == null ? null : current.label();
      if (label != null && label.kind() == RecordKind.DAMAGED && !mendTried) {
        damaged = label.stamp();
        return;
      }
      // A missing record may have been deleted by any of the partition's latest writes.
      flushed =
          label == null
              ? of.lastWritten()
              : label.epoch() >= of.assignment().epoch() ? label.sequence() : 0;
      asked.decide(current, change);
      if (change.isWanted() && shard.pause().isOn()) {
        change.cancel(); // A read that would renew a TTL.
        request = null;
        hold(of, asked, arrival);
        return;
      }
      if (label != null && !change.isWanted()) {
        of.onRead(key);
      }
      lacksCopies = change.isWanted() && of.hasTooFewCopies();
      if (lacksCopies) {
        change.cancel();
      } else if (change.isWanted()) {
        deciding = this;
        of.limitToRoomOfFollowers(change);
      }
    }

    @Override
    public void finish(Outcome outcome) {
      deciding = deciding == this ? null : deciding;
      Reign of = requireNonNull(reign);
      if (request == null) {
        idleTasks.add(this);
      } else if (outcome != Outcome.OK) {
        end().finish(outcome);
      } else if (lacksCopies) {
        end().turnAway(KeyRequest.Detour.TOO_FEW_COPIES);
      } else if (damaged != null) {
        primaries.mender().mend(key, damaged, () -> start(of, end(), arrival, true));
      } else {
        flushed = written == 0 ? flushed : written;
        deadlineNanos = primaries.tickNanos() + VOUCH_NANOS;
        if (!of.followers().isEmpty()) {
          request.onWait(Wait.COPIES);
        }
        of.await(this, written == 0 ? request.level() : null);
      }
    }

    @Override
    void release(boolean vouched) {
      Reign of = requireNonNull(reign);
      if (written != 0) {
        // The copies that it waited for may have been dropped instead of flushing it.
        Outcome outcome = vouched && !of.hasTooFewCopies() ? Outcome.OK : Outcome.IN_DOUBT;
        end().finish(outcome);
      } else if (vouched) {
        end().finish(Outcome.OK);
      } else {
        end()
            .turnAway(
                of.hasEnded() ? KeyRequest.Detour.NOT_PRIMARY : KeyRequest.Detour.NOT_CONFIRMED);
      }
    }

    private KeyRequest end() {
      KeyRequest ended = requireNonNull(request);
      request = null;
      idleTasks.add(this);
      return ended;
    }
  }
}
