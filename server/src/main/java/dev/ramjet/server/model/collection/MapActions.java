package dev.ramjet.server.model.collection;

import dev.ramjet.protocol.codes.MapCode;
import dev.ramjet.protocol.codes.PolicyFlag;
import dev.ramjet.server.model.collection.Action.Effect;
import dev.ramjet.server.model.value.Arguments;
import dev.ramjet.server.model.value.BinPolicy;
import dev.ramjet.server.model.value.Item;
import dev.ramjet.server.model.value.Outcome;
import dev.ramjet.server.model.value.Workspace;
import java.util.function.Function;

/** Reads the ops on maps. */
final class MapActions {
  static final int FIRST_CODE = MapCode.SET_ORDER;

  private MapActions() {}

  static Action parse(int code, Workspace space, Arguments arguments) {
    return switch (code) {
      case MapCode.SIZE -> Action.size(/* isMap= */ true);
      case MapCode.CLEAR -> Action.clear(/* isMap= */ true);
      case MapCode.SET_ORDER -> {
        int order = Action.orderIn(arguments, /* isMap= */ true);
        yield action(Effect.UPDATES, order, map -> Outcome.change(Rewriter.withOrder(map, order)));
      }
      case MapCode.ADD, MapCode.PUT, MapCode.REPLACE ->
          put(code, Entries.ofPair(space, arguments.item(), arguments.item()), arguments);
      case MapCode.ADD_ALL, MapCode.PUT_ALL, MapCode.REPLACE_ALL ->
          put(code, Entries.ofArgument(space, arguments.item(), /* isMap= */ true), arguments);
      case MapCode.INCREMENT, MapCode.DECREMENT -> {
        Item key = arguments.item();
        Amount given = Amount.read(arguments);
        Amount amount = code == MapCode.INCREMENT ? given : given.negated();
        int order = Action.orderIn(arguments, /* isMap= */ true);
        MapWriter.read(arguments); // Some clients send write flags, which do not apply.
        yield action(Effect.UPDATES, order, map -> MapWriter.increment(map, key, amount));
      }
      default -> Action.selecting(/* isMap= */ true, code, space, arguments);
    };
  }

  private static Action put(int code, Entries pairs, Arguments arguments) {
    int order = Action.orderIn(arguments, /* isMap= */ true);
    MapWriter writer =
        switch (code) {
          case MapCode.ADD, MapCode.ADD_ALL -> new MapWriter(new BinPolicy(PolicyFlag.CREATE_ONLY));
          case MapCode.REPLACE, MapCode.REPLACE_ALL ->
              new MapWriter(new BinPolicy(PolicyFlag.UPDATE_ONLY));
          default -> MapWriter.read(arguments);
        };
    return action(Effect.STORES, order, map -> writer.put(map, pairs));
  }

  private static Action action(Effect effect, int order, Function<Entries, Outcome> body) {
    return new Action(/* isMap= */ true, effect, order, body);
  }
}
