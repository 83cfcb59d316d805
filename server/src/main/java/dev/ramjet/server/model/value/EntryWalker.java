package dev.ramjet.server.model.value;

import static dev.ramjet.protocol.PackReader.scalarBytes;

import dev.ramjet.protocol.PackReader;
import io.netty.buffer.ByteBuf;
import org.agrona.UnsafeApi;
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
      int stride = keyBytes + valueBytes;
      int most = Math.min(to - index, (bytes.capacity() - at) / stride);
      int alike = countAlike(bytes, at, keyBytes, valueBytes, most);
      ends.setEvenly(index, alike, at + stride, stride);
      index += alike;
      at += alike * stride;
    }
    return tokens;
  }

  /**
   * How many entries in a row have the lengths of the first. The caller has checked that the most
   * would fit in the buffer, so no read needs a check of its own.
   */
  private static int countAlike(
      UnsafeBuffer bytes, int at, int keyBytes, int valueBytes, int most) {
    byte[] array = bytes.byteArray();
    long entry = bytes.addressOffset() + at;
    int alike = 1;
    for (; alike < most; alike++) {
      entry += keyBytes + valueBytes;
      if ((keyBytes > 0 && scalarBytes(UnsafeApi.getByte(array, entry)) != keyBytes)
          || scalarBytes(UnsafeApi.getByte(array, entry + keyBytes)) != valueBytes) {
        break;
      }
    }
    return alike;
  }
}
