package dev.ramjet.protocol;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * What an ordered scan asks for: the records of some partitions whose stored keys lie in a range. A
 * key is a {@link ValueType} byte and then its bytes, as in a user key field. Immutable.
 *
 * <pre>
 * | partitions:512 | includesFrom:1 | fromLength:4 | from | to |
 * </pre>
 */
public final class KeyRange {
  private static final int BITMAP_BYTES = Partitions.COUNT / Byte.SIZE;
  private static final int FIXED_BYTES = BITMAP_BYTES + 1 + Integer.BYTES;
  private static final Refusal MALFORMED =
      Refusal.invalid("a range of keys is malformed, or has an end of over 8 MiB");

  private final BitSet partitions;
  private final byte[] from;
  private final boolean includesFrom;
  private final byte[] to;

  /**
   * @param from no bytes, to start at the first key
   * @param to never included; no bytes, to go on to the last key
   */
  public KeyRange(BitSet partitions, byte[] from, boolean includesFrom, byte[] to) {
    this.partitions = (BitSet) partitions.clone();
    this.from = from.clone();
    this.includesFrom = includesFrom;
    this.to = to.clone();
  }

  /**
   * A key as bytes that compare, unsigned, in the order of an ordered set: integers, then floats,
   * strings and blobs.
   */
  public static byte[] sortable(byte[] key) {
    byte[] bytes = key.clone();
    if (key[0] == ValueType.INTEGER || key[0] == ValueType.DOUBLE) {
      long bits = ByteBuffer.wrap(key).getLong(1);
      boolean isReversed = key[0] == ValueType.DOUBLE && bits < 0;
      ByteBuffer.wrap(bytes).putLong(1, isReversed ? ~bits : bits ^ Long.MIN_VALUE);
    }
    return bytes;
  }

  /** Null if the request has none, or a malformed one. */
  static @Nullable KeyRange of(Request request) {
    ByteBuf in = request.fieldData(Field.KEY_RANGE);
    if (in == null || in.readableBytes() < FIXED_BYTES) {
      return null;
    }
    BitSet partitions = BitSet.valueOf(ByteBufUtil.getBytes(in.readSlice(BITMAP_BYTES)));
    boolean includesFrom = in.readBoolean();
    int fromLength = in.readInt();
    if (fromLength < 0 || fromLength > in.readableBytes()) {
      return null;
    }
    byte[] from = ByteBufUtil.getBytes(in.readSlice(fromLength));
    byte[] to = ByteBufUtil.getBytes(in);
    return isEnd(from) && isEnd(to) ? new KeyRange(partitions, from, includesFrom, to) : null;
  }

  private static boolean isEnd(byte[] key) {
    return key.length == 0
        || (key.length <= IndexRange.MAX_END_BYTES && Request.isUserKey(key[0], key.length - 1));
  }

  static @Nullable Refusal check(Request request) {
    return of(request) == null ? MALFORMED : null;
  }

  void write(ByteBuf out) {
    Field.writeHeader(out, Field.KEY_RANGE, FIXED_BYTES + from.length + to.length)
        .writeBytes(Arrays.copyOf(partitions.toByteArray(), BITMAP_BYTES))
        .writeBoolean(includesFrom)
        .writeInt(from.length)
        .writeBytes(from)
        .writeBytes(to);
  }

  public BitSet partitions() {
    return (BitSet) partitions.clone();
  }

  public byte[] from() {
    return from.clone();
  }

  public boolean includesFrom() {
    return includesFrom;
  }

  public byte[] to() {
    return to.clone();
  }
}
