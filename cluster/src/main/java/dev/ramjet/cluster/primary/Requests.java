package dev.ramjet.cluster.primary;

import static java.util.Objects.requireNonNull;

import dev.ramjet.cluster.replica.KeyRequest;
import dev.ramjet.cluster.replica.LocalShard;
import dev.ramjet.storage.access.Change;
import dev.ramjet.storage.access.Operation;
import dev.ramjet.storage.access.Outcome;
import dev.ramjet.storage.access.Wait;
import dev.ramjet.storage.format.Digest;
import dev.ramjet.storage.format.Label;
import dev.ramjet.storage.format.RecordKind;
import dev.ramjet.storage.format.StoredRecord;
import dev.ramjet.storage.schedule.Priority;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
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

  private record Parked(Reign reign, KeyRequest request, long arrival) {}

  private final LocalShard shard;
  private final Primaries primaries;
  private final ArrayDeque<Task> idleTasks = new ArrayDeque<>();
  private long arrivals;

  /** For each key that is being mended, the requests that wait for that. */
  private final SortedMap<Digest, List<Parked>> behindMends = new TreeMap<>();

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
          !reign.admits(false)
              ? Wait.HANDOVER
              : shard.pause().isOn() ? Wait.WRITE_PAUSE : Wait.BACKLOG);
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
    if (!parkBehindMend(reign, request, arrival)) {
      Task task = idleTasks.isEmpty() ? new Task() : idleTasks.removeLast();
      task.begin(reign, request, arrival, mendTried);
      shard.store().execute(task);
    }
  }

  /** Returns false if the request's key is not being mended. */
  private boolean parkBehindMend(Reign reign, KeyRequest request, long arrival) {
    List<Parked> line = behindMends.get(request.key());
    return line != null && line.add(new Parked(reign, request, arrival));
  }

  /**
   * The mend takes its turn at the key, so by its end no request for the key is left in storage.
   */
  private void mend(Reign reign, Digest key) {
    primaries
        .mender()
        .checkInTurn(
            reign,
            key,
            () ->
                requireNonNull(behindMends.remove(key)).stream()
                    .sorted(Comparator.comparingLong(Parked::arrival))
                    .forEach(each -> start(each.reign(), each.request(), each.arrival(), true)));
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
    private boolean foundDamage;

    void begin(Reign of, KeyRequest asked, long arrivalNumber, boolean wasMendTried) {
      reign = of;
      request = asked;
      key.set(asked.key());
      arrival = arrivalNumber;
      mendTried = wasMendTried;
      written = 0;
      lacksCopies = false;
      foundDamage = false;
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

    @Override
    public void decide(@Nullable StoredRecord current, Change change) {
      Reign of = requireNonNull(reign);
      KeyRequest asked = requireNonNull(request);
      if (!of.admits(writes(asked)) || of.holdsAnyBefore(arrival)) {
        request = null; // Held now rather than at the finish, so that nothing overtakes it.
        hold(of, asked, arrival);
        return;
      }
      Label label = current == null ? null : current.label();
      if (label != null
          && label.kind() == RecordKind.DAMAGED
          && !mendTried
          && !of.followers().isEmpty()) {
        foundDamage = behindMends.putIfAbsent(new Digest().set(key), new ArrayList<>()) == null;
      }
      if (parkBehindMend(of, asked, arrival)) {
        request = null;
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
        of.limitToRoomOfFollowers(change);
      }
    }

    @Override
    public void onWritten(long sequence) {
      written = sequence;
    }

    @Override
    public void finish(Outcome outcome) {
      Reign of = requireNonNull(reign);
      if (request == null) {
        if (foundDamage) {
          mend(of, new Digest().set(key));
        }
        idleTasks.add(this);
      } else if (outcome != Outcome.OK) {
        end().finish(outcome);
      } else if (lacksCopies) {
        end().turnAway(KeyRequest.Detour.TOO_FEW_COPIES);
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
