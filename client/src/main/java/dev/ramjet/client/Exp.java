package dev.ramjet.client;

import static java.util.Objects.requireNonNull;

import dev.ramjet.protocol.MessageFlags;
import dev.ramjet.protocol.Op;
import dev.ramjet.protocol.ValueType;
import dev.ramjet.protocol.codes.ExpCode;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A value that a node computes from a record. A {@link Condition} is a call's filter, {@link #read}
 * returns any expression's value, and {@link #storeIn} writes it. Expressions are immutable.
 *
 * <pre>{@code
 * Condition adult = Exp.longBin("age").ge(18).and(Exp.stringBin("name").matches("^A"));
 * }</pre>
 *
 * <p>A bin that is absent or holds another type is <em>unknown</em>, as is a division by zero, and
 * so is what is computed from them. A filter that is unknown does not pass, even under {@code not}.
 *
 * @param <T> the type of its value; only expressions of one type can be compared
 */
public sealed class Exp<T> permits Condition, NumberExp, StringExp {
  private static final int NO_FAIL = 8;
  private static final int SKIP_UNKNOWN = 16;
  private static final List<WriteFlag> WRITE_FLAGS =
      List.of(
          WriteFlag.CREATE_ONLY, WriteFlag.UPDATE_ONLY, WriteFlag.NO_FAIL, WriteFlag.SKIP_UNKNOWN);

  final ExpType type;
  final Form form;

  Exp(ExpType type, Form form) {
    this.type = type;
    this.form = form;
  }

  /** Another expression of this one's class and type. */
  Exp<T> like(Form other) {
    return new Exp<>(type, other);
  }

  static Exp<?> bin(ExpType type, String name) {
    return new Exp<>(type, binForm(type, name));
  }

  private static Form binForm(ExpType type, String name) {
    return Form.call(ExpCode.BIN, type.code, Form.name(Checks.binName(name)));
  }

  private static Form constant(Object value) {
    return Form.of(requireNonNull(value)).quoted();
  }

  // Bins

  /** A bin that holds an integer. */
  public static LongExp longBin(String name) {
    return new LongExp(binForm(ExpType.LONG, name));
  }

  /** A bin that holds a double. */
  public static DoubleExp doubleBin(String name) {
    return new DoubleExp(binForm(ExpType.DOUBLE, name));
  }

  /** A bin that holds a string. */
  public static StringExp stringBin(String name) {
    return new StringExp(binForm(ExpType.STRING, name));
  }

  /** A bin that holds a boolean. */
  public static Condition booleanBin(String name) {
    return new Condition(binForm(ExpType.BOOLEAN, name));
  }

  /** A bin that holds bytes. */
  public static Exp<byte[]> bytesBin(String name) {
    return new Exp<>(ExpType.BYTES, binForm(ExpType.BYTES, name));
  }

  /** A bin that holds a list. */
  public static Exp<List<?>> listBin(String name) {
    return new Exp<>(ExpType.LIST, binForm(ExpType.LIST, name));
  }

  /** A bin that holds a map. */
  public static Exp<Map<?, ?>> mapBin(String name) {
    return new Exp<>(ExpType.MAP, binForm(ExpType.MAP, name));
  }

  /** A bin that holds a sketch. */
  public static Exp<OpaqueValue> sketchBin(String name) {
    return new Exp<>(ExpType.SKETCH, binForm(ExpType.SKETCH, name));
  }

  /** Whether the record has a bin, of any type. It is never unknown. */
  public static Condition hasBin(String name) {
    return binType(name).ne(ValueType.NULL);
  }

  /** The {@linkplain OpaqueValue#type number} of a bin's type, or 0 if it is absent. */
  public static LongExp binType(String name) {
    return new LongExp(Form.call(ExpCode.BIN_TYPE, Form.name(Checks.binName(name))));
  }

  // Constants

  /** A constant. */
  public static LongExp of(long value) {
    return new LongExp(constant(value));
  }

  /** A constant. */
  public static DoubleExp of(double value) {
    return new DoubleExp(constant(value));
  }

  /** A constant. */
  public static StringExp of(String value) {
    return new StringExp(constant(value));
  }

  /** A constant. */
  public static Condition of(boolean value) {
    return new Condition(constant(value));
  }

  /** A constant. */
  public static Exp<byte[]> of(byte[] value) {
    return new Exp<>(ExpType.BYTES, constant(value));
  }

  /** A constant. */
  public static Exp<List<?>> of(List<?> value) {
    return new Exp<>(ExpType.LIST, constant(value));
  }

  /** A constant. Maps can be compared only if both are ordered, as a {@code SortedMap} is. */
  public static Exp<Map<?, ?>> of(Map<?, ?> value) {
    return new Exp<>(ExpType.MAP, constant(value));
  }

  // What a record has beside its bins

  /** The user's key, if it is stored and is an integer. */
  public static LongExp longKey() {
    return new LongExp(Form.call(ExpCode.KEY, ExpType.LONG.code));
  }

  /** The user's key, if it is stored and is a string. */
  public static StringExp stringKey() {
    return new StringExp(Form.call(ExpCode.KEY, ExpType.STRING.code));
  }

  /** The user's key, if it is stored and is bytes. */
  public static Exp<byte[]> bytesKey() {
    return new Exp<>(ExpType.BYTES, Form.call(ExpCode.KEY, ExpType.BYTES.code));
  }

  /** Whether the user's key is stored. */
  public static Condition hasStoredKey() {
    return new Condition(Form.call(ExpCode.KEY_IS_STORED));
  }

  /** The name of the record's set. */
  public static StringExp setName() {
    return new StringExp(Form.call(ExpCode.SET_NAME));
  }

  /** When the record was last written, in nanoseconds since 1970. */
  public static LongExp lastUpdateEpochNanos() {
    return new LongExp(Form.call(ExpCode.LAST_UPDATE));
  }

  /** The time since the record was last written. */
  public static LongExp millisSinceUpdate() {
    return new LongExp(Form.call(ExpCode.SINCE_UPDATE));
  }

  /** When the record expires, in nanoseconds since 1970; -1 if it never does. */
  public static LongExp expiryEpochNanos() {
    return new LongExp(Form.call(ExpCode.EXPIRY));
  }

  /** The time until the record expires; -1 if it never does. */
  public static LongExp ttlSeconds() {
    return new LongExp(Form.call(ExpCode.TTL));
  }

  /** The record's size. */
  public static LongExp sizeBytes() {
    return new LongExp(Form.call(ExpCode.RECORD_SIZE));
  }

  /** A number from 0 to below the modulus that the digest decides, to take a sample by. */
  public static LongExp digestModulo(int modulus) {
    return new LongExp(Form.call(ExpCode.DIGEST_MODULO, Checks.positive("a modulus", modulus)));
  }

  // Operations inside a bin

  /** The result of a read, if that is an integer. */
  public static LongExp longOf(TypedOperation<? super Long> read) {
    return new LongExp(read.invocation().result(ExpType.LONG));
  }

  /** The result of a read, if that is a double. */
  public static DoubleExp doubleOf(TypedOperation<? super Double> read) {
    return new DoubleExp(read.invocation().result(ExpType.DOUBLE));
  }

  /** The result of a read, if that is a string. */
  public static StringExp stringOf(TypedOperation<? super String> read) {
    return new StringExp(read.invocation().result(ExpType.STRING));
  }

  /** The result of a read, if that is a boolean. */
  public static Condition booleanOf(TypedOperation<? super Boolean> read) {
    return new Condition(read.invocation().result(ExpType.BOOLEAN));
  }

  /** The result of a read, if that is bytes. */
  public static Exp<byte[]> bytesOf(TypedOperation<? super byte[]> read) {
    return new Exp<>(ExpType.BYTES, read.invocation().result(ExpType.BYTES));
  }

  /** The result of a read, if that is a list. */
  public static Exp<List<?>> listOf(TypedOperation<?> read) {
    return new Exp<>(ExpType.LIST, read.invocation().result(ExpType.LIST));
  }

  /** The result of a read, if that is a map. */
  public static Exp<Map<?, ?>> mapOf(TypedOperation<?> read) {
    return new Exp<>(ExpType.MAP, read.invocation().result(ExpType.MAP));
  }

  /** The result of a read, if that is a sketch. */
  public static Exp<OpaqueValue> sketchOf(TypedOperation<? super OpaqueValue> read) {
    return new Exp<>(ExpType.SKETCH, read.invocation().result(ExpType.SKETCH));
  }

  /** A copy of a write's whole bin as the write would leave it. The record does not change. */
  public static Exp<?> after(TypedOperation<?> write) {
    return write.invocation().changedValue();
  }

  /**
   * Computes a value once, however often the body uses it.
   *
   * @param name differs from that of each {@code let} around this one
   */
  @SuppressWarnings("unchecked") // like() keeps the class.
  public static <E extends Exp<?>, R extends Exp<?>> R let(
      String name, E value, Function<E, R> body) {
    Form variable = Form.name(Checks.utf8(name));
    R result = body.apply((E) value.like(Form.call(ExpCode.VARIABLE, variable)));
    return (R) result.like(Form.call(ExpCode.LET, variable, value, result));
  }

  // Comparisons

  /** Whether it equals a constant. */
  public Condition eq(T value) {
    return compare(ExpCode.EQUAL, value);
  }

  /** Whether it equals another. */
  public Condition eq(Exp<T> other) {
    return compare(ExpCode.EQUAL, other);
  }

  /** Whether it differs from a constant. */
  public Condition ne(T value) {
    return compare(ExpCode.NOT_EQUAL, value);
  }

  /** Whether it differs from another. */
  public Condition ne(Exp<T> other) {
    return compare(ExpCode.NOT_EQUAL, other);
  }

  /** Whether it is above a constant. */
  public Condition gt(T value) {
    return compare(ExpCode.ABOVE, value);
  }

  /** Whether it is above another. */
  public Condition gt(Exp<T> other) {
    return compare(ExpCode.ABOVE, other);
  }

  /** Whether it is at least a constant. */
  public Condition ge(T value) {
    return compare(ExpCode.AT_LEAST, value);
  }

  /** Whether it is at least another. */
  public Condition ge(Exp<T> other) {
    return compare(ExpCode.AT_LEAST, other);
  }

  /** Whether it is below a constant. */
  public Condition lt(T value) {
    return compare(ExpCode.BELOW, value);
  }

  /** Whether it is below another. */
  public Condition lt(Exp<T> other) {
    return compare(ExpCode.BELOW, other);
  }

  /** Whether it is at most a constant. */
  public Condition le(T value) {
    return compare(ExpCode.AT_MOST, value);
  }

  /** Whether it is at most another. */
  public Condition le(Exp<T> other) {
    return compare(ExpCode.AT_MOST, other);
  }

  Condition compare(int code, @Nullable Object other) {
    return new Condition(Form.call(code, this, Form.of(requireNonNull(other)).quoted()));
  }

  // As operations

  /** The operation that returns its value, under a bin's name. Unknown gives no result. */
  @SuppressWarnings("unchecked") // The node answers with the type that the expression has.
  public TypedOperation<T> read(String label) {
    Ops op = asOp(Op.EXPRESSION_READ, label, SKIP_UNKNOWN);
    return new TypedOperation<>(false, op, label, (result, unused) -> (T) result, null);
  }

  /**
   * The operation that writes its value to a bin. Unknown fails with {@link
   * ErrorCode#NOT_APPLICABLE}.
   *
   * @param flags any of {@code CREATE_ONLY, UPDATE_ONLY, NO_FAIL, SKIP_UNKNOWN}
   */
  public Operation storeIn(String bin, WriteFlag... flags) {
    WriteFlags chosen = WriteFlags.NONE.plus(WRITE_FLAGS, flags);
    int bits =
        chosen.bit(WriteFlag.CREATE_ONLY, 1)
            | chosen.bit(WriteFlag.UPDATE_ONLY, 2)
            | chosen.bit(WriteFlag.NO_FAIL, NO_FAIL)
            | chosen.bit(WriteFlag.SKIP_UNKNOWN, SKIP_UNKNOWN);
    return new Operation(MessageFlags.WRITE, asOp(Op.EXPRESSION_WRITE, bin, bits));
  }

  private Ops asOp(int code, String bin, int flags) {
    return Ops.of(code, Checks.binName(bin), Form.list(List.of(form, Form.of(flags))).bytes());
  }
}
