package dev.ramjet.server.model.expression;

import static dev.ramjet.server.model.value.RefusedException.refuseIf;

import dev.ramjet.protocol.PackOrder;
import dev.ramjet.server.model.value.Value;
import dev.ramjet.server.model.value.Workspace;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Compares two operands of one type. */
record Comparison(Node left, Node right, IntPredicate holdsFor, boolean ifNotANumber)
    implements Node.Body {
  static Node of(List<Node> operands, IntPredicate holdsFor, boolean ifNotANumber) {
    Node left = operands.getFirst();
    Type type = left.type() == Type.UNKNOWN ? Type.BOOLEAN : left.type();
    refuseIf(type == Type.GEOJSON || type == Type.SKETCH, Node.WRONG_TYPE);
    return new Node(
        Type.BOOLEAN,
        new Comparison(left, operands.getLast().expect(type), holdsFor, ifNotANumber));
  }

  @Override
  public @Nullable Value evaluate(Node.Scope scope) {
    Value first = left.evaluate(scope);
    Value second = first == null ? null : right.evaluate(scope);
    if (first == null || second == null) {
      return null;
    }
    return switch (first) {
      case Value.Nil _ -> verdict(0);
      case Value.Bool(boolean a) -> verdict(Boolean.compare(a, ((Value.Bool) second).value()));
      case Value.Int(long a) -> verdict(Long.compare(a, ((Value.Int) second).value()));
      case Value.Real(double a) -> {
        double b = ((Value.Real) second).value();
        yield Double.isNaN(a) || Double.isNaN(b)
            ? new Value.Bool(ifNotANumber)
            : verdict(a < b ? -1 : a > b ? 1 : 0);
      }
      case Value.Bytes a -> compare(scope.space(), a, (Value.Bytes) second);
    };
  }

  /** Maps that are not marked as ordered have no order among them, and so are unknown. */
  private @Nullable Value compare(Workspace space, Value.Bytes a, Value.Bytes b) {
    if (a.isCollection()) {
      int order = space.compare(a.buffer(), a.offset(), b.buffer(), b.offset());
      return space.order().metUnorderedMap() ? null : verdict(order);
    }
    space.chargeCopy(Math.min(a.length(), b.length()));
    return verdict(
        PackOrder.compareBytes(
            a.buffer(), a.offset(), a.length(), b.buffer(), b.offset(), b.length()));
  }

  private Value verdict(int order) {
    return new Value.Bool(holdsFor.test(order));
  }
}
