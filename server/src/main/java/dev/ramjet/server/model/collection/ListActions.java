package dev.ramjet.server.model.collection;

import dev.ramjet.protocol.codes.Criterion;
import dev.ramjet.protocol.codes.ListCode;
import dev.ramjet.server.model.collection.Action.Effect;
import dev.ramjet.server.model.value.Arguments;
import dev.ramjet.server.model.value.Item;
import dev.ramjet.server.model.value.Outcome;
import dev.ramjet.server.model.value.Workspace;
import java.util.function.Function;

/** Reads the ops on lists. */
final class ListActions {

  private ListActions() {}

  static Action parse(int code, Workspace space, Arguments arguments) {
    return switch (code) {
      case ListCode.SIZE -> Action.size(/* isMap= */ false);
      case ListCode.CLEAR -> Action.clear(/* isMap= */ false);
      case ListCode.GET,
          ListCode.GET_RANGE,
          ListCode.POP,
          ListCode.POP_RANGE,
          ListCode.REMOVE,
          ListCode.REMOVE_RANGE,
          ListCode.TRIM ->
          byIndex(code, space, arguments);
      case ListCode.SET_ORDER -> {
        int order = Action.orderIn(arguments, /* isMap= */ false);
        yield action(Effect.UPDATES, order, list -> Outcome.change(ListOrder.set(list, order)));
      }
      case ListCode.SORT -> {
        int flags = arguments.flags(ListCode.DESCENDING | ListCode.DROP_REPEATS);
        boolean descending = (flags & ListCode.DESCENDING) != 0;
        boolean distinct = (flags & ListCode.DROP_REPEATS) != 0;
        yield action(
            Effect.SORTS, 0, list -> Outcome.change(ListOrder.sort(list, descending, distinct)));
      }
      case ListCode.APPEND, ListCode.APPEND_ALL -> {
        Entries items = itemsIn(arguments, space, code == ListCode.APPEND_ALL);
        int order = Action.orderIn(arguments, /* isMap= */ false);
        ListWriter writer = ListWriter.read(arguments);
        yield action(Effect.STORES, order, list -> writer.append(list, items));
      }
      case ListCode.INSERT, ListCode.INSERT_ALL -> {
        long index = arguments.integer();
        Entries items = itemsIn(arguments, space, code == ListCode.INSERT_ALL);
        ListWriter writer = ListWriter.read(arguments);
        yield action(Effect.STORES, 0, list -> writer.insert(list, index, items));
      }
      case ListCode.SET -> {
        long index = arguments.integer();
        Item item = arguments.item();
        ListWriter writer = ListWriter.read(arguments);
        yield action(Effect.STORES, 0, list -> writer.set(list, index, item));
      }
      case ListCode.INCREMENT -> {
        long index = arguments.integer();
        Amount amount = Amount.read(arguments);
        int order = Action.orderIn(arguments, /* isMap= */ false);
        ListWriter writer = ListWriter.read(arguments);
        yield action(Effect.UPDATES, order, list -> writer.increment(list, index, amount));
      }
      default -> Action.selecting(/* isMap= */ false, code, space, arguments);
    };
  }

  /** The older ops are selections by index whose return type is fixed. */
  private static Action byIndex(int code, Workspace space, Arguments arguments) {
    Criterion criterion =
        code == ListCode.GET || code == ListCode.POP || code == ListCode.REMOVE
            ? Criterion.INDEX
            : Criterion.INDEX_RANGE;
    return Action.selecting(
        /* isMap= */ false,
        criterion,
        Selector.parse(criterion, space, arguments),
        /* inverted= */ code == ListCode.TRIM,
        code == ListCode.REMOVE || code == ListCode.REMOVE_RANGE || code == ListCode.TRIM
            ? Report.COUNT
            : Report.VALUE,
        code == ListCode.GET || code == ListCode.GET_RANGE ? Effect.READS : Effect.REMOVES);
  }

  private static Entries itemsIn(Arguments arguments, Workspace space, boolean many) {
    Item item = arguments.item();
    return many ? Entries.ofArgument(space, item, /* isMap= */ false) : Entries.ofItem(space, item);
  }

  private static Action action(Effect effect, int order, Function<Entries, Outcome> body) {
    return new Action(/* isMap= */ false, effect, order, body);
  }
}
