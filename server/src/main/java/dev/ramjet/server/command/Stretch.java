package dev.ramjet.server.command;

import dev.ramjet.protocol.ScanRequest;
import dev.ramjet.storage.format.Digest;
import io.netty.buffer.ByteBuf;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a scan or a query has left to read of some partitions. Immutable. It means the same on every
 * node, so it can be taken to whichever is their primary.
 */
sealed interface Stretch permits TagStretch, IndexStretch {
  /** The set must not change. */
  BitSet partitions();

  int partitionCount();

  Stretch only(BitSet some);

  /** What {@link #only} gives for each of some groups, which share no partition. */
  default List<? extends Stretch> split(List<BitSet> groups) {
    return groups.stream().map(this::only).toList();
  }

  /** What is left after a window, by its {@link ScanWindow.Result#progress}; null if nothing. */
  @Nullable Stretch after(byte[] progress);

  /** Fetches the next window, on the shard that owns the partitions. */
  void fetch(WindowFetch fetch);

  /** Appends as much as one window needs. */
  void write(ByteBuf out);

  /** The last key that a client has had of a partition, as storage knows keys. */
  static @Nullable Digest lastKeyOf(ScanRequest.Partition partition) {
    var last = partition.resumeAfter();
    return last == null ? null : new Digest().set(last.first(), last.second(), last.third());
  }

  static Stretch read(ByteBuf in) {
    return in.readBoolean() ? IndexStretch.read(in) : TagStretch.read(in);
  }
}
