package dev.ramjet.storage.recovery;

import static dev.ramjet.storage.support.NativeBuffer.BLOCK_BYTES;

import dev.ramjet.storage.device.BadBlocks;
import dev.ramjet.storage.device.Device;
import dev.ramjet.storage.format.ExtentList;
import dev.ramjet.storage.format.IndexEntry;
import dev.ramjet.storage.format.StoredRecord;
import dev.ramjet.storage.format.Superblock;
import dev.ramjet.storage.index.IndexMemory;
import dev.ramjet.storage.index.IndexShape;
import dev.ramjet.storage.indexfile.IndexFiles;
import dev.ramjet.storage.indexfile.IndexParts;
import dev.ramjet.storage.log.Ledger;
import dev.ramjet.storage.log.PartitionMarks;
import dev.ramjet.storage.log.Segment;
import dev.ramjet.storage.log.SegmentPool;
import dev.ramjet.storage.support.NativeBuffer;
import java.io.IOException;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.Executor;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Brings a namespace from its devices to the state in which shards take over. A clean stop, a crash
 * and lost index files all take this one path; they differ only in how long the tail is.
 */
public final class Recovery {
  private static final Logger LOG = LoggerFactory.getLogger(Recovery.class);

  /**
   * How a namespace may be opened.
   *
   * @param acceptLoss whether to go on although damage hides which keys were lost
   * @param randomId for the checkpoint that a flash index starts with
   * @param readers runs blocking work side by side
   */
  public record Terms(
      IndexMemory indexMemory,
      boolean usesCheckpoint,
      boolean acceptLoss,
      long nowSeconds,
      long randomId,
      Executor readers,
      Progress progress) {}

  /**
   * The superblock of the new run, and how many records a restart would now replay.
   *
   * @param lacksReserve whether too few segments are free for all shards to clean one together
   */
  public record Result(Superblock superblock, long tailRecords, boolean lacksReserve) {}

  private final DeviceSet devices;
  private final SegmentPool pool;
  private final List<IndexParts> indexes;
  private final List<Ledger> ledgers;
  private final PartitionMarks marks;
  private final Terms terms;
  private final Superblock.State last;

  public Recovery(
      DeviceSet devices,
      SegmentPool pool,
      List<IndexParts> indexes,
      List<Ledger> ledgers,
      PartitionMarks marks,
      Terms terms) {
    this.marks = marks;
    this.devices = devices;
    this.pool = pool;
    this.indexes = indexes;
    this.ledgers = ledgers;
    this.terms = terms;
    last = devices.superblock().state();
  }

  public Result run(IndexFiles files) throws IOException {
    try (SegmentSurvey survey = new SegmentSurvey(devices, this::onLoss)) {
      terms.progress().report("finding the segments", 0, 1);
      survey.run(devices, pool, terms.readers());
      StoredPartitionTable stored = new StoredPartitionTable(devices);
      boolean usable = isCheckpointValid(survey) && stored.table() != null;
      int fileCount = usable ? last.checkpoint().shardCount() : indexes.size();
      try (Lanes lanes = new Lanes(indexes.size(), fileCount, terms.readers());
          Checkpoint checkpoint = new Checkpoint(pool, survey.log())) {
        if (usable) {
          checkpoint.open(last.checkpoint(), files, shape().tagBits(), lanes);
        }
        return run(survey, stored, checkpoint, lanes, files);
      }
    } finally {
      files.deleteScratch();
    }
  }

  private void onLoss(Segment segment) throws StoreOpenException {
    String problem = segment + " is damaged so badly that the keys of some records may be lost";
    if (!terms.acceptLoss()) {
      throw new StoreOpenException(
          problem
              + "; restore the device from a backup, or start with --accept-loss, after which"
              + " those keys may be missing or show an older value");
    }
    LOG.warn("{}; the loss is accepted", problem);
  }

  private IndexShape shape() {
    return indexes.getFirst().index().shape();
  }

  private Result run(
      SegmentSurvey survey,
      StoredPartitionTable stored,
      Checkpoint checkpoint,
      Lanes lanes,
      IndexFiles files)
      throws IOException {
    boolean flash = terms.indexMemory().isFlash();
    Superblock.CheckpointRef named =
        flash
            ? last.checkpoint().next(terms.randomId(), indexes.size())
            : checkpoint.isOpen() ? last.checkpoint() : Superblock.CheckpointRef.NONE;

    IndexLoader loader =
        new IndexLoader(indexes, marks, terms.indexMemory(), terms.nowSeconds(), lanes);
    if (flash) {
      loader.beginFiles(named, last.epoch() + 1);
    }
    long tailRecords;
    try (Tail tail = new Tail(survey, checkpoint, shape(), terms.indexMemory(), lanes.count())) {
      tail.prepare(files, terms.progress());
      loader.load(checkpoint, tail, pool, stored.table(), terms.progress());
      tailRecords = tail.census().records();
    }
    files.deleteScratch();
    if (flash) {
      loader.endFiles();
    }
    Collection<Segment> unclaimed = claimExtents(survey.extents(), loader.spanning());
    ledgers.forEach(Ledger::publish);
    requireRoomForShards(last.flushedBatches().size());

    for (Device device : devices.devices()) {
      prepare(device);
    }
    stored.replaceBy(marks.snapshot());
    survey.repair(unclaimed, pool);
    for (Segment segment : survey.log()) {
      pool.addClosed(segment, flash || checkpoint.covers(segment));
    }
    Superblock superblock =
        devices.commit(
            new Superblock.State(
                last.epoch() + 1,
                terms.nowSeconds(),
                last.clusterId(),
                named,
                pool.sizes(),
                Collections.nCopies(ledgers.size(), 0L)));
    survey.eraseUndone(pool);
    pool.changed(); // A new file has no segment yet, whose arrival would have said this.
    lanes.completeAll();
    files.deleteFrom(Math.max(indexes.size(), named.shardCount()));
    return new Result(superblock, flash ? 0 : tailRecords, lacksReserve(survey));
  }

  private boolean isCheckpointValid(SegmentSurvey survey) {
    return terms.usesCheckpoint()
        && !last.checkpoint().equals(Superblock.CheckpointRef.NONE)
        && !terms.acceptLoss()
        && !survey.undoesCopies()
        && devices.keepsAddresses(pool.sizes());
  }

  private boolean lacksReserve(SegmentSurvey survey) {
    long usable = pool.capacityCount() - pool.presentCount() + pool.freeCount();
    return indexes.size() > 1
        && usable < pool.plan().cleanersReserve()
        && survey.log().stream().anyMatch(s -> s.header().shardCount() != indexes.size());
  }

  /** Each shard keeps segments back, which a device filled by fewer may not have to spare. */
  private void requireRoomForShards(int lastShardCount) throws StoreOpenException {
    if (ledgers.size() > lastShardCount
        && !pool.plan().canClean(pool.liveBytes(), pool.capacityCount())) {
      throw new StoreOpenException(
          "its devices are too full for %d threads; give it more space, or set threads = %d as before"
              .formatted(ledgers.size(), lastShardCount));
    }
  }

  private static void prepare(Device device) throws StoreOpenException {
    try {
      device.reserve();
      device.flush(); // What a killed process wrote has been read, and may now be served.
    } catch (IOException e) {
      throw new StoreOpenException("cannot use " + device.name() + ": " + e.getMessage(), e);
    }
  }

  /** Ties extents to the current records that list them, and returns the others. */
  private Collection<Segment> claimExtents(
      List<Segment> extents, List<IndexLoader.Spanning> records) throws IOException {
    Map<Long, Segment> unclaimed = new TreeMap<>();
    extents.forEach(extent -> unclaimed.put(extent.use(), extent));
    for (IndexLoader.Spanning spanning : records) {
      List<Segment> claimed =
          extentUses(spanning).stream().map(unclaimed::remove).filter(Objects::nonNull).toList();
      claimed.forEach(pool::addExtent);
      ledgers.get(spanning.shard()).attachExtents(spanning.address(), claimed);
    }
    return unclaimed.values();
  }

  private List<Long> extentUses(IndexLoader.Spanning spanning) throws IOException {
    Segment segment = pool.segmentAt(spanning.address());
    int offset = pool.geometry().offsetOf(spanning.address());
    int first = offset & -BLOCK_BYTES;
    int end = NativeBuffer.wholeBlocks(offset + IndexEntry.sizeBound(spanning.entryKey()));
    int length = Math.min(end, pool.geometry().segmentBytes()) - first;
    try (NativeBuffer bytes = new NativeBuffer(length)) {
      BadBlocks.read(segment.device(), segment.position() + first, bytes, 0, length);
      StoredRecord record = new StoredRecord();
      if (!record.wrapIfIntact(bytes, offset - first, length, segment.seal(), offset)) {
        return List.of(); // Reads of it will report the damage.
      }
      ExtentList list = new ExtentList(record.body());
      return IntStream.range(0, list.count()).mapToObj(list::use).toList();
    }
  }
}
