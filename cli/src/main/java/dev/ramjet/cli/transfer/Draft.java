package dev.ramjet.cli.transfer;

import static java.util.Objects.requireNonNull;

import dev.ramjet.cli.archive.BlockFile;
import dev.ramjet.cli.archive.Manifest;
import dev.ramjet.cli.archive.Manifest.Part;
import dev.ramjet.cli.archive.Manifest.Pass;
import dev.ramjet.cli.archive.Manifest.Space;
import dev.ramjet.protocol.Partitions;
import dev.ramjet.server.transfer.Lane;
import dev.ramjet.server.transfer.Layout;
import dev.ramjet.server.transfer.Marks;
import dev.ramjet.storage.format.Stamp;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The manifest of the backup that is being taken. Any thread may use it. */
final class Draft {
  private final int backup;
  private final long id = new SecureRandom().nextLong();
  private final Map<String, Space> namespaces = new LinkedHashMap<>();
  private final Map<Lane, Pass> passes = new LinkedHashMap<>();
  private final List<Part> parts;
  private Set<Long> runs;
  private long lostRecords;
  private int lastFile;

  /** The stage of the present round's deletes. Its records are the next. */
  private int stage;

  /** Takes up an unfinished backup, or the one that an incremental backup adds to. */
  Draft(int backup, Manifest start) {
    this.backup = backup;
    start.namespaces().forEach(space -> namespaces.put(space.name(), space));
    start.passes().forEach(pass -> passes.put(pass.lane(), pass));
    parts = new ArrayList<>(start.parts());
    runs = start.runs();
    lostRecords = start.lostRecords();
    lastFile =
        Stream.concat(
                start.files().stream(),
                start.passes().stream().flatMap(pass -> Stream.of(pass.deletes(), pass.records())))
            .filter(file -> file.backup() == backup)
            .mapToInt(BlockFile::number)
            .max()
            .orElse(0);
  }

  synchronized Set<Long> runs() {
    return runs;
  }

  /** Forgets all that it has, since that is of another history. Returns whether it had anything. */
  synchronized boolean clear() {
    boolean had = !namespaces.isEmpty();
    namespaces.clear();
    passes.clear();
    parts.clear();
    lostRecords = 0;
    return had;
  }

  /** Begins a round, and returns a pass for each lane: a new one, or one that it has to finish. */
  synchronized List<Pass> plan(Layout layout) {
    runs = layout.runs();
    namespaces.keySet().retainAll(layout.namespaces().stream().map(Layout.Space::name).toList());
    parts.removeIf(part -> !namespaces.containsKey(part.namespace()));
    stage = parts.stream().mapToInt(Part::stage).max().orElse(-1) + 1;
    Map<Lane, Pass> unfinished = new HashMap<>(passes);
    passes.clear();
    for (Layout.Space space : layout.namespaces()) {
      String name = space.name();
      namespaces.put(name, new Space(name, space.settings(), 0, marksOf(name)));
      layout
          .lanesOf(name)
          .forEach((lane, partitions) -> update(passFor(lane, partitions, unfinished.get(lane))));
    }
    return List.copyOf(passes.values());
  }

  private Pass passFor(Lane lane, BitSet partitions, @Nullable Pass begun) {
    if (begun == null || begun.cursor() == null) {
      return new Pass(lane, partitions, null, 0, nextFile(), nextFile());
    }
    partitions.and(begun.partitions());
    return new Pass(
        lane, partitions, begun.cursor(), begun.recordCount(), begun.deletes(), begun.records());
  }

  private BlockFile nextFile() {
    return BlockFile.empty(backup, ++lastFile);
  }

  synchronized Marks marksOf(String namespace) {
    Space space = namespaces.get(namespace);
    return space == null ? Marks.NOTHING : space.marks();
  }

  /** How many partitions it has a copy of, however old. */
  synchronized int copiedPartitions() {
    return namespaces.values().stream()
        .map(space -> space.marks().groups().getOrDefault(Stamp.NONE, new BitSet()))
        .mapToInt(uncopied -> Partitions.COUNT - uncopied.cardinality())
        .sum();
  }

  synchronized void update(Pass pass) {
    passes.put(pass.lane(), pass);
  }

  /** Adds what a pass has copied, and moves the marks of its partitions. */
  synchronized void complete(Pass pass) {
    String namespace = pass.lane().namespace();
    passes.remove(pass.lane());
    Stream.of(
            new Part(stage, namespace, pass.partitions(), pass.deletes()),
            new Part(stage + 1, namespace, pass.partitions(), pass.records()))
        .filter(part -> !part.file().isEmpty() && !part.partitions().isEmpty())
        .forEach(parts::add);
    mark(namespace, pass.partitions(), requireNonNull(pass.cursor()).upTo());
  }

  /** Forgets what it has of some partitions, so that they are copied whole. */
  synchronized void forget(String namespace, BitSet partitions) {
    parts.replaceAll(part -> {
      BitSet left = (BitSet) part.partitions().clone();
      left.andNot(part.namespace().equals(namespace) ? partitions : new BitSet());
      return new Part(part.stage(), part.namespace(), left, part.file());
    });
    parts.removeIf(part -> part.partitions().isEmpty());
    mark(namespace, partitions, Stamp.NONE);
  }

  private void mark(String namespace, BitSet partitions, Stamp stamp) {
    namespaces.computeIfPresent(
        namespace,
        (name, was) -> new Space(name, was.settings(), 0, was.marks().with(partitions, stamp)));
  }

  synchronized void countLost(int records) {
    lostRecords += records;
  }

  synchronized Manifest unfinished() {
    return manifest(null, Map.of());
  }

  synchronized Manifest finished(Instant takenAt, Map<String, Long> records) {
    return manifest(takenAt, records);
  }

  private Manifest manifest(@Nullable Instant takenAt, Map<String, Long> records) {
    return new Manifest(
        id,
        takenAt,
        runs,
        lostRecords,
        namespaces.values().stream()
            .map(each ->
                new Space(
                    each.name(),
                    each.settings(),
                    records.getOrDefault(each.name(), 0L),
                    each.marks()))
            .toList(),
        parts.stream().sorted(Comparator.comparingInt(Part::stage)).toList(),
        List.copyOf(passes.values()),
        List.of());
  }
}
