package dev.ramjet.server.model.expression;

import static dev.ramjet.server.model.value.RefusedException.refuseIf;

import dev.ramjet.protocol.codes.ExpCode;
import dev.ramjet.server.model.value.RefusedException;
import dev.ramjet.server.model.value.Value;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** The forms whose operands are all expressions, by their codes. */
final class Operators {
  private final List<Node> operands;

  private Operators(List<Node> operands) {
    this.operands = operands;
  }

  static Node of(int code, List<Node> operands) {
    return operands.isEmpty() ? Metadata.of(code) : new Operators(operands).build(code);
  }

  private Node build(int code) {
    return switch (code) {
      case ExpCode.EQUAL ->
          Comparison.of(exactly(2), order -> order == 0, /* ifNotANumber= */ false);
      case ExpCode.NOT_EQUAL ->
          Comparison.of(exactly(2), order -> order != 0, /* ifNotANumber= */ true);
      case ExpCode.ABOVE ->
          Comparison.of(exactly(2), order -> order > 0, /* ifNotANumber= */ false);
      case ExpCode.AT_LEAST ->
          Comparison.of(exactly(2), order -> order >= 0, /* ifNotANumber= */ false);
      case ExpCode.BELOW ->
          Comparison.of(exactly(2), order -> order < 0, /* ifNotANumber= */ false);
      case ExpCode.AT_MOST ->
          Comparison.of(exactly(2), order -> order <= 0, /* ifNotANumber= */ false);
      case ExpCode.AND -> Logic.and(conditions());
      case ExpCode.OR -> Logic.or(conditions());
      case ExpCode.NOT ->
          only(Type.BOOLEAN).map(Type.BOOLEAN, value -> new Value.Bool(!truthOf(value)));
      case ExpCode.EXACTLY_ONE -> Logic.exactlyOne(conditions());
      case ExpCode.ADD -> numbers(Long::sum, Double::sum);
      case ExpCode.SUBTRACT ->
          operands.size() == 1
              ? number(a -> -a, a -> 0 - a)
              : numbers((a, b) -> a - b, (a, b) -> a - b);
      case ExpCode.MULTIPLY -> numbers((a, b) -> a * b, (a, b) -> a * b);
      case ExpCode.DIVIDE -> divide();
      case ExpCode.POWER -> twoDoubles(Math::pow);
      case ExpCode.LOG -> twoDoubles((number, base) -> Math.log(number) / Math.log(base));
      case ExpCode.REMAINDER -> new Operators(exactly(2)).dividing((a, b) -> a % b);
      case ExpCode.ABS -> number(a -> a < 0 ? -a : a, Math::abs);
      case ExpCode.FLOOR -> oneDouble(Math::floor);
      case ExpCode.CEIL -> oneDouble(Math::ceil);
      case ExpCode.TO_LONG ->
          only(Type.DOUBLE).map(Type.INTEGER, value -> new Value.Int(truncate(doubleOf(value))));
      case ExpCode.TO_DOUBLE ->
          only(Type.INTEGER).map(Type.DOUBLE, value -> new Value.Real((double) longOf(value)));
      case ExpCode.BIT_AND -> integers((a, b) -> a & b);
      case ExpCode.BIT_OR -> integers((a, b) -> a | b);
      case ExpCode.BIT_XOR -> integers((a, b) -> a ^ b);
      case ExpCode.BIT_NOT -> oneInteger(a -> ~a);
      case ExpCode.SHIFT_LEFT -> new Operators(exactly(2)).integers((a, b) -> a << b);
      case ExpCode.SHIFT_RIGHT_UNSIGNED -> new Operators(exactly(2)).integers((a, b) -> a >>> b);
      case ExpCode.SHIFT_RIGHT -> new Operators(exactly(2)).integers((a, b) -> a >> b);
      case ExpCode.COUNT_ONES -> oneInteger(Long::bitCount);
      case ExpCode.FIRST_BIT -> scan(Long::numberOfLeadingZeros);
      case ExpCode.LAST_BIT -> scan(bits -> Long.SIZE - 1 - Long.numberOfTrailingZeros(bits));
      case ExpCode.MIN -> numbers(Math::min, (a, b) -> b < a ? b : a);
      case ExpCode.MAX -> numbers(Math::max, (a, b) -> b > a ? b : a);
      case ExpCode.CHOOSE -> Logic.condition(operands);
      default -> throw new RefusedException(Parser.MALFORMED);
    };
  }

  private List<Node> exactly(int count) {
    refuseIf(operands.size() != count, Parser.MALFORMED);
    return operands;
  }

  private List<Node> all(Type type) {
    operands.forEach(operand -> operand.expect(type));
    return operands;
  }

  private List<Node> conditions() {
    refuseIf(operands.size() < 2, Parser.MALFORMED);
    return all(Type.BOOLEAN);
  }

  private Node only(Type type) {
    return exactly(1).getFirst().expect(type);
  }

  private boolean takesDoubles() {
    return operands.getFirst().type() == Type.DOUBLE;
  }

  private Node number(LongUnaryOperator onInteger, DoubleUnaryOperator onDouble) {
    return takesDoubles() ? oneDouble(onDouble) : oneInteger(onInteger);
  }

  private Node oneInteger(LongUnaryOperator function) {
    return only(Type.INTEGER)
        .map(Type.INTEGER, value -> new Value.Int(function.applyAsLong(longOf(value))));
  }

  private Node oneDouble(DoubleUnaryOperator function) {
    return only(Type.DOUBLE)
        .map(Type.DOUBLE, value -> new Value.Real(function.applyAsDouble(doubleOf(value))));
  }

  private Node numbers(LongBinaryOperator onIntegers, DoubleBinaryOperator onDoubles) {
    return takesDoubles() ? doubles(onDoubles) : integers(onIntegers);
  }

  private Node integers(LongBinaryOperator function) {
    return fold(
        all(Type.INTEGER), (a, b) -> new Value.Int(function.applyAsLong(longOf(a), longOf(b))));
  }

  private Node twoDoubles(DoubleBinaryOperator function) {
    return new Operators(exactly(2)).doubles(function);
  }

  private Node doubles(DoubleBinaryOperator function) {
    return fold(
        all(Type.DOUBLE),
        (a, b) -> new Value.Real(function.applyAsDouble(doubleOf(a), doubleOf(b))));
  }

  /** One operand gives its reciprocal. More divide the first by the product of the rest. */
  private Node divide() {
    Type type = operands.getFirst().type();
    Value one = takesDoubles() ? new Value.Real(1) : new Value.Int(1);
    boolean isReciprocal = operands.size() == 1;
    Node dividend = isReciprocal ? new Node(type, _ -> one) : operands.getFirst();
    Node divisor =
        new Operators(operands.subList(isReciprocal ? 0 : 1, operands.size()))
            .numbers((a, b) -> a * b, (a, b) -> a * b);
    Operators both = new Operators(List.of(dividend, divisor));
    return takesDoubles() ? both.doubles((a, b) -> a / b) : both.dividing((a, b) -> a / b);
  }

  private Node dividing(LongBinaryOperator function) {
    return fold(
        all(Type.INTEGER),
        (a, b) ->
            longOf(b) == 0 ? null : new Value.Int(function.applyAsLong(longOf(a), longOf(b))));
  }

  /** What does not fit becomes the lowest integer, as in Aerospike. */
  private static long truncate(double number) {
    return number < 0x1p63 ? (long) number : Long.MIN_VALUE;
  }

  /** Finds a set or a clear bit. Positions count from the top bit, and none is -1. */
  private Node scan(LongUnaryOperator positionOfSetBit) {
    exactly(2).getFirst().expect(Type.INTEGER);
    operands.getLast().expect(Type.BOOLEAN);
    return fold(
        operands,
        (number, wanted) -> {
          long bits = truthOf(wanted) ? longOf(number) : ~longOf(number);
          return new Value.Int(bits == 0 ? -1 : positionOfSetBit.applyAsLong(bits));
        });
  }

  /** Combines values from the left, and is unknown if any is. It has the first one's type. */
  private static Node fold(List<Node> nodes, BiFunction<Value, Value, @Nullable Value> function) {
    return new Node(
        nodes.getFirst().type(),
        scope -> {
          Value result = nodes.getFirst().evaluate(scope);
          for (int i = 1; result != null && i < nodes.size(); i++) {
            Value next = nodes.get(i).evaluate(scope);
            result = next == null ? null : function.apply(result, next);
          }
          return result;
        });
  }

  static boolean truthOf(Value value) {
    return ((Value.Bool) value).value();
  }

  private static long longOf(Value value) {
    return ((Value.Int) value).value();
  }

  private static double doubleOf(Value value) {
    return ((Value.Real) value).value();
  }
}
