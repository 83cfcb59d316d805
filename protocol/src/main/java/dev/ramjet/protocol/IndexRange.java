package dev.ramjet.protocol;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a query asks of a secondary index: the records in which a bin has a value between two, both
 * included. Strings and blobs can only be asked for by equality. Immutable.
 *
 * <pre>
 * | count = 1 | nameLength | bin | type | length:4 | lowest | length:4 | highest |
 * </pre>
 */
public final class IndexRange {
  /** Where in a bin the values are. The order is that of the numbers on the wire. */
  public enum Source {
    VALUE,
    LIST_ELEMENTS,
    MAP_KEYS,
    MAP_VALUES
  }

  public static final int MAX_CONTEXT_BYTES = 1024;

  /** No record holds a longer value. */
  static final int MAX_END_BYTES = 8 << 20;

  private static final List<Source> SOURCES = List.of(Source.values());
  private static final Refusal MALFORMED =
      Refusal.invalid("a query's range is malformed, or has an end of over 8 MiB");
  private static final Refusal BAD_TYPE =
      Refusal.invalid("a query asks for integers, or for one string or blob");
  private static final Refusal BACKWARD = Refusal.invalid("a query's range ends before it begins");
  private static final Refusal GEOSPATIAL = Refusal.unsupported("geospatial queries");

  private final byte[] bin;
  private final Source source;
  private final byte[] context;
  private final int type;
  private final byte[] lowest;
  private final byte[] highest;

  /**
   * @param context the packed path to a nested value, or no bytes
   * @param type a {@link ValueType}, in whose form as a bin's value the two ends are
   */
  public IndexRange(
      byte[] bin, Source source, byte[] context, int type, byte[] lowest, byte[] highest) {
    this.bin = bin.clone();
    this.source = source;
    this.context = context.clone();
    this.type = type;
    this.lowest = lowest.clone();
    this.highest = highest.clone();
  }

  /** The range of a request that parsed, if it has one. */
  public static @Nullable IndexRange of(Request request) {
    ByteBuf in = request.fieldData(Field.INDEX_RANGE);
    if (in == null) {
      return null;
    }
    ByteBuf source = request.fieldData(Field.INDEX_COLLECTION_TYPE);
    ByteBuf context = request.fieldData(Field.INDEX_CONTEXT);
    byte[] bin = take(in, in.skipBytes(1).readUnsignedByte());
    return new IndexRange(
        bin,
        source == null ? Source.VALUE : SOURCES.get(source.readUnsignedByte()),
        context == null ? new byte[0] : ByteBufUtil.getBytes(context),
        in.readUnsignedByte(),
        take(in, in.readInt()),
        take(in, in.readInt()));
  }

  private static byte[] take(ByteBuf in, int length) {
    if (length < 0 || length > Math.min(in.readableBytes(), MAX_END_BYTES)) {
      throw new IndexOutOfBoundsException();
    }
    return ByteBufUtil.getBytes(in.readSlice(length));
  }

  static @Nullable Refusal check(Request request) {
    try {
      IndexRange range = of(request);
      return range == null ? null : range.check();
    } catch (IndexOutOfBoundsException cutShort) {
      return MALFORMED;
    }
  }

  private @Nullable Refusal check() {
    if (bin.length == 0 || bin.length > BinName.MAX_BYTES || context.length > MAX_CONTEXT_BYTES) {
      return MALFORMED;
    }
    return switch (type) {
      case ValueType.INTEGER ->
          lowest.length != Long.BYTES || highest.length != Long.BYTES
              ? MALFORMED
              : ByteBuffer.wrap(lowest).getLong() > ByteBuffer.wrap(highest).getLong()
                  ? BACKWARD
                  : null;
      case ValueType.STRING, ValueType.BLOB -> Arrays.equals(lowest, highest) ? null : BAD_TYPE;
      case ValueType.GEOJSON -> GEOSPATIAL;
      default -> BAD_TYPE;
    };
  }

  /** Appends its fields, and returns how many they are. */
  int write(ByteBuf out) {
    int length = 3 + bin.length + 2 * Integer.BYTES + lowest.length + highest.length;
    Field.writeHeader(out, Field.INDEX_RANGE, length).writeByte(1).writeByte(bin.length);
    out.writeBytes(bin).writeByte(type);
    out.writeInt(lowest.length).writeBytes(lowest).writeInt(highest.length).writeBytes(highest);
    Field.writeHeader(out, Field.INDEX_COLLECTION_TYPE, 1).writeByte(SOURCES.indexOf(source));
    if (context.length == 0) {
      return 2;
    }
    Field.write(out, Field.INDEX_CONTEXT, context);
    return 3;
  }

  public byte[] bin() {
    return bin.clone();
  }

  public Source source() {
    return source;
  }

  public byte[] context() {
    return context.clone();
  }

  public int type() {
    return type;
  }

  public byte[] lowest() {
    return lowest.clone();
  }

  public byte[] highest() {
    return highest.clone();
  }
}
