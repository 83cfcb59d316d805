package dev.ramjet.server.model.collection;

import static dev.ramjet.protocol.codes.PolicyFlag.BOUNDED;
import static dev.ramjet.protocol.codes.PolicyFlag.PARTIAL;
import static dev.ramjet.protocol.codes.PolicyFlag.UNIQUE;
import static dev.ramjet.server.model.value.RefusedException.refuseIf;
import static dev.ramjet.server.model.value.Value.Nil.NIL;

import dev.ramjet.protocol.Refusal;
import dev.ramjet.protocol.ResultCode;
import dev.ramjet.protocol.codes.PolicyFlag;
import dev.ramjet.server.model.collection.Entries.Side;
import dev.ramjet.server.model.value.Arguments;
import dev.ramjet.server.model.value.BinPolicy;
import dev.ramjet.server.model.value.Ints;
import dev.ramjet.server.model.value.Item;
import dev.ramjet.server.model.value.Outcome;
import dev.ramjet.server.model.value.Value;
import dev.ramjet.server.model.value.Workspace;
import org.jspecify.annotations.Nullable;

/** Adds and replaces a list's items, as its write flags allow. */
record ListWriter(BinPolicy policy) {

  private static final Refusal ITEM_EXISTS =
      new Refusal(ResultCode.ELEMENT_EXISTS, "an add-unique op found its item in the list");
  private static final Refusal ITEM_TWICE =
      Refusal.notApplicable("an add-unique op names an item twice");
  private static final Refusal IS_ORDERED =
      Refusal.notApplicable("an ordered list takes no item at an index; append it");

  static ListWriter read(Arguments arguments) {
    return new ListWriter(
        new BinPolicy(arguments.flags(UNIQUE | BOUNDED | PolicyFlag.NO_FAIL | PARTIAL)));
  }

  Outcome append(Entries list, Entries items) {
    return add(list, list.count(), items);
  }

  Outcome insert(Entries list, long position, Entries items) {
    refuseIf(list.isOrderedList(), IS_ORDERED);
    long index = Span.resolve(position, list.count());
    return items.count() > 0 && admitsIndex(list, index)
        ? add(list, index, items)
        : Outcome.answer(list.count());
  }

  Outcome set(Entries list, long position, Item item) {
    refuseIf(list.isOrderedList(), IS_ORDERED);
    list.inside().check(list.space(), item);
    long index = Span.resolve(position, list.count());
    return new Outcome(NIL, admitsIndex(list, index) ? put(list, index, item) : null);
  }

  Outcome increment(Entries list, long position, Amount amount) {
    long index = Span.resolve(position, list.count());
    refuseIf(list.isOrderedList() && index > list.count(), Span.OUT_OF_RANGE);
    boolean admitted = admitsIndex(list, index);
    Workspace space = list.space();
    Value sum =
        admitted && index < list.count()
            ? amount.addedTo(space.unpack(list.item(Side.VALUE, (int) index)))
            : amount.number();
    return new Outcome(sum, admitted ? put(list, index, space.pack(sum)) : null);
  }

  private boolean admitsIndex(Entries list, long index) {
    refuseIf(index < 0, Span.OUT_OF_RANGE);
    return policy.tolerates(policy.has(BOUNDED) && index > list.count(), Span.OUT_OF_RANGE);
  }

  private Value.@Nullable Bytes put(Entries list, long index, Item item) {
    if (policy.has(UNIQUE)) {
      int equal = list.find(Side.VALUE, item, 0);
      if (equal < list.count() && equal == index) {
        equal = list.find(Side.VALUE, item, equal + 1);
      }
      if (!policy.tolerates(equal < list.count(), ITEM_EXISTS)) {
        return null;
      }
    }
    return replace(list, index, item);
  }

  /** Past the end it pads with nils. In an ordered list the item goes where it belongs. */
  static Value.Bytes replace(Entries list, long index, Item item) {
    int count = list.count();
    int cutFrom = (int) Math.min(index, count);
    int cutTo = Math.min(cutFrom + 1, count);
    int place = list.isOrderedList() ? list.countBelow(Side.VALUE, item) : cutFrom;
    long padding = index - cutFrom;
    Rewriter rewriter = new Rewriter(list, Math.max(count, index + 1), padding + item.length());
    return place <= cutFrom
        ? rewriter
            .keep(0, place)
            .addNils(padding)
            .add(item)
            .keep(place, cutFrom)
            .keep(cutTo, count)
            .finish()
        : rewriter.keep(0, cutFrom).keep(cutTo, place).add(item).keep(place, count).finish();
  }

  private Outcome add(Entries list, long index, Entries items) {
    Entries.Nesting nesting = list.inside();
    for (int i = 0; i < items.count(); i++) {
      nesting.check(list.space(), items.item(Side.VALUE, i));
    }
    Ints refused = list.space().ints(items.count()).zeroed();
    int added = policy.has(UNIQUE) ? refuseRepeats(list, items, refused) : items.count();
    if (added == 0 && items.count() > 0) {
      return Outcome.answer(list.count());
    }
    int next = list.isOrderedList() ? 0 : (int) Math.min(index, list.count());
    long padding = Math.max(0, index - list.count());
    long size = list.count() + padding + added;
    Ranking ranking = list.isOrderedList() ? Ranking.ofValues(items).sort() : null;
    Rewriter rewriter = new Rewriter(list, size, padding + items.whole().length());
    rewriter.keep(0, next).addNils(padding);
    for (int i = 0; i < items.count(); i++) {
      int item = ranking == null ? i : ranking.indexAt(i);
      if (refused.get(item) == 0) {
        int place = next;
        if (ranking
            != null) { // A literal in an expression may hold wildcards, and so have no order.
          place = Math.max(next, list.countBelow(Side.VALUE, items.buffer(), items.start(item)));
        }
        rewriter.keep(next, place).add(items, item, item + 1);
        next = place;
      }
    }
    return new Outcome(new Value.Int(size), rewriter.keep(next, list.count()).finish());
  }

  /** Marks the items that are in the list or earlier among the items. Returns how many to add. */
  private int refuseRepeats(Entries list, Entries items, Ints refused) {
    ValueSet set = new ValueSet(items);
    if (list.isOrderedList()) {
      for (int i = 0; i < items.count(); i++) {
        refused.set(i, list.find(Side.VALUE, items.item(Side.VALUE, i), 0) < list.count() ? 1 : 0);
      }
    } else {
      for (int index = 0; index < list.count(); index++) {
        int item = set.indexOf(list.buffer(), list.start(index));
        if (item >= 0) {
          refused.set(item, 1);
        }
      }
    }
    int added = 0;
    for (int i = 0; i < items.count(); i++) {
      if (policy.tolerates(refused.get(i) != 0, ITEM_EXISTS)
          && policy.tolerates(set.indexOf(items.buffer(), items.start(i)) != i, ITEM_TWICE)) {
        added++;
      } else {
        refused.set(i, 1);
      }
    }
    return added == items.count() || policy.has(PARTIAL) ? added : 0;
  }
}
