package dev.ramjet.server.model.bits;

import static dev.ramjet.protocol.codes.PolicyFlag.CREATE_ONLY;
import static dev.ramjet.protocol.codes.PolicyFlag.NO_FAIL;
import static dev.ramjet.protocol.codes.PolicyFlag.PARTIAL;
import static dev.ramjet.protocol.codes.PolicyFlag.UPDATE_ONLY;
import static dev.ramjet.server.model.value.RefusedException.refuseIf;
import static dev.ramjet.server.model.value.Value.Nil.NIL;

import dev.ramjet.protocol.Refusal;
import dev.ramjet.protocol.ValueType;
import dev.ramjet.protocol.codes.BitCode;
import dev.ramjet.server.model.value.Arguments;
import dev.ramjet.server.model.value.BinPolicy;
import dev.ramjet.server.model.value.Outcome;
import dev.ramjet.server.model.value.RefusedException;
import dev.ramjet.server.model.value.Value;
import dev.ramjet.server.model.value.Workspace;
import io.netty.buffer.ByteBuf;
import java.util.OptionalLong;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/** The bit ops that change a blob. None has a result. */
public final class BitWrites {

  private static final int FLAGS_TO_CREATE = CREATE_ONLY | UPDATE_ONLY | NO_FAIL;
  private static final int FLAGS_OF_INTEGERS = UPDATE_ONLY | NO_FAIL;
  private static final int FLAGS_OF_RANGES = UPDATE_ONLY | NO_FAIL | PARTIAL;

  private static final Refusal WRONG_WAY =
      Refusal.invalid("a grow-only resize would shrink its blob, or the reverse");
  private static final Refusal SHORT_OPERAND =
      Refusal.invalid("a bit op's value has fewer bits than its size");
  private static final Refusal REMOVES_TOO_MUCH =
      Refusal.invalid("a bit op removes bytes past the end of its blob");
  private static final Refusal OVERFLOW =
      Refusal.notApplicable("a bit op's sum does not fit its size");

  /** Changes a range of a copy. Returns false if it cannot. */
  private interface Edit {
    boolean apply(BitString copy, BitString original, BitRange range);
  }

  private final Workspace space;
  private final Arguments arguments;
  private final Value bin;

  private BitWrites(Workspace space, Arguments arguments, Value bin) {
    this.space = space;
    this.arguments = arguments;
    this.bin = bin;
  }

  public static Outcome run(Workspace space, int code, Arguments arguments, Value bin) {
    return new Outcome(NIL, new BitWrites(space, arguments, bin).run(code));
  }

  private Value.@Nullable Bytes run(int code) {
    return switch (code) {
      case BitCode.RESIZE -> resize();
      case BitCode.INSERT -> insert();
      case BitCode.REMOVE -> remove();
      case BitCode.SET -> combine((_, operand) -> operand);
      case BitCode.OR -> combine((bits, operand) -> bits | operand);
      case BitCode.XOR -> combine((bits, operand) -> bits ^ operand);
      case BitCode.AND -> combine((bits, operand) -> bits & operand);
      case BitCode.NOT -> invert();
      case BitCode.SHIFT_LEFT, BitCode.SHIFT_RIGHT -> shift(code == BitCode.SHIFT_LEFT);
      case BitCode.ADD, BitCode.SUBTRACT -> add(code == BitCode.SUBTRACT);
      case BitCode.SET_LONG -> setInteger();
      default -> throw new RefusedException(Arguments.MALFORMED);
    };
  }

  private Value.@Nullable Bytes resize() {
    long size = arguments.integer();
    BinPolicy policy = arguments.policy(FLAGS_TO_CREATE);
    int mode = arguments.flags(BitCode.AT_FRONT | BitCode.GROW_ONLY | BitCode.SHRINK_ONLY);
    boolean growOnly = (mode & BitCode.GROW_ONLY) != 0;
    boolean shrinkOnly = (mode & BitCode.SHRINK_ONLY) != 0;
    refuseIf(size < 0 || size > Integer.MAX_VALUE || (growOnly && shrinkOnly), Arguments.MALFORMED);
    Value.Bytes blob = target(policy, /* creates= */ true);
    if (blob == null) {
      return null;
    }
    long growth = size - blob.length();
    if (!policy.tolerates(growth < 0 ? growOnly : growth > 0 && shrinkOnly, WRONG_WAY)) {
      return null;
    }
    int at = (mode & BitCode.AT_FRONT) != 0 ? 0 : (int) Math.min(size, blob.length());
    return splice(blob, at, Math.max(0, -growth), Math.max(0, growth), null);
  }

  private Value.@Nullable Bytes insert() {
    long offset = arguments.integer();
    Value.Bytes inserted = arguments.bytes(ValueType.BLOB);
    BitRange asked = BitRange.of(offset, inserted.length());
    Value.Bytes blob = target(arguments.policy(FLAGS_TO_CREATE), /* creates= */ true);
    if (blob == null) {
      return null;
    }
    long at = asked.within(blob.length()).offset();
    int kept = (int) Math.min(at, blob.length());
    return splice(blob, kept, 0, at - kept, inserted);
  }

  private Value.@Nullable Bytes remove() {
    BitRange asked = BitRange.read(arguments);
    BinPolicy policy = arguments.policy(FLAGS_OF_RANGES);
    Value.Bytes blob = target(policy, /* creates= */ false);
    BitRange range = blob == null ? null : fit(asked, blob.length(), policy, REMOVES_TOO_MUCH);
    return blob == null || range == null
        ? null
        : splice(blob, (int) range.offset(), range.size(), 0, null);
  }

  private Value.Bytes splice(
      Value.Bytes blob, int at, long removed, long zeroes, Value.@Nullable Bytes inserted) {
    int rest = at + (int) removed;
    ByteBuf out =
        space.beginValue(
            blob.length() - removed + zeroes + (inserted == null ? 0 : inserted.length()));
    out.writeBytes(blob.buffer(), blob.offset(), at).writeZero((int) zeroes);
    if (inserted != null) {
      inserted.writeAsBin(out);
    }
    out.writeBytes(blob.buffer(), blob.offset() + rest, blob.length() - rest);
    return space.endValue(ValueType.BLOB);
  }

  private Value.@Nullable Bytes combine(LongBinaryOperator function) {
    BitRange asked = BitRange.read(arguments);
    BitString operand = BitString.of(arguments.bytes(ValueType.BLOB));
    refuseIf(operand.length() < asked.size(), SHORT_OPERAND);
    return edit(
        asked,
        arguments.policy(FLAGS_OF_RANGES),
        (copy, _, range) -> {
          copy.combine(range.offset(), range.size(), operand, 0, function);
          return true;
        });
  }

  private Value.@Nullable Bytes invert() {
    return edit(
        BitRange.read(arguments),
        arguments.policy(FLAGS_OF_RANGES),
        (copy, original, range) -> {
          copy.combine(range.offset(), range.size(), original, 0, (bits, _) -> ~bits);
          return true;
        });
  }

  private Value.@Nullable Bytes shift(boolean left) {
    BitRange asked = BitRange.read(arguments);
    long distance = arguments.integer();
    refuseIf(distance < 0, Arguments.MALFORMED);
    return edit(
        asked,
        arguments.policy(FLAGS_OF_RANGES),
        (copy, original, range) -> {
          long start = range.offset();
          long cleared = Math.min(distance, range.size());
          long kept = range.size() - cleared;
          copy.copy(left ? start : start + cleared, kept, original, left ? start + cleared : start);
          copy.combine(left ? start + kept : start, cleared, original, 0, (_, _) -> 0);
          return true;
        });
  }

  private Value.@Nullable Bytes add(boolean subtracts) {
    BitRange asked = BitRange.read(arguments).ofInteger();
    long amount = arguments.integer();
    BinPolicy policy = arguments.policy(FLAGS_OF_INTEGERS);
    BitArithmetic arithmetic = BitArithmetic.read(arguments, (int) asked.size());
    return edit(
        asked,
        policy,
        (copy, _, range) -> {
          int size = (int) range.size();
          OptionalLong sum = arithmetic.apply(copy.get(range.offset(), size), amount, subtracts);
          sum.ifPresent(number -> copy.set(range.offset(), size, number));
          return sum.isPresent();
        });
  }

  private Value.@Nullable Bytes setInteger() {
    BitRange asked = BitRange.read(arguments).ofInteger();
    long number = arguments.integer();
    return edit(
        asked,
        arguments.policy(FLAGS_OF_INTEGERS),
        (copy, _, range) -> {
          copy.set(range.offset(), (int) range.size(), number);
          return true;
        });
  }

  private Value.@Nullable Bytes edit(BitRange asked, BinPolicy policy, Edit edit) {
    Value.Bytes blob = target(policy, /* creates= */ false);
    if (blob == null) {
      return null;
    }
    BitString original = BitString.of(blob);
    BitRange range = fit(asked, original.length(), policy, BitRange.PAST_THE_END);
    if (range == null) {
      return null;
    }
    BitString.charge(space, range.size());
    Value.Bytes copy = space.copyOf(blob);
    boolean done = edit.apply(BitString.of(copy), original, range);
    return policy.tolerates(!done, OVERFLOW) ? copy : null;
  }

  /** The part of a range to work on, or null if there is none. */
  private static @Nullable BitRange fit(
      BitRange asked, long length, BinPolicy policy, Refusal pastTheEnd) {
    BitRange range = asked.within(length);
    if (policy.has(PARTIAL) && range.offset() < length) {
      return range.clippedTo(length);
    }
    return policy.tolerates(range.end() > length, pastTheEnd) ? range : null;
  }

  /** The blob to work on, or null if the policy turns the op away. All arguments have been read. */
  private Value.@Nullable Bytes target(BinPolicy policy, boolean creates) {
    arguments.end();
    if (!policy.admits(bin)) {
      return null;
    }
    Value.Bytes blob = BinPolicy.presentAs(ValueType.BLOB, bin);
    if (blob == null && policy.tolerates(!creates, BinPolicy.NOT_FOUND)) {
      return new Value.Bytes(ValueType.BLOB, space.beginValue(0), 0, 0);
    }
    return blob;
  }
}
