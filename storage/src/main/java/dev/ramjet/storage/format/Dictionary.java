package dev.ramjet.storage.format;

import dev.ramjet.storage.support.NativeBuffer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * A Zstandard dictionary, and its slot on a namespace's first device. Each slot stands twice, in
 * rows that lie apart. Immutable.
 *
 * <pre>
 * 0          4        8
 * | checksum | length | dictionary | zeroes, to 16 KiB |
 * </pre>
 *
 * Records name a dictionary by an id that comes from its contents, not by its slot, so one that is
 * lost is never mistaken for the slot's next.
 */
public final class Dictionary {
  public static final int SLOTS = 16;
  public static final int COPIES = 2;

  /** Twice as much made profiles of 500 bytes no smaller. */
  public static final int SLOT_BYTES = 16 << 10;

  private static final int LENGTH = 4;
  private static final int CONTENTS = 8;
  public static final int MAX_BYTES = SLOT_BYTES - CONTENTS;

  /** Stands for compressing without one. */
  public static final Dictionary NONE = new Dictionary(new byte[0]);

  private static final int FIRST_POSITION = 256 << 10;
  private static final long FIRST_PLACE = Long.MIN_VALUE + 1;

  private final byte[] contents;
  private final int id;

  public Dictionary(byte[] contents) {
    this.contents = contents.clone();
    CRC32C crc = new CRC32C();
    crc.update(contents);
    id = contents.length == 0 ? 0 : (int) crc.getValue() | 1;
  }

  public static long positionOf(int slot, int copy) {
    return FIRST_POSITION + (long) (copy * SLOTS + slot) * SLOT_BYTES;
  }

  /** Null unless it is intact. */
  public static @Nullable Dictionary read(NativeBuffer buffer, int slot, long storeId) {
    if (isBlank(buffer) || !Checksums.matches(buffer, 0, SLOT_BYTES, sealOf(slot, storeId))) {
      return null;
    }
    byte[] contents = new byte[buffer.getInt(LENGTH)];
    buffer.getBytes(CONTENTS, contents);
    return new Dictionary(contents);
  }

  /** Whether the slot starts as one that was never written. */
  public static boolean isBlank(NativeBuffer buffer) {
    return buffer.getLong(0) == 0;
  }

  public void write(NativeBuffer buffer, int slot, long storeId) {
    buffer.zero(0, SLOT_BYTES);
    buffer.putInt(LENGTH, contents.length);
    buffer.putBytes(CONTENTS, contents);
    Checksums.write(buffer, 0, SLOT_BYTES, sealOf(slot, storeId));
  }

  private static long sealOf(int slot, long storeId) {
    return Checksums.seal(storeId, FIRST_PLACE + slot);
  }

  public int id() {
    return id;
  }

  public byte[] contents() {
    return contents.clone();
  }
}
