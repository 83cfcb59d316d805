package dev.ramjet.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ramjet.protocol.ValueType;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import java.util.Collection;
import java.util.HexFormat;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns a bin's value into bytes and back. What is inside a list or a map is {@link Packed}. */
final class Values {
  private static final int USUAL_COLLECTION_BYTES = 128;
  private static final int MOST_SHOWN_BYTES = 32;

  private Values() {}

  /** Exact for the usual values, so that their buffer need not grow. */
  static int guessBytes(@Nullable Object value) {
    if (value instanceof byte[] bytes) {
      return bytes.length;
    }
    if (value instanceof String text) {
      return text.length();
    }
    return value == null || value instanceof Number || value instanceof Boolean
        ? Long.BYTES
        : USUAL_COLLECTION_BYTES;
  }

  /** Appends a value, and returns its {@link ValueType}. */
  static int write(ByteBuf out, @Nullable Object given) {
    Object value = JavaTypes.toStored(given);
    if (value == null) {
      return ValueType.NULL;
    } else if (value instanceof byte[] bytes) {
      out.writeBytes(bytes);
      return ValueType.BLOB;
    } else if (value instanceof String text) {
      out.writeBytes(Checks.utf8(text));
      return ValueType.STRING;
    } else if (value instanceof Long number) {
      out.writeLong(number);
      return ValueType.INTEGER;
    } else if (value instanceof Double number) {
      out.writeDouble(number);
      return ValueType.DOUBLE;
    } else if (value instanceof Boolean truth) {
      out.writeBoolean(truth);
      return ValueType.BOOLEAN;
    } else if (value instanceof OpaqueValue opaque) {
      out.writeBytes(opaque.bytes());
      return opaque.type();
    }
    Packed.write(out, value);
    return value instanceof Map ? ValueType.MAP : ValueType.LIST;
  }

  static OpaqueValue toRaw(@Nullable Object value) {
    ByteBuf out = Ops.newBuffer(guessBytes(value));
    return new OpaqueValue(write(out, value), ByteBufUtil.getBytes(out));
  }

  static @Nullable Object read(int type, ByteBuf buffer, int offset, int length) {
    if (type == ValueType.INTEGER && length == Long.BYTES) {
      return buffer.getLong(offset);
    } else if (type == ValueType.DOUBLE && length == Long.BYTES) {
      return buffer.getDouble(offset);
    } else if (type == ValueType.BOOLEAN && length == 1) {
      return buffer.getBoolean(offset);
    } else if (type == ValueType.LIST || type == ValueType.MAP) {
      return Packed.read(buffer, offset, length);
    }
    return type == ValueType.NULL ? null : readBytes(type, buffer, offset, length);
  }

  static Object readBytes(int type, ByteBuf buffer, int offset, int length) {
    if (type == ValueType.STRING) {
      return buffer.toString(offset, length, UTF_8);
    }
    byte[] bytes = ByteBufUtil.getBytes(buffer, offset, length);
    return type == ValueType.BLOB ? bytes : new OpaqueValue(type, bytes);
  }

  /** The name of a stored value's type, for an error. */
  static String typeOf(@Nullable Object value) {
    if (value instanceof Map) {
      return "a map";
    } else if (value instanceof Collection) {
      return "a list";
    } else if (value instanceof byte[]) {
      return "bytes";
    } else if (value instanceof String) {
      return "a string";
    } else if (value instanceof Long) {
      return "a long";
    } else if (value instanceof Double) {
      return "a double";
    }
    return value instanceof Boolean ? "a boolean" : String.valueOf(value);
  }

  /** A stored value, short and on one line. */
  static String show(@Nullable Object value) {
    if (value instanceof byte[] bytes) {
      String hex = HexFormat.of().formatHex(bytes, 0, Math.min(bytes.length, MOST_SHOWN_BYTES));
      return "0x" + hex + (bytes.length > MOST_SHOWN_BYTES ? "..." : "");
    }
    return value instanceof String text
        ? Checks.quote(text)
        : Checks.printable(String.valueOf(value));
  }
}
