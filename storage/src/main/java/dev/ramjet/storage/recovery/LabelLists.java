package dev.ramjet.storage.recovery;

import dev.ramjet.storage.format.Label;
import dev.ramjet.storage.support.HugeRegion;
import java.util.ArrayList;
import java.util.List;
import org.agrona.BitUtil;
import org.agrona.UnsafeApi;

/** Labels of the log with their addresses, kept outside the heap in numbered lists. */
final class LabelLists implements AutoCloseable {
  static final long END = 0;

  /** An item is the link to the next, the record's address, then its label. */
  private static final int ADDRESS = 8;

  private static final int LABEL = 16;
  private static final int CHUNK_BYTES = 32 << 20;

  private final List<HugeRegion> chunks = new ArrayList<>();
  private final long[] heads;
  private long unused;
  private long unusedEnd;

  LabelLists(int listCount) {
    heads = new long[listCount];
  }

  void add(int list, long address, Label label) {
    int labelBytes = label.lengthBytes();
    if (unusedEnd - unused < LABEL + Label.MAX_BYTES) {
      chunks.add(new HugeRegion(CHUNK_BYTES));
      unused = chunks.getLast().address();
      unusedEnd = unused + CHUNK_BYTES;
    }
    UnsafeApi.putLong(unused, heads[list]);
    UnsafeApi.putLong(unused + ADDRESS, address);
    UnsafeApi.copyMemory(label.bytes().addressOffset(), unused + LABEL, labelBytes);
    heads[list] = unused;
    unused += BitUtil.align(LABEL + labelBytes, Long.BYTES);
  }

  long first(int list) {
    return heads[list];
  }

  static long next(long item) {
    return UnsafeApi.getLong(item);
  }

  static long address(long item) {
    return UnsafeApi.getLong(item + ADDRESS);
  }

  static Label label(long item, Label view) {
    return view.wrap(item + LABEL, Label.MAX_BYTES);
  }

  @Override
  public void close() {
    chunks.forEach(HugeRegion::close);
  }
}
