package dev.ramjet.server.model.value;

import static dev.ramjet.protocol.PackReader.scalarBytes;

import dev.ramjet.protocol.PackReader;
import io.netty.buffer.ByteBuf;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * Finds where the entries of a valid packed collection end.
 *
 * <p>An entry's offset depends on the bytes of the one before, so a plain walk waits for two loads
 * at each value. But neighbours mostly have the same lengths. This walk assumes so and only checks
 * it, which lets the processor run ahead.
 */
final class EntryWalker {
  private final BufferView view = new BufferView();
  private final PackReader reader = new PackReader();

  /** Fills {@code ends} between two indexes. Returns how many tokens it passed. */
  long findEnds(ByteBuf buffer, int offset, boolean arePairs, Ints ends, int from, int to) {
    UnsafeBuffer bytes = view.of(buffer);
    int valuesEach = arePairs ? 2 : 1;
    long tokens = (long) valuesEach * (to - from);
    int at = offset;
    for (int index = from; index < to; ) {
      int keyBytes = arePairs ? scalarBytes(bytes.getByte(at)) : 0;
      int valueBytes = scalarBytes(bytes.getByte(at + keyBytes));
      if (valueBytes == 0) { // Also if the key is not that simple, since it was just read again.
        reader.wrap(buffer, at, buffer.capacity());
        tokens += reader.skip(valuesEach) - valuesEach;
        at = reader.position();
        ends.set(index++, at);
        continue;
      }
      do {
        at += keyBytes + valueBytes;
        ends.set(index++, at);
      } while (index < to
          && (!arePairs || scalarBytes(bytes.getByte(at)) == keyBytes)
          && scalarBytes(bytes.getByte(at + keyBytes)) == valueBytes);
    }
    return tokens;
  }
}
