package dev.ramjet.protocol;

import io.netty.buffer.ByteBuf;

/**
 * One field of a message. The size counts the type byte and the data.
 *
 * <pre>
 * 0      4      5
 * | size | type | data ...
 * </pre>
 */
public final class Field {
  public static final int NAMESPACE = 0;
  public static final int SET = 1;
  public static final int USER_KEY = 2;
  static final int RECORD_VERSION = 3;
  static final int DIGEST = 4;
  static final int TRANSACTION_ID = 5;
  static final int TRANSACTION_DEADLINE = 6;
  static final int TASK_ID = 7;
  static final int RECORDS_PER_SECOND = 10;
  static final int PARTITION_IDS = 11;
  static final int RESUME_DIGESTS = 12;
  static final int MAX_RECORDS = 13;
  static final int INDEX_VALUES = 15;
  static final int INDEX_NAME = 21;
  static final int INDEX_RANGE = 22;
  static final int INDEX_CONTEXT = 23;
  static final int INDEX_EXPRESSION = 24;
  static final int INDEX_COLLECTION_TYPE = 26;
  static final int UDF_MODULE = 30;
  static final int UDF_FUNCTION = 31;
  static final int UDF_ARGUMENTS = 32;
  static final int UDF_KIND = 33;
  static final int QUERY_BIN_LIST = 40;
  static final int BATCH = 41;
  public static final int FILTER = 43;

  /** Ramjet's own. */
  static final int KEY_RANGE = 0xF0;

  private static final int TYPE_OFFSET = 4;
  private static final int DATA_OFFSET = 5;

  private Field() {}

  /** Whether a whole field lies between the two offsets. The other readers assume so. */
  static boolean fits(ByteBuf buffer, int field, int end) {
    int room = end - field - DATA_OFFSET;
    if (room < 0) {
      return false;
    }
    int dataLength = dataLength(buffer, field);
    return dataLength >= 0 && dataLength <= room;
  }

  static int type(ByteBuf buffer, int field) {
    return buffer.getUnsignedByte(field + TYPE_OFFSET);
  }

  static int dataOffset(int field) {
    return field + DATA_OFFSET;
  }

  static int dataLength(ByteBuf buffer, int field) {
    return buffer.getInt(field) - 1;
  }

  static int next(ByteBuf buffer, int field) {
    return dataOffset(field) + dataLength(buffer, field);
  }

  public static void write(ByteBuf out, int type, byte[] data) {
    writeHeader(out, type, data.length).writeBytes(data);
  }

  public static void write(ByteBuf out, int type, byte[] data, int offset, int length) {
    writeHeader(out, type, length).writeBytes(data, offset, length);
  }

  public static void write(ByteBuf out, int type, ByteBuf data, int offset, int length) {
    writeHeader(out, type, length).writeBytes(data, offset, length);
  }

  /** Appends a digest field from the parts that {@link Digest} describes. */
  public static void writeDigest(ByteBuf out, long first, long second, int third) {
    Digest.write(writeHeader(out, DIGEST, Digest.BYTES), first, second, third);
  }

  /** Appends where a query's record stands in its index, which the client resumes from. */
  public static void writeIndexValue(ByteBuf out, long value) {
    writeHeader(out, INDEX_VALUES, Long.BYTES).writeLongLE(value);
  }

  static ByteBuf writeHeader(ByteBuf out, int type, int dataLength) {
    return out.writeInt(dataLength + 1).writeByte(type);
  }
}
