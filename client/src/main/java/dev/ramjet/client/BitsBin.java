package dev.ramjet.client;

/**
 * Makes the operations on the bits of a bin of bytes. It is immutable. Bit 0 is the top bit of the
 * first byte, and a negative offset counts from the end. Only {@link #resize} and {@link #insert}
 * make the bin or lengthen it; bits past its end fail with {@link ErrorCode#NOT_APPLICABLE}.
 */
public final class BitsBin {
  private static final int RESIZE = 0;
  private static final int INSERT = 1;
  private static final int REMOVE = 2;
  private static final int SET = 3;
  private static final int OR = 4;
  private static final int XOR = 5;
  private static final int AND = 6;
  private static final int NOT = 7;
  private static final int SHIFT_LEFT = 8;
  private static final int SHIFT_RIGHT = 9;
  private static final int ADD = 10;
  private static final int SUBTRACT = 11;
  private static final int SET_LONG = 12;
  private static final int GET = 50;
  private static final int COUNT_ONES = 51;
  private static final int FIRST = 52;
  private static final int LAST = 53;
  private static final int GET_LONG = 54;

  private final Target target;

  private BitsBin(Target target) {
    this.target = target;
  }

  /** The bytes in a bin. */
  public static BitsBin of(String bin) {
    return new BitsBin(Target.ofBin(Family.BITS, bin));
  }

  /** The bytes that an expression computes. Their operations are for use inside expressions. */
  public static BitsBin of(Exp<?> bytes) {
    return new BitsBin(Target.of(Family.BITS, bytes));
  }

  /**
   * Writes with these flags too: {@code CREATE_ONLY, UPDATE_ONLY, NO_FAIL, PARTIAL, SATURATE, WRAP,
   * GROW_ONLY, SHRINK_ONLY}.
   */
  public BitsBin with(WriteFlag... flags) {
    return new BitsBin(target.with(flags));
  }

  /** Cuts bytes off the end, or adds zeros there. */
  public TypedOperation<Void> resize(int bytes) {
    return resize(bytes, 0);
  }

  /** As {@link #resize}, at the start. */
  public TypedOperation<Void> resizeAtStart(int bytes) {
    return resize(bytes, 1);
  }

  private TypedOperation<Void> resize(int bytes, int end) {
    WriteFlags flags = target.flags();
    int mode = end | flags.bit(WriteFlag.GROW_ONLY, 2) | flags.bit(WriteFlag.SHRINK_ONLY, 4);
    return write(RESIZE, bytes, policy(), mode);
  }

  /** Adds bytes before the byte at an offset. */
  public TypedOperation<Void> insert(int byteOffset, byte[] bytes) {
    return write(INSERT, byteOffset, bytes, policy());
  }

  /** Removes so many bytes from an offset on. */
  public TypedOperation<Void> remove(int byteOffset, int bytes) {
    return write(REMOVE, byteOffset, bytes, policy());
  }

  /** So many bits from an offset on. As a number, they have no sign. */
  public Range range(int bitOffset, int bits) {
    return new Range(bitOffset, bits, 0);
  }

  private int policy() {
    return target.flags().policy();
  }

  private TypedOperation<Void> write(int code, Object... arguments) {
    return target.change(code, arguments).giving(Void.class);
  }

  /** A run of bits. An operand of bytes gives its first bits, and a number has at most 64. */
  public final class Range {
    private final int offset;
    private final int bits;
    private final int sign;

    private Range(int offset, int bits, int sign) {
      this.offset = offset;
      this.bits = bits;
      this.sign = sign;
    }

    /** The same bits, as a number in two's complement. */
    public Range signed() {
      return new Range(offset, bits, 1);
    }

    /** The bits, from the top of the first byte on. */
    public TypedOperation<byte[]> get() {
      return target.read(GET, offset, bits).giving(byte[].class);
    }

    /** The bits as a number. */
    public TypedOperation<Long> getLong() {
      return target.read(GET_LONG, offset, bits, sign).giving(Long.class);
    }

    /** How many of the bits are set. */
    public TypedOperation<Long> countOnes() {
      return target.read(COUNT_ONES, offset, bits).giving(Long.class);
    }

    /** The place in the range of the first bit that is set, or clear. Negative if there is none. */
    public TypedOperation<Long> first(boolean set) {
      return target.read(FIRST, offset, bits, set).giving(Long.class);
    }

    /** As {@link #first}, for the last such bit. */
    public TypedOperation<Long> last(boolean set) {
      return target.read(LAST, offset, bits, set).giving(Long.class);
    }

    /** Replaces the bits. */
    public TypedOperation<Void> set(byte[] operand) {
      return write(SET, offset, bits, operand, policy());
    }

    /** Replaces the bits with a number's lowest. */
    public TypedOperation<Void> setLong(long number) {
      return write(SET_LONG, offset, bits, number, policy());
    }

    /** Sets the bits that are set in the operand. */
    public TypedOperation<Void> or(byte[] operand) {
      return write(OR, offset, bits, operand, policy());
    }

    /** Flips the bits that are set in the operand. */
    public TypedOperation<Void> xor(byte[] operand) {
      return write(XOR, offset, bits, operand, policy());
    }

    /** Clears the bits that are clear in the operand. */
    public TypedOperation<Void> and(byte[] operand) {
      return write(AND, offset, bits, operand, policy());
    }

    /** Flips every bit. */
    public TypedOperation<Void> not() {
      return write(NOT, offset, bits, policy());
    }

    /** Moves the bits towards the range's start, and fills up with zeros. */
    public TypedOperation<Void> shiftLeft(int places) {
      return write(SHIFT_LEFT, offset, bits, places, policy());
    }

    /** Moves the bits towards the range's end, and fills up with zeros. */
    public TypedOperation<Void> shiftRight(int places) {
      return write(SHIFT_RIGHT, offset, bits, places, policy());
    }

    /** Adds to the number. Overflow fails, without {@code SATURATE} or {@code WRAP}. */
    public TypedOperation<Void> add(long amount) {
      return write(ADD, offset, bits, amount, policy(), arithmetic());
    }

    /** Subtracts from the number, as {@link #add} adds. */
    public TypedOperation<Void> subtract(long amount) {
      return write(SUBTRACT, offset, bits, amount, policy(), arithmetic());
    }

    private int arithmetic() {
      WriteFlags flags = target.flags();
      return sign | flags.bit(WriteFlag.SATURATE, 2) | flags.bit(WriteFlag.WRAP, 4);
    }
  }
}
