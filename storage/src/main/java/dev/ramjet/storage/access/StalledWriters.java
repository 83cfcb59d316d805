package dev.ramjet.storage.access;

import dev.ramjet.storage.log.LogWriter;
import dev.ramjet.storage.log.ShardLog;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * Writers that wait for room in the log or the index. This is what slows clients to the device's
 * pace.
 */
final class StalledWriters {
  private final ShardLog log;
  private final LogWriter writer;
  private final VersionWriter versions;
  private final ArrayDeque<Place> line = new ArrayDeque<>();

  /** What the writers that were let go need, and have not taken yet. */
  private long promisedBytes;

  private int promisedExtents;
  private boolean wantsExtents;
  private boolean waitsForSegment;

  StalledWriters(ShardLog log, VersionWriter versions) {
    this.log = log;
    this.versions = versions;
    writer = log.writer();
  }

  boolean isNobodyAhead() {
    return line.isEmpty() && promisedExtents == 0;
  }

  int size() {
    return line.size();
  }

  /** Lets a batch's worth go on at a time, since each may fetch its record again. */
  void poll(boolean isStopped) {
    while (!line.isEmpty()
        && promisedExtents == 0
        && promisedBytes < LogWriter.BATCH_BYTES
        && (isStopped || !mustWait(line.getFirst().need))) {
      line.removeFirst().letGo();
    }
    boolean waited = waitsForSegment;
    waitsForSegment = cause() == Stall.CLEANER;
    if (waited || waitsForSegment) {
      log.pool().setWaiting(log.shard(), waitsForSegment);
    }
    int extents = promisedExtents + (line.isEmpty() ? 0 : line.getFirst().need.extents);
    if (extents > 0 || wantsExtents) {
      wantsExtents = extents > 0;
      log.pool().want(log.shard(), extents);
    }
  }

  private boolean mustWait(VersionWriter.Need need) {
    return log.indexRoom().mustWait(need.addsKey)
        || versions.isWatcherBehind()
        || !(writer.hasRoom(need.purpose, need.setBytes, need.recordBytes(), need.extents)
            || isHopeless(need));
  }

  boolean isHopeless(VersionWriter.Need need) {
    return !writer.isBatchFull(need.purpose) && log.pool().isExhausted();
  }

  /** What the first one waits for; null if there is none, or it is about to go on. */
  @Nullable Stall cause() {
    if (line.isEmpty() || !mustWait(line.getFirst().need)) {
      return null;
    }
    VersionWriter.Need need = line.getFirst().need;
    if (log.indexRoom().mustWait(need.addsKey)) {
      return log.indexRoom().mustWait(false) ? Stall.INDEX_MERGE : Stall.FILE_GROWTH;
    }
    if (versions.isWatcherBehind()) {
      return Stall.SECONDARY_INDEX;
    }
    if (writer.isBatchFull(need.purpose)) {
      return Stall.DEVICE;
    }
    return log.pool().isGrowing() ? Stall.FILE_GROWTH : Stall.CLEANER;
  }

  /** One writer's standing. Reused. */
  final class Place {
    private final VersionWriter.Need need;
    private final Runnable retry;
    private boolean promised;

    Place(VersionWriter.Need need, Runnable retry) {
      this.need = need;
      this.retry = retry;
    }

    void join(boolean atFront) {
      if (atFront) {
        line.addFirst(this);
      } else {
        line.addLast(this);
      }
    }

    private void letGo() {
      promised = true;
      promisedBytes += need.recordBytes();
      promisedExtents += need.extents;
      retry.run();
    }

    /** Returns whether room had been kept for it. Call it before its need changes. */
    boolean releasePromise() {
      if (!promised) {
        return false;
      }
      promised = false;
      promisedBytes -= need.recordBytes();
      promisedExtents -= need.extents;
      return true;
    }
  }
}
