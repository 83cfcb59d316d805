package dev.ramjet.server.model.collection;

import static dev.ramjet.server.model.value.Value.Nil.NIL;

import dev.ramjet.protocol.PackWriter;
import dev.ramjet.protocol.codes.Criterion;
import dev.ramjet.server.model.collection.Entries.Side;
import dev.ramjet.server.model.value.Ints;
import dev.ramjet.server.model.value.Item;
import dev.ramjet.server.model.value.Value;
import dev.ramjet.server.model.value.Workspace;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Some entries of a list or a map, to be reported and perhaps removed. */
final class Selection {
  private final Entries entries;
  private final Workspace space;
  private final Criterion criterion;
  private final Ints indexes;
  private final boolean inverted;

  Selection(Entries entries, Criterion criterion, Ints selected, boolean inverted) {
    this.entries = entries;
    this.criterion = criterion;
    this.inverted = inverted;
    space = entries.space();
    indexes = inverted ? inIndexOrder(entries, selected, /* wantsSelected= */ false) : selected;
  }

  private static Ints ascending(Entries entries, Ints selected) {
    for (int i = 1; i < selected.length(); i++) {
      if (selected.get(i - 1) > selected.get(i)) {
        return inIndexOrder(entries, selected, /* wantsSelected= */ true);
      }
    }
    return selected;
  }

  private static Ints inIndexOrder(Entries entries, Ints selected, boolean wantsSelected) {
    entries.space().charge(2L * entries.count());
    // First a mark for each entry, then the indexes over the marks that have been read.
    Ints slots = entries.space().ints(entries.count()).zeroed();
    for (int i = 0; i < selected.length(); i++) {
      slots.set(selected.get(i), 1);
    }
    int found = 0;
    for (int index = 0; index < entries.count(); index++) {
      if ((slots.get(index) != 0) == wantsSelected) {
        slots.set(found++, index);
      }
    }
    return slots.first(found);
  }

  /** The collection without them, or null if there are none. */
  Value.@Nullable Bytes remainder() {
    if (indexes.length() == 0) {
      return null;
    }
    Ints removed = ascending(entries, indexes);
    Rewriter rewriter = new Rewriter(entries, entries.count() - removed.length(), 0);
    int next = 0;
    for (int i = 0; i < removed.length(); i++) {
      rewriter.keep(next, removed.get(i));
      next = removed.get(i) + 1;
    }
    return rewriter.keep(next, entries.count()).finish();
  }

  Value report(Report report) {
    return switch (report) {
      case NONE -> NIL;
      case COUNT -> new Value.Int(indexes.length());
      case EXISTS -> new Value.Bool(indexes.length() > 0);
      case INDEX, REVERSE_INDEX -> positions(indexes, report == Report.REVERSE_INDEX);
      case RANK, REVERSE_RANK -> positions(ranks(), report == Report.REVERSE_RANK);
      case KEY -> items(Side.KEY, inAnswerOrder());
      case VALUE -> items(Side.VALUE, inAnswerOrder());
      case KEY_AND_VALUE -> pairs(inAnswerOrder(), PackWriter.KEEP_PAIR_ORDER);
      case UNORDERED_MAP -> pairs(ascending(entries, indexes), 0);
      case ORDERED_MAP -> pairs(ascending(entries, indexes), PackWriter.KEY_ORDERED);
    };
  }

  private Value positions(Ints positions, boolean reversed) {
    IntUnaryOperator nth =
        i -> reversed ? entries.count() - 1 - positions.get(i) : positions.get(i);
    if (criterion.selectsOne()) {
      return new Value.Int(positions.length() == 0 ? -1 : nth.applyAsInt(0));
    }
    long mostBytes = (1L + Integer.BYTES) * positions.length();
    Rewriter list = new Rewriter(entries, /* isMap= */ false, 0, positions.length(), mostBytes);
    for (int i = 0; i < positions.length(); i++) {
      list.add(nth.applyAsInt(i));
    }
    return list.finish();
  }

  private Ints ranks() {
    if (entries.isOrderedList() || indexes.length() == 0) {
      return indexes;
    }
    boolean equalsShareARank =
        !entries.isMap() && !criterion.isByValue() && indexes.length() < entries.count();
    Ints ranks = space.ints(indexes.length());
    if (indexes.length() == 1) {
      ranks.set(0, rankOf(indexes.get(0), equalsShareARank));
      return ranks;
    }
    Ranking ranking = Ranking.ofValues(entries).sort();
    Ints rankByIndex = space.ints(entries.count());
    for (int rank = 0, reported = 0; rank < entries.count(); rank++) {
      reported = equalsShareARank && ranking.repeatsAt(rank) ? reported : rank;
      rankByIndex.set(ranking.indexAt(rank), reported);
    }
    for (int i = 0; i < indexes.length(); i++) {
      ranks.set(i, rankByIndex.get(indexes.get(i)));
    }
    boolean ascends = criterion.isByValue() && (inverted || criterion != Criterion.VALUE_LIST);
    return ascends ? ascending(entries, ranks) : ranks;
  }

  private int rankOf(int index, boolean equalsShareARank) {
    Item value = entries.item(Side.VALUE, index);
    int rank = 0;
    for (int other = 0; other < entries.count(); other++) {
      int order = entries.compare(Side.VALUE, other, value);
      rank += order < 0 || (order == 0 && other < index && !equalsShareARank) ? 1 : 0;
    }
    return rank;
  }

  /** The positions of a list of keys follow that list, but the entries themselves do not. */
  private Ints inAnswerOrder() {
    return criterion == Criterion.KEY_LIST ? ascending(entries, indexes) : indexes;
  }

  private Value items(Side side, Ints order) {
    if (criterion.selectsOne()) {
      return order.length() == 0 ? NIL : space.unpack(entries.item(side, order.get(0)));
    }
    Rewriter list = new Rewriter(entries, /* isMap= */ false, 0, order.length(), selectedBytes());
    for (int i = 0; i < order.length(); i++) {
      list.add(entries.item(side, order.get(i)));
    }
    return list.finish();
  }

  private Value pairs(Ints order, int markerFlags) {
    Rewriter map =
        new Rewriter(entries, /* isMap= */ true, markerFlags, order.length(), selectedBytes());
    for (int i = 0; i < order.length(); i++) {
      map.keep(order.get(i), order.get(i) + 1);
    }
    return map.finish();
  }

  private long selectedBytes() {

    long bytes = 0;
    for (int i = 0; i < indexes.length(); i++) {
      bytes += entries.start(indexes.get(i) + 1) - entries.start(indexes.get(i));
    }
    return bytes;
  }
}
