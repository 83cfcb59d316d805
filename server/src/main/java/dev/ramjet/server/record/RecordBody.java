package dev.ramjet.server.record;

import dev.ramjet.protocol.Op;
import io.netty.buffer.ByteBuf;

/**
 * The part of a record that storage keeps without looking inside. Big-endian.
 *
 * <pre>
 * 0                      1          3
 * | version:7b hasKey:1b | binCount | keyLength:4? | key? | bins ...
 * </pre>
 *
 * <p>The key is the user key as it was sent, type byte first. Each bin is the {@link Op} that
 * answers a read of it, so a get of all bins is one copy. Storage checksums a body, so the readers
 * here trust one whose version they know. The keys of every map ascend.
 */
final class RecordBody {
  static final int HEADER_BYTES = 3;

  private static final int VERSION = 1;
  private static final int HAS_KEY = 0x01;
  private static final int BIN_COUNT_OFFSET = 1;
  private static final int KEY_OFFSET = HEADER_BYTES + Integer.BYTES;

  private RecordBody() {}

  static boolean hasKnownVersion(ByteBuf buffer, int body, int length) {
    return length >= HEADER_BYTES && buffer.getUnsignedByte(body) >> 1 == VERSION;
  }

  static int binCount(ByteBuf buffer, int body) {
    return buffer.getUnsignedShort(body + BIN_COUNT_OFFSET);
  }

  static int keyOffset(int body) {
    return body + KEY_OFFSET;
  }

  /** Zero if no key is stored. */
  static int keyLength(ByteBuf buffer, int body) {
    return (buffer.getByte(body) & HAS_KEY) == 0 ? 0 : buffer.getInt(body + HEADER_BYTES);
  }

  static int firstBin(ByteBuf buffer, int body) {
    return body + HEADER_BYTES + storedKeyBytes(keyLength(buffer, body));
  }

  /** What a key of this length adds to a body. */
  static int storedKeyBytes(int keyLength) {
    return keyLength == 0 ? 0 : Integer.BYTES + keyLength;
  }

  /** Appends all that comes before the bins. */
  static void begin(ByteBuf out, int binCount, ByteBuf key, int keyOffset, int keyLength) {
    out.writeByte(VERSION << 1 | (keyLength == 0 ? 0 : HAS_KEY)).writeShort(binCount);
    if (keyLength > 0) {
      out.writeInt(keyLength).writeBytes(key, keyOffset, keyLength);
    }
  }
}
