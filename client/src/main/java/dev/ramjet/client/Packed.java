package dev.ramjet.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ramjet.protocol.PackReader;
import dev.ramjet.protocol.PackReader.Token;
import dev.ramjet.protocol.PackWriter;
import dev.ramjet.protocol.ValueType;
import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns lists and maps into the protocol's MessagePack and back. */
final class Packed {
  /** A node's limit. It also ends a collection that holds itself. */
  private static final int MOST_DEPTH = 128;

  /** An argument that is no value. */
  static final class Marker {
    static final Marker WILDCARD = new Marker(PackWriter::writeWildcard);
    static final Marker INFINITY = new Marker(PackWriter::writeInfinity);

    private final Consumer<ByteBuf> writer;

    private Marker(Consumer<ByteBuf> writer) {
      this.writer = writer;
    }
  }

  private Packed() {}

  static void write(ByteBuf out, @Nullable Object value) {
    write(out, value, 0);
  }

  private static void write(ByteBuf out, @Nullable Object given, int depth) {
    if (given instanceof Marker marker) {
      marker.writer.accept(out);
      return;
    }
    Object value = JavaTypes.toStored(given);
    if (value == null) {
      PackWriter.writeNil(out);
    } else if (value instanceof Long number) {
      PackWriter.writeInteger(out, number);
    } else if (value instanceof String text) {
      PackWriter.writeBytes(out, ValueType.STRING, Checks.utf8(text));
    } else if (value instanceof byte[] bytes) {
      PackWriter.writeBytes(out, ValueType.BLOB, bytes);
    } else if (value instanceof Double number) {
      PackWriter.writeDouble(out, number);
    } else if (value instanceof Boolean truth) {
      PackWriter.writeBoolean(out, truth);
    } else if (value instanceof OpaqueValue opaque) {
      PackWriter.writeBytes(out, opaque.type(), opaque.bytes());
    } else if (depth == MOST_DEPTH) {
      throw new IllegalArgumentException(
          "lists and maps may nest " + MOST_DEPTH + " deep; does one hold itself?");
    } else if (value instanceof Map<?, ?> map) {
      writeMap(out, map, depth + 1);
    } else {
      Object[] items = ((Collection<?>) value).toArray();
      PackWriter.beginList(out, items.length);
      for (Object item : items) {
        write(out, item, depth + 1);
      }
    }
  }

  private static void writeMap(ByteBuf out, Map<?, ?> map, int depth) {
    List<Map.Entry<?, ?>> pairs = new ArrayList<>(map.entrySet());
    boolean ordered = map instanceof SortedMap;
    if (ordered) {
      pairs.sort((a, b) -> compareKeys(a.getKey(), b.getKey()));
    }
    PackWriter.beginMap(out, pairs.size(), ordered);
    for (Map.Entry<?, ?> pair : pairs) {
      write(out, toKey(pair.getKey()), depth);
      write(out, pair.getValue(), depth);
    }
  }

  private static Object toKey(@Nullable Object given) {
    Object key = JavaTypes.toStored(given);
    if (key instanceof Long || key instanceof String || key instanceof byte[]) {
      return key;
    }
    throw new IllegalArgumentException(
        "a map's key must be an integer, a string or bytes, not " + Values.typeOf(key));
  }

  /** A node's order: integers, then strings by their UTF-8, then bytes. */
  private static int compareKeys(@Nullable Object first, @Nullable Object second) {
    Object a = toKey(first);
    Object b = toKey(second);
    if (a instanceof Long x) {
      return b instanceof Long y ? Long.compare(x, y) : -1;
    } else if (a instanceof String x && b instanceof String y) {
      return Arrays.compareUnsigned(x.getBytes(UTF_8), y.getBytes(UTF_8));
    } else if (a instanceof byte[] x) {
      return b instanceof byte[] y ? Arrays.compareUnsigned(x, y) : 1;
    }
    return b instanceof Long ? 1 : -1;
  }

  /** A map that is stored in key order, as the one that it replaces was. */
  static Map<Object, @Nullable Object> newMap(boolean ordered) {
    return ordered ? new TreeMap<>(Packed::compareKeys) : new LinkedHashMap<>();
  }

  static @Nullable Object read(ByteBuf buffer, int offset, int length) {
    PackReader reader = new PackReader();
    reader.wrap(buffer, offset, offset + length);
    return read(reader, buffer, 0);
  }

  private static @Nullable Object read(PackReader reader, ByteBuf buffer, int depth) {
    Token token = depth > MOST_DEPTH ? Token.INVALID : reader.next();
    return switch (token) {
      case NIL -> null;
      case FALSE, TRUE -> token == Token.TRUE;
      case INTEGER, HUGE_INTEGER -> reader.number();
      case DOUBLE -> Double.longBitsToDouble(reader.number());
      case STRING, BLOB, GEOJSON -> readBytes(buffer, reader.bytesOffset(), (int) reader.number());
      case LIST -> readList(reader, buffer, depth + 1);
      case MAP -> readMap(reader, buffer, depth + 1);
      case INFINITY, WILDCARD, INVALID ->
          throw new RamjetException(ErrorCode.SERVER_ERROR, "a stored list or map is malformed");
    };
  }

  private static Object readBytes(ByteBuf buffer, int typeOffset, int length) {
    return length == 0
        ? new byte[0]
        : Values.readBytes(buffer.getUnsignedByte(typeOffset), buffer, typeOffset + 1, length - 1);
  }

  private static Object readList(PackReader reader, ByteBuf buffer, int depth) {
    reader.readMarker(Token.LIST);
    List<@Nullable Object> list = new ArrayList<>();
    for (long left = reader.number(); left > 0; left--) {
      list.add(read(reader, buffer, depth));
    }
    return list;
  }

  private static Object readMap(PackReader reader, ByteBuf buffer, int depth) {
    int marker = reader.readMarker(Token.MAP);
    Map<Object, @Nullable Object> map =
        newMap(marker != PackReader.NO_MARKER && (marker & PackWriter.KEY_ORDERED) != 0);
    for (long left = reader.number(); left > 0; left--) {
      map.put(toKey(read(reader, buffer, depth)), read(reader, buffer, depth));
    }
    return map;
  }
}
