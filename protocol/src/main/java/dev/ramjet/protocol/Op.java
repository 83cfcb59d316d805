package dev.ramjet.protocol;

import io.netty.buffer.ByteBuf;

/**
 * One operation of a request, or one bin of a reply. The size counts all that follows it.
 *
 * <pre>
 * 0      4      5           6   7            8
 * | size | code | valueType | 0 | nameLength | name ... | value ...
 * </pre>
 *
 * <p>An op is named by its offset, and {@link #next} steps to the one after it. A cursor is thus a
 * plain int, and any number of them can walk the same ops.
 */
public final class Op {
  /** What an op takes beside its name and value. */
  public static final int HEADER_BYTES = 8;

  public static final int READ = 1;
  public static final int WRITE = 2;
  public static final int COLLECTION_READ = 3;
  public static final int COLLECTION_MODIFY = 4;
  public static final int ADD = 5;
  public static final int EXPRESSION_READ = 7;
  public static final int EXPRESSION_WRITE = 8;
  public static final int APPEND = 9;
  public static final int PREPEND = 10;
  public static final int TOUCH = 11;
  public static final int BITS_READ = 12;
  public static final int BITS_MODIFY = 13;
  public static final int DELETE = 14;
  public static final int SKETCH_READ = 15;
  public static final int SKETCH_MODIFY = 16;

  /** The codes after {@link #SKETCH_MODIFY} and up to this one act inside strings. */
  static final int HIGHEST_CODE = 19;

  static final int UNASSIGNED_CODE = 6;

  private static final int CODE_OFFSET = 4;
  private static final int VALUE_TYPE_OFFSET = 5;
  private static final int NAME_LENGTH_OFFSET = 7;
  private static final int NAME_OFFSET = 8;

  private Op() {}

  /** Whether a whole op lies between the two offsets. The other readers assume so. */
  public static boolean fits(ByteBuf buffer, int op, int end) {
    if (end - op < NAME_OFFSET) {
      return false;
    }
    long length = Integer.BYTES + buffer.getUnsignedInt(op);
    return length <= end - op && length >= NAME_OFFSET + nameLength(buffer, op);
  }

  /** Whether ops of this code leave the record as it is. */
  public static boolean onlyReads(int code) {
    return switch (code) {
      case READ, COLLECTION_READ, EXPRESSION_READ, BITS_READ, SKETCH_READ -> true;
      default -> false;
    };
  }

  /** The bytes that the op takes, its size included. */
  public static int length(ByteBuf buffer, int op) {
    return Integer.BYTES + buffer.getInt(op);
  }

  public static int next(ByteBuf buffer, int op) {
    return op + length(buffer, op);
  }

  public static int code(ByteBuf buffer, int op) {
    return buffer.getUnsignedByte(op + CODE_OFFSET);
  }

  /** One of {@link ValueType}'s constants, once the value has been validated. */
  public static int valueType(ByteBuf buffer, int op) {
    return buffer.getUnsignedByte(op + VALUE_TYPE_OFFSET);
  }

  public static int nameOffset(int op) {
    return op + NAME_OFFSET;
  }

  public static int nameLength(ByteBuf buffer, int op) {
    return buffer.getUnsignedByte(op + NAME_LENGTH_OFFSET);
  }

  public static int valueOffset(ByteBuf buffer, int op) {
    return nameOffset(op) + nameLength(buffer, op);
  }

  public static int valueLength(ByteBuf buffer, int op) {
    return next(buffer, op) - valueOffset(buffer, op);
  }

  /** Appends an op's name and value as a bin, which is the op that answers a read of it. */
  public static void writeAsBin(ByteBuf out, ByteBuf source, int op) {
    int nameLength = nameLength(source, op);
    int valueLength = valueLength(source, op);
    writeHeader(out, READ, valueType(source, op), nameLength, valueLength);
    out.writeBytes(source, nameOffset(op), nameLength + valueLength);
  }

  /** Appends an op up to its value, and returns the offset to give {@link #finish} after that. */
  public static int begin(ByteBuf out, int code, byte[] name) {
    int op = out.writerIndex();
    writeHeader(out, code, ValueType.NULL, name.length, 0);
    out.writeBytes(name);
    return op;
  }

  /** As {@link #begin}, with the name of another op. */
  public static int beginNamedAs(ByteBuf out, int code, ByteBuf source, int named) {
    int op = out.writerIndex();
    int nameLength = nameLength(source, named);
    writeHeader(out, code, ValueType.NULL, nameLength, 0);
    out.writeBytes(source, nameOffset(named), nameLength);
    return op;
  }

  public static void finish(ByteBuf out, int op, int valueType) {
    out.setInt(op, out.writerIndex() - op - Integer.BYTES)
        .setByte(op + VALUE_TYPE_OFFSET, valueType);
  }

  /** Appends the op that stores a bin as it is. */
  public static void writeAsWrite(ByteBuf out, ByteBuf source, int bin) {
    int op = out.writerIndex();
    out.writeBytes(source, bin, length(source, bin)).setByte(op + CODE_OFFSET, WRITE);
  }

  private static void writeHeader(
      ByteBuf out, int code, int valueType, int nameLength, int valueLength) {
    out.writeInt(NAME_OFFSET - Integer.BYTES + nameLength + valueLength)
        .writeInt(code << 24 | valueType << 16 | nameLength);
  }
}
