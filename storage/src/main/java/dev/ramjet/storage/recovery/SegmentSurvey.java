package dev.ramjet.storage.recovery;

import static dev.ramjet.storage.support.NativeBuffer.BLOCK_BYTES;
import static java.util.Objects.requireNonNull;

import dev.ramjet.storage.device.BadBlocks;
import dev.ramjet.storage.format.Geometry;
import dev.ramjet.storage.format.Label;
import dev.ramjet.storage.format.SegmentHeader;
import dev.ramjet.storage.format.SegmentTrailer;
import dev.ramjet.storage.format.SegmentWalk;
import dev.ramjet.storage.format.Summary;
import dev.ramjet.storage.format.Superblock;
import dev.ramjet.storage.log.Segment;
import dev.ramjet.storage.log.SegmentPool;
import dev.ramjet.storage.support.NativeBuffer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.agrona.CloseHelper;
import org.agrona.collections.MutableBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Finds out what each segment holds, from its first and last blocks, and gives the summaries of
 * those in the log. A segment that a crash left open is walked, and closed by {@link #repair}; it
 * is never appended to, as its torn end could then be taken for damage.
 */
public final class SegmentSurvey implements AutoCloseable {

  private static final int PARALLEL_READERS = 16;

  /** Takes a summary that is at one of its entries. */
  public interface Visitor {
    void visit(Summary entry) throws IOException;
  }

  /** Hears of a segment whose damage hides which records were lost, and may throw. */
  public interface OnLoss {
    void in(Segment segment) throws StoreOpenException;
  }

  private final Geometry geometry;
  private final Superblock.State state;
  private final OnLoss onLoss;
  private final List<Segment> log = new ArrayList<>();
  private final List<Segment> extents = new ArrayList<>();
  private final List<Segment> free = new ArrayList<>();

  private final Map<Segment, Summary> rebuilt = new LinkedHashMap<>();

  private @Nullable Segment undone;

  /** Those with a bad block and no trailer. Nothing shows whether their last batch was there. */
  private final Set<Segment> partlyRead = new HashSet<>();

  /** Those with a bad first block and no trailer. Each may be free, or have been open. */
  private final Set<Segment> headless = ConcurrentHashMap.newKeySet();

  /** Those with a bad last block, which is where an erasure is written. */
  private final Set<Segment> tailless = ConcurrentHashMap.newKeySet();

  /** For each shard of the last run, the last batch that is known to have been flushed. */
  private final long[] sealedThrough = new long[Superblock.MAX_SHARDS];

  public SegmentSurvey(DeviceSet devices, OnLoss onLoss) {
    this.onLoss = onLoss;
    geometry = devices.geometry();
    state = devices.superblock().state();
  }

  /** Writes nothing. */
  public void run(DeviceSet devices, SegmentPool pool, Executor readers) throws IOException {
    List<Segment> used = new ArrayList<>();
    for (int device = 0; device < devices.devices().size(); device++) {
      used.addAll(pool.discover(device, devices.usedSegments(device)));
      free.addAll(
          pool.discover(device, devices.presentSegments(device) - devices.usedSegments(device)));
    }
    probeAll(used, readers);
    used.forEach(this::classify);
    log.sort(Comparator.comparingLong(Segment::use));
    reportLostEnds();
    List<Segment> open = log.stream().filter(segment -> !segment.hasTrailer()).toList();
    Map<Segment, Long> sealed = findSeals(open);
    for (Segment segment : open) {
      rebuild(
          segment, isOfLastRun(segment) ? sealedFor(segment) : requireNonNull(sealed.get(segment)));
    }
    if (free.isEmpty()) {
      undoLastCopies();
    }
  }

  /**
   * Each crash wastes the rest of the cleaner's open segment, so enough of them leave it none to
   * copy to. With none free, no segment has been erased since the last was opened. So if that holds
   * only copies, their originals are all there, and it can be given up.
   */
  private void undoLastCopies() throws IOException {
    Segment last = log.isEmpty() ? null : log.getLast();
    if (last == null || extents.stream().anyMatch(extent -> extent.use() > last.use())) {
      return;
    }
    MutableBoolean onlyCopies = new MutableBoolean(true);
    forEachRecord(last, entry -> onlyCopies.value &= entry.label().has(Label.COPY));
    if (onlyCopies.value) {
      undone = log.removeLast();
      CloseHelper.close(rebuilt.remove(last));
    }
  }

  /** Whether it gave a segment of copies up, which a checkpoint may point into. */
  boolean undoesCopies() {
    return undone != null;
  }

  /** To be called once the superblock names no checkpoint that points into that segment. */
  void eraseUndone(SegmentPool pool) throws IOException {
    if (undone != null) {
      erase(undone, pool);
    }
  }

  private void probeAll(List<Segment> segments, Executor readers) throws IOException {
    int each = Math.ceilDiv(segments.size(), PARALLEL_READERS);
    int parts = segments.isEmpty() ? 0 : Math.ceilDiv(segments.size(), each);
    SideBySide.run(
        parts,
        readers,
        part -> probe(segments.subList(part * each, Math.min(segments.size(), (part + 1) * each))));
  }

  private void probe(List<Segment> segments) throws IOException {
    try (NativeBuffer block = new NativeBuffer(BLOCK_BYTES)) {
      for (Segment segment : segments) {
        boolean hasHead = read(segment, 0, block, BLOCK_BYTES);
        SegmentHeader header = SegmentHeader.read(block, segment.placeSeal());
        if (!read(segment, geometry.segmentBytes() - BLOCK_BYTES, block, BLOCK_BYTES)) {
          tailless.add(segment);
        }
        SegmentTrailer trailer = SegmentTrailer.read(block, BLOCK_BYTES, segment.placeSeal());
        header = SegmentHeader.later(header, SegmentHeader.read(block, segment.placeSeal()));
        header = SegmentHeader.later(header, trailer == null ? null : trailer.header());
        segment.assume(Objects.requireNonNullElse(header, SegmentHeader.ERASED));
        // A torn erasure can leave the trailer of an earlier use standing.
        if (trailer != null && trailer.header().equals(header)) {
          segment.endWith(trailer);
        } else if (!hasHead) {
          headless.add(segment);
        }
      }
    }
  }

  /** Returns false if some block is bad, and reads as zeroes. */
  private static boolean read(Segment segment, int offset, NativeBuffer into, int length)
      throws IOException {
    try {
      return BadBlocks.read(segment.device(), segment.position() + offset, into, 0, length);
    } catch (IOException e) {
      throw new IOException("cannot read " + segment + ": " + e.getMessage(), e);
    }
  }

  /**
   * An erased segment that is taken for one of the log does no harm while an older one is left, as
   * no delete of its records can have been dropped.
   */
  private void reportLostEnds() throws StoreOpenException {
    for (Segment segment : headless) {
      onLoss.in(segment);
    }
    for (Segment oldest : log.stream().takeWhile(tailless::contains).toList()) {
      onLoss.in(oldest);
    }
  }

  private void classify(Segment segment) {
    switch (segment.header().role()) {
      case ERASED -> free.add(segment);
      case EXTENT -> extents.add(segment);
      case LOG -> log.add(segment);
    }
  }

  /**
   * A batch is sealed by the superblock, by a later summary, or by any part of a later batch.
   *
   * <p>Returns what each segment's own batches seal. That is all that is known of one from an
   * earlier run, whose trailer a torn erasure has spoilt: a crash may have torn its last batch too.
   */
  private Map<Segment, Long> findSeals(List<Segment> open) throws IOException {
    Map<Segment, Long> byOwnBatches = new HashMap<>();
    for (int shard = 0; shard < state.flushedBatches().size(); shard++) {
      sealedThrough[shard] = state.flushedBatches().get(shard);
    }
    log.stream()
        .filter(Segment::hasTrailer)
        .forEach(segment -> seal(segment, trailerOf(segment).sealedThroughBatch()));
    for (Segment segment : open) {
      SegmentWalk walk = walk(segment, 0);
      walk.summary().close();
      seal(segment, walk.lastBatch() - 1);
      byOwnBatches.put(segment, walk.lastBatch() - 1);
    }
    return byOwnBatches;
  }

  private void seal(Segment witness, long batch) {
    if (isOfLastRun(witness)) {
      sealedThrough[witness.header().shard()] = Math.max(sealedFor(witness), batch);
    }
  }

  private long sealedFor(Segment segment) {
    return sealedThrough[segment.header().shard()];
  }

  private boolean isOfLastRun(Segment segment) {
    return SegmentHeader.epochOf(segment.use()) == state.epoch();
  }

  private SegmentWalk walk(Segment segment, long sealedThroughBatch) throws IOException {
    try (NativeBuffer bytes = new NativeBuffer(geometry.segmentBytes())) {
      int recordBytes = bytes.capacity() - BLOCK_BYTES;
      bytes.zero(recordBytes, BLOCK_BYTES);
      if (!read(segment, 0, bytes, recordBytes) && !segment.hasTrailer()) {
        partlyRead.add(segment);
      }
      return new SegmentWalk(bytes, segment.seal(), sealedThroughBatch);
    }
  }

  private Summary rebuild(Segment segment, long sealedThroughBatch) throws IOException {
    SegmentWalk walk = walk(segment, sealedThroughBatch);
    rebuilt.put(segment, walk.summary());
    SegmentTrailer known = segment.trailer();
    if (known == null
        ? walk.hidesRecords() || partlyRead.contains(segment)
        : walk.hidesRecordsOf(known)) {
      onLoss.in(segment);
    }
    long sealed = Math.min(sealedThroughBatch, walk.lastBatch());
    segment.endWith(walk.summary().finish(segment.header(), sealed, segment.placeSeal()));
    return walk.summary();
  }

  public void forEachRecord(Segment segment, Visitor visitor) throws IOException {
    try (Summary stored = rebuilt.containsKey(segment) ? null : readSummary(segment)) {
      Summary summary = stored != null ? stored : rebuilt.get(segment);
      if (summary == null) {
        summary = rebuild(segment, trailerOf(segment).sealedThroughBatch());
      }
      summary.rewind();
      while (summary.next()) {
        visitor.visit(summary);
      }
    }
  }

  private @Nullable Summary readSummary(Segment segment) throws IOException {
    int length = SegmentTrailer.footerBytes(trailerOf(segment).summaryBytes());
    try (NativeBuffer footer = new NativeBuffer(length)) {
      read(segment, geometry.segmentBytes() - length, footer, length);
      return Summary.read(footer, length, trailerOf(segment));
    }
  }

  /** In order of use. */
  public List<Segment> log() {
    return log;
  }

  public List<Segment> extents() {
    return extents;
  }

  SegmentTrailer trailerOf(Segment segment) {
    return requireNonNull(segment.trailer());
  }

  /** Closes the walked segments, erases the given extents, and hands the pool all that is free. */
  void repair(Collection<Segment> unclaimedExtents, SegmentPool pool) throws IOException {
    for (Map.Entry<Segment, Summary> entry : rebuilt.entrySet()) {
      Segment segment = entry.getKey();
      int length = SegmentTrailer.footerBytes(entry.getValue().lengthBytes());
      segment.device().write(endOf(segment) - length, entry.getValue().footer(), 0, length);
    }
    // Writing mends a block, so the loss is accepted only once.
    try (NativeBuffer zeroes = NativeBuffer.zeroed(BLOCK_BYTES)) {
      for (Segment segment : headless) {
        segment.device().write(segment.position(), zeroes, 0, BLOCK_BYTES);
      }
    }
    pool.addFree(free);

    for (Segment segment : unclaimedExtents) {
      erase(segment, pool);
    }
  }

  private void erase(Segment segment, SegmentPool pool) throws IOException {
    try (NativeBuffer block = new NativeBuffer(BLOCK_BYTES)) {
      segment.header().writeErasure(block, segment.placeSeal());
      segment.device().write(endOf(segment) - BLOCK_BYTES, block, 0, BLOCK_BYTES);
    }
    pool.addFree(List.of(segment));
  }

  private long endOf(Segment segment) {
    return segment.position() + geometry.segmentBytes();
  }

  @Override
  public void close() {
    rebuilt.values().forEach(Summary::close);
  }
}
