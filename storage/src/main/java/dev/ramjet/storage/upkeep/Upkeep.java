package dev.ramjet.storage.upkeep;

import dev.ramjet.storage.device.DiskQueue;
import dev.ramjet.storage.format.Digest;
import dev.ramjet.storage.indexfile.IndexWriter;
import dev.ramjet.storage.log.CleaningPolicy;
import dev.ramjet.storage.log.Reclaimer;
import dev.ramjet.storage.log.ShardLog;
import dev.ramjet.storage.schedule.Job;
import dev.ramjet.storage.schedule.Priority;
import dev.ramjet.storage.schedule.Scheduler;
import java.util.ArrayDeque;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/** All of one shard's background work on one namespace. */
public final class Upkeep implements AutoCloseable {
  private final ShardLog log;
  private final DiskQueue disk;
  private final ShardCounts counts;
  private final CheckpointSchedule checkpoints;
  private final @Nullable Keeper keeper;
  private final ArrayDeque<Digest> damaged = new ArrayDeque<>();
  private final Reclaimer reclaimer;
  private final Cleaner cleaner;
  private final ExpirySweeper sweeper;
  private final CheckpointWriter checkpointWriter;
  private final Job cleaning;
  private final Job sweeping;
  private final Job truncating;
  private final Job checkpointing;

  public Upkeep(
      ShardLog log,
      IndexWriter indexWriter,
      Scheduler scheduler,
      CleaningPolicy policy,
      ShardCounts counts,
      CheckpointSchedule checkpoints,
      @Nullable Keeper keeper,
      Runnable wakeShards) {
    this.log = log;
    disk = scheduler.disk();
    cleaning = scheduler.newJob(Priority.HOUSEKEEPING, this::stepCleaner);
    checkpointing = scheduler.newJob(Priority.HOUSEKEEPING, this::stepCheckpoint);
    this.counts = counts;
    this.checkpoints = checkpoints;
    this.keeper = keeper;
    reclaimer = new Reclaimer(log, policy);
    cleaner = new Cleaner(log, policy, reclaimer, cleaning.disk(), damaged::add);
    sweeper = new ExpirySweeper(log);
    sweeping = scheduler.newJob(Priority.HOUSEKEEPING, sweeper::poll);
    truncating = scheduler.newJob(Priority.HOUSEKEEPING, new TruncationSweeper(log)::poll);
    checkpointWriter = new CheckpointWriter(log, indexWriter, checkpointing.disk(), wakeShards);
    counts.publish(log);
  }

  public void tick() {
    if (log.fence().isRaised()) {
      return;
    }
    counts.publish(log);
    log.writer().closeSegments(false);
    cleaner.tick();
    sweeper.tick();
    log.indexRoom().tick(counts.records());
    if (keeper != null) {
      keeper.tick();
    }
  }

  /** Gives each job its share, and returns whether another could follow at once. */
  public boolean poll() {
    if (log.fence().isRaised()) {
      return false;
    }
    if (keeper != null) {
      keeper.poll();
    }
    // The cleaner may be waiting for a checkpoint to cover its victims.
    cleaning.setPressing(log.pool().isNearlyOut());
    checkpointing.setPressing(log.pool().isNearlyOut() || log.indexRoom().isNearlyOut());
    long changes = log.index().slotsInRam();
    boolean more = checkpointing.runIf(checkpoints.round() != null);
    more |= log.index().slotsInRam() < changes; // Writers may be waiting for that room.
    more |= cleaning.run();
    more |= sweeping.runIf(sweeper.isSweeping());
    more |= truncating.runIf(log.index().owesTruncation());
    log.indexRoom().poll(disk);
    if (log.indexRoom().wantsMerge()) {
      checkpoints.request();
    }
    log.ledger().retireDeadExtents(reclaimer);
    reclaimer.poll();
    return more;
  }

  private boolean stepCleaner() {
    return cleaner.poll();
  }

  private boolean stepCheckpoint() {
    return checkpointWriter.poll(checkpoints.round());
  }

  /** The next key whose record the cleaner has found damaged, if any. */
  public @Nullable Digest takeDamaged() {
    return damaged.poll();
  }

  public long copiedBytes() {
    return cleaner.copiedBytes();
  }

  public long damagedReads() {
    return cleaner.damagedReads();
  }

  /** Whether none of its I/O is under way. */
  public boolean isIdle() {
    return reclaimer.isIdle()
        && log.indexRoom().isIdle()
        && !cleaner.isReading()
        && !checkpointWriter.isWriting()
        && (keeper == null || keeper.isIdle());
  }

  @Override
  public void close() {
    CloseHelper.closeAll(cleaner, keeper);
  }
}
