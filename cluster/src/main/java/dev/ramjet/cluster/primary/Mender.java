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
import java.util.Iterator;
import java.util.Optional;
import org.agrona.collections.Int2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Mends a damaged record on any copy: the primary finds an intact one, and writes it again to all.
 */
final class Mender {
  private final LocalShard shard;
  private final Primaries primaries;
  private final Int2ObjectHashMap<Mend> asking = new Int2ObjectHashMap<>();
  private int lastRequest;
  private long mended;

  Mender(LocalShard shard, Primaries primaries) {
    this.shard = shard;
    this.primaries = primaries;
  }

  /** Asks the followers in turn for the version with this stamp. Runs {@code then} either way. */
  void mend(Digest key, Stamp stamp, Runnable then) {
    Reign reign = primaries.reignOf(shard.partitionOf(key));
    if (reign == null) {
      then.run();
    } else {
      new Mend(reign, key, stamp, then).askNext();
    }
  }

  /** Writes a key again, after mending it if it is damaged here too. */
  void writeAgain(Digest key) {
    writeAgain(key, true, () -> {});
  }

  /** Mends a key if it is damaged here. */
  void check(Digest key, Runnable then) {
    writeAgain(key, false, then);
  }

  /** The same, but never before the operations that are in line for the key have decided. */
  void checkInTurn(Reign reign, Digest key, Runnable then) {
    writeAgain(reign, key, false, then);
  }

  private void writeAgain(Digest key, boolean evenIfIntact, Runnable then) {
    Reign reign = primaries.reignOf(shard.partitionOf(key));
    if (reign == null || reign.followers().isEmpty()) {
      then.run();
    } else {
      writeAgain(reign, key, evenIfIntact, then);
    }
  }

  private void writeAgain(Reign reign, Digest key, boolean evenIfIntact, Runnable then) {
    Digest own = new Digest().set(key);
    shard
        .store()
        .execute(
            new Operation() {
              private @Nullable Stamp damaged;

              @Override
              public Digest key() {
                return own;
              }

              @Override
              public void decide(@Nullable StoredRecord current, Change change) {
                if (current != null && current.label().kind() == RecordKind.DAMAGED) {
                  damaged = current.label().stamp();
                } else if (current != null && evenIfIntact && !reign.hasEnded()) {
                  change.repeat(current);
                }
              }

              @Override
              public void finish(Outcome outcome) {
                if (damaged == null) {
                  then.run();
                } else {
                  mend(own, damaged, then);
                }
              }
            });
  }

  void onFetched(int request, @Nullable Version version) {
    Optional.ofNullable(asking.remove(request)).ifPresent(mend -> mend.onAnswer(version));
  }

  void onDisconnected(BackupLink link) {
    asking.keySet().stream()
        .toList()
        .forEach(request -> {
          Mend mend = asking.get(request);
          if (mend != null && mend.asked == link) {
            onFetched(request, null);
          }
        });
  }

  long mended() {
    return mended;
  }

  private final class Mend implements Operation {
    private final Reign reign;
    private final Digest key;
    private final Stamp stamp;
    private final Runnable then;
    private final Iterator<BackupLink> links;
    private @Nullable BackupLink asked;
    private @Nullable Version intact;
    private boolean writes;

    Mend(Reign reign, Digest key, Stamp stamp, Runnable then) {
      this.reign = reign;
      this.key = new Digest().set(key);
      this.stamp = stamp;
      this.then = then;
      links = reign.followers().stream().map(follower -> follower.link).toList().iterator();
    }

    void askNext() {
      while (links.hasNext()) {
        asked = links.next();
        if (asked.isConnected()) {
          asking.put(++lastRequest, this);
          asked.out().fetch(lastRequest, key);
          return;
        }
      }
      then.run();
    }

    void onAnswer(@Nullable Version version) {
      if (version != null && version.stamp().equals(stamp)) {
        intact = version.copy();
        shard.store().execute(this);
      } else {
        askNext();
      }
    }

    @Override
    public Digest key() {
      return key;
    }

    @Override
    public void decide(@Nullable StoredRecord current, Change change) {
      writes = current != null && current.label().stamp().equals(stamp) && !reign.hasEnded();
      if (writes) {
        requireNonNull(intact).rewrite(change);
      }
    }

    @Override
    public void finish(Outcome outcome) {
      mended += writes && outcome == Outcome.OK ? 1 : 0;
      then.run();
    }
  }
}
