package dev.ramjet.server.model.collection;

import static dev.ramjet.server.model.Plain.NIL;
import static dev.ramjet.server.model.Plain.list;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ramjet.protocol.codes.Criterion;
import dev.ramjet.server.model.Family;
import dev.ramjet.server.model.OneBin;
import dev.ramjet.server.model.Plain;
import dev.ramjet.server.model.Plain.Items;
import dev.ramjet.server.model.Plain.Pairs;
import dev.ramjet.server.model.Plain.Special;
import dev.ramjet.storage.Seeds;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random ops on packed lists and maps do what they do on plain ones. */
class CollectionTwinTest {
  private static final int OPS_A_SEED = 300;

  @AutoClose private final OneBin bin = new OneBin();

  private SplittableRandom random;

  static LongStream seeds() {
    return Seeds.upTo(30);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void packedCollectionsAgreeWithPlainOnes(long seed) {
    random = new SplittableRandom(seed);
    Object twin = null;
    for (int i = 0; i < OPS_A_SEED; i++) {
      if (i % 20 == 0) {
        // Some are longer than a search's stride.
        twin = PlainCollections.sorted(collection(2, chance(0.2) ? 200 : 12));
        bin.holding(twin);
      }
      List<Object> context = new ArrayList<>();
      boolean isMap = chance(0.02) ^ (descend(twin, context) instanceof Pairs);
      Items call = chance(0.5) ? selection(isMap) : isMap ? mapWrite() : listWrite();
      Object before = twin;
      Supplier<String> story =
          () -> "%s in %s of %s; repeat with -Dseed=%d".formatted(call, context, before, seed);

      PlainCollections plain = new PlainCollections((Items) PlainCollections.sorted(call));
      Object expected;
      try {
        twin = plain.apply(twin, context);
        expected = plain.result;
      } catch (PlainCollections.Refused e) {
        expected = e.code;
      }
      Object sent = context.isEmpty() ? call : list(0xff, new Items(0, context), call);
      assertThat(bin.run(Family.COLLECTION, modifies(call), sent)).as(story).isEqualTo(expected);
      Object stored = bin.plain();
      // Equal items of an ordered list may differ in their markers, and may stand in any order.
      assertThat(PlainCollections.compare(stored, twin)).as(story).isZero();
      assertThat(markersOf(stored)).as(story).isEqualTo(markersOf(twin));
      twin = stored;
    }
  }

  private static List<String> markersOf(Object value) {
    return Pattern.compile("\\w+\\[order=\\d")
        .matcher(value.toString())
        .results()
        .map(MatchResult::group)
        .sorted()
        .toList();
  }

  private static boolean modifies(Items call) {
    int code = Math.toIntExact((Long) call.items().getFirst());
    return code != 16
        && code != 96
        && !PlainCollections.LIST_GETS.contains(code)
        && !PlainCollections.MAP_GETS.contains(code);
  }

  /** Adds steps that mostly lead to a collection, and returns what they probably lead to. */
  private Object descend(Object from, List<Object> context) {
    List<Object> values =
        from instanceof Pairs map
            ? map.pairs().stream().map(Map.Entry::getValue).toList()
            : ((Items) from).items();
    int[] inner =
        IntStream.range(0, values.size())
            .filter(i -> values.get(i) instanceof Items || values.get(i) instanceof Pairs)
            .toArray();
    if (inner.length == 0 || chance(0.6)) {
      return from;
    }
    int index = inner[random.nextInt(inner.length)];
    Object child = values.get(index);
    long base = from instanceof Pairs ? 0x20 : 0x10;
    context.addAll(
        switch (random.nextInt(5)) {
          case 0 -> List.of(base, (long) index - values.size());
          case 1 ->
              List.of(
                  base + 1,
                  values.stream().filter(v -> PlainCollections.compare(v, child) < 0).count());
          case 2 -> List.of(base + 3, child);
          case 3 -> List.of(base, position());
          default ->
              from instanceof Pairs map
                  ? List.of(base + 2, map.pairs().get(index).getKey())
                  : List.of(base, (long) index);
        });
    return descend(child, context);
  }

  private Items listWrite() {
    Object flags = pick(0, 0, 0, 1, 2, 5, 6, 9, 13, 15);
    return switch (random.nextInt(12)) {
      case 0 -> list(0, pick(0, 1));
      case 1, 2 -> list(1, value(1), 0, flags);
      case 3, 4 -> list(2, many(() -> value(1), 6), 0, flags);
      case 5 -> list(3, position(), value(1), flags);
      case 6 -> list(4, position(), many(() -> value(1), 4), flags);
      case 7 -> list(9, position(), value(1), flags);
      case 8, 9 -> list(12, position(), pick(0, 3, -2, 1.5), 0, flags);
      case 10 -> list(13, pick(0, 2));
      default -> list(pick(16, 16, 11));
    };
  }

  private Items mapWrite() {
    Object flags = pick(0, 0, 0, 1, 2, 5, 6, 9, 13, 14);
    return switch (random.nextInt(8)) {
      case 0 -> list(64, pick(0, 1, 3));
      case 1, 2 -> list(67, key(), value(1), 0, flags);
      case 3, 4 -> list(68, map(1, 6), 0, flags);
      case 5, 6 -> list(73, key(), pick(3, -2, 1.5), 0);
      default -> list(pick(96, 96, 75));
    };
  }

  private Items selection(boolean isMap) {
    int which = random.nextInt(PlainCollections.CRITERIA.size());
    Criterion criterion = PlainCollections.CRITERIA.get(which);
    int code =
        (chance(0.7)
                ? isMap ? PlainCollections.MAP_GETS : PlainCollections.LIST_GETS
                : isMap ? PlainCollections.MAP_REMOVES : PlainCollections.LIST_REMOVES)
            .get(which);
    if (code < 0) {
      return selection(isMap);
    }
    int report =
        (Integer) (isMap && chance(0.4) ? pick(6, 8, 16, 17) : pick(0, 1, 2, 3, 4, 5, 7, 13));
    Supplier<Object> operand = criterion.name().contains("KEY") ? this::key : this::pattern;
    List<Object> call =
        new ArrayList<>(
            List.of(code, !criterion.selectsOne() && chance(0.3) ? report | 0x10000 : report));
    call.addAll(
        switch (criterion) {
          case INDEX, RANK -> List.of(position());
          case KEY, VALUE -> List.of(operand.get());
          case KEY_LIST, VALUE_LIST -> List.of(many(operand, 5));
          case KEY_INTERVAL, VALUE_INTERVAL -> lastOptional(operand.get(), operand.get());
          case INDEX_RANGE, RANK_RANGE -> lastOptional(position(), random.nextInt(8));
          default -> lastOptional(operand.get(), position(), random.nextInt(8));
        });
    return list(call.toArray());
  }

  private List<Object> lastOptional(Object... arguments) {
    return List.of(arguments).subList(0, arguments.length - (chance(0.3) ? 1 : 0));
  }

  private Object collection(int depth, int mostEntries) {
    return chance(0.5)
        ? map(depth, mostEntries)
        : PlainCollections.sorted(
            new Items(random.nextInt(2), many(() -> value(depth), mostEntries).items()));
  }

  /** Its keys are in any order, unless it is marked as ordered. */
  private Pairs map(int depth, int mostPairs) {
    Pairs map =
        new Pairs(
            (Integer) pick(0, 0, 1, 3),
            many(this::key, mostPairs).items().stream()
                .distinct()
                .map(key -> Map.entry(key, value(depth)))
                .toList());
    return map.order() == 0 ? map : (Pairs) PlainCollections.sorted(map);
  }

  private Object key() {
    return chance(0.3)
        ? (Object) random.nextLong(-100, 200)
        : pick(1L, 2L, 3L, "", "a", "b", "a long key 1", "a long key 2", Plain.blob("ff"));
  }

  private Object value(int depth) {
    if (depth > 0 && chance(0.25)) {
      return collection(depth - 1, 3);
    }
    return chance(0.5)
        ? (Object) random.nextLong(12)
        : pick(
            NIL,
            true,
            false,
            -300L,
            Long.MAX_VALUE,
            Long.MAX_VALUE - 1,
            Long.MIN_VALUE,
            1L << 59,
            0.25,
            -1.5,
            Math.nextUp(0.25),
            Double.NaN,
            "",
            "a",
            "a\0",
            "\u00ff",
            "a long text 1",
            "a long text 2",
            "x".repeat(40),
            Plain.blob("01"),
            list(1),
            list(1, "a"),
            list(2, 2));
  }

  private Object pattern() {
    return chance(0.85)
        ? value(1)
        : pick(
            Special.WILDCARD,
            Special.INFINITY,
            list(1, Special.WILDCARD),
            list(1, Special.INFINITY));
  }

  private long position() {
    return chance(0.8) ? random.nextLong(-6, 7) : random.nextLong(-100, 100);
  }

  private Items many(Supplier<Object> maker, int most) {
    return new Items(0, Stream.generate(maker).limit(random.nextInt(most + 1)).toList());
  }

  private Object pick(Object... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private boolean chance(double odds) {
    return random.nextDouble() < odds;
  }
}
