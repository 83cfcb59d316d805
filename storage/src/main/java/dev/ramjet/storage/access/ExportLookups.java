package dev.ramjet.storage.access;

import dev.ramjet.storage.format.Digest;
import dev.ramjet.storage.format.RecordKind;
import dev.ramjet.storage.format.Stamp;
import dev.ramjet.storage.format.StoredRecord;
import dev.ramjet.storage.log.ShardLog;
import org.jspecify.annotations.Nullable;

/** Fetches by key the versions that a {@link LogExport} cannot take from its own reads. */
final class ExportLookups {
  private final ShardLog log;
  private final KeyedAccess access;
  private final ExportSink sink;
  private int lookups;

  ExportLookups(ShardLog log, KeyedAccess access, ExportSink sink) {
    this.log = log;
    this.access = access;
    this.sink = sink;
  }

  void start(Digest key, Stamp stamp) {
    lookups++;
    access.execute(new Lookup(key, stamp));
  }

  boolean isIdle() {
    return lookups == 0;
  }

  /** Hands a current version over, or its expiry. */
  void emit(StoredRecord current) {
    if (current.label().isExpiredAt(log.clock().expiryTimeSeconds())) {
      sink.onDelete(current.label().digest());
    } else {
      sink.onRecord(current);
    }
  }

  /**
   * Fetches one version of a key, wherever it is, if it is current. A later one has a label of its
   * own, and may be far larger than the batch has allowed for.
   */
  private final class Lookup implements Operation {
    private final Digest key;
    private final Stamp stamp;
    private boolean damaged;
    private boolean mendTried;

    Lookup(Digest key, Stamp stamp) {
      this.stamp = stamp;
      this.key = new Digest().set(key);
    }

    @Override
    public Digest key() {
      return key;
    }

    @Override
    public void decide(@Nullable StoredRecord current, Change change) {
      if (current == null) {
        sink.onDelete(key);
      } else if (!current.label().isAfter(stamp)) {
        damaged = current.label().kind() == RecordKind.DAMAGED;
        if (!damaged) {
          emit(current);
        }
      }
    }

    @Override
    public void finish(Outcome outcome) {
      if (damaged && !mendTried) {
        damaged = false;
        mendTried = true;
        sink.mend(key, () -> access.execute(this));
        return;
      }
      if (damaged || outcome == Outcome.UNREADABLE) {
        sink.onLost(key, outcome);
      }
      lookups--;
    }
  }
}
