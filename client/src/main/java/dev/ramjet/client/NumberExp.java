package dev.ramjet.client;

import static java.util.Objects.requireNonNull;

import dev.ramjet.protocol.codes.ExpCode;

/**
 * The arithmetic that integers and doubles share. The two never mix: convert one first.
 *
 * @param <T> the type of its value
 * @param <E> its own class
 */
public abstract sealed class NumberExp<T, E extends NumberExp<T, E>> extends Exp<T>
    permits LongExp, DoubleExp {
  NumberExp(ExpType type, Form form) {
    super(type, form);
  }

  @Override
  abstract E like(Form other);

  E apply(int code) {
    return like(Form.call(code, this));
  }

  E apply(int code, Object operand) {
    return like(Form.call(code, this, requireNonNull(operand)));
  }

  /** The sum. */
  public E plus(E other) {
    return apply(ExpCode.ADD, other);
  }

  /** The difference. */
  public E minus(E other) {
    return apply(ExpCode.SUBTRACT, other);
  }

  /** The product. */
  public E times(E other) {
    return apply(ExpCode.MULTIPLY, other);
  }

  /** The quotient, which for integers is rounded towards zero. */
  public E dividedBy(E other) {
    return apply(ExpCode.DIVIDE, other);
  }

  /** The lower of the two. */
  public E min(E other) {
    return apply(ExpCode.MIN, other);
  }

  /** The higher of the two. */
  public E max(E other) {
    return apply(ExpCode.MAX, other);
  }

  /** With the opposite sign. */
  public E negated() {
    return apply(ExpCode.SUBTRACT);
  }

  /** Without its sign. */
  public E abs() {
    return apply(ExpCode.ABS);
  }
}
