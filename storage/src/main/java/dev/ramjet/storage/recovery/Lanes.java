package dev.ramjet.storage.recovery;

import dev.ramjet.storage.device.WaitingDiskQueue;
import dev.ramjet.storage.log.ShardLog;
import java.io.IOException;
import java.math.BigInteger;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.stream.Stream;

/**
 * Deals the partitions out to threads that load the index, so that no two threads share a shard or
 * a file of the checkpoint. That is a thread for each shard, unless their number has changed.
 */
final class Lanes implements AutoCloseable {
  /** A lane waits for I/O that the same pool does, so the lanes must leave it threads. */
  private static final int MOST = 32;

  private final int separateGroups;
  private final Executor threads;
  private final List<WaitingDiskQueue> disks;

  Lanes(int shardCount, int fileCount, Executor threads) {
    this.threads = threads;
    separateGroups = BigInteger.valueOf(shardCount).gcd(BigInteger.valueOf(fileCount)).intValue();
    disks =
        Stream.generate(() -> new WaitingDiskQueue(threads))
            .limit(Math.min(separateGroups, MOST))
            .toList();
  }

  int count() {
    return disks.size();
  }

  /** The lane of a partition, a shard or a file. A partition's is that of its shard and file. */
  int of(int number) {
    return ShardLog.ownerOf(number, separateGroups) % count();
  }

  /** For a shard's or a file's I/O. While the lanes run, only its own lane may use it. */
  WaitingDiskQueue diskOf(int number) {
    return disks.get(of(number));
  }

  void run(SideBySide.Work work) throws IOException {
    SideBySide.run(count(), threads, work);
  }

  void completeAll() {
    disks.forEach(WaitingDiskQueue::completeAll);
  }

  @Override
  public void close() {
    completeAll();
  }
}
