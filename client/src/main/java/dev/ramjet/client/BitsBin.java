package dev.ramjet.client;

import dev.ramjet.protocol.codes.BitCode;

/**
 * Makes the operations on the bits of a bin of bytes. It is immutable. Bit 0 is the top bit of the
 * first byte, and a negative offset counts from the end. Only {@link #resize} and {@link #insert}
 * make the bin or lengthen it; bits past its end fail with {@link ErrorCode#NOT_APPLICABLE}.
 */
public final class BitsBin {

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
    return resize(bytes, BitCode.AT_FRONT);
  }

  private TypedOperation<Void> resize(int bytes, int end) {
    WriteFlags flags = target.flags();
    int mode =
        end
            | flags.bit(WriteFlag.GROW_ONLY, BitCode.GROW_ONLY)
            | flags.bit(WriteFlag.SHRINK_ONLY, BitCode.SHRINK_ONLY);
    return write(BitCode.RESIZE, bytes, policy(), mode);
  }

  /** Adds bytes before the byte at an offset. */
  public TypedOperation<Void> insert(int byteOffset, byte[] bytes) {
    return write(BitCode.INSERT, byteOffset, bytes, policy());
  }

  /** Removes so many bytes from an offset on. */
  public TypedOperation<Void> remove(int byteOffset, int bytes) {
    return write(BitCode.REMOVE, byteOffset, bytes, policy());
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
      return new Range(offset, bits, BitCode.SIGNED);
    }

    /** The bits, from the top of the first byte on. */
    public TypedOperation<byte[]> get() {
      return target.read(BitCode.GET, offset, bits).giving(byte[].class);
    }

    /** The bits as a number. */
    public TypedOperation<Long> getLong() {
      return target.read(BitCode.GET_LONG, offset, bits, sign).giving(Long.class);
    }

    /** How many of the bits are set. */
    public TypedOperation<Long> countOnes() {
      return target.read(BitCode.COUNT_ONES, offset, bits).giving(Long.class);
    }

    /** The place in the range of the first bit that is set, or clear. Negative if there is none. */
    public TypedOperation<Long> first(boolean set) {
      return target.read(BitCode.FIRST, offset, bits, set).giving(Long.class);
    }

    /** As {@link #first}, for the last such bit. */
    public TypedOperation<Long> last(boolean set) {
      return target.read(BitCode.LAST, offset, bits, set).giving(Long.class);
    }

    /** Replaces the bits. */
    public TypedOperation<Void> set(byte[] operand) {
      return write(BitCode.SET, offset, bits, operand, policy());
    }

    /** Replaces the bits with a number's lowest. */
    public TypedOperation<Void> setLong(long number) {
      return write(BitCode.SET_LONG, offset, bits, number, policy());
    }

    /** Sets the bits that are set in the operand. */
    public TypedOperation<Void> or(byte[] operand) {
      return write(BitCode.OR, offset, bits, operand, policy());
    }

    /** Flips the bits that are set in the operand. */
    public TypedOperation<Void> xor(byte[] operand) {
      return write(BitCode.XOR, offset, bits, operand, policy());
    }

    /** Clears the bits that are clear in the operand. */
    public TypedOperation<Void> and(byte[] operand) {
      return write(BitCode.AND, offset, bits, operand, policy());
    }

    /** Flips every bit. */
    public TypedOperation<Void> not() {
      return write(BitCode.NOT, offset, bits, policy());
    }

    /** Moves the bits towards the range's start, and fills up with zeros. */
    public TypedOperation<Void> shiftLeft(int places) {
      return write(BitCode.SHIFT_LEFT, offset, bits, places, policy());
    }

    /** Moves the bits towards the range's end, and fills up with zeros. */
    public TypedOperation<Void> shiftRight(int places) {
      return write(BitCode.SHIFT_RIGHT, offset, bits, places, policy());
    }

    /** Adds to the number. Overflow fails, without {@code SATURATE} or {@code WRAP}. */
    public TypedOperation<Void> add(long amount) {
      return write(BitCode.ADD, offset, bits, amount, policy(), arithmetic());
    }

    /** Subtracts from the number, as {@link #add} adds. */
    public TypedOperation<Void> subtract(long amount) {
      return write(BitCode.SUBTRACT, offset, bits, amount, policy(), arithmetic());
    }

    private int arithmetic() {
      WriteFlags flags = target.flags();
      return sign
          | flags.bit(WriteFlag.SATURATE, BitCode.SATURATE)
          | flags.bit(WriteFlag.WRAP, BitCode.WRAP);
    }
  }
}
