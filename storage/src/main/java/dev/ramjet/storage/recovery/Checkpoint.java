package dev.ramjet.storage.recovery;

import dev.ramjet.storage.format.Geometry;
import dev.ramjet.storage.format.IndexEntry;
import dev.ramjet.storage.format.IndexPage;
import dev.ramjet.storage.format.LogPosition;
import dev.ramjet.storage.format.SegmentHeader;
import dev.ramjet.storage.format.Superblock;
import dev.ramjet.storage.index.Entries;
import dev.ramjet.storage.index.ShardSets;
import dev.ramjet.storage.indexfile.IndexFiles;
import dev.ramjet.storage.log.Segment;
import dev.ramjet.storage.log.SegmentPool;
import dev.ramjet.storage.log.ShardLog;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.agrona.DirectBuffer;
import org.agrona.collections.Int2IntHashMap;

/**
 * The checkpoint that a restart starts from, or none. It knows which part of the log it covers. An
 * entry counts only if it points into that part: the others were replaced, or will be replayed.
 */
final class Checkpoint implements AutoCloseable {
  private static final int BUFFER_PAGES = 512;
  private static final int DROPPED = -2;

  private final SegmentPool pool;
  private final List<CheckpointFile> files = new ArrayList<>();
  private final List<CheckpointFile.Start> starts = new ArrayList<>();

  /** The use of each segment; later than any for one that is not in the log. */
  private final long[] uses;

  Checkpoint(SegmentPool pool, List<Segment> log) {
    this.pool = pool;
    Geometry geometry = pool.geometry();
    int last = log.stream().mapToInt(s -> geometry.segmentOf(s.address())).max().orElse(0);
    uses = new long[last + 1];
    Arrays.fill(uses, Long.MAX_VALUE);
    log.forEach(segment -> uses[geometry.segmentOf(segment.address())] = segment.use());
  }

  /** Until this is called it is no checkpoint, and covers nothing. */
  void open(Superblock.CheckpointRef named, IndexFiles folder, int tagBits, Lanes lanes)
      throws IOException {
    int chunkPages = Math.max(16, BUFFER_PAGES / named.shardCount());
    for (int shard = 0; shard < named.shardCount(); shard++) {
      long fileId = IndexPage.fileId(named.id(), shard);
      files.add(
          new CheckpointFile(
              folder.of(shard, named.side()), fileId, chunkPages, lanes.diskOf(shard)));
      starts.add(files.getLast().readStart(tagBits));
    }
  }

  boolean isOpen() {
    return !files.isEmpty();
  }

  /** The offset in a log segment from which its records must be replayed. */
  int coveredBytes(Segment segment) {
    if (!isOpen()) {
      return 0;
    }
    int epoch = SegmentHeader.epochOf(starts.getFirst().position().lastUse());
    int segmentEpoch = SegmentHeader.epochOf(segment.use());
    if (segmentEpoch != epoch) {
      return segmentEpoch < epoch ? Integer.MAX_VALUE : 0;
    }
    return starts.get(segment.header().shard()).position().coveredBytes(segment.use());
  }

  boolean covers(Segment segment) {
    return coveredBytes(segment) == Integer.MAX_VALUE;
  }

  /**
   * Adds a piece's next entries that the tail has left current, counted into {@code sets}. It stops
   * at {@code endTag}, or once it has {@code most} and the tag changes, and returns the tag that it
   * has reached. The pieces of a file must be asked for in order, by its lane.
   */
  long load(
      int partition,
      long endTag,
      int most,
      PartitionTail tail,
      ShardSets sets,
      long nowSeconds,
      Entries into)
      throws UnusableCheckpointException {
    if (!isOpen()) {
      return endTag;
    }
    int shard = ShardLog.ownerOf(partition, files.size());
    CheckpointFile file = files.get(shard);
    CheckpointFile.Start start = starts.get(shard);
    Int2IntHashMap renumbered = new Int2IntHashMap(ShardSets.NONE);
    for (IndexPage page; (page = file.entriesOf(partition)) != null; file.advance()) {
      for (int count = page.entryCount(); file.nextEntry < count; file.nextEntry++) {
        long key = page.entryKey(file.nextEntry);
        long place = page.entryPlace(file.nextEntry);
        long tag = IndexEntry.tag(key);
        if (tag >= endTag || (into.count() >= most && tag != into.tag(into.count() - 1))) {
          return Math.min(tag, endTag);
        }
        if (isCovered(IndexEntry.address(place), start.position())
            && !IndexEntry.has(key, IndexEntry.DELETED)
            && IndexEntry.expiredBySeconds(place, start.timeSeconds()) > nowSeconds
            && !tail.replaces(IndexEntry.address(place))) {
          int setId = countIntoSet(IndexEntry.setId(key), file, tail, sets, renumbered);
          if (setId != DROPPED) {
            into.add(IndexEntry.withSetId(key, setId), place);
          }
        }
      }
    }
    return endTag;
  }

  private boolean isCovered(long address, LogPosition position) {
    int segment = pool.geometry().segmentOf(address);
    return segment < uses.length
        && pool.geometry().offsetOf(address) < position.coveredBytes(uses[segment]);
  }

  private static int countIntoSet(
      int storedId,
      CheckpointFile file,
      PartitionTail tail,
      ShardSets sets,
      Int2IntHashMap renumbered) {
    int id = renumbered.get(storedId);
    if (id == ShardSets.NONE) {
      DirectBuffer name = file.setOf(storedId).bytes();
      id = tail.truncatesCheckpoint(name) ? DROPPED : sets.add(name);
      renumbered.put(storedId, id);
    } else if (id != DROPPED) {
      sets.addTo(id);
    }
    return id;
  }

  @Override
  public void close() {
    files.forEach(CheckpointFile::close);
  }
}
