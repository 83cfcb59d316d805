package dev.ramjet.protocol;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.Arrays;

/**
 * Reads the MessagePack inside lists and maps, one token at a time and never past a given end.
 *
 * <p>A stock library would misread it. Strings and blobs share the str header, and their first byte
 * is a {@link ValueType}. An empty extension, {@code c7 00 flags}, marks a collection's order.
 * Other extensions are the wildcard and infinity, which have a meaning only as arguments of ops.
 */
public final class PackReader {
  /** The values are declared in the order in which they sort. */
  public enum Token {
    NIL,
    FALSE,
    TRUE,
    INTEGER,
    /** Above {@link Long#MAX_VALUE}. */
    HUGE_INTEGER,
    STRING,
    LIST,
    MAP,
    BLOB,
    DOUBLE,
    GEOJSON,
    /** Above every value. This and the wildcard may not be stored. */
    INFINITY,
    WILDCARD,
    /** Cut short, or nothing that a client sends. */
    INVALID
  }

  public static final int NO_MARKER = -1;

  static final int MARKER_PREFIX = 0xc700;
  private static final int MARKER_BYTES = 3;

  private static final int EMPTY_STR = 0xa0;
  private static final int WILDCARD_BODY = 0xff00;
  private static final int INFINITY_BODY = 0xff01;

  /** For each first byte: the length of the whole value if that byte settles it, else zero. */
  private static final byte[] SCALAR_BYTES = scalarLengths();

  private ByteBuf buffer = Unpooled.EMPTY_BUFFER;
  private int position;
  private int end;
  private long number;
  private int bytesOffset;

  public void wrap(ByteBuf buffer, int position, int end) {
    this.buffer = buffer;
    this.position = position;
    this.end = end;
  }

  ByteBuf buffer() {
    return buffer;
  }

  public int position() {
    return position;
  }

  /**
   * The last token's number: an integer's value, a double's bits, the claimed count of a list's
   * items or a map's pairs, or the length of a string or a blob with its type byte.
   */
  public long number() {
    return number;
  }

  /** Where the last string or blob has its type byte. */
  public int bytesOffset() {
    return bytesOffset;
  }

  /** Moves past a scalar, or past only the header of a list or a map. */
  public Token next() {
    if (position >= end) {
      return Token.INVALID;
    }
    int head = buffer.getUnsignedByte(position++);
    if (head < 0x80 || head >= 0xe0) {
      number = (byte) head;
      return Token.INTEGER;
    }
    if (head < 0xa0) {
      number = head & 0x0f;
      return head < 0x90 ? Token.MAP : Token.LIST;
    }
    if (head < 0xc0) {
      number = head & 0x1f;
      return readBytes();
    }
    return switch (head) {
      case 0xc0 -> Token.NIL;
      case 0xc2 -> Token.FALSE;
      case 0xc3 -> Token.TRUE;
      case 0xc4, 0xc5, 0xc6 -> readUnsigned(1 << (head - 0xc4)) ? readBytes() : Token.INVALID;
      case 0xca -> readFloat();
      case 0xcb -> readUnsigned(Double.BYTES) ? Token.DOUBLE : Token.INVALID;
      case 0xcc, 0xcd, 0xce, 0xcf -> readUnsignedInteger(1 << (head - 0xcc));
      case 0xd0, 0xd1, 0xd2, 0xd3 -> readSignedInteger(1 << (head - 0xd0));
      case 0xd4 -> readExtension();
      case 0xd9, 0xda, 0xdb -> readUnsigned(1 << (head - 0xd9)) ? readBytes() : Token.INVALID;
      case 0xdc, 0xdd -> readUnsigned(2 << (head - 0xdc)) ? Token.LIST : Token.INVALID;
      case 0xde, 0xdf -> readUnsigned(2 << (head - 0xde)) ? Token.MAP : Token.INVALID;
      default -> Token.INVALID;
    };
  }

  /**
   * Called after a collection's header: moves past its order marker and takes that off {@link
   * #number}. In a map the marker is a key, whose value is nil.
   *
   * @return the marker's flags, or {@link #NO_MARKER}
   */
  public int readMarker(Token collection) {
    int length = collection == Token.MAP ? MARKER_BYTES + 1 : MARKER_BYTES;
    if (number == 0
        || end - position < length
        || buffer.getUnsignedShort(position) != MARKER_PREFIX
        || (collection == Token.MAP && buffer.getUnsignedByte(position + MARKER_BYTES) != 0xc0)) {
      return NO_MARKER;
    }
    int flags = buffer.getUnsignedByte(position + MARKER_BYTES - 1);
    position += length;
    number--;
    return flags;
  }

  /** As {@link #readMarker}, but returns only the flags that order the collection, if any. */
  public int readOrder(Token collection) {
    int marker = readMarker(collection);
    int orderFlags =
        collection == Token.MAP ? PackWriter.KEY_AND_VALUE_ORDERED : PackWriter.KEY_ORDERED;
    return marker == NO_MARKER ? 0 : marker & orderFlags;
  }

  /**
   * Moves past a str that has no type byte and so may be empty, as the names in an expression are.
   *
   * @return false if something else comes next
   */
  public boolean nextUntypedText() {
    if (position < end && buffer.getUnsignedByte(position) == EMPTY_STR) {
      number = 0;
      bytesOffset = ++position;
      return true;
    }
    Token token = next();
    return token == Token.STRING || token == Token.BLOB || token == Token.GEOJSON;
  }

  /** The length of a value if its first byte settles that, else zero. */
  public static int scalarBytes(byte head) {
    return SCALAR_BYTES[head & 0xff];
  }

  /** Moves past whole values, which must be valid. Returns how many tokens that took. */
  public int skip(long values) {
    int at = position;
    int tokens = 0;
    for (long left = values; left > 0; left--, tokens++) {
      int length = scalarBytes(buffer.getByte(at));
      if (length > 0) {
        at += length;
      } else {
        position = at;
        left += valuesInside(next());
        at = position;
      }
    }
    position = at;
    return tokens;
  }

  /** Called after any token: moves past its marker, and counts its items, or keys and values. */
  long valuesInside(Token token) {
    if (token != Token.LIST && token != Token.MAP) {
      return 0;
    }
    readMarker(token);
    return token == Token.MAP ? 2 * number : number;
  }

  private boolean readUnsigned(int bytes) {
    if (end - position < bytes) {
      return false;
    }
    number =
        switch (bytes) {
          case Byte.BYTES -> buffer.getUnsignedByte(position);
          case Short.BYTES -> buffer.getUnsignedShort(position);
          case Integer.BYTES -> buffer.getUnsignedInt(position);
          default -> buffer.getLong(position);
        };
    position += bytes;
    return true;
  }

  private Token readUnsignedInteger(int bytes) {
    if (!readUnsigned(bytes)) {
      return Token.INVALID;
    }
    return number < 0 ? Token.HUGE_INTEGER : Token.INTEGER;
  }

  private Token readSignedInteger(int bytes) {
    if (!readUnsigned(bytes)) {
      return Token.INVALID;
    }
    int unusedBits = Long.SIZE - Byte.SIZE * bytes;
    number = (number << unusedBits) >> unusedBits;
    return Token.INTEGER;
  }

  private Token readFloat() {
    if (!readUnsigned(Float.BYTES)) {
      return Token.INVALID;
    }
    number = Double.doubleToRawLongBits(Float.intBitsToFloat((int) number));
    return Token.DOUBLE;
  }

  private Token readBytes() {
    // Even an empty string has its type byte. Without one the Java client cannot read the record.
    if (number == 0 || number > end - position) {
      return Token.INVALID;
    }
    bytesOffset = position;
    position += (int) number;
    // The Java client writes enums and UUIDs with no type byte, so any first byte must pass.
    return switch (buffer.getByte(bytesOffset)) {
      case ValueType.STRING -> Token.STRING;
      case ValueType.GEOJSON -> Token.GEOJSON;
      default -> Token.BLOB;
    };
  }

  private Token readExtension() {
    if (!readUnsigned(Short.BYTES)) {
      return Token.INVALID;
    }
    return switch ((int) number) {
      case WILDCARD_BODY -> Token.WILDCARD;
      case INFINITY_BODY -> Token.INFINITY;
      default -> Token.INVALID;
    };
  }

  private static byte[] scalarLengths() {
    byte[] lengths = new byte[256];
    Arrays.fill(lengths, 0x00, 0x80, (byte) 1);
    Arrays.fill(lengths, 0xe0, 0x100, (byte) 1);
    for (int bytes = 0; bytes < 32; bytes++) {
      lengths[EMPTY_STR + bytes] = (byte) (1 + bytes);
    }
    for (int width = 0; width < 4; width++) {
      lengths[0xcc + width] = lengths[0xd0 + width] = (byte) (1 + (1 << width));
    }
    lengths[0xc0] = lengths[0xc2] = lengths[0xc3] = 1;
    lengths[0xcb] = 1 + Double.BYTES;
    return lengths;
  }
}
