package dev.ramjet.protocol;

import io.netty.buffer.ByteBuf;

/** Appends what {@link PackReader} reads, each token in its shortest form. */
public final class PackWriter {
  /** The marker's flag for a map whose keys ascend, or a list whose items do. */
  public static final int KEY_ORDERED = 0x01;

  /** Such a map is stored in key order all the same. */
  public static final int KEY_AND_VALUE_ORDERED = 0x03;

  /** The marker's flag for a result whose pairs a client should keep in the order sent. */
  public static final int KEEP_PAIR_ORDER = 0x08;

  /** The most that a collection's header and marker take, or a number, or a string's header. */
  public static final int MAX_HEADER_BYTES = 9;

  private PackWriter() {}

  public static void writeNil(ByteBuf out) {
    out.writeByte(0xc0);
  }

  public static void writeBoolean(ByteBuf out, boolean value) {
    out.writeByte(value ? 0xc3 : 0xc2);
  }

  public static void writeDouble(ByteBuf out, double value) {
    out.writeByte(0xcb).writeDouble(value);
  }

  public static void writeInteger(ByteBuf out, long value) {
    if (value >= -32 && value < 128) {
      out.writeByte((int) value);
      return;
    }
    int head = value < 0 ? 0xd0 : 0xcc;
    int bits = Long.SIZE - Long.numberOfLeadingZeros(value < 0 ? ~value << 1 : value);
    if (bits <= Byte.SIZE) {
      out.writeByte(head).writeByte((int) value);
    } else if (bits <= Short.SIZE) {
      out.writeByte(head + 1).writeShort((int) value);
    } else if (bits <= Integer.SIZE) {
      out.writeByte(head + 2).writeInt((int) value);
    } else {
      out.writeByte(head + 3).writeLong(value);
    }
  }

  /** Appends an integer from 2^63 up. */
  public static void writeUnsigned(ByteBuf out, long bits) {
    out.writeByte(0xcf).writeLong(bits);
  }

  /** Appends a string, a blob or any other run of bytes with a {@link ValueType}. */
  public static void writeBytes(ByteBuf out, int valueType, byte[] bytes) {
    beginBytes(out, valueType, bytes.length).writeBytes(bytes);
  }

  /** The caller appends so many bytes. */
  public static ByteBuf beginBytes(ByteBuf out, int valueType, int bytes) {
    return beginText(out, bytes + 1).writeByte(valueType);
  }

  /** Appends a name or a pattern in an expression, which has no {@link ValueType}. */
  public static void writeUntypedText(ByteBuf out, byte[] text) {
    beginText(out, text.length).writeBytes(text);
  }

  /** Appends the argument that equals every value. */
  public static void writeWildcard(ByteBuf out) {
    out.writeMedium(0xd4ff00);
  }

  /** Appends the argument that is above every value. */
  public static void writeInfinity(ByteBuf out) {
    out.writeMedium(0xd4ff01);
  }

  private static ByteBuf beginText(ByteBuf out, int length) {
    if (length < 32) {
      out.writeByte(0xa0 | length);
    } else if (length < 256) {
      out.writeByte(0xd9).writeByte(length);
    } else {
      writeWideCount(out, 0xda, length);
    }
    return out;
  }

  /** The caller appends the items. */
  public static void beginList(ByteBuf out, int items) {
    beginList(out, items, 0);
  }

  /** The same with an order marker, unless its flags are zero. */
  public static void beginList(ByteBuf out, int items, int orderFlags) {
    writeCount(out, 0x90, 0xdc, orderFlags == 0 ? items : items + 1);
    if (orderFlags != 0) {
      out.writeShort(PackReader.MARKER_PREFIX).writeByte(orderFlags);
    }
  }

  /** The caller appends each key and its value. */
  public static void beginMap(ByteBuf out, int pairs, boolean keyOrdered) {
    beginMap(out, pairs, keyOrdered ? KEY_ORDERED : 0);
  }

  /** The same with any order marker, unless its flags are zero. */
  public static void beginMap(ByteBuf out, int pairs, int orderFlags) {
    beginCollection(out, /* isMap= */ true, pairs, orderFlags);
  }

  /** Begins a list or a map, which has a marker unless the flags are zero. */
  public static void beginCollection(ByteBuf out, boolean isMap, int entries, int markerFlags) {
    int count = markerFlags == 0 ? entries : entries + 1;
    if (isMap) {
      writeCount(out, 0x80, 0xde, count);
    } else {
      beginList(out, count);
    }
    if (markerFlags != 0) {
      out.writeShort(PackReader.MARKER_PREFIX).writeByte(markerFlags);
      if (isMap) {
        writeNil(out);
      }
    }
  }

  private static void writeCount(ByteBuf out, int smallHead, int wideHead, int count) {
    if (count < 16) {
      out.writeByte(smallHead | count);
    } else {
      writeWideCount(out, wideHead, count);
    }
  }

  private static void writeWideCount(ByteBuf out, int head, int count) {
    if (count < 1 << Short.SIZE) {
      out.writeByte(head).writeShort(count);
    } else {
      out.writeByte(head + 1).writeInt(count);
    }
  }
}
