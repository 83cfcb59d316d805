package dev.ramjet.server.command;

import dev.ramjet.cluster.Replicator;
import dev.ramjet.protocol.ScanRequest;
import dev.ramjet.storage.access.Outcome;
import dev.ramjet.storage.access.Scan;
import dev.ramjet.storage.format.Digest;
import dev.ramjet.storage.format.StoredRecord;
import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.OptionalLong;
import org.agrona.collections.Int2ObjectHashMap;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Partitions to be read one after the other, each in the primary index's order. Its progress is how
 * many of them a window finished, and the tag at which the next goes on.
 */
record TagStretch(List<Scan.Start> starts) implements Stretch {
  private static final int MOST_PARTITIONS = 256;

  static TagStretch of(List<ScanRequest.Partition> partitions) {
    return new TagStretch(
        partitions.stream()
            .map(partition -> new Scan.Start(partition.id(), Stretch.lastKeyOf(partition)))
            .toList());
  }

  @Override
  public BitSet partitions() {
    BitSet partitions = new BitSet();
    starts.forEach(start -> partitions.set(start.partition()));
    return partitions;
  }

  @Override
  public int partitionCount() {
    return starts.size();
  }

  @Override
  public TagStretch only(BitSet some) {
    return new TagStretch(starts.stream().filter(start -> some.get(start.partition())).toList());
  }

  /** In one pass, since a large cluster makes over a thousand groups. */
  @Override
  public List<TagStretch> split(List<BitSet> groups) {
    List<List<Scan.Start>> shares = new ArrayList<>();
    Int2ObjectHashMap<List<Scan.Start>> byPartition = new Int2ObjectHashMap<>();
    for (BitSet group : groups) {
      List<Scan.Start> share = new ArrayList<>();
      shares.add(share);
      group.stream().forEach(partition -> byPartition.put(partition, share));
    }
    for (Scan.Start start : starts) {
      List<Scan.Start> share = byPartition.get(start.partition());
      if (share != null) {
        share.add(start);
      }
    }
    return shares.stream().map(TagStretch::new).toList();
  }

  @Override
  public @Nullable TagStretch after(byte[] progress) {
    ByteBuffer in = ByteBuffer.wrap(progress);
    List<Scan.Start> rest = new ArrayList<>(starts.subList(in.getInt(), starts.size()));
    if (rest.isEmpty()) {
      return null;
    }
    Scan.Start next = rest.getFirst();
    long fromTag = Math.max(next.fromTag(), in.getLong());
    rest.set(0, new Scan.Start(next.partition(), next.after(), fromTag));
    return new TagStretch(rest);
  }

  private List<Scan.Start> firstStarts() {
    return starts.subList(0, Math.min(starts.size(), MOST_PARTITIONS));
  }

  @Override
  public void write(ByteBuf out) {
    out.writeBoolean(false).writeShort(firstStarts().size());
    for (Scan.Start start : firstStarts()) {
      Digest after = start.after();
      out.writeShort(start.partition()).writeLong(start.fromTag()).writeBoolean(after != null);
      if (after != null) {
        out.writeLong(after.first()).writeLong(after.second()).writeInt(after.third());
      }
    }
  }

  static TagStretch read(ByteBuf in) {
    List<Scan.Start> starts = new ArrayList<>();
    for (int left = in.readShort(); left > 0; left--) {
      int partition = in.readShort();
      long fromTag = in.readLong();
      starts.add(
          new Scan.Start(
              partition,
              in.readBoolean()
                  ? new Digest().set(in.readLong(), in.readLong(), in.readInt())
                  : null,
              fromTag));
    }
    return new TagStretch(starts);
  }

  @Override
  public void fetch(WindowFetch fetch) {
    Replicator replicator = fetch.replicator();
    List<Scan.Start> own =
        firstStarts().stream()
            .takeWhile(start ->
                replicator.primaryOf(start.partition()).filter(replicator::isSelf).isPresent())
            .toList();
    if (own.isEmpty()) {
      fetch.giveUp(null);
    } else {
      new Walk(fetch, own).start();
    }
  }

  private static final class Walk implements Scan.Sink {
    private final WindowFetch fetch;
    private final List<Scan.Start> starts;
    private final Scan scan;

    Walk(WindowFetch fetch, List<Scan.Start> starts) {
      this.fetch = fetch;
      this.starts = starts;
      byte[] set = fetch.request().set();
      scan =
          fetch.replicator().store().scan(set.length == 0 ? null : new UnsafeBuffer(set), starts);
    }

    void start() {
      scan.next(fetch.mostRecords(), this);
    }

    @Override
    public boolean onRecord(StoredRecord record) {
      fetch.add(record.label().digest(), fetch.view(record), OptionalLong.empty());
      return true;
    }

    @Override
    public void onWindowEnd(Outcome outcome, boolean wasLast) {
      Scan.Start rest = scan.rest();
      int finished =
          rest == null
              ? starts.size()
              : (int)
                  starts.stream().takeWhile(start -> start.partition() != rest.partition()).count();
      ByteBuffer progress = ByteBuffer.allocate(Integer.BYTES + Long.BYTES);
      fetch.end(
          outcome,
          new TagStretch(starts.subList(0, Math.min(starts.size(), finished + 1))).partitions(),
          progress.putInt(finished).putLong(rest == null ? 0 : rest.fromTag()).array());
    }
  }
}
