package dev.ramjet.client;

import dev.ramjet.protocol.codes.ExpCode;

/** An expression whose value is an integer of 64 bits. Its arithmetic wraps around. */
public final class LongExp extends NumberExp<Long, LongExp> {
  LongExp(Form form) {
    super(ExpType.LONG, form);
  }

  @Override
  LongExp like(Form other) {
    return new LongExp(other);
  }

  /** Whether it equals a constant. */
  public Condition eq(long value) {
    return compare(ExpCode.EQUAL, value);
  }

  /** Whether it differs from a constant. */
  public Condition ne(long value) {
    return compare(ExpCode.NOT_EQUAL, value);
  }

  /** Whether it is above a constant. */
  public Condition gt(long value) {
    return compare(ExpCode.ABOVE, value);
  }

  /** Whether it is at least a constant. */
  public Condition ge(long value) {
    return compare(ExpCode.AT_LEAST, value);
  }

  /** Whether it is below a constant. */
  public Condition lt(long value) {
    return compare(ExpCode.BELOW, value);
  }

  /** Whether it is at most a constant. */
  public Condition le(long value) {
    return compare(ExpCode.AT_MOST, value);
  }

  /** The sum. */
  public LongExp plus(long value) {
    return apply(ExpCode.ADD, value);
  }

  /** The difference. */
  public LongExp minus(long value) {
    return apply(ExpCode.SUBTRACT, value);
  }

  /** The product. */
  public LongExp times(long value) {
    return apply(ExpCode.MULTIPLY, value);
  }

  /** The quotient, rounded towards zero. */
  public LongExp dividedBy(long value) {
    return apply(ExpCode.DIVIDE, value);
  }

  /** The remainder, which has this one's sign. */
  public LongExp remainder(LongExp divisor) {
    return apply(ExpCode.REMAINDER, divisor);
  }

  /** The bits that both have. */
  public LongExp bitAnd(LongExp other) {
    return apply(ExpCode.BIT_AND, other);
  }

  /** The bits that either has. */
  public LongExp bitOr(LongExp other) {
    return apply(ExpCode.BIT_OR, other);
  }

  /** The bits that just one has. */
  public LongExp bitXor(LongExp other) {
    return apply(ExpCode.BIT_XOR, other);
  }

  /** Every bit flipped. */
  public LongExp bitNot() {
    return apply(ExpCode.BIT_NOT);
  }

  /** As Java's {@code <<}. */
  public LongExp shiftLeft(LongExp places) {
    return apply(ExpCode.SHIFT_LEFT, places);
  }

  /** As Java's {@code >>}. */
  public LongExp shiftRight(LongExp places) {
    return apply(ExpCode.SHIFT_RIGHT, places);
  }

  /** As Java's {@code >>>}. */
  public LongExp shiftRightUnsigned(LongExp places) {
    return apply(ExpCode.SHIFT_RIGHT_UNSIGNED, places);
  }

  /** How many bits are set. */
  public LongExp countOnes() {
    return apply(ExpCode.COUNT_ONES);
  }

  /** The place of the highest bit that is set, or clear, where the top is 0; -1 for none. */
  public LongExp firstBit(boolean set) {
    return apply(ExpCode.FIRST_BIT, set);
  }

  /** As {@link #firstBit}, for the lowest such bit. */
  public LongExp lastBit(boolean set) {
    return apply(ExpCode.LAST_BIT, set);
  }

  /** The nearest double. */
  public DoubleExp toDouble() {
    return new DoubleExp(Form.call(ExpCode.TO_DOUBLE, this));
  }
}
