package dev.ramjet.storage.format;

import org.agrona.DirectBuffer;
import org.agrona.MutableDirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * The body of a record whose label says {@link Label#PACKED}. A view: valid until the next wrap.
 *
 * <pre>
 *          0        1              4               8
 * | zeroes | method | plain length | dictionary id | data |
 * </pre>
 *
 * The data is an LZ4 block, or a Zstandard frame without its magic number.
 */
public final class PackedBody {
  public static final int LZ4 = 1;
  public static final int ZSTD = 2;
  public static final int HEADER_BYTES = 8;

  /**
   * The zeroes keep a body from shrinking further. Scans and exports bound their windows by stored
   * bytes, and this makes that a bound on memory and time too.
   */
  public static final int MOST_RATIO = 16;

  private static final int PLAIN_LENGTH = 1;
  private static final int DICTIONARY_ID = 4;

  private final UnsafeBuffer bytes = new UnsafeBuffer();
  private final UnsafeBuffer data = new UnsafeBuffer();

  /** How many zeroes go before the header. */
  private static int paddingFor(int plainBytes, int dataBytes) {
    return Math.max(0, Math.ceilDiv(plainBytes, MOST_RATIO) - HEADER_BYTES - dataBytes);
  }

  /** Writes the header before data that starts at {@code at}, and returns where the body starts. */
  public static int writeBefore(
      MutableDirectBuffer out,
      int at,
      int dataBytes,
      int method,
      int plainBytes,
      int dictionaryId) {
    int header = at - HEADER_BYTES;
    int padding = paddingFor(plainBytes, dataBytes);
    out.setMemory(header - padding, padding, (byte) 0);
    out.putByte(header, (byte) method);
    Unsigned.put24(out, header + PLAIN_LENGTH, plainBytes);
    out.putInt(header + DICTIONARY_ID, dictionaryId);
    return header - padding;
  }

  public PackedBody wrap(DirectBuffer body) {
    int header = 0;
    while (body.getByte(header) == 0) {
      header++;
    }
    bytes.wrap(body, header, body.capacity() - header);
    return this;
  }

  public int method() {
    return bytes.getByte(0);
  }

  public int plainBytes() {
    return Unsigned.get24(bytes, PLAIN_LENGTH);
  }

  /** That of a {@link Dictionary}, or {@link Dictionary#NONE}'s. */
  public int dictionaryId() {
    return bytes.getInt(DICTIONARY_ID);
  }

  public DirectBuffer data() {
    data.wrap(bytes, HEADER_BYTES, bytes.capacity() - HEADER_BYTES);
    return data;
  }
}
