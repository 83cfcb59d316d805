package dev.ramjet.server.model.collection;

import static dev.ramjet.protocol.ResultCode.BIN_TYPE;
import static dev.ramjet.protocol.ResultCode.ELEMENT_EXISTS;
import static dev.ramjet.protocol.ResultCode.ELEMENT_NOT_FOUND;
import static dev.ramjet.protocol.ResultCode.NOT_APPLICABLE;
import static dev.ramjet.protocol.ResultCode.PARAMETER;
import static dev.ramjet.server.model.Plain.NIL;

import dev.ramjet.protocol.ResultCode;
import dev.ramjet.protocol.codes.Criterion;
import dev.ramjet.server.model.Plain;
import dev.ramjet.server.model.Plain.Blob;
import dev.ramjet.server.model.Plain.Items;
import dev.ramjet.server.model.Plain.Pairs;
import dev.ramjet.server.model.Plain.Special;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** List and map ops on plain objects, too plain to be wrong. It takes only well-formed calls. */
final class PlainCollections {
  static final class Refused extends RuntimeException {
    private static final long serialVersionUID = 1;
    final ResultCode code;

    Refused(ResultCode code) {
      super(null, null, false, false);
      this.code = code;
    }
  }

  /** An entry of a list has its index as its key. */
  private record Entry(Object key, Object value, int index) {}

  static final List<Criterion> CRITERIA = List.of(Criterion.values());

  // The op code for each of those.
  static final List<Integer> LIST_GETS = List.of(-1, 19, 21, 22, -1, 23, -1, 25, 24, 26, -1, 27);
  static final List<Integer> LIST_REMOVES = List.of(-1, 32, 34, 35, -1, 36, -1, 38, 37, 39, -1, 40);
  static final List<Integer> MAP_GETS =
      List.of(97, 98, 100, 102, 107, 108, 103, 105, 104, 106, 109, 110);
  static final List<Integer> MAP_REMOVES = List.of(76, 77, 79, 82, 81, 83, 84, 86, 85, 87, 88, 89);

  Object result = NIL;

  private final List<Object> call;
  private final int code;

  PlainCollections(Items call) {
    this.call = call.items();
    code = number(0);
  }

  static int compare(Object a, Object b) {
    if (a == Special.WILDCARD || b == Special.WILDCARD) {
      return 0;
    } else if (rankOfType(a) != rankOfType(b)) {
      return rankOfType(a) - rankOfType(b);
    }
    return switch (a) {
      case Long number -> number.compareTo((Long) b);
      case Double number -> number.compareTo((Double) b);
      case String text -> text.compareTo((String) b);
      case Blob blob -> blob.bytes().compareTo(((Blob) b).bytes());
      case Items list -> compareInTurn(list.items(), ((Items) b).items());
      case Pairs map when map.pairs().size() == ((Pairs) b).pairs().size() ->
          compareInTurn(flatten(map), flatten((Pairs) b));
      case Pairs map -> map.pairs().size() - ((Pairs) b).pairs().size();
      default -> 0;
    };
  }

  private static int rankOfType(Object value) {
    return switch (value) {
      case Special.NIL -> 0;
      case Boolean truth -> truth ? 2 : 1;
      case Long _ -> 3;
      case String _ -> 4;
      case Items _ -> 5;
      case Pairs _ -> 6;
      case Blob _ -> 7;
      case Double _ -> 8;
      default -> 9;
    };
  }

  private static int compareInTurn(List<Object> a, List<Object> b) {
    for (int i = 0; i < Math.min(a.size(), b.size()); i++) {
      int order = compare(a.get(i), b.get(i));
      if (order != 0 || a.get(i) == Special.WILDCARD || b.get(i) == Special.WILDCARD) {
        return order;
      }
    }
    return a.size() - b.size();
  }

  private static List<Object> flatten(Pairs map) {
    return map.pairs().stream().flatMap(pair -> Stream.of(pair.getKey(), pair.getValue())).toList();
  }

  /** The value as it is stored. */
  static Object sorted(Object value) {
    return switch (value) {
      case Items list ->
          listOf(list.order(), list.items().stream().map(PlainCollections::sorted).toList());
      case Pairs map -> {
        SortedMap<Object, Object> pairs = pairsOf(map);
        pairs.replaceAll((_, inside) -> sorted(inside));
        yield mapOf(map.order(), pairs);
      }
      default -> value;
    };
  }

  private static Items listOf(int order, List<Object> items) {
    return new Items(
        order, order == 0 ? items : items.stream().sorted(PlainCollections::compare).toList());
  }

  private static SortedMap<Object, Object> pairsOf(Pairs map) {
    SortedMap<Object, Object> pairs = new TreeMap<>(PlainCollections::compare);
    map.pairs().forEach(pair -> pairs.put(pair.getKey(), pair.getValue()));
    return pairs;
  }

  private static Pairs mapOf(int order, SortedMap<Object, Object> pairs) {
    return new Pairs(order, pairs.entrySet().stream().map(Map.Entry::copyOf).toList());
  }

  /** Returns the collection after the op. A context's steps here create nothing. */
  Object apply(Object target, List<Object> context) {
    if (context.isEmpty()) {
      require(code < 64 ? target instanceof Items : target instanceof Pairs, BIN_TYPE);
      return target instanceof Items list ? onList(list) : onMap((Pairs) target);
    }
    long step = (Long) context.get(0);
    require(step < 0x20 ? target instanceof Items : target instanceof Pairs, NOT_APPLICABLE);
    List<Entry> entries = entriesOf(target);
    Object operand = context.get(1);
    List<Entry> found =
        switch ((int) step & 3) {
          case 0 -> one(entries, (Long) operand);
          case 1 -> one(byRank(entries), (Long) operand);
          case 2 -> where(entries, entry -> compare(entry.key, operand) == 0);
          default -> where(entries, entry -> compare(entry.value, operand) == 0);
        };
    require(!found.isEmpty(), NOT_APPLICABLE);
    Entry entry = found.getFirst();
    Object changed = apply(entry.value, context.subList(2, context.size()));
    entries.set(entry.index, new Entry(entry.key, changed, entry.index));
    return rebuilt(target, entries);
  }

  private Object onList(Items list) {
    List<Object> items = new ArrayList<>(list.items());
    boolean ordered = list.order() != 0;
    switch (code) {
      case 0 -> {
        return listOf(number(1), items);
      }
      case 1, 2 -> add(items, items.size(), itemsAt(1, code == 2), number(3));
      case 3, 4 -> {
        require(!ordered, NOT_APPLICABLE);
        result = (long) items.size();
        List<Object> added = itemsAt(2, code == 4);
        if (!added.isEmpty() && admitsIndex(items, number(3))) {
          add(items, index(items), added, number(3));
        }
      }
      case 9 -> {
        require(!ordered, NOT_APPLICABLE);
        if (admitsIndex(items, number(3))) {
          set(items, call.get(2), number(3));
        }
      }
      case 11 -> items.clear();
      case 12 -> {
        require(!ordered || index(items) <= items.size(), NOT_APPLICABLE);
        result = call.get(2);
        if (admitsIndex(items, number(4))) {
          result = index(items) < items.size() ? sum(items.get(index(items)), call.get(2)) : result;
          set(items, result, number(4));
        }
      }
      case 13 -> {
        items.sort(PlainCollections::compare);
        for (int i = items.size() - 1; number(1) == 2 && i > 0; i--) {
          if (compare(items.get(i - 1), items.get(i)) == 0) {
            items.remove(i);
          }
        }
      }
      case 16 -> result = (long) items.size();
      default -> {
        return select(list, LIST_GETS, LIST_REMOVES);
      }
    }
    return listOf(list.order(), items);
  }

  private List<Object> itemsAt(int argument, boolean many) {
    return many ? ((Items) call.get(argument)).items() : List.of(call.get(argument));
  }

  private int index(List<Object> items) {
    return number(1) < 0 ? items.size() + number(1) : number(1);
  }

  private boolean admitsIndex(List<Object> items, int flags) {
    require(index(items) >= 0, NOT_APPLICABLE);
    return allows((flags & 2) == 0 || index(items) <= items.size(), flags, NOT_APPLICABLE);
  }

  private void add(List<Object> items, int index, List<Object> offered, int flags) {
    List<Object> added = new ArrayList<>();
    for (int i = 0; i < offered.size(); i++) {
      if ((flags & 1) == 0
          || (allows(!holds(items, offered.get(i)), flags, ELEMENT_EXISTS)
              && allows(!holds(offered.subList(0, i), offered.get(i)), flags, NOT_APPLICABLE))) {
        added.add(offered.get(i));
      }
    }
    if (!added.isEmpty() && (added.size() == offered.size() || (flags & 8) != 0)) {
      items.addAll(Collections.nCopies(Math.max(0, index - items.size()), NIL));
      items.addAll(index, added);
    }
    result = (long) items.size();
  }

  private void set(List<Object> items, Object item, int flags) {
    int index = index(items);
    List<Object> others = new ArrayList<>(items);
    if (index < others.size()) {
      others.remove(index);
    }
    if ((flags & 1) == 0 || allows(!holds(others, item), flags, ELEMENT_EXISTS)) {
      items.addAll(Collections.nCopies(Math.max(0, index + 1 - items.size()), NIL));
      items.set(index, item);
    }
  }

  private static boolean holds(List<Object> items, Object wanted) {
    return items.stream().anyMatch(item -> compare(item, wanted) == 0);
  }

  private static Object sum(Object stored, Object amount) {
    require(stored instanceof Number, PARAMETER);
    return stored instanceof Long whole
        ? (Object) (whole + ((Number) amount).longValue())
        : (Object) ((Double) stored + ((Number) amount).doubleValue());
  }

  private Object onMap(Pairs map) {
    SortedMap<Object, Object> pairs = pairsOf(map);
    switch (code) {
      case 64 -> {
        return mapOf(number(1), pairs);
      }
      case 67 -> put(pairs, Plain.map(0, call.get(1), call.get(2)), number(4));
      case 68 -> put(pairs, (Pairs) call.get(1), number(3));
      case 73 -> result = pairs.merge(call.get(1), call.get(2), PlainCollections::sum);
      case 75 -> pairs.clear();
      case 96 -> result = (long) pairs.size();
      default -> {
        return select(map, MAP_GETS, MAP_REMOVES);
      }
    }
    return mapOf(map.order(), pairs);
  }

  private void put(SortedMap<Object, Object> pairs, Pairs offered, int flags) {
    SortedMap<Object, Object> admitted = pairsOf(offered);
    admitted
        .keySet()
        .removeIf(key ->
            pairs.containsKey(key)
                ? !allows((flags & 1) == 0, flags, ELEMENT_EXISTS)
                : !allows((flags & 2) == 0, flags, ELEMENT_NOT_FOUND));
    if (admitted.size() == offered.pairs().size() || (flags & 8) != 0) {
      pairs.putAll(admitted);
    }
    result = (long) pairs.size();
  }

  private Object select(Object target, List<Integer> gets, List<Integer> removes) {
    Criterion criterion = CRITERIA.get(Math.max(gets.indexOf(code), removes.indexOf(code)));
    int report = number(1) & 0xff;
    require(criterion != Criterion.KEY_LIST || (report != 3 && report != 4), NOT_APPLICABLE);
    List<Entry> all = entriesOf(target);
    List<Entry> matched = match(criterion, all, target instanceof Items list && list.order() != 0);
    List<Entry> selected =
        number(1) > 0xff ? where(all, entry -> !matched.contains(entry)) : matched;
    List<Entry> inOrder = where(all, selected::contains);
    List<Entry> shown = criterion == Criterion.KEY_LIST ? inOrder : selected;
    List<Entry> ranked = byRank(all);
    boolean equalsShareARank =
        target instanceof Items list
            && list.order() == 0
            && selected.size() < all.size()
            && (criterion == Criterion.INDEX || criterion == Criterion.INDEX_RANGE);
    Function<Entry, Long> rank =
        entry ->
            (long)
                (equalsShareARank
                    ? where(all, other -> compare(other.value, entry.value) < 0).size()
                    : ranked.indexOf(entry));
    List<Entry> withRanks =
        criterion.isByValue() && (number(1) > 0xff || criterion != Criterion.VALUE_LIST)
            ? byRank(inOrder)
            : selected;
    long last = all.size() - 1L;
    result =
        switch (report) {
          case 0 -> NIL;
          case 1 -> each(criterion, selected, entry -> (long) entry.index, -1L);
          case 2 -> each(criterion, selected, entry -> last - entry.index, -1L);
          case 3 -> each(criterion, withRanks, rank::apply, -1L);
          case 4 -> each(criterion, withRanks, entry -> last - rank.apply(entry), -1L);
          case 5 -> (long) selected.size();
          case 6 -> each(criterion, shown, Entry::key, NIL);
          case 7 -> each(criterion, shown, Entry::value, NIL);
          case 8 -> asPairs(8, shown);
          case 13 -> !selected.isEmpty();
          default -> asPairs(report - 16, inOrder);
        };
    return gets.contains(code)
        ? target
        : rebuilt(target, where(all, entry -> !selected.contains(entry)));
  }

  private List<Entry> match(Criterion criterion, List<Entry> all, boolean isOrderedList) {
    Function<Entry, Object> side = criterion.name().contains("KEY") ? Entry::key : Entry::value;
    List<Entry> row = criterion.name().contains("RANK") ? byRank(all) : all;
    Object operand = call.get(2);
    return switch (criterion) {
      case INDEX, RANK -> {
        require(!one(row, number(2)).isEmpty(), NOT_APPLICABLE);
        yield one(row, number(2));
      }
      case INDEX_RANGE, RANK_RANGE ->
          span(row, number(2) < 0 ? row.size() + number(2) : number(2), 3);
      case INDEX_RANGE_FROM_KEY, RANK_RANGE_FROM_VALUE ->
          span(
              row,
              where(all, entry -> compare(side.apply(entry), operand) < 0).size() + number(3),
              4);
      case KEY, VALUE -> where(all, entry -> compare(side.apply(entry), operand) == 0);
      case KEY_LIST, VALUE_LIST ->
          criterion == Criterion.KEY_LIST || isOrderedList
              ? ((Items) operand)
                  .items().stream()
                      .flatMap(item ->
                          where(all, entry -> compare(side.apply(entry), item) == 0).stream())
                      .distinct()
                      .toList()
              : where(all, entry -> holds(((Items) operand).items(), entry.value));
      case KEY_INTERVAL, VALUE_INTERVAL ->
          where(
              all,
              entry ->
                  compare(side.apply(entry), operand) >= 0
                      && (call.size() == 3 || compare(side.apply(entry), call.get(3)) < 0));
    };
  }

  private List<Entry> span(List<Entry> row, int start, int countArgument) {
    return IntStream.range(0, row.size())
        .filter(
            i -> i >= start && (call.size() == countArgument || i < start + number(countArgument)))
        .mapToObj(row::get)
        .toList();
  }

  private static Object each(
      Criterion criterion, List<Entry> entries, Function<Entry, Object> view, Object ifNone) {
    List<Object> all = entries.stream().map(view).toList();
    return !criterion.selectsOne() ? new Items(0, all) : all.isEmpty() ? ifNone : all.getFirst();
  }

  private static List<Entry> entriesOf(Object collection) {
    List<Entry> entries = new ArrayList<>();
    if (collection instanceof Items list) {
      list.items().forEach(item -> entries.add(new Entry(NIL, item, entries.size())));
    } else {
      pairsOf((Pairs) collection)
          .forEach((key, value) -> entries.add(new Entry(key, value, entries.size())));
    }
    return entries;
  }

  private static Object rebuilt(Object like, List<Entry> entries) {
    return like instanceof Items list
        ? listOf(list.order(), entries.stream().map(Entry::value).toList())
        : asPairs(((Pairs) like).order(), entries);
  }

  private static Pairs asPairs(int order, List<Entry> entries) {
    return new Pairs(
        order, entries.stream().map(entry -> Map.entry(entry.key, entry.value)).toList());
  }

  private static List<Entry> byRank(List<Entry> entries) {
    return entries.stream().sorted((a, b) -> compare(a.value, b.value)).toList();
  }

  private static List<Entry> one(List<Entry> row, long position) {
    long index = position < 0 ? row.size() + position : position;
    return index < 0 || index >= row.size() ? List.of() : List.of(row.get((int) index));
  }

  private static List<Entry> where(List<Entry> entries, Predicate<Entry> test) {
    return entries.stream().filter(test).toList();
  }

  private int number(int argument) {
    return Math.toIntExact((Long) call.get(argument));
  }

  private static boolean allows(boolean passes, int flags, ResultCode otherwise) {
    require(passes || (flags & 4) != 0, otherwise);
    return passes;
  }

  private static void require(boolean passes, ResultCode otherwise) {
    if (!passes) {
      throw new Refused(otherwise);
    }
  }
}
