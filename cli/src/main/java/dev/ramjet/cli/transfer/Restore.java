package dev.ramjet.cli.transfer;

import com.github.luben.zstd.ZstdException;
import dev.ramjet.cli.archive.Archive;
import dev.ramjet.cli.archive.Block;
import dev.ramjet.cli.archive.Journal;
import dev.ramjet.cli.archive.Manifest;
import dev.ramjet.cli.support.ExitStatus;
import dev.ramjet.cli.support.Failure;
import dev.ramjet.cli.support.Progress;
import dev.ramjet.cluster.stream.Version;
import dev.ramjet.protocol.Partitions;
import dev.ramjet.server.transfer.Batch;
import dev.ramjet.server.transfer.Lane;
import dev.ramjet.server.transfer.Layout;
import dev.ramjet.server.transfer.Marks;
import dev.ramjet.server.transfer.TransferCodec;
import dev.ramjet.server.transfer.TransferRequest;
import dev.ramjet.storage.format.Stamp;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Writes a checked backup into a cluster of any shape, a stage at a time.
 *
 * <p>Applying a block again changes nothing, so a block that meets a setback is simply sent again,
 * and a restore that was cut off can go on from any earlier point. A {@link Journal} has the
 * latest.
 */
public final class Restore {
  /** Requests on their way for each node, so that its flushes overlap with the tool's work. */
  private static final int THREADS_A_NODE = 6;

  private static final int MOST_THREADS = 16;
  private static final int PILE_GROWTH_BYTES = 32 << 10;

  /** What to do about records that the namespaces already hold. */
  public enum Mode {
    REFUSE,
    REPLACE,
    /** They are from an unfinished restore of the same backup. */
    RESUME
  }

  private final Nodes nodes;
  private final SavedIndexes indexes;
  private final Archive archive;
  private final Manifest manifest;
  private final List<String> namespaces;
  private final Duration patience;
  private final PrintWriter err;
  private final Set<Long> runs;
  private final SortedMap<String, Marks> marks = new TreeMap<>();

  /** For each namespace without strong consistency, where its history stood before any write. */
  private final Map<String, Marks> weakSince = new TreeMap<>();

  private long journalName;
  private long blocksToSkip;
  private boolean mayHaveLostWrites;

  public Restore(Nodes nodes, Selection selection, Duration patience, PrintWriter err) {
    this.nodes = nodes;
    this.indexes = new SavedIndexes(nodes.indexes(), selection.manifest());
    this.patience = patience;
    this.err = err;
    archive = selection.archive();
    manifest = selection.manifest();
    namespaces = manifest.namespaces().stream().map(Manifest.Space::name).toList();
    runs = nodes.layout().runs();
    journalName = nodes.layout().run();
  }

  /** Returns how many records each namespace then holds. */
  public Map<String, Long> run(Mode mode) throws IOException {
    requireNamespaces();
    if (mode != Mode.REPLACE) {
      indexes.requireFreeNames();
    }
    try {
      Optional<Journal> journal = findJournal();
      switch (mode) {
        case REFUSE -> requireEmpty(journal.isPresent());
        case RESUME ->
            blocksToSkip = blocksStillThere(journal.orElseThrow(Restore::nothingToResume));
        case REPLACE -> {}
      }
    } catch (Setback e) {
      throw new Failure(ExitStatus.FAILED, e.getMessage() + "; see ramjet status", e);
    }
    nodes.layout().namespaces().stream()
        .filter(space -> !space.strong() && namespaces.contains(space.name()))
        .map(Layout.Space::name)
        .forEach(name -> weakSince.put(name, Census.take(nodes, name, patience).marks()));
    indexes.create();
    try {
      if (mode == Mode.REPLACE) {
        deleteJournal();
        deleteEverything();
      }
      loadStages();
      Map<String, Long> records = new LinkedHashMap<>();
      namespaces.forEach(name -> records.put(name, Census.take(nodes, name, patience).records()));
      requireSamePrimaries();
      requireSameCluster(nodes, runs);
      deleteJournal();
      return records;
    } catch (Failure | IOException | Setback e) {
      throw new Failure(
          ExitStatus.FAILED,
          "%s%nThe restore is unfinished. %s again with --replace."
              .formatted(
                  e instanceof IOException io ? Failure.describe(io) : e.getMessage(),
                  mayHaveLostWrites ? "Start" : "Go on with --resume, or start"),
          e);
    }
  }

  private void requireNamespaces() {
    List<String> served = nodes.layout().namespaces().stream().map(Layout.Space::name).toList();
    for (Manifest.Space space : manifest.namespaces()) {
      if (!served.contains(space.name())) {
        throw new Failure(
            ExitStatus.FAILED,
            "the nodes have no namespace %s; add [namespace.%1$s] to their config files (it had %s), or pick others with --namespace"
                .formatted(space.name(), space.settings()));
      }
    }
  }

  private void requireEmpty(boolean canResume) {
    for (String name : namespaces) {
      long records = Census.take(nodes, name, patience).records();
      if (records > 0) {
        throw new Failure(
            ExitStatus.FAILED,
            "namespace %s already holds %d records; add --replace to delete them first%s"
                .formatted(
                    name,
                    records,
                    canResume ? ", or --resume to go on with the unfinished restore" : ""));
      }
    }
  }

  /** If every node has restarted, nothing shows that they still hold what they were sent. */
  static void requireSameCluster(Nodes nodes, Set<Long> runs) throws Setback {
    if (!nodes.hasAnyOf(runs)) {
      throw new Failure(ExitStatus.FAILED, "every node has restarted since the restore began");
    }
  }

  /** Without strong consistency, a new primary may lack what the last one has acknowledged. */
  private void requireSamePrimaries() throws IOException, Setback {
    for (Map.Entry<String, Marks> since : weakSince.entrySet()) {
      int served = 0;
      for (Map.Entry<Lane, BitSet> lane : nodes.refresh().lanesOf(since.getKey()).entrySet()) {
        for (Map.Entry<Stamp, BitSet> group :
            since.getValue().of(lane.getValue()).groups().entrySet()) {
          served +=
              nodes.survey(lane.getKey(), group.getValue(), group.getKey()).served().cardinality();
        }
      }
      if (served < Partitions.COUNT) {
        mayHaveLostWrites = true;
        deleteJournal();
        throw new Failure(
            ExitStatus.FAILED,
            "%d partitions of namespace %s have changed their primary, which with consistency = \"available\" may lose what was restored"
                .formatted(Partitions.COUNT - served, since.getKey()));
      }
    }
  }

  private void deleteEverything() {
    Version scratch = new Version();
    BitSet all = Marks.NOTHING.partitions();
    try (Loader loader = new Loader(nodes, runs, patience);
        Pile pile = new Pile()) {
      pile.add(
          all,
          out ->
              all.stream()
                  .forEach(each -> scratch.ofTruncation(each, null, Stamp.NONE).write(out)));
      namespaces.forEach(name -> loader.load(name, pile));
    }
  }

  private void loadStages() throws IOException, Setback {
    int threads = Math.min(THREADS_A_NODE * runs.size(), MOST_THREADS);
    try (Blocks blocks = new Blocks(archive, manifest.parts());
        Progress progress = Progress.ofBytes(err, "restoring", manifest.storedBytes());
        Workers workers = new Workers(threads)) {
      for (OptionalInt next = blocks.nextStage(); next.isPresent(); next = blocks.nextStage()) {
        int stage = next.getAsInt();
        namespaces.forEach(name -> marks.put(name, Census.take(nodes, name, patience).marks()));
        requireSamePrimaries(); // A resumed restore looks no further back than the new marks.
        saveJournal(blocks);
        try {
          workers.runAll(
              Collections.nCopies(threads, () -> load(blocks, stage, progress)),
              () -> saveJournal(blocks));
        } catch (Failure e) {
          saveJournal(blocks);
          throw e;
        }
      }
    }
  }

  /** Returns true, when the stage has no more blocks. */
  private boolean load(Blocks blocks, int stage, Progress progress) throws IOException {
    List<Blocks.Ticket> piled = new ArrayList<>();
    try (Block block = new Block();
        Pile pile = new Pile();
        Loader loader = new Loader(nodes, runs, patience)) {
      while (true) {
        Blocks.Ticket next = blocks.take(stage, block);
        if (!piled.isEmpty() && (next == null || !fitsOn(pile, piled.getFirst(), next))) {
          loader.load(piled.getFirst().part().namespace(), pile);
          piled.forEach(blocks::onDone);
          piled.clear();
          pile.clear();
        }
        if (next == null) {
          return true;
        } else if (next.number() < blocksToSkip) {
          blocks.onDone(next);
        } else {
          pile.add(next.part().partitions(), block::expandInto);
          piled.add(next);
        }
        progress.advance(block.lengthBytes());
      }
    } catch (ZstdException | IndexOutOfBoundsException e) {
      throw new Failure(ExitStatus.FAILED, "a block of the backup is malformed", e);
    }
  }

  /** Piles start small, so that a short restore too is shared out and can be resumed. */
  private static boolean fitsOn(Pile pile, Blocks.Ticket first, Blocks.Ticket next) {
    return next.part().namespace().equals(first.part().namespace())
        && pile.sizeBytes() < Math.min(Pile.FULL_BYTES, first.number() * PILE_GROWTH_BYTES);
  }

  // Resuming

  /** A backup on a read-only disk can be restored, but not resumed. */
  private void saveJournal(Blocks blocks) throws IOException {
    if (archive.isWritable()) {
      long done = Math.max(blocks.done(), blocksToSkip);
      archive.saveJournal(journalName, new Journal(manifest.id(), runs, done, marks));
    }
  }

  private void deleteJournal() throws IOException {
    if (archive.isWritable()) {
      archive.deleteJournal(journalName);
    }
  }

  /** Takes over the journal of the last restore into this cluster, and returns it if it fits. */
  private Optional<Journal> findJournal() throws IOException, Setback {
    for (Map.Entry<Long, Journal> each : archive.journals().entrySet()) {
      Journal journal = each.getValue();
      if (nodes.hasAnyOf(journal.runs())) {
        journalName = each.getKey();
        boolean fits =
            journal.backup() == manifest.id()
                && journal.marks().keySet().equals(Set.copyOf(namespaces));
        return fits ? Optional.of(journal) : Optional.empty();
      }
    }
    return Optional.empty();
  }

  private static Failure nothingToResume() {
    return new Failure(
        ExitStatus.FAILED,
        "no unfinished restore of this backup is known for these nodes, or all have restarted since; start again with --replace");
  }

  /**
   * If anything has been deleted since the journal's marks, it may be what was restored, or to make
   * way for another backup.
   */
  private long blocksStillThere(Journal journal) throws Setback {
    for (Map.Entry<String, Marks> since : journal.marks().entrySet()) {
      int intact = 0;
      for (Map.Entry<Lane, BitSet> each : nodes.layout().lanesOf(since.getKey()).entrySet()) {
        intact += withoutDeletes(each.getKey(), since.getValue().of(each.getValue()));
      }
      if (intact < Partitions.COUNT) {
        throw new Failure(
            ExitStatus.FAILED,
            "records have been deleted since the restore was cut off, so the nodes may hold something else; start again with --replace");
      }
    }
    return journal.blocks();
  }

  /** Counts the partitions that the lane can tell of, or returns 0 if any has had a delete. */
  private int withoutDeletes(Lane lane, Marks since) throws Setback {
    return nodes.with(
        lane,
        link -> {
          link.send(new TransferRequest.Export(lane, since, null, Duration.ZERO, true));
          for (boolean deleted = false; ; ) {
            Batch batch = TransferCodec.readBatch(link.receive());
            deleted |= batch.deletes().isReadable();
            if (batch.isLast()) {
              return deleted ? 0 : batch.kept().cardinality();
            }
          }
        });
  }
}
