package dev.ramjet.storage.recovery;

import dev.ramjet.storage.device.WaitingDiskQueue;
import dev.ramjet.storage.format.IndexEntry;
import dev.ramjet.storage.format.LogPosition;
import dev.ramjet.storage.format.PartitionTable;
import dev.ramjet.storage.format.Stamp;
import dev.ramjet.storage.format.Superblock;
import dev.ramjet.storage.index.Entries;
import dev.ramjet.storage.index.IndexMemory;
import dev.ramjet.storage.index.IndexMerger;
import dev.ramjet.storage.index.IndexShape;
import dev.ramjet.storage.index.ShardSets;
import dev.ramjet.storage.indexfile.IndexParts;
import dev.ramjet.storage.indexfile.IndexWriter;
import dev.ramjet.storage.log.PartitionMarks;
import dev.ramjet.storage.log.SegmentPool;
import dev.ramjet.storage.log.ShardLog;
import java.io.IOException;
import java.util.List;
import java.util.OptionalInt;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Fills the shards' indexes from a checkpoint and the log's tail, a piece at a time in each of the
 * {@link Lanes}. A flash index goes straight into new files, which become the next checkpoint, so
 * that it needs no more memory than it will have afterwards.
 */
final class IndexLoader {
  /** A crash can undo deletes whose room was already reused, and that must not stop the start. */
  private static final int KEYS_IN_A_BATCH = 16 << 10;

  /** A current record that spans extents. */
  record Spanning(int shard, long entryKey, long address) {}

  /** What one lane reuses from piece to piece. */
  private record Scratch(PartitionTail changes, Entries ofTail, Entries entries) {}

  private final List<IndexParts> shards;
  private final PartitionMarks marks;
  private final IndexMemory memory;
  private final IndexShape shape;
  private final long nowSeconds;
  private final Lanes lanes;
  private final Queue<Spanning> spanning = new ConcurrentLinkedQueue<>();
  private final AtomicLong keys = new AtomicLong();

  IndexLoader(
      List<IndexParts> shards,
      PartitionMarks marks,
      IndexMemory memory,
      long nowSeconds,
      Lanes lanes) {
    this.marks = marks;
    this.shards = shards;
    this.memory = memory;
    this.nowSeconds = nowSeconds;
    this.lanes = lanes;
    shape = shards.getFirst().index().shape();
  }

  /** Makes a flash index's files the checkpoint from which an epoch starts. */
  void beginFiles(Superblock.CheckpointRef checkpoint, int epoch) {
    LogPosition position = LogPosition.startOf(epoch);
    shards.forEach(shard -> shard.writer().begin(checkpoint, nowSeconds, position));
  }

  /**
   * @param stored null if it is lost
   */
  void load(
      Checkpoint checkpoint,
      Tail tail,
      SegmentPool pool,
      @Nullable PartitionTable stored,
      Progress progress)
      throws IOException {
    String step = checkpoint.isOpen() ? "loading the index" : "rebuilding the index";
    List<Scratch> scratches =
        Stream.generate(() ->
                new Scratch(
                    new PartitionTail(pool, shape, checkpoint.isOpen()),
                    new Entries(),
                    new Entries()))
            .limit(lanes.count())
            .toList();
    Pieces pieces = tail.pieces();
    for (int pass = 0; pass < pieces.passes(); pass++) {
      int first = pieces.firstOf(pass);
      int count = pieces.firstOf(pass + 1) - first;
      // Reading its summaries counts as the first half of a pass, and filling the index the second.
      long halves = 2L * pieces.count();
      IntConsumer reading =
          percent -> progress.report(step, 2L * first + count * percent / 100, halves);
      reading.accept(0);
      try (LabelLists labels = new LabelLists(pieces.count())) {
        tail.load(pass, labels, reading);
        AtomicLong halvesDone = new AtomicLong(2L * first + count);
        lanes.run(lane -> {
          Scratch scratch = scratches.get(lane);
          for (int number = first; number < first + count; number++) {
            Pieces.Piece piece = pieces.get(number);
            if (lanes.of(piece.partition()) == lane) {
              progress.report(step, halvesDone.getAndIncrement(), halves);
              readTail(piece, labels.first(number), tail.census(), stored, scratch.changes());
              load(piece, checkpoint, scratch);
            }
          }
        });
      }
    }
    if (!fits()) {
      throw new StoreOpenException(
          "its %d keys do not fit its index memory; set index-memory to at least %dMiB%s"
              .formatted(
                  keys.get(),
                  Math.ceilDiv(memory.bytesNeededFor(keys.get()), 1 << 20),
                  memory.isFlash() ? "" : ", or index = \"flash\""));
    }
  }

  private void readTail(
      Pieces.Piece piece,
      long firstLabel,
      TailCensus census,
      @Nullable PartitionTable stored,
      PartitionTail into) {
    int incarnation = restoreMark(piece.partition(), census, stored);
    into.read(piece, firstLabel, census.firstTruncation(piece.partition()), incarnation);
  }

  /** Returns the partition's incarnation. */
  private int restoreMark(int partition, TailCensus census, @Nullable PartitionTable stored) {
    PartitionTable.Entry entry = stored == null ? null : stored.entries().get(partition);
    int incarnation =
        census.incarnationOf(
            partition, entry == null ? OptionalInt.empty() : OptionalInt.of(entry.incarnation()));
    marks.restore(
        partition,
        entry != null && entry.incarnation() == incarnation
            ? entry
            : new PartitionTable.Entry(incarnation, Stamp.NONE));
    return incarnation;
  }

  /** Goes a lot at a time, as the checkpoint may have gigabytes for the piece. */
  private void load(Pieces.Piece piece, Checkpoint checkpoint, Scratch scratch) throws IOException {
    int owner = ShardLog.ownerOf(piece.partition(), shards.size());
    ShardSets sets = shards.get(owner).index().sets();
    int lot = shape.entriesPerPage() * shape.entriesPerPage();
    PartitionTail changes = scratch.changes();
    Entries entries = scratch.entries();
    Entries ofTail = scratch.ofTail();
    ofTail.clear();
    changes.addCurrent(sets, nowSeconds, ofTail);
    int taken = 0;
    long reached;
    do {
      long endTag = taken + lot < ofTail.count() ? ofTail.tag(taken + lot) + 1 : piece.endTag();
      entries.clear();
      reached = checkpoint.load(piece.partition(), endTag, lot, changes, sets, nowSeconds, entries);
      int end = ofTail.countBelow(reached);
      entries.addInOrder(ofTail, taken, end);
      taken = end;
      keys.addAndGet(entries.count());
      if (fits()) { // If not, the rest are only counted, to say how much they need.
        restore(piece.partition(), owner, entries);
      }
    } while (reached < piece.endTag());
  }

  private void restore(int partition, int owner, Entries entries) throws StoreOpenException {
    IndexParts shard = shards.get(owner);
    for (int i = 0; i < entries.count(); i++) {
      if (IndexEntry.has(entries.key(i), IndexEntry.SPANS)) {
        spanning.add(new Spanning(owner, entries.key(i), entries.address(i)));
      }
    }
    if (memory.isFlash()) {
      shard.writer().addSets(shard.index().sets().all());
    }
    new IndexMerger(shard.index()).restore(partition, entries, nowSeconds, shard.writer());
    while (shard.writer().isFull()) {
      write(owner);
    }
  }

  private boolean fits() {
    return keys.get() <= memory.mostKeys() + memory.mostKeys() / 8 + KEYS_IN_A_BATCH;
  }

  void endFiles() throws IOException {
    for (int number = 0; number < shards.size(); number++) {
      IndexParts shard = shards.get(number);
      shard.writer().end();
      while (!shard.writer().isDone()) {
        write(number);
      }
      try {
        shard.room().prepare();
      } catch (IOException e) {
        throw cannotWrite(shard.writer(), e);
      }
    }
  }

  /** Waits for the write under way, and starts the next. */
  private void write(int shard) throws StoreOpenException {
    IndexWriter file = shards.get(shard).writer();
    WaitingDiskQueue disk = lanes.diskOf(shard);
    while (file.isWriting()) {
      disk.completeOne();
    }
    IOException failure = file.failure();
    if (failure != null) {
      throw cannotWrite(file, failure);
    }
    file.flush(disk);
  }

  private static StoreOpenException cannotWrite(IndexWriter file, IOException cause) {
    return new StoreOpenException(
        "cannot write %s (%s); a flash index needs 33 bytes a key: free space, or set index-dir"
            .formatted(file.device().name(), cause.getMessage()),
        cause);
  }

  List<Spanning> spanning() {
    return List.copyOf(spanning);
  }
}
