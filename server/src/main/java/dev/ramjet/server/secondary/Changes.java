package dev.ramjet.server.secondary;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufUtil;
import it.unimi.dsi.fastutil.longs.LongArrays;

/**
 * Entries to add to one table or remove from it, held off the heap. A shard fills it, and the
 * indexer then applies and closes it.
 *
 * <pre>
 * | adds:1 | length:4 | entry | ...
 * </pre>
 */
final class Changes implements AutoCloseable {
  private static final int HEADER_BYTES = 1 + Integer.BYTES;

  interface Target {
    void apply(byte[] entry, boolean adds, int bytesHeld);
  }

  private final ByteBuf bytes = ByteBufAllocator.DEFAULT.directBuffer();
  private int count;

  /** Returns how many bytes it takes. */
  int add(byte[] entry, boolean adds) {
    bytes.writeBoolean(adds).writeInt(entry.length).writeBytes(entry);
    count++;
    return HEADER_BYTES + entry.length;
  }

  int bytes() {
    return bytes.writerIndex();
  }

  /**
   * Goes in about the table's order, so that each page is written once. The sort is stable, which
   * keeps the changes of one entry in their order.
   */
  void applyTo(Target target) {
    int[] offsets = new int[count];
    int[] order = new int[count];
    long[] high = new long[count];
    long[] low = new long[count];
    for (int i = 0, at = 0; i < count; at += HEADER_BYTES + bytes.getInt(at + 1), i++) {
      offsets[i] = at;
      order[i] = i;
      high[i] = bytes.getLong(at + HEADER_BYTES);
      low[i] = bytes.getLong(at + HEADER_BYTES + Long.BYTES) ^ Long.MIN_VALUE;
    }
    LongArrays.radixSortIndirect(order, high, low, /* stable= */ true);
    for (int i : order) {
      int length = bytes.getInt(offsets[i] + 1);
      target.apply(
          ByteBufUtil.getBytes(bytes, offsets[i] + HEADER_BYTES, length),
          bytes.getBoolean(offsets[i]),
          HEADER_BYTES + length);
    }
  }

  @Override
  public void close() {
    bytes.release();
  }
}
