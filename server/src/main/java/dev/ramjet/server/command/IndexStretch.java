package dev.ramjet.server.command;

import static java.util.Objects.requireNonNull;

import dev.ramjet.protocol.IndexRange;
import dev.ramjet.protocol.KeyRange;
import dev.ramjet.protocol.Partitions;
import dev.ramjet.protocol.ScanRequest;
import dev.ramjet.server.record.ValueFinder;
import dev.ramjet.server.secondary.Entry;
import dev.ramjet.server.secondary.Search;
import dev.ramjet.storage.format.Digest;
import io.netty.buffer.ByteBuf;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A range of an index, in which the entries of all its partitions interleave. Its progress is the
 * bound to go on from, or no bytes at the end.
 */
final class IndexStretch implements Stretch {
  private final BitSet partitions;
  private final byte[] after;
  private final byte[] before;

  /** For each partition that a client resumes, the bound up to which it has had everything. */
  private final Map<Integer, byte[]> floors;

  private IndexStretch(
      BitSet partitions, byte[] after, byte[] before, Map<Integer, byte[]> floors) {
    this.partitions = partitions;
    this.after = after;
    this.before = before;
    this.floors = floors;
  }

  static IndexStretch of(KeyRange keys) {
    byte[] from = keys.from();
    byte[] to = keys.to();
    return new IndexStretch(
        keys.partitions(),
        keys.includesFrom() || from.length == 0 ? Entry.beforeKey(from) : Entry.afterKey(from),
        to.length == 0 ? Entry.afterKey(to) : Entry.beforeKey(to),
        Map.of());
  }

  static IndexStretch of(IndexRange range, BitSet partitions, List<ScanRequest.Partition> resumed) {
    Map<Integer, byte[]> floors = new HashMap<>();
    for (ScanRequest.Partition partition : resumed) {
      Digest key = requireNonNull(Stretch.lastKeyOf(partition));
      floors.put(partition.id(), Entry.afterValue(partition.resumeValue(), key));
    }
    return new IndexStretch(
        partitions,
        Entry.beforeValue(ValueFinder.numberOf(range.type(), range.lowest())),
        Entry.afterValue(ValueFinder.numberOf(range.type(), range.highest())),
        floors);
  }

  @Override
  public BitSet partitions() {
    return partitions;
  }

  @Override
  public int partitionCount() {
    return partitions.cardinality();
  }

  /**
   * It starts at the lowest of their floors, so that a late page costs no more than an early one.
   */
  @Override
  public IndexStretch only(BitSet some) {
    byte[] from = after;
    if (floors.size() >= some.cardinality()) {
      byte[] lowest =
          some.stream()
              .mapToObj(partition -> floors.getOrDefault(partition, after))
              .min(Arrays::compareUnsigned)
              .orElse(after);
      from = Arrays.compareUnsigned(lowest, after) > 0 ? lowest : after;
    }
    return new IndexStretch(some, from, before, floors);
  }

  @Override
  public @Nullable IndexStretch after(byte[] progress) {
    return progress.length == 0 ? null : new IndexStretch(partitions, progress, before, floors);
  }

  @Override
  public void write(ByteBuf out) {
    out.writeBoolean(true);
    Stream.of(partitions.toByteArray(), after, before)
        .forEach(bytes -> ScanWindow.writeBytes(out, bytes));
    int[] resumed = partitions.stream().filter(floors::containsKey).toArray();
    out.writeShort(resumed.length);
    for (int partition : resumed) {
      ScanWindow.writeBytes(out.writeShort(partition), requireNonNull(floors.get(partition)));
    }
  }

  static IndexStretch read(ByteBuf in) {
    BitSet partitions = BitSet.valueOf(ScanWindow.readBytes(in));
    byte[] after = ScanWindow.readBytes(in);
    byte[] before = ScanWindow.readBytes(in);
    Map<Integer, byte[]> floors = new HashMap<>();
    for (int left = in.readShort(); left > 0; left--) {
      floors.put((int) in.readShort(), ScanWindow.readBytes(in));
    }
    return new IndexStretch(partitions, after, before, floors);
  }

  @Override
  public void fetch(WindowFetch fetch) {
    IndexRange range = fetch.request().range();
    long lowest = range == null ? 0 : ValueFinder.numberOf(range.type(), range.lowest());
    Predicate<byte[]> wanted = entry -> !Entry.followsAnother(entry, lowest) && isAsked(entry);
    IndexWalk.start(fetch, partitions, new Search(after, before, wanted, fetch.mostRecords()));
  }

  private boolean isAsked(byte[] entry) {
    int partition = Entry.digest(entry).partition(Partitions.COUNT);
    byte[] floor = floors.isEmpty() ? null : floors.get(partition);
    return partitions.get(partition)
        && (floor == null || Entry.isOfDamaged(entry) || Arrays.compareUnsigned(entry, floor) > 0);
  }
}
