package dev.ramjet.client;

import dev.ramjet.protocol.codes.ExpCode;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One operation inside a bin, which is sent by itself or as a part of an expression. */
final class Invocation {
  enum Effect {
    READS,
    /** It changes only what is there. */
    CHANGES,
    /** It makes the lists and maps that are missing on its way. */
    STORES
  }

  private static final int NESTED = 0xff;
  private static final int MODIFIES = 0x40;

  private final Target target;
  private final Effect effect;
  private final int code;
  private final List<Form> arguments;
  private final boolean isComputed;

  Invocation(Target target, Effect effect, int code, @Nullable Object[] arguments) {
    this.target = target;
    this.effect = effect;
    this.code = code;
    this.arguments = Stream.of(arguments).map(Form::of).toList();
    isComputed = target.bin() == null || Stream.of(arguments).anyMatch(Exp.class::isInstance);
  }

  <T> TypedOperation<T> giving(Class<T> type) {
    return giving(Conversion.to(type));
  }

  <T> TypedOperation<T> giving(Conversion<T> conversion) {
    return new TypedOperation<>(modifies(), encode(), target.label(), conversion, this);
  }

  private boolean modifies() {
    return effect != Effect.READS;
  }

  /** Null if only an expression can hold it. */
  private @Nullable Ops encode() {
    if (isComputed) {
      return null;
    }
    int op = modifies() ? target.family().modifyOp : target.family().readOp;
    return Ops.of(op, Checks.binName(target.label()), body(arguments.stream()).bytes());
  }

  private Form body(Stream<Form> operands) {
    Form call = Form.call(code, operands.toArray());
    return target.path().isEmpty()
        ? call
        : Form.call(NESTED, target.context(effect == Effect.STORES), call);
  }

  /** The expression for what a read finds. */
  Form result(ExpType type) {
    if (modifies()) {
      throw new IllegalArgumentException(
          "in an expression a write gives no result, but the changed value; see Exp.after");
    }
    return call(type, target.family().module);
  }

  /** The expression for a copy of the outermost value, with the write applied. */
  Exp<?> changedValue() {
    if (!modifies()) {
      throw new IllegalArgumentException(
          "a read changes nothing; for its result, see Exp.longOf and the like");
    }
    ExpType type = target.root().type;
    return new Exp<>(type, call(type, target.family().module | MODIFIES));
  }

  private Form call(ExpType type, int module) {
    return Form.call(
        ExpCode.CALL, type.code, module, body(arguments.stream().map(Form::quoted)), target.root());
  }
}
