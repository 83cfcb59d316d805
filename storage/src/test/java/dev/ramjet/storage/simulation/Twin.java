package dev.ramjet.storage.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ramjet.storage.format.Label;
import dev.ramjet.storage.format.RecordKind;
import dev.ramjet.storage.format.StoredRecord;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * What a store may hold, worked out too plainly to be wrong: for each key, the versions that are
 * still possible. There are several only while the fate of a write is unknown, and whatever a
 * client is told narrows them for good.
 */
final class Twin {
  /** One write. Its body follows from its id and length. */
  static final class Version {
    final long id;
    final String set;
    final int bodyBytes;
    final long expiresAtSeconds;
    final long decidedAt;
    final long updatedAtMillis;

    /** By when it had been applied, if it ever was. */
    long settledAt = Long.MAX_VALUE;

    Version(
        long id, String set, int bodyBytes, long expiresAtSeconds, long decidedAt, long nowMillis) {
      this.id = id;
      this.set = set;
      this.bodyBytes = bodyBytes;
      this.expiresAtSeconds = expiresAtSeconds;
      this.decidedAt = decidedAt;
      updatedAtMillis = nowMillis;
    }

    DirectBuffer body() {
      UnsafeBuffer body = new UnsafeBuffer(new byte[bodyBytes]);
      for (int at = 0; at + Long.BYTES <= bodyBytes; at += Long.BYTES) {
        body.putLong(at, id + ((long) at << 32));
      }
      return body;
    }

    boolean hasExpiredBy(long seconds) {
      return expiresAtSeconds != Label.NEVER_EXPIRES && expiresAtSeconds <= seconds;
    }

    @Override
    public String toString() {
      return id == 0 ? "absent" : "#%d in %s until %d".formatted(id, set, expiresAtSeconds);
    }
  }

  /** A truncation of a set or, if that is null, of all. */
  static final class Cut {
    final String set;
    final long beforeMillis;
    final long startedAt;
    long endedAt = Long.MAX_VALUE;
    boolean succeeded;

    Cut(String set, long beforeMillis, long startedAt) {
      this.set = set;
      this.beforeMillis = beforeMillis;
      this.startedAt = startedAt;
    }

    private boolean covers(Version version) {
      return (set == null || set.equals(version.set)) && version.updatedAtMillis < beforeMillis;
    }
  }

  /** When a read began: the moment, and a time that the store's expiry had surely reached. */
  record Start(long moment, long expiredThroughSeconds) {}

  static final Version ABSENT = new Version(0, "", 0, Label.NEVER_EXPIRES, 0, 0);

  private final Map<Integer, List<Version>> possible = new HashMap<>();
  private final Map<Long, Version> byId = new HashMap<>();
  private final List<Cut> cuts = new ArrayList<>();
  private long moment;

  /** Whether any record may go at any time. None may come back. */
  boolean evicts;

  /** Counts events, to say which came first. */
  long moment() {
    return ++moment;
  }

  Version newVersion(String set, int bodyBytes, long expiresAtSeconds, long nowMillis) {
    long id = byId.size() + 1L;
    byId.put(id, new Version(id, set, bodyBytes, expiresAtSeconds, moment(), nowMillis));
    return byId.get(id);
  }

  /** Checks that a record is exactly one that was written, and says which. */
  Version recognize(StoredRecord record) {
    if (record == null) {
      return ABSENT;
    }
    assertThat(record.label().kind()).isEqualTo(RecordKind.VALUE);
    Version version = byId.get(record.body().getLong(0));
    boolean exact =
        version != null
            && version.body().equals(record.body())
            && version.set.equals(Client.text(record.label().set()))
            && version.expiresAtSeconds == record.label().expiresAtSeconds()
            && version.updatedAtMillis == record.updatedAtMillis()
            && (char) version.id == record.generation();
    if (!exact) {
      throw new AssertionError("a record is not as it was written: " + version);
    }
    return version;
  }

  Cut beginCut(String set, long beforeMillis) {
    cuts.add(new Cut(set, beforeMillis, moment()));
    return cuts.getLast();
  }

  void abandonCuts() {
    cuts.forEach(cut -> cut.endedAt = Math.min(cut.endedAt, moment));
  }

  /** A client was told of this version. */
  void saw(int key, Version seen, Start start, long nowSeconds) {
    List<Version> candidates = possibleFor(key);
    boolean explained =
        seen == ABSENT
            ? candidates.stream().anyMatch(version -> mayBeGone(version, nowSeconds))
            : candidates.contains(seen) && !mustBeGone(seen, start);
    if (!explained) {
      throw new AssertionError(
          "key %d showed %s at second %d, but could be %s%s"
              .formatted(
                  key, seen, nowSeconds, candidates, candidates.contains(seen) ? ", gone" : ""));
    }
    candidates.clear();
    candidates.add(seen);
  }

  void wrote(int key, Version version) {
    possibleFor(key).clear();
    mayHaveWritten(key, version);
  }

  void mayHaveWritten(int key, Version version) {
    possibleFor(key).add(version);
    if (version != ABSENT) {
      version.settledAt = moment();
    }
  }

  private boolean mayBeGone(Version version, long nowSeconds) {
    return version == ABSENT
        || evicts
        || version.hasExpiredBy(nowSeconds)
        || cuts.stream().anyMatch(cut -> cut.covers(version) && cut.endedAt > version.decidedAt);
  }

  private boolean mustBeGone(Version version, Start start) {
    return version.hasExpiredBy(start.expiredThroughSeconds())
        || cuts.stream()
            .filter(cut -> cut.succeeded && cut.endedAt < start.moment())
            .anyMatch(cut -> cut.covers(version) && version.settledAt < cut.startedAt);
  }

  private List<Version> possibleFor(int key) {
    return possible.computeIfAbsent(key, _ -> new ArrayList<>(List.of(ABSENT)));
  }
}
