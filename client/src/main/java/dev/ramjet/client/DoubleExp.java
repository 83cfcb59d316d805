package dev.ramjet.client;

import dev.ramjet.protocol.codes.ExpCode;

/** An expression whose value is a double. */
public final class DoubleExp extends NumberExp<Double, DoubleExp> {
  DoubleExp(Form form) {
    super(ExpType.DOUBLE, form);
  }

  @Override
  DoubleExp like(Form other) {
    return new DoubleExp(other);
  }

  /** The sum. */
  public DoubleExp plus(double value) {
    return apply(ExpCode.ADD, value);
  }

  /** The difference. */
  public DoubleExp minus(double value) {
    return apply(ExpCode.SUBTRACT, value);
  }

  /** The product. */
  public DoubleExp times(double value) {
    return apply(ExpCode.MULTIPLY, value);
  }

  /** The quotient. */
  public DoubleExp dividedBy(double value) {
    return apply(ExpCode.DIVIDE, value);
  }

  /** Raised to a power. */
  public DoubleExp pow(DoubleExp exponent) {
    return apply(ExpCode.POWER, exponent);
  }

  /** Its logarithm to a base. */
  public DoubleExp log(DoubleExp base) {
    return apply(ExpCode.LOG, base);
  }

  /** Rounded down. */
  public DoubleExp floor() {
    return apply(ExpCode.FLOOR);
  }

  /** Rounded up. */
  public DoubleExp ceil() {
    return apply(ExpCode.CEIL);
  }

  /** Rounded towards zero, as an integer. */
  public LongExp toLong() {
    return new LongExp(Form.call(ExpCode.TO_LONG, this));
  }
}
