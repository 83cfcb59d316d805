package dev.ramjet.cli.archive;

import dev.ramjet.server.transfer.Cursor;
import dev.ramjet.server.transfer.Lane;
import dev.ramjet.server.transfer.Marks;
import java.time.Instant;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a backup consists of. To restore it, apply its parts in the order of their stages.
 *
 * <p>An incremental backup begins as a copy of an older one's manifest, and an unfinished one is
 * saved as it goes. So either is taken up in the same way: by adding what came after its marks.
 *
 * @param id random
 * @param takenAt the moment whose state it is; null until it is finished
 * @param runs of the nodes that were last seen running. While one of them still runs, the marks are
 *     of that cluster's history.
 * @param lostRecords how many were left out as damaged
 * @param passes those under way
 * @param indexes their definitions, as the client saves them; none until it is finished
 */
public record Manifest(
    long id,
    @Nullable Instant takenAt,
    Set<Long> runs,
    long lostRecords,
    List<Space> namespaces,
    List<Part> parts,
    List<Pass> passes,
    List<String> indexes) {
  public static final Manifest EMPTY =
      new Manifest(0, null, Set.of(), 0, List.of(), List.of(), List.of(), List.of());

  /**
   * A namespace.
   *
   * @param settings as a config file says them
   * @param records as the nodes counted them at the backup's moment
   */
  public record Space(String name, String settings, long records, Marks marks) {}

  /**
   * A file of records or of deletes. The parts of one stage may be applied in any order.
   *
   * @param partitions those whose entries in the file count
   */
  public record Part(int stage, String namespace, BitSet partitions, BlockFile file) {}

  /** An export from one lane, as far as it has got. */
  public record Pass(
      Lane lane,
      BitSet partitions,
      @Nullable Cursor cursor,
      long recordCount,
      BlockFile deletes,
      BlockFile records) {}

  public Manifest withIndexes(List<String> definitions) {
    return new Manifest(id, takenAt, runs, lostRecords, namespaces, parts, passes, definitions);
  }

  public boolean isFinished() {
    return takenAt != null;
  }

  /** Those that exist. */
  public List<BlockFile> files() {
    return Stream.concat(
            parts.stream().map(Part::file),
            passes.stream().flatMap(pass -> Stream.of(pass.deletes, pass.records)))
        .filter(file -> !file.isEmpty())
        .toList();
  }

  /** The numbers of the backups whose folders have its files. */
  public SortedSet<Integer> backups() {
    return files().stream().map(BlockFile::backup).collect(Collectors.toCollection(TreeSet::new));
  }

  public long storedBytes() {
    return files().stream().mapToLong(BlockFile::bytes).sum();
  }
}
