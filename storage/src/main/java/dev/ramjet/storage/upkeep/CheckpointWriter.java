package dev.ramjet.storage.upkeep;

import static java.util.Objects.requireNonNull;

import dev.ramjet.storage.device.DiskQueue;
import dev.ramjet.storage.index.EntryFilter;
import dev.ramjet.storage.index.IndexMerger;
import dev.ramjet.storage.index.ShardIndex;
import dev.ramjet.storage.index.Slice;
import dev.ramjet.storage.indexfile.IndexWriter;
import dev.ramjet.storage.log.ShardLog;
import dev.ramjet.storage.support.LogLimit;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes one shard's part of a checkpoint while the shard goes on serving. For a flash index this
 * is also the merge: each range's changes leave RAM as it is written.
 *
 * <p>It notes the log's position, then writes the index out a range at a time. The ranges may show
 * later writes too, which does no harm: a restart ignores entries that point past the position, and
 * replays the log from there. But what replaced a missing entry must then be in the log, so the
 * shard's part ends with a wait for everything appended so far.
 */
public final class CheckpointWriter {
  private static final Logger LOG = LoggerFactory.getLogger(CheckpointWriter.class);
  private static final int PAGES_A_STEP = 16;
  private static final int RANGES_A_STEP = 64;

  private final ShardLog log;
  private final IndexWriter file;
  private final DiskQueue disk;
  private final Runnable wakeKeeper;
  private final EntryFilter unflushed;
  private final IndexMerger merger;
  private final Slice slice = new Slice();
  private final LogLimit logLimit = new LogLimit();
  private @Nullable CheckpointRound round;
  private boolean active;
  private int partition;
  private long nextTag;

  public CheckpointWriter(ShardLog log, IndexWriter file, DiskQueue disk, Runnable wakeKeeper) {
    this.log = log;
    this.file = file;
    this.disk = disk;
    this.wakeKeeper = wakeKeeper;
    unflushed = log.unflushedEntries();
    merger = new IndexMerger(log.index());
  }

  /** Takes a step of the latest round, and returns whether another could follow at once. */
  public boolean poll(@Nullable CheckpointRound latest) {
    if (latest != null && latest != round) {
      begin(latest);
    }
    if (!active) {
      return false;
    }
    IOException failure = file.failure();
    if (failure != null) {
      fail(failure);
      return false;
    }
    boolean more = isCopying() && copySome();
    file.flush(disk);
    if (file.isDone()) {
      finish();
    }
    return more && !file.isFull();
  }

  private void begin(CheckpointRound latest) {
    round = latest;
    active = true;
    partition = log.shard();
    nextTag = 0;
    log.indexRoom().setMerging(true);
    file.begin(latest.reference(), log.clock().expiryTimeSeconds(), log.writer().position());
    // An entry from before the position has kept its set alive since, and so its id.
    file.addSets(log.index().sets().all());
    endIfAllCopied();
  }

  private boolean isCopying() {
    return partition < log.index().shape().partitionCount();
  }

  /** Returns false if it waits for a read. */
  private boolean copySome() {
    int stepEnd = file.lastPage() + PAGES_A_STEP;
    for (int i = 0; i < RANGES_A_STEP && file.lastPage() < stepEnd && !file.isFull(); i++) {
      if (!log.indexReader().fetchInOrder(partition, nextTag, slice)) {
        return false;
      }
      nextTag = merger.merge(nextTag, slice, log.clock().expiryTimeSeconds(), unflushed, file);
      if (nextTag == ShardIndex.END_OF_TAGS) {
        nextTag = 0;
        partition += log.partitionStep();
        if (endIfAllCopied()) {
          break;
        }
      }
    }
    return true;
  }

  private boolean endIfAllCopied() {
    if (!isCopying()) {
      file.end();
    }
    return !isCopying();
  }

  private void fail(IOException failure) {
    if (log.index().isFlash()) {
      log.fence().raise(file.device(), failure);
      return;
    }
    if (logLimit.admitsLine()) {
      LOG.warn(
          "cannot write {}: {}; no data is at risk, but the next start will be slow unless it has room",
          file.device().name(),
          failure.getMessage());
    }
    requireNonNull(round).fail();
    finish();
  }

  private void finish() {
    CheckpointRound current = requireNonNull(round);
    active = false;
    log.indexRoom().setMerging(false);
    log.writer()
        .afterFlush(
            log.writer().lastBatch(),
            succeeded -> {
              if (succeeded) {
                current.shardDone();
                wakeKeeper.run();
              }
            });
  }

  public boolean isWriting() {
    return file.isWriting();
  }
}
