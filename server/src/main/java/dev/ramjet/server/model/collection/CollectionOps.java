package dev.ramjet.server.model.collection;

import static dev.ramjet.server.model.value.RefusedException.refuseIf;
import static dev.ramjet.server.model.value.Value.Nil.NIL;

import dev.ramjet.protocol.ValueType;
import dev.ramjet.server.model.collection.Action.Effect;
import dev.ramjet.server.model.collection.Entries.Nesting;
import dev.ramjet.server.model.collection.Entries.Side;
import dev.ramjet.server.model.value.Arguments;
import dev.ramjet.server.model.value.BinPolicy;
import dev.ramjet.server.model.value.Item;
import dev.ramjet.server.model.value.Outcome;
import dev.ramjet.server.model.value.RefusedException;
import dev.ramjet.server.model.value.Value;
import dev.ramjet.server.model.value.Workspace;
import io.netty.buffer.ByteBuf;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs one list or map op on a bin. The op is {@code [code, arguments...]}, or for a collection
 * inside others {@code [255, [step, value, step, value...], [code, arguments...]]}.
 */
public final class CollectionOps {
  /** The code of an op that has a context. */
  public static final int NESTED = 0xff;

  /**
   * The bytes between two offsets of the bin give way to a new value. Packed collections count
   * their entries and not their bytes, so the collections around it need no change, and a deep
   * write copies the bin once rather than once for each level.
   */
  private record Patch(Item old, Value.Bytes replacement) {}

  private final Workspace space;
  private final List<Step> path;
  private final Action action;
  private Value result = NIL;

  private CollectionOps(Workspace space, List<Step> path, Action action) {
    this.space = space;
    this.path = path;
    this.action = action;
  }

  /**
   * Runs an op whose code has been read.
   *
   * @param modifies whether the op was sent as one that may write
   * @param bin nil if it is absent
   */
  public static Outcome run(
      Workspace space, int firstCode, Arguments firstArguments, boolean modifies, Value bin) {
    int code = firstCode;
    Arguments arguments = firstArguments;
    Item context = null;
    if (code == NESTED) {
      context = arguments.item();
      Item op = arguments.item();
      arguments.end();
      arguments = new Arguments(space, op);
      code = arguments.code();
    }

    Action action =
        code < MapActions.FIRST_CODE
            ? ListActions.parse(code, space, arguments)
            : MapActions.parse(code, space, arguments);
    arguments.end();
    refuseIf(modifies == (action.effect() == Effect.READS), Arguments.MALFORMED);
    if (context != null && action.effect() == Effect.STORES) {
      Nesting.TOP.check(space, context);
    }
    List<Step> path = context == null ? List.of() : Step.parsePath(space, context);
    return new CollectionOps(space, path, action).runOn(bin);
  }

  private Outcome runOn(Value bin) {
    Value.Bytes changed =
        switch (bin) {
          case Value.Nil _ -> createBin();
          case Value.Bytes stored when stored.isCollection() ->
              patched(stored.asItem(), stored.type(), descend(stored.asItem(), 0, Nesting.TOP));
          default -> throw new RefusedException(BinPolicy.WRONG_TYPE);
        };
    return new Outcome(result, changed);
  }

  private Value.@Nullable Bytes createBin() {
    if (action.effect() == Effect.READS) {
      return null;
    }
    refuseIf(!path.isEmpty() && !path.getFirst().creates(), Step.NOT_FOUND);
    Value.Bytes created = create(0, Nesting.TOP);
    refuseIf(action.effect() == Effect.SORTS, BinPolicy.WRONG_TYPE);
    // Even a write that its flags turn away leaves an empty collection in the bin.
    return created == null && path.isEmpty() && action.effect().creates()
        ? Entries.empty(space, action.isMap(), action.order(), Nesting.TOP).asValue()
        : created;
  }

  private @Nullable Patch descend(Item item, int level, Nesting nesting) {
    if (level == path.size()) {
      return patchOf(
          item, act(Entries.open(space, item, action.isMap(), nesting, BinPolicy.WRONG_TYPE)));
    }
    Step step = path.get(level);
    Entries parent = Entries.open(space, item, step.isMap(), nesting, Step.NOT_FOUND);
    int index = step.find(parent);
    if (index == parent.count()) {
      refuseIf(!step.creates() || action.effect() == Effect.READS, Step.NOT_FOUND);
      return patchOf(item, createIn(parent, level));
    }
    Item child = parent.item(Side.VALUE, index);
    Patch patch = descend(child, level + 1, parent.inside());
    if (!parent.isOrderedList()) {
      return patch;
    }
    Value.Bytes changed = patched(child, ValueType.LIST, patch);
    return changed == null
        ? null
        : new Patch(item, ListWriter.replace(parent, index, changed.asItem()));
  }

  /** Makes the collection that a level looks into, and all below it. Null if nothing is written. */
  private Value.@Nullable Bytes create(int level, Nesting nesting) {
    if (level < path.size()) {
      Step step = path.get(level);
      return createIn(Entries.empty(space, step.isMap(), step.order(), nesting), level);
    }
    return action.effect().creates()
        ? act(Entries.empty(space, action.isMap(), action.order(), nesting))
        : null;
  }

  private Value.@Nullable Bytes createIn(Entries parent, int level) {
    Step step = path.get(level);
    step.checkRoomIn(parent);
    Value.Bytes child = create(level + 1, parent.inside());
    return child == null ? null : step.add(parent, child.asItem());
  }

  private Value.@Nullable Bytes act(Entries target) {
    Outcome outcome = action.body().apply(target);
    result = outcome.result();
    return outcome.changed();
  }

  private static @Nullable Patch patchOf(Item old, Value.@Nullable Bytes replacement) {
    return replacement == null ? null : new Patch(old, replacement);
  }

  private Value.@Nullable Bytes patched(Item whole, int type, @Nullable Patch patch) {
    if (patch == null) {
      return null;
    }
    Item old = patch.old();
    if (old.offset() == whole.offset()) {
      return patch.replacement();
    }
    ByteBuf out =
        space.beginValue((long) whole.length() - old.length() + patch.replacement().length());
    out.writeBytes(whole.buffer(), whole.offset(), old.offset() - whole.offset());
    patch.replacement().writeAsBin(out);
    out.writeBytes(whole.buffer(), old.end(), whole.end() - old.end());
    return space.endValue(type);
  }
}
