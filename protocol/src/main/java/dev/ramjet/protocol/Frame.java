package dev.ramjet.protocol;

import io.netty.buffer.ByteBuf;

/**
 * The header in front of everything sent on a connection.
 *
 * <pre>
 * 0         1      2            8
 * | version | type | bodyLength | body ...
 * </pre>
 */
public final class Frame {
  public static final int HEADER_BYTES = 8;

  public static final int TYPE_INFO = 1;
  public static final int TYPE_ADMIN = 2;
  public static final int TYPE_MESSAGE = 3;

  /** Its body is the length of a whole message frame in 8 bytes, then that frame as zlib data. */
  public static final int TYPE_COMPRESSED_MESSAGE = 4;

  private static final long VERSION = 2;
  private static final int TYPE_OFFSET = 1;
  private static final int VERSION_SHIFT = 56;
  private static final int TYPE_SHIFT = 48;
  private static final long BODY_LENGTH_MASK = (1L << TYPE_SHIFT) - 1;

  private Frame() {}

  public static boolean hasKnownVersion(ByteBuf buffer, int frame) {
    return buffer.getByte(frame) == VERSION;
  }

  public static int type(ByteBuf buffer, int frame) {
    return buffer.getUnsignedByte(frame + TYPE_OFFSET);
  }

  /** The sender's claim, up to 2^48 - 1: bound it before reserving anything. */
  public static long bodyLength(ByteBuf buffer, int frame) {
    return buffer.getLong(frame) & BODY_LENGTH_MASK;
  }

  /** Leaves room for a header, and returns the offset to give {@link #finish} after the body. */
  public static int begin(ByteBuf out) {
    int frame = out.writerIndex();
    out.writeLong(0);
    return frame;
  }

  /** Fills in the header of a frame whose body ends at the writer index. */
  public static void finish(ByteBuf out, int frame, int type) {
    int bodyLength = out.writerIndex() - frame - HEADER_BYTES;
    out.setLong(frame, VERSION << VERSION_SHIFT | (long) type << TYPE_SHIFT | bodyLength);
  }
}
