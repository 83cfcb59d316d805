package dev.ramjet.cli.archive;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ramjet.cli.archive.Manifest.Part;
import dev.ramjet.cli.archive.Manifest.Pass;
import dev.ramjet.cli.archive.Manifest.Space;
import dev.ramjet.server.transfer.Cursor;
import dev.ramjet.server.transfer.Lane;
import dev.ramjet.server.transfer.Marks;
import dev.ramjet.storage.access.LogWalk;
import dev.ramjet.storage.format.Stamp;
import java.time.Instant;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import net.openhft.chronicle.bytes.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * The contents of the {@link SealedFile}s: each record's components in order. A list, a text and a
 * set of partitions start with a length of four bytes, and what may be null with a flag of one.
 */
final class ArchiveCodec {
  static final Signature MANIFEST = new Signature("RJBACKUP", 1);
  static final Signature JOURNAL = new Signature("RJRESUME", 1);

  private ArchiveCodec() {}

  static void write(Bytes<?> out, Manifest manifest) {
    out.writeLong(manifest.id());
    writeNullable(out, manifest.takenAt(), at -> out.writeLong(at.toEpochMilli()));
    writeList(out, new TreeSet<>(manifest.runs()), out::writeLong);
    out.writeLong(manifest.lostRecords());
    writeList(out, manifest.namespaces(), space -> writeSpace(out, space));
    writeList(out, manifest.parts(), part -> writePart(out, part));
    writeList(out, manifest.passes(), pass -> writePass(out, pass));
    writeList(out, manifest.indexes(), index -> writeText(out, index));
  }

  static Manifest readManifest(Bytes<?> in) {
    return new Manifest(
        in.readLong(),
        in.readByte() == 0 ? null : Instant.ofEpochMilli(in.readLong()),
        Set.copyOf(readList(in, in::readLong)),
        in.readLong(),
        readList(in, () -> new Space(readText(in), readText(in), in.readLong(), readMarks(in))),
        readList(in, () -> new Part(in.readInt(), readText(in), readPartitions(in), readFile(in))),
        readList(in, () -> readPass(in)),
        readList(in, () -> readText(in)));
  }

  static void write(Bytes<?> out, Journal journal) {
    writeList(out.writeLong(journal.backup()), new TreeSet<>(journal.runs()), out::writeLong);
    writeList(
        out.writeLong(journal.blocks()),
        journal.marks().entrySet(),
        each -> writeMarks(writeText(out, each.getKey()), each.getValue()));
  }

  static Journal readJournal(Bytes<?> in) {
    return new Journal(
        in.readLong(),
        Set.copyOf(readList(in, in::readLong)),
        in.readLong(),
        readMap(in, () -> Map.entry(readText(in), readMarks(in))));
  }

  private static void writeSpace(Bytes<?> out, Space space) {
    writeText(writeText(out, space.name()), space.settings());
    writeMarks(out.writeLong(space.records()), space.marks());
  }

  private static void writePart(Bytes<?> out, Part part) {
    writePartitions(writeText(out.writeInt(part.stage()), part.namespace()), part.partitions());
    writeFile(out, part.file());
  }

  private static void writePass(Bytes<?> out, Pass pass) {
    Lane lane = pass.lane();
    writeText(out.writeLong(lane.run()), lane.namespace()).writeInt(lane.shard());
    writePartitions(out, pass.partitions());
    writeNullable(
        out,
        pass.cursor(),
        cursor -> {
          writeStamp(out, cursor.upTo()).writeLong(cursor.position().fromUse());
          writeList(out, cursor.position().openUses(), out::writeLong);
        });
    writeFile(out.writeLong(pass.recordCount()), pass.deletes());
    writeFile(out, pass.records());
  }

  private static Pass readPass(Bytes<?> in) {
    return new Pass(
        new Lane(in.readLong(), readText(in), in.readInt()),
        readPartitions(in),
        in.readByte() == 0
            ? null
            : new Cursor(
                readStamp(in), new LogWalk.Position(in.readLong(), readList(in, in::readLong))),
        in.readLong(),
        readFile(in),
        readFile(in));
  }

  private static void writeFile(Bytes<?> out, BlockFile file) {
    out.writeInt(file.backup()).writeInt(file.number());
    out.writeLong(file.bytes()).writeInt(file.checksum());
  }

  private static BlockFile readFile(Bytes<?> in) {
    return new BlockFile(in.readInt(), in.readInt(), in.readLong(), in.readInt());
  }

  private static void writeMarks(Bytes<?> out, Marks marks) {
    writeList(
        out,
        marks.groups().entrySet(),
        group -> writePartitions(writeStamp(out, group.getKey()), group.getValue()));
  }

  private static Marks readMarks(Bytes<?> in) {
    return new Marks(readMap(in, () -> Map.entry(readStamp(in), readPartitions(in))));
  }

  private static Bytes<?> writeStamp(Bytes<?> out, Stamp stamp) {
    return out.writeInt(stamp.epoch()).writeLong(stamp.sequence());
  }

  private static Stamp readStamp(Bytes<?> in) {
    return new Stamp(in.readInt(), in.readLong());
  }

  private static void writePartitions(Bytes<?> out, BitSet partitions) {
    writeArray(out, partitions.toByteArray());
  }

  private static BitSet readPartitions(Bytes<?> in) {
    return BitSet.valueOf(readArray(in));
  }

  private static Bytes<?> writeText(Bytes<?> out, String text) {
    return writeArray(out, text.getBytes(UTF_8));
  }

  private static String readText(Bytes<?> in) {
    return new String(readArray(in), UTF_8);
  }

  private static Bytes<?> writeArray(Bytes<?> out, byte[] array) {
    return out.writeInt(array.length).write(array);
  }

  private static byte[] readArray(Bytes<?> in) {
    byte[] array = new byte[readLength(in)];
    in.read(array);
    return array;
  }

  private static int readLength(Bytes<?> in) {
    int length = in.readInt();
    return (int) Objects.checkIndex(length, in.readRemaining() + 1);
  }

  private static <T> void writeNullable(Bytes<?> out, @Nullable T value, Consumer<T> write) {
    out.writeUnsignedByte(value == null ? 0 : 1);
    if (value != null) {
      write.accept(value);
    }
  }

  private static <T> void writeList(Bytes<?> out, Collection<T> items, Consumer<T> write) {
    out.writeInt(items.size());
    items.forEach(write);
  }

  private static <T> List<T> readList(Bytes<?> in, Supplier<T> read) {
    return IntStream.range(0, readLength(in)).mapToObj(_ -> read.get()).toList();
  }

  private static <K, V> SortedMap<K, V> readMap(Bytes<?> in, Supplier<Map.Entry<K, V>> read) {
    SortedMap<K, V> map = new TreeMap<>();
    readList(in, read).forEach(entry -> map.put(entry.getKey(), entry.getValue()));
    return map;
  }
}
