package dev.ramjet.server.model.collection;

import dev.ramjet.protocol.codes.Criterion;
import dev.ramjet.server.model.collection.Entries.Side;
import dev.ramjet.server.model.value.Arguments;
import dev.ramjet.server.model.value.Ints;
import dev.ramjet.server.model.value.Item;
import dev.ramjet.server.model.value.Workspace;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Selects entries of a list or a map alike: by index, rank, key or value. */
@FunctionalInterface
interface Selector {

  /** The indexes of the selected entries, each once, in the order of the answer. */
  Ints select(Entries entries);

  /** Reads the arguments that a criterion takes. */
  static Selector parse(Criterion criterion, Workspace space, Arguments arguments) {
    Side side = criterion.isByValue() ? Side.VALUE : Side.KEY;
    return switch (criterion) {
      case INDEX, RANK -> {
        long position = arguments.integer();
        yield entries -> inSpan(entries, side, Span.ofOne(position, entries.count()));
      }
      case INDEX_RANGE, RANK_RANGE -> {
        long position = arguments.integer();
        long count = arguments.integerOr(Span.TO_THE_END);
        yield entries -> inSpan(entries, side, Span.of(position, count, entries.count()));
      }
      case INDEX_RANGE_FROM_KEY, RANK_RANGE_FROM_VALUE -> {
        Item origin = arguments.item();
        long shift = arguments.integer();
        long count = arguments.integerOr(Span.TO_THE_END);
        yield entries ->
            inSpan(
                entries,
                side,
                Span.from(entries.countBelow(side, origin), shift, count, entries.count()));
      }
      case KEY, VALUE -> {
        Item wanted = arguments.item();
        yield entries -> equalTo(entries, side, wanted);
      }
      case KEY_LIST, VALUE_LIST -> {
        Entries wanted = Entries.ofArgument(space, arguments.item(), /* isMap= */ false);
        yield entries ->
            entries.ascendsBy(side) ? lookUpEach(entries, side, wanted) : among(entries, wanted);
      }
      case KEY_INTERVAL, VALUE_INTERVAL -> {
        Item begin = arguments.item();
        Item end = arguments.hasNext() ? arguments.item() : null;
        yield entries -> between(entries, side, begin, end);
      }
    };
  }

  /** Positions by key are indexes, in a list too, and positions by value are ranks. */
  private static Ints inSpan(Entries entries, Side side, Span span) {
    Ints selected = entries.space().ints(span.length());
    entries.space().charge(span.length());
    if (entries.ascendsBy(side)) {
      return selected.setEvenly(0, span.length(), span.from(), 1);
    }
    Ranking ranking = Ranking.ofValues(entries).settle(span.from(), span.to());
    for (int i = 0; i < span.length(); i++) {
      selected.set(i, ranking.indexAt(span.from() + i));
    }
    return selected;
  }

  private static Ints equalTo(Entries entries, Side side, Item wanted) {
    Ints selected = entries.space().ints(side == Side.KEY ? 1 : entries.count());
    int found = 0;
    for (int index = entries.find(side, wanted, 0); index < entries.count(); ) {
      selected.set(found++, index);
      index = side == Side.KEY ? entries.count() : entries.find(side, wanted, index + 1);
    }
    return selected.first(found);
  }

  private static Ints lookUpEach(Entries entries, Side side, Entries wanted) {
    Ints selected = entries.space().ints(entries.count());
    // For a taken entry: an index past it, such that all between are taken too. Else zero.
    Ints takenUpTo = entries.space().ints(entries.count()).zeroed();
    int found = 0;
    for (int i = 0; i < wanted.count(); i++) {
      Item value = wanted.item(Side.VALUE, i);
      int first = entries.find(side, value, 0);
      int index = first;
      while (index < entries.count() && entries.compare(side, index, value) == 0) {
        if (takenUpTo.get(index) == 0) {
          takenUpTo.set(index, index + 1);
          selected.set(found++, index);
        }
        index = takenUpTo.get(index);
        takenUpTo.set(first, index);
      }
    }
    return selected.first(found);
  }

  private static Ints among(Entries entries, Entries wanted) {
    ValueSet set = new ValueSet(wanted);
    return where(
        entries, index -> set.indexOf(entries.buffer(), entries.offsetOf(Side.VALUE, index)) >= 0);
  }

  private static Ints between(Entries entries, Side side, Item begin, @Nullable Item end) {
    if (entries.ascendsBy(side)) {
      int from = entries.countBelow(side, begin);
      int to = end == null ? entries.count() : entries.countBelow(side, end);
      return inSpan(entries, side, new Span(from, Math.max(from, to)));
    }
    return where(
        entries,
        index ->
            entries.compare(side, index, begin) >= 0
                && (end == null || entries.compare(side, index, end) < 0));
  }

  private static Ints where(Entries entries, IntPredicate test) {
    Ints selected = entries.space().ints(entries.count());
    int found = 0;
    for (int index = 0; index < entries.count(); index++) {
      if (test.test(index)) {
        selected.set(found++, index);
      }
    }
    return selected.first(found);
  }
}
