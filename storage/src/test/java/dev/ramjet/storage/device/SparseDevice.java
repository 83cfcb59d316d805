package dev.ramjet.storage.device;

import static dev.ramjet.storage.support.NativeBuffer.BLOCK_BYTES;

import dev.ramjet.storage.support.NativeBuffer;
import java.util.Arrays;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;

/** A raw device of any size that keeps only the blocks written to it. It never tears or fails. */
public final class SparseDevice extends FakeDevice {
  /** Makes up what a read finds where nothing has been written, over zeroes. */
  public interface Past {
    void fill(long position, NativeBuffer into, int offset, int length);
  }

  private final NavigableMap<Long, byte[]> blocks = new TreeMap<>();
  private Past past = (_, _, _, _) -> {};

  public SparseDevice(String name, long sizeBytes) {
    super(null, null, name, sizeBytes);
  }

  public void setPast(Past past) {
    this.past = past;
  }

  /** The positions of the blocks that have been written. */
  public NavigableSet<Long> written() {
    return blocks.navigableKeySet();
  }

  @Override
  public long sizeBytes() {
    return capacityBytes();
  }

  @Override
  public void read(long position, NativeBuffer into, int offset, int length) {
    into.zero(offset, length);
    past.fill(position, into, offset, length);
    blocks
        .subMap(position & -BLOCK_BYTES, position + length)
        .forEach((start, block) -> {
          long from = Math.max(start, position);
          long end = Math.min(start + BLOCK_BYTES, position + length);
          into.putBytes(
              offset + (int) (from - position), block, (int) (from - start), (int) (end - from));
        });
  }

  @Override
  public void write(long position, NativeBuffer from, int offset, int length) {
    land(position, bytesOf(from, offset, length));
  }

  @Override
  Unflushed land(long position, byte[] content) {
    for (int at = 0; at < content.length; at += BLOCK_BYTES) {
      blocks.put(position + at, Arrays.copyOfRange(content, at, at + BLOCK_BYTES));
    }
    return null;
  }

  @Override
  void complete(Unflushed write) {}
}
