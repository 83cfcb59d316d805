package dev.ramjet.protocol;

import io.netty.buffer.ByteBuf;

/**
 * The start of every request and reply message. Its fields follow it, then its ops.
 *
 * <pre>
 * 0    1       5        6            10    14         18           20        22
 * | 22 | flags | result | generation | ttl | rowIndex | fieldCount | opCount |
 * </pre>
 *
 * <p>A reply has a void time where a request has a TTL, and a request has a time limit where a
 * reply has its batch row's index.
 */
public final class MessageHeader {
  public static final int BYTES = 22;

  private static final int FLAGS_OFFSET = 1;
  private static final int RESULT_OFFSET = 5;
  private static final int GENERATION_OFFSET = 6;
  private static final int TTL_OFFSET = 10;
  private static final int ROW_INDEX_OFFSET = 14;
  private static final int FIELD_COUNT_OFFSET = 18;
  private static final int OP_COUNT_OFFSET = 20;

  private MessageHeader() {}

  static int flags(ByteBuf buffer, int header) {
    return buffer.getInt(header + FLAGS_OFFSET);
  }

  /** Whether a request of this length, which may be malformed, would like a compressed reply. */
  public static boolean asksForCompression(ByteBuf buffer, int header, int length) {
    return length >= BYTES && (flags(buffer, header) & MessageFlags.COMPRESS_REPLY) != 0;
  }

  static int result(ByteBuf buffer, int header) {
    return buffer.getUnsignedByte(header + RESULT_OFFSET);
  }

  static int generation(ByteBuf buffer, int header) {
    return buffer.getInt(header + GENERATION_OFFSET);
  }

  static int ttl(ByteBuf buffer, int header) {
    return buffer.getInt(header + TTL_OFFSET);
  }

  static int rowIndex(ByteBuf buffer, int header) {
    return buffer.getInt(header + ROW_INDEX_OFFSET);
  }

  static int fieldCount(ByteBuf buffer, int header) {
    return buffer.getUnsignedShort(header + FIELD_COUNT_OFFSET);
  }

  static int opCount(ByteBuf buffer, int header) {
    return buffer.getUnsignedShort(header + OP_COUNT_OFFSET);
  }

  /** Appends a header that announces no fields and no ops, and returns its offset. */
  static int write(
      ByteBuf out, int flags, ResultCode result, int generation, int voidTime, int rowIndex) {
    int header = out.writerIndex();
    out.ensureWritable(BYTES)
        .setByte(header, BYTES)
        .setInt(header + FLAGS_OFFSET, flags)
        .setByte(header + RESULT_OFFSET, result.code())
        .setInt(header + ROW_INDEX_OFFSET, rowIndex)
        .writerIndex(header + BYTES);
    setVersion(out, header, generation, voidTime);
    setCounts(out, header, 0, 0);
    return header;
  }

  /** Appends the header of a request with no time limit. The caller appends fields, then ops. */
  public static void writeRequest(
      ByteBuf out, int flags, int generation, int ttl, int fieldCount, int opCount) {
    setCounts(out, write(out, flags, ResultCode.OK, generation, ttl, 0), fieldCount, opCount);
  }

  static void setVersion(ByteBuf out, int header, int generation, int voidTime) {
    out.setInt(header + GENERATION_OFFSET, generation).setInt(header + TTL_OFFSET, voidTime);
  }

  static void setCounts(ByteBuf out, int header, int fieldCount, int opCount) {
    out.setShort(header + FIELD_COUNT_OFFSET, fieldCount)
        .setShort(header + OP_COUNT_OFFSET, opCount);
  }

  static void setRowIndex(ByteBuf out, int header, int rowIndex) {
    out.setInt(header + ROW_INDEX_OFFSET, rowIndex);
  }
}
