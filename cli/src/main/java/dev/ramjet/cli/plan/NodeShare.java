package dev.ramjet.cli.plan;

import dev.ramjet.protocol.Partitions;
import dev.ramjet.server.config.MemoryPlan;
import dev.ramjet.storage.format.Geometry;
import dev.ramjet.storage.format.Superblock;
import dev.ramjet.storage.index.IndexMemory;
import dev.ramjet.storage.indexfile.IndexRoom;
import dev.ramjet.storage.log.Segment;
import dev.ramjet.storage.log.SpacePlan;
import java.time.Duration;

/**
 * What the fullest node holds, does and needs.
 *
 * @param recordBytes what its records take on its devices, as {@code data_used_bytes} counts it
 * @param deviceBytes the size that its devices should have
 * @param indexBytes of RAM, as {@code index_used_bytes} counts it
 * @param indexMemoryBytes the least {@code index-memory} of a RAM index; 0 for a flash index, which
 *     needs none
 * @param writtenBytesADay to its disks, by writes, the cleaner and checkpoints
 */
public record NodeShare(
    int partitions,
    long records,
    long recordBytes,
    long deviceBytes,
    long indexFileBytes,
    long indexBytes,
    long indexMemoryBytes,
    long heapBytes,
    long writtenBytesADay,
    long restartSeconds,
    Hardware needs) {
  /** Beyond this, queues make the slowest requests much slower. */
  private static final double BUSY_SHARE = 0.7;

  /** The launcher gives the heap 15% of the memory, of which a third should stay free. */
  private static final int RAM_FOR_A_HEAP_BYTE = 10;

  /** Shares a load among so many nodes, each with a shard for each of its cores. */
  static NodeShare of(Load load, int nodes, long nodeCores) {
    int partitions =
        Math.min(Partitions.COUNT, Math.ceilDiv(Partitions.COUNT * load.copies(), nodes));
    double share = (double) partitions / Partitions.COUNT;
    long records = (long) Math.ceil(load.records() * share);
    int shards = Math.clamp(nodeCores, 1, Superblock.MAX_SHARDS);

    Geometry geometry = Geometry.forCapacity((long) (records / load.fill() * load.bodyBytes()));
    SpacePlan space = new SpacePlan(geometry, shards);
    long bytesEach = space.bytesFor(Load.SET_NAME_BYTES, load.bodyBytes());
    long deviceBytes = space.deviceBytesFor((double) records * bytesEach, load.fill());
    long indexFileBytes = shards * IndexRoom.expectedBytes(Math.ceilDiv(records, shards));

    IndexMemory index = new IndexMemory(load.index(), IndexMemory.FOLLOWS_KEYS);
    long indexBytes = index.expectedBytes(records, partitions);
    long indexMemoryBytes =
        index.isFlash() ? 0 : Math.max(indexBytes, index.bytesNeededFor(records));
    long heapBytes =
        index.expectedHeapBytes(records)
            + deviceBytes / geometry.segmentBytes() * Segment.HEAP_BYTES;
    long ramBytes =
        Math.max(
            MemoryPlan.memoryFor(Math.max(indexBytes, indexMemoryBytes)),
            RAM_FOR_A_HEAP_BYTE * heapBytes);

    double reads = load.requestsASecond() * (1 - load.writeShare()) / nodes;
    double writes = load.requestsASecond() * load.writeShare() * share;
    double writtenBytesASecond =
        writes * appendsAWrite(load.fill()) * (bytesEach + index.writtenBytesAChange(records));
    Measured core = Measured.of(load.index());
    long cores = (long) Math.ceil(core.busyCores(reads, writes, load.valueBytes()) / BUSY_SHARE);
    return new NodeShare(
        partitions,
        records,
        records * bytesEach,
        deviceBytes,
        indexFileBytes,
        indexBytes,
        indexMemoryBytes,
        heapBytes,
        (long) (writtenBytesASecond * Duration.ofDays(1).toSeconds()),
        core.restartSeconds(records),
        new Hardware(deviceBytes + indexFileBytes, ramBytes, Math.max(1, cores)));
  }

  /**
   * A write and the cleaner's copies for it, when keys are overwritten at random. While the log
   * goes round, a segment keeps the share of its records for which {@code live = e^((live - 1) /
   * fill)}.
   */
  private static double appendsAWrite(double fill) {
    double live = 0;
    for (int round = 0; round < 200; round++) {
      live = Math.exp((live - 1) / fill);
    }
    return 1 / (1 - live);
  }
}
