package dev.ramjet.client;

import dev.ramjet.protocol.codes.ExpCode;
import java.util.Collection;
import java.util.List;

/**
 * An expression that is true, false or unknown: what {@code withFilter} takes in the options of a
 * read, a write or a scan. Start from {@link Exp}.
 */
public final class Condition extends Exp<Boolean> {
  Condition(Form form) {
    super(ExpType.BOOLEAN, form);
  }

  @Override
  Condition like(Form other) {
    return new Condition(other);
  }

  /** Whether all hold. One that is false decides, even if another is unknown. */
  public static Condition allOf(Collection<Condition> conditions) {
    return join(ExpCode.AND, conditions, true);
  }

  /** Whether any holds. One that is true decides, even if another is unknown. */
  public static Condition anyOf(Collection<Condition> conditions) {
    return join(ExpCode.OR, conditions, false);
  }

  /** Whether just one holds. */
  public static Condition exactlyOneOf(Collection<Condition> conditions) {
    return join(ExpCode.EXACTLY_ONE, conditions, false);
  }

  /** A node takes these operators only with two operands or more. */
  private static Condition join(int code, Collection<Condition> conditions, boolean ofNone) {
    return conditions.size() < 2
        ? conditions.stream().findAny().orElseGet(() -> Exp.of(ofNone))
        : new Condition(Form.call(code, conditions.toArray()));
  }

  /** Whether both hold. For many, use {@link #allOf}: expressions may nest only 128 deep. */
  public Condition and(Condition other) {
    return allOf(List.of(this, other));
  }

  /** Whether either holds. For many, use {@link #anyOf}. */
  public Condition or(Condition other) {
    return anyOf(List.of(this, other));
  }

  /** The opposite, which is unknown if this is. */
  public Condition not() {
    return like(Form.call(ExpCode.NOT, this));
  }

  /** One value if it holds, and another if it does not. */
  public <T, E extends Exp<T>> E choose(E ifTrue, E ifFalse) {
    return choice(ifTrue, ifFalse.form);
  }

  /** A value if it holds, and else unknown. */
  public <E extends Exp<?>> E then(E value) {
    return choice(value, Form.call(ExpCode.UNKNOWN));
  }

  @SuppressWarnings("unchecked") // like() keeps the class.
  private <E extends Exp<?>> E choice(E ifTrue, Form otherwise) {
    return (E) ifTrue.like(Form.call(ExpCode.CHOOSE, this, ifTrue, otherwise));
  }
}
