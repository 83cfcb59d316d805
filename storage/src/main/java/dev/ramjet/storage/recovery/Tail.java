package dev.ramjet.storage.recovery;

import dev.ramjet.storage.format.Label;
import dev.ramjet.storage.format.RecordKind;
import dev.ramjet.storage.index.IndexMemory;
import dev.ramjet.storage.index.IndexShape;
import dev.ramjet.storage.indexfile.IndexFiles;
import dev.ramjet.storage.log.Segment;
import java.io.IOException;
import java.util.List;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The part of the log that a checkpoint does not cover. One too long for memory is handed over in
 * passes, each for some {@link Pieces}. A few passes each read its summaries again; for more, they
 * are read once and dealt out to a scratch file, if its disk has the room.
 */
final class Tail implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Tail.class);
  private static final int MOST_REREADS = 6;

  /** Each lane sorts a piece out in the heap, which takes about as much as its summaries. */
  private static final long MOST_HEAP_BYTES = 256 << 20;

  /** Takes the label of one record. */
  interface Visitor {
    void visit(int partition, long address, Label label) throws IOException;
  }

  private final SegmentSurvey survey;
  private final Checkpoint checkpoint;
  private final IndexShape shape;
  private final List<Segment> segments;
  private final long summaryBytes;
  private final long passBytes;
  private final int laneCount;
  private final TailCensus census;
  private Pieces pieces;
  private boolean counted;
  private @Nullable LabelSpill spill;

  Tail(
      SegmentSurvey survey,
      Checkpoint checkpoint,
      IndexShape shape,
      IndexMemory memory,
      int laneCount) {
    this.laneCount = laneCount;
    this.survey = survey;
    this.checkpoint = checkpoint;
    this.shape = shape;
    segments = survey.log().stream().filter(segment -> !checkpoint.covers(segment)).toList();
    summaryBytes = segments.stream().mapToLong(s -> survey.trailerOf(s).summaryBytes()).sum();
    passBytes = memory.passBytes(summaryBytes, shape);
    census = new TailCensus(shape.partitionCount());
    pieces = cut();
  }

  /** Before the census, each partition is one piece of one pass. */
  private Pieces cut() {
    return new Pieces(
        shape.partitionCount(),
        census::summaryBytesOf,
        Math.ceilDiv(heapBytes(), laneCount),
        passBytes);
  }

  private long heapBytes() {
    return Math.min(passBytes, MOST_HEAP_BYTES);
  }

  Pieces pieces() {
    return pieces;
  }

  /** Complete once the first pass has been loaded. */
  TailCensus census() {
    return census;
  }

  private int pieceOf(int partition, Label label) {
    return pieces.numberOf(partition, shape.tagOf(label.digest()));
  }

  /** Cuts a long tail up, and deals its labels out if that is worth it. */
  void prepare(IndexFiles files, Progress progress) throws IOException {
    if (summaryBytes > heapBytes()) {
      forEach(
          census::add,
          done -> progress.report("counting the log's summaries", done, segments.size()));
      counted = true;
      pieces = cut();
    }
    int passes = pieces.passes();
    if (passes <= MOST_REREADS) {
      return;
    }
    try (LabelSpill.Writer writer = new LabelSpill.Writer(files.scratch(), passes, passBytes)) {
      forEach(
          (partition, address, label) ->
              writer.add(pieces.get(pieceOf(partition, label)).pass(), address, label),
          done -> progress.report("sorting the log's summaries", done, segments.size()));
      spill = writer.finish();
    } catch (LabelSpill.WriteException e) {
      LOG.warn("{}; reading the log's summaries {} times instead", e.getMessage(), passes);
      files.deleteScratch();
    }
  }

  /**
   * Adds the labels of a pass's pieces, but for truncations, and tells what percentage it has read.
   */
  void load(int pass, LabelLists into, IntConsumer percentRead) throws IOException {
    Visitor adder =
        (partition, address, label) -> {
          if (!counted) {
            census.add(partition, address, label);
          }
          int piece = pieceOf(partition, label);
          if (pieces.get(piece).pass() == pass && label.kind() != RecordKind.TRUNCATION) {
            into.add(piece, address, label);
          }
        };
    if (spill != null) {
      spill.forEach(pass, shape, adder);
    } else {
      forEach(adder, done -> percentRead.accept((int) (100L * done / segments.size())));
    }
  }

  private void forEach(Visitor visitor, IntConsumer segmentsDone) throws IOException {
    for (int i = 0; i < segments.size(); i++) {
      segmentsDone.accept(i);
      Segment segment = segments.get(i);
      int from = checkpoint.coveredBytes(segment);
      survey.forEachRecord(
          segment,
          entry -> {
            if (entry.offset() >= from) {
              int partition = shape.partitionOf(entry.label().digest());
              visitor.visit(partition, segment.address() + entry.offset(), entry.label());
            }
          });
    }
  }

  @Override
  public void close() {
    census.close();
  }
}
