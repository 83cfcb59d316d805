package dev.ramjet.server.model.collection;

import static dev.ramjet.server.model.value.RefusedException.refuseIf;
import static dev.ramjet.server.model.value.RefusedException.refuseIfAny;

import dev.ramjet.protocol.Refusal;
import dev.ramjet.protocol.ValueType;
import dev.ramjet.server.model.collection.Entries.Side;
import dev.ramjet.server.model.value.Item;
import dev.ramjet.server.model.value.Value;
import dev.ramjet.server.model.value.Workspace;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.List;

/** A path to a value inside lists and maps, which is only ever read. */
public final class Context {
  private static final Refusal CREATES = Refusal.invalid("an index's context cannot create");

  private final List<Step> path;

  /** Takes the packed steps, or no bytes for the bin itself. Throws if they are not valid. */
  public Context(Workspace space, byte[] packed) {
    if (packed.length == 0) {
      path = List.of();
      return;
    }
    ByteBuf buffer = Unpooled.copiedBuffer(packed);
    refuseIfAny(space.validatorFor(packed.length).checkArgument(buffer, 0, packed.length));
    KeySorter.sort(space, buffer, 0);
    path = Step.parsePath(space, new Item(buffer, 0, packed.length));
    refuseIf(path.stream().anyMatch(Step::creates), CREATES);
  }

  /** Nil if the path leads nowhere. */
  public Value find(Workspace space, Value bin) {
    Value found = bin;
    for (Step step : path) {
      int type = step.isMap() ? ValueType.MAP : ValueType.LIST;
      if (!(found instanceof Value.Bytes collection) || collection.type() != type) {
        return Value.Nil.NIL;
      }
      Entries parent =
          Entries.open(
              space, collection.asItem(), step.isMap(), Entries.Nesting.TOP, Step.NOT_FOUND);
      int index = step.find(parent);
      found =
          index == parent.count() ? Value.Nil.NIL : space.unpack(parent.item(Side.VALUE, index));
    }
    return found;
  }
}
