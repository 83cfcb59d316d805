package dev.ramjet.client;

import static dev.ramjet.protocol.MessageFlags.GET_ALL;
import static dev.ramjet.protocol.MessageFlags.READ;
import static dev.ramjet.protocol.MessageFlags.WRITE;
import static java.util.Objects.requireNonNull;

import dev.ramjet.protocol.Op;
import org.jspecify.annotations.Nullable;

/**
 * One step of {@link RamjetClient#operate}. A call's steps run in order on one record, each sees
 * the ones before it, and either all take effect or none does. {@link ListBin}, {@link MapBin},
 * {@link BitsBin}, {@link SketchBin} and {@link Exp} make further ones.
 */
public sealed class Operation permits TypedOperation {
  private static final byte[] NO_NAME = {};
  private static final Operation GET_EVERY_BIN =
      new Operation(READ | GET_ALL, Op.READ, NO_NAME, null);
  private static final Operation TOUCH = new Operation(WRITE, Op.TOUCH, NO_NAME, null);
  private static final Operation DELETE = new Operation(WRITE, Op.DELETE, NO_NAME, null);

  /** What the message's header must announce for it. */
  final int flags;

  /** Null if only an expression can hold it. */
  private final @Nullable Ops encoded;

  Operation(int flags, @Nullable Ops encoded) {
    this.flags = flags;
    this.encoded = encoded;
  }

  private Operation(int flags, int code, byte[] bin, @Nullable Object operand) {
    this(flags, Ops.of(code, bin, operand));
  }

  Ops encoded() {
    if (encoded == null) {
      throw new IllegalArgumentException(
          "an operation with an expression in it must be sent as one, such as"
              + " Exp.longOf(read).read(label) or Exp.after(write).storeIn(bin)");
    }
    return encoded;
  }

  private static Operation change(int code, String bin, @Nullable Object operand) {
    return new Operation(WRITE, code, Checks.binName(bin), operand);
  }

  /** Reads a bin. */
  public static Operation get(String bin) {
    return new Operation(READ, Op.READ, Checks.binName(bin), null);
  }

  /** Reads every bin. Among operations that write, it must be the only read. */
  public static Operation getAll() {
    return GET_EVERY_BIN;
  }

  /** Sets a bin to any value that {@link Bins} can hold. Null removes the bin. */
  public static Operation put(String bin, @Nullable Object value) {
    return change(Op.WRITE, bin, value);
  }

  /** Adds to an integer bin, which starts from zero and wraps at 64 bits. */
  public static Operation add(String bin, long amount) {
    return change(Op.ADD, bin, amount);
  }

  /** Adds to a double bin, which starts from zero. */
  public static Operation add(String bin, double amount) {
    return change(Op.ADD, bin, amount);
  }

  /** Adds text to the end of a string bin, which starts empty. */
  public static Operation append(String bin, String text) {
    return change(Op.APPEND, bin, requireNonNull(text));
  }

  /** Adds bytes to the end of a bin of bytes, which starts empty. */
  public static Operation append(String bin, byte[] bytes) {
    return change(Op.APPEND, bin, requireNonNull(bytes));
  }

  /** Adds text to the start of a string bin, which starts empty. */
  public static Operation prepend(String bin, String text) {
    return change(Op.PREPEND, bin, requireNonNull(text));
  }

  /** Adds bytes to the start of a bin of bytes, which starts empty. */
  public static Operation prepend(String bin, byte[] bytes) {
    return change(Op.PREPEND, bin, requireNonNull(bytes));
  }

  /** Gives an existing record the call's TTL and its next generation. */
  public static Operation touch() {
    return TOUCH;
  }

  /** Removes every bin, and so the record, unless a later step writes one. */
  public static Operation delete() {
    return DELETE;
  }
}
