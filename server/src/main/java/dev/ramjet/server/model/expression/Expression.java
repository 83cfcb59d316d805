package dev.ramjet.server.model.expression;

import static dev.ramjet.server.model.value.RefusedException.refuseIf;

import dev.ramjet.protocol.Refusal;
import dev.ramjet.server.model.value.Value;
import dev.ramjet.server.model.value.Workspace;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A parsed expression. It owns its bytes and is immutable. */
public final class Expression {
  private static final Refusal NOT_A_CONDITION = Refusal.invalid("a filter is not a boolean");
  private static final int STEPS_A_NODE = 24;

  private final Node root;
  private final int nodeCount;
  private final int variableCount;
  private final long heapBytes;

  Expression(Node root, int nodeCount, int variableCount, long heapBytes) {
    this.root = root;
    this.nodeCount = nodeCount;
    this.variableCount = variableCount;
    this.heapBytes = heapBytes;
  }

  /** Its value, which lasts until the workspace's next op, or null if it is unknown. */
  public @Nullable Value evaluate(Subject subject, Workspace space) {
    space.charge((long) STEPS_A_NODE * nodeCount);
    List<@Nullable Value> variables = new ArrayList<>(variableCount);
    for (int i = 0; i < variableCount; i++) {
      variables.add(null);
    }
    return root.evaluate(new Node.Scope(subject, space, variables));
  }

  /** Checks that it can serve as a filter. */
  public Expression asFilter() {
    refuseIf(root.type() != Type.BOOLEAN && root.type() != Type.UNKNOWN, NOT_A_CONDITION);
    return this;
  }

  /** Whether it is true, rather than false or unknown. */
  public boolean admits(Subject subject, Workspace space) {
    return evaluate(subject, space) instanceof Value.Bool(boolean truth) && truth;
  }

  /** A generous estimate. */
  long heapBytes() {
    return heapBytes;
  }
}
