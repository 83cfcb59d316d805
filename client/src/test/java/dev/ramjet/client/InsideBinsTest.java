package dev.ramjet.client;

import static com.aerospike.client.cdt.ListReturnType.INVERTED;
import static dev.ramjet.client.Clients.assertFails;
import static dev.ramjet.client.WriteFlag.ALLOW_FOLD;
import static dev.ramjet.client.WriteFlag.BOUNDED;
import static dev.ramjet.client.WriteFlag.CREATE_ONLY;
import static dev.ramjet.client.WriteFlag.GROW_ONLY;
import static dev.ramjet.client.WriteFlag.NO_FAIL;
import static dev.ramjet.client.WriteFlag.PARTIAL;
import static dev.ramjet.client.WriteFlag.SATURATE;
import static dev.ramjet.client.WriteFlag.SHRINK_ONLY;
import static dev.ramjet.client.WriteFlag.UNIQUE;
import static dev.ramjet.client.WriteFlag.UPDATE_ONLY;
import static dev.ramjet.client.WriteFlag.WRAP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.aerospike.client.AerospikeClient;
import com.aerospike.client.AerospikeException;
import com.aerospike.client.Value;
import com.aerospike.client.cdt.CTX;
import com.aerospike.client.cdt.ListOperation;
import com.aerospike.client.cdt.ListOrder;
import com.aerospike.client.cdt.ListPolicy;
import com.aerospike.client.cdt.ListReturnType;
import com.aerospike.client.cdt.ListSortFlags;
import com.aerospike.client.cdt.ListWriteFlags;
import com.aerospike.client.cdt.MapOperation;
import com.aerospike.client.cdt.MapOrder;
import com.aerospike.client.cdt.MapPolicy;
import com.aerospike.client.cdt.MapReturnType;
import com.aerospike.client.cdt.MapWriteFlags;
import com.aerospike.client.operation.BitOperation;
import com.aerospike.client.operation.BitOverflowAction;
import com.aerospike.client.operation.BitPolicy;
import com.aerospike.client.operation.BitResizeFlags;
import com.aerospike.client.operation.BitWriteFlags;
import com.aerospike.client.operation.HLLOperation;
import com.aerospike.client.operation.HLLPolicy;
import com.aerospike.client.operation.HLLWriteFlags;
import dev.ramjet.server.testing.TestNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/**
 * List, map, bit and sketch operations, most of them beside the stock client's on a twin record.
 */
class InsideBinsTest {
  private static final ListBin<Long> LIST = ListBin.of("l", Long.class);
  private static final ListBin<Object> ROWS = ListBin.of("rows", Object.class);
  private static final MapBin<String, Long> MAP = MapBin.of("m", String.class, Long.class);
  private static final MapBin<String, Object> TREE = MapBin.of("tree", String.class, Object.class);
  private static final BitsBin BITS = BitsBin.of("b");
  private static final SketchBin SKETCH = SketchBin.of("h").withBits(8, 0);
  private static final Bins START =
      Bins.of(
              "l",
              List.of(30, 10, 50, 20, 10, 40),
              "m",
              Map.of("a", 4, "b", 2, "c", 9, "d", 2, "e", 7))
          .with("rows", List.of(List.of("x", 1), List.of("y", 2), Map.of("k", 3)))
          .with("tree", Map.of("in", List.of(1, List.of(2, 3)), "more", Map.of("k", 1)))
          .with("b", new byte[] {0x35, (byte) 0xf0, 0x0f, 0x42});

  @AutoClose static final TestNode node = new TestNode();
  @AutoClose static RamjetClient client;
  @AutoClose static AerospikeClient stock;
  private static final Key key = Key.of("test", "inside", "ours");
  private static final Key twin = Key.of("test", "inside", "theirs");

  private final List<DynamicTest> cases = new ArrayList<>();

  record Point(int x, int y) {}

  @BeforeAll
  static void connect() {
    node.start();
    client = RamjetClient.connect(Clients.optionsFor(node.clientAddress()));
    stock = Clients.stock(node.clientAddress());
  }

  @BeforeEach
  void reset() {
    List<Operation> steps =
        new ArrayList<>(List.of(Operation.delete(), SKETCH.addAll(List.of(1, 2, 3, 4))));
    START.toRawMap().forEach((bin, value) -> steps.add(Operation.put(bin, value)));
    client
        .batch(
            Stream.of(key, twin)
                .map(each -> BatchEntry.operate(each, steps, WriteOptions.defaults()))
                .toList())
        .forEach(BatchResult::record);
  }

  private void same(TypedOperation<?> ours, com.aerospike.client.Operation theirs) {
    compare(ours, theirs, null);
  }

  /** The two have the same result or the same error, and leave the same bytes. */
  private void compare(
      TypedOperation<?> ours, com.aerospike.client.Operation theirs, ErrorCode error) {
    var stockKey = new com.aerospike.client.Key("test", "inside", "theirs");
    cases.add(
        dynamicTest(
            "case " + cases.size(),
            () -> {
              reset();
              if (error == null) {
                Object expected = stock.operate(null, stockKey, theirs).getValue(theirs.binName);
                assertThat(Clients.plain(client.run(key, ours).orElse(null)))
                    .isEqualTo(Clients.plain(expected));
              } else {
                assertThatThrownBy(() -> stock.operate(null, stockKey, theirs))
                    .isInstanceOfSatisfying(
                        AerospikeException.class,
                        e -> assertThat(ErrorCode.ofResult(e.getResultCode())).isEqualTo(error));
                assertFails(error, () -> client.run(key, ours));
              }
              assertThat(client.get(key).orElseThrow().bins())
                  .isEqualTo(client.get(twin).orElseThrow().bins());
            }));
  }

  private static Value v(Object value) {
    return Value.get(value);
  }

  private static List<Value> values(Object... values) {
    return Stream.of(values).map(Value::get).toList();
  }

  @TestFactory
  List<DynamicTest> listWritesDoWhatTheStockClientsDo() {
    var unique = new ListPolicy(ListOrder.UNORDERED, ListWriteFlags.ADD_UNIQUE);
    var lenient =
        new ListPolicy(
            ListOrder.UNORDERED,
            ListWriteFlags.ADD_UNIQUE | ListWriteFlags.NO_FAIL | ListWriteFlags.PARTIAL);
    same(LIST.append(5L), ListOperation.append("l", v(5)));
    same(
        ListBin.of("new", Long.class).ordered().appendAll(List.of(3L, 1L)),
        ListOperation.appendItems(new ListPolicy(ListOrder.ORDERED, 0), "new", values(3, 1)));
    compare(
        LIST.with(UNIQUE).append(10L),
        ListOperation.append(unique, "l", v(10)),
        ErrorCode.ELEMENT_EXISTS);
    same(
        LIST.with(UNIQUE, NO_FAIL, PARTIAL).appendAll(List.of(10L, 11L)),
        ListOperation.appendItems(lenient, "l", values(10, 11)));
    same(LIST.insert(1, 5L), ListOperation.insert("l", 1, v(5)));
    compare(
        LIST.with(BOUNDED).insert(9, 5L),
        ListOperation.insert(
            new ListPolicy(ListOrder.UNORDERED, ListWriteFlags.INSERT_BOUNDED), "l", 9, v(5)),
        ErrorCode.NOT_APPLICABLE);
    same(LIST.insertAll(-1, List.of(1L, 2L)), ListOperation.insertItems("l", -1, values(1, 2)));
    same(LIST.set(8, 5L), ListOperation.set("l", 8, v(5)));
    same(LIST.increment(2, -7L), ListOperation.increment("l", 2, v(-7)));
    same(LIST.sort(), ListOperation.sort("l", 0));
    same(
        LIST.with(UNIQUE).sortDescending(),
        ListOperation.sort("l", 1 | ListSortFlags.DROP_DUPLICATES));
    same(LIST.ordered().applyOrder(), ListOperation.setOrder("l", ListOrder.ORDERED));
    same(LIST.size(), ListOperation.size("l"));
    same(LIST.clear(), ListOperation.clear("l"));
    return cases;
  }

  @TestFactory
  List<DynamicTest> mapWritesDoWhatTheStockClientsDo() {
    var fresh = MapBin.of("new", String.class, Long.class);
    same(MAP.put("z", 1L), MapOperation.put(MapPolicy.Default, "m", v("z"), v(1)));
    same(
        fresh.ordered().put("z", 1L),
        MapOperation.put(new MapPolicy(MapOrder.KEY_ORDERED, 0), "new", v("z"), v(1)));
    compare(
        MAP.with(CREATE_ONLY).put("a", 1L),
        MapOperation.put(
            new MapPolicy(MapOrder.UNORDERED, MapWriteFlags.CREATE_ONLY), "m", v("a"), v(1)),
        ErrorCode.ELEMENT_EXISTS);
    compare(
        MAP.with(UPDATE_ONLY).put("z", 1L),
        MapOperation.put(
            new MapPolicy(MapOrder.UNORDERED, MapWriteFlags.UPDATE_ONLY), "m", v("z"), v(1)),
        ErrorCode.ELEMENT_NOT_FOUND);
    same(
        MAP.with(UPDATE_ONLY, NO_FAIL, PARTIAL).putAll(Map.of("a", 0L, "z", 0L)),
        MapOperation.putItems(
            new MapPolicy(
                MapOrder.UNORDERED,
                MapWriteFlags.UPDATE_ONLY | MapWriteFlags.NO_FAIL | MapWriteFlags.PARTIAL),
            "m",
            Map.of(v("a"), v(0), v("z"), v(0))));
    same(MAP.increment("c", -2L), MapOperation.increment(MapPolicy.Default, "m", v("c"), v(-2)));
    same(
        MAP.orderedByKeyAndValue().applyOrder(),
        MapOperation.setMapPolicy(new MapPolicy(MapOrder.KEY_VALUE_ORDERED, 0), "m"));
    same(MAP.size(), MapOperation.size("m"));
    same(MAP.clear(), MapOperation.clear("m"));
    return cases;
  }

  /** A selector, both as a read and as a removal. */
  private void selects(
      Selection<?, Long> ours,
      com.aerospike.client.Operation get,
      com.aerospike.client.Operation remove) {
    same(ours.values(), get);
    same(ours.removing().values(), remove);
  }

  private void selects(
      Element<?, Long> ours,
      com.aerospike.client.Operation get,
      com.aerospike.client.Operation remove) {
    same(ours.value(), get);
    same(ours.removing().value(), remove);
  }

  @TestFactory
  List<DynamicTest> selectorsPickWhatTheStockClientsPick() {
    int value = ListReturnType.VALUE;
    selects(
        LIST.byIndex(-2),
        ListOperation.getByIndex("l", -2, value),
        ListOperation.removeByIndex("l", -2, value));
    selects(
        LIST.byRank(-2),
        ListOperation.getByRank("l", -2, value),
        ListOperation.removeByRank("l", -2, value));
    selects(
        LIST.byIndexRange(3),
        ListOperation.getByIndexRange("l", 3, value),
        ListOperation.removeByIndexRange("l", 3, value));
    selects(
        LIST.byIndexRange(1, 2),
        ListOperation.getByIndexRange("l", 1, 2, value),
        ListOperation.removeByIndexRange("l", 1, 2, value));
    selects(
        LIST.byRankRange(-2),
        ListOperation.getByRankRange("l", -2, value),
        ListOperation.removeByRankRange("l", -2, value));
    selects(
        LIST.byRankRange(1, 2),
        ListOperation.getByRankRange("l", 1, 2, value),
        ListOperation.removeByRankRange("l", 1, 2, value));
    selects(
        LIST.byValue(10L),
        ListOperation.getByValue("l", v(10), value),
        ListOperation.removeByValue("l", v(10), value));
    selects(
        LIST.byValues(List.of(10L, 40L)),
        ListOperation.getByValueList("l", values(10, 40), value),
        ListOperation.removeByValueList("l", values(10, 40), value));
    selects(
        LIST.byValueRange(11L, 40L),
        ListOperation.getByValueRange("l", v(11), v(40), value),
        ListOperation.removeByValueRange("l", v(11), v(40), value));
    selects(
        LIST.byValueRange(40L, null),
        ListOperation.getByValueRange("l", v(40), null, value),
        ListOperation.removeByValueRange("l", v(40), null, value));
    selects(
        LIST.byRankNear(40L, -1, 2),
        ListOperation.getByValueRelativeRankRange("l", v(40), -1, 2, value),
        ListOperation.removeByValueRelativeRankRange("l", v(40), -1, 2, value));
    selects(
        MAP.byIndex(-2),
        MapOperation.getByIndex("m", -2, value),
        MapOperation.removeByIndex("m", -2, value));
    selects(
        MAP.byRank(-2),
        MapOperation.getByRank("m", -2, value),
        MapOperation.removeByRank("m", -2, value));
    selects(
        MAP.byIndexRange(3),
        MapOperation.getByIndexRange("m", 3, value),
        MapOperation.removeByIndexRange("m", 3, value));
    selects(
        MAP.byIndexRange(1, 2),
        MapOperation.getByIndexRange("m", 1, 2, value),
        MapOperation.removeByIndexRange("m", 1, 2, value));
    selects(
        MAP.byRankRange(-2),
        MapOperation.getByRankRange("m", -2, value),
        MapOperation.removeByRankRange("m", -2, value));
    selects(
        MAP.byRankRange(1, 2),
        MapOperation.getByRankRange("m", 1, 2, value),
        MapOperation.removeByRankRange("m", 1, 2, value));
    selects(
        MAP.byValue(2L),
        MapOperation.getByValue("m", v(2), value),
        MapOperation.removeByValue("m", v(2), value));
    selects(
        MAP.byValues(List.of(2L, 7L)),
        MapOperation.getByValueList("m", values(2, 7), value),
        MapOperation.removeByValueList("m", values(2, 7), value));
    selects(
        MAP.byValueRange(3L, 7L),
        MapOperation.getByValueRange("m", v(3), v(7), value),
        MapOperation.removeByValueRange("m", v(3), v(7), value));
    selects(
        MAP.byValueRange(7L, null),
        MapOperation.getByValueRange("m", v(7), null, value),
        MapOperation.removeByValueRange("m", v(7), null, value));
    selects(
        MAP.byRankNear(7L, -1, 2),
        MapOperation.getByValueRelativeRankRange("m", v(7), -1, 2, value),
        MapOperation.removeByValueRelativeRankRange("m", v(7), -1, 2, value));
    selects(
        MAP.byKey("c"),
        MapOperation.getByKey("m", v("c"), value),
        MapOperation.removeByKey("m", v("c"), value));
    selects(
        MAP.byKeys(List.of("e", "a", "z")),
        MapOperation.getByKeyList("m", values("e", "a", "z"), value),
        MapOperation.removeByKeyList("m", values("e", "a", "z"), value));
    selects(
        MAP.byKeyRange(null, "c"),
        MapOperation.getByKeyRange("m", null, v("c"), value),
        MapOperation.removeByKeyRange("m", null, v("c"), value));
    selects(
        MAP.byIndexNear("c", -1, 2),
        MapOperation.getByKeyRelativeIndexRange("m", v("c"), -1, 2, value),
        MapOperation.removeByKeyRelativeIndexRange("m", v("c"), -1, 2, value));
    same(
        ROWS.byValue(List.of("y", CollectionBin.WILDCARD)).values(),
        ListOperation.getByValue("rows", v(List.of("y", Value.WILDCARD)), value));
    same(
        ROWS.byValueRange(List.of("x"), List.of("x", CollectionBin.INFINITY)).values(),
        ListOperation.getByValueRange(
            "rows", v(List.of("x")), v(List.of("x", Value.INFINITY)), value));
    return cases;
  }

  @TestFactory
  List<DynamicTest> resultsAreThoseOfTheStockReturnTypes() {
    Selection<String, Long> some = MAP.byRankRange(2, 2);
    same(some.keys(), MapOperation.getByRankRange("m", 2, 2, MapReturnType.KEY));
    same(some.entries(), MapOperation.getByRankRange("m", 2, 2, MapReturnType.KEY_VALUE));
    same(some.sortedEntries(), MapOperation.getByRankRange("m", 2, 2, MapReturnType.ORDERED_MAP));
    same(some.indexes(), MapOperation.getByRankRange("m", 2, 2, MapReturnType.INDEX));
    same(
        some.reverseIndexes(), MapOperation.getByRankRange("m", 2, 2, MapReturnType.REVERSE_INDEX));
    same(some.ranks(), MapOperation.getByRankRange("m", 2, 2, MapReturnType.RANK));
    same(some.reverseRanks(), MapOperation.getByRankRange("m", 2, 2, MapReturnType.REVERSE_RANK));
    same(some.count(), MapOperation.getByRankRange("m", 2, 2, MapReturnType.COUNT));
    same(some.exists(), MapOperation.getByRankRange("m", 2, 2, MapReturnType.EXISTS));
    same(
        some.others().remove(),
        MapOperation.removeByRankRange("m", 2, 2, MapReturnType.COUNT | INVERTED));
    Element<String, Long> one = MAP.byKey("e");
    same(one.key(), MapOperation.getByKey("m", v("e"), MapReturnType.KEY));
    same(one.entry(), MapOperation.getByKey("m", v("e"), MapReturnType.KEY_VALUE));
    same(one.index(), MapOperation.getByKey("m", v("e"), MapReturnType.INDEX));
    same(one.reverseIndex(), MapOperation.getByKey("m", v("e"), MapReturnType.REVERSE_INDEX));
    same(one.rank(), MapOperation.getByKey("m", v("e"), MapReturnType.RANK));
    same(one.reverseRank(), MapOperation.getByKey("m", v("e"), MapReturnType.REVERSE_RANK));
    same(one.exists(), MapOperation.getByKey("m", v("e"), MapReturnType.EXISTS));
    same(one.remove(), MapOperation.removeByKey("m", v("e"), MapReturnType.EXISTS));
    return cases;
  }

  @TestFactory
  List<DynamicTest> bitOperationsDoWhatTheStockClientsDo() {
    BitPolicy plain = BitPolicy.Default;
    byte[] operand = {0x5a, 0x3c};
    BitsBin.Range range = BITS.range(6, 9);
    same(range.set(operand), BitOperation.set(plain, "b", 6, 9, operand));
    same(range.or(operand), BitOperation.or(plain, "b", 6, 9, operand));
    same(range.xor(operand), BitOperation.xor(plain, "b", 6, 9, operand));
    same(range.and(operand), BitOperation.and(plain, "b", 6, 9, operand));
    same(range.not(), BitOperation.not(plain, "b", 6, 9));
    same(range.shiftLeft(2), BitOperation.lshift(plain, "b", 6, 9, 2));
    same(range.shiftRight(2), BitOperation.rshift(plain, "b", 6, 9, 2));
    same(range.setLong(77), BitOperation.setInt(plain, "b", 6, 9, 77));
    compare(
        range.add(500),
        BitOperation.add(plain, "b", 6, 9, 500, false, BitOverflowAction.FAIL),
        ErrorCode.NOT_APPLICABLE);
    same(
        BITS.with(SATURATE).range(6, 9).signed().add(100),
        BitOperation.add(plain, "b", 6, 9, 100, true, BitOverflowAction.SATURATE));
    same(
        BITS.with(WRAP).range(6, 9).subtract(500),
        BitOperation.subtract(plain, "b", 6, 9, 500, false, BitOverflowAction.WRAP));
    same(range.get(), BitOperation.get("b", 6, 9));
    same(BITS.range(8, 8).getLong(), BitOperation.getInt("b", 8, 8, false));
    same(BITS.range(8, 8).signed().getLong(), BitOperation.getInt("b", 8, 8, true));
    same(range.countOnes(), BitOperation.count("b", 6, 9));
    same(range.first(true), BitOperation.lscan("b", 6, 9, true));
    same(range.last(true), BitOperation.rscan("b", 6, 9, true));
    same(BITS.resize(6), BitOperation.resize(plain, "b", 6, 0));
    same(
        BITS.with(SHRINK_ONLY).resizeAtStart(2),
        BitOperation.resize(plain, "b", 2, BitResizeFlags.FROM_FRONT | BitResizeFlags.SHRINK_ONLY));
    compare(
        BITS.with(GROW_ONLY).resize(2),
        BitOperation.resize(plain, "b", 2, BitResizeFlags.GROW_ONLY),
        ErrorCode.INVALID_REQUEST);
    same(BITS.insert(1, operand), BitOperation.insert(plain, "b", 1, operand));
    compare(
        BITS.with(CREATE_ONLY).insert(1, operand),
        BitOperation.insert(new BitPolicy(BitWriteFlags.CREATE_ONLY), "b", 1, operand),
        ErrorCode.BIN_EXISTS);
    same(BITS.remove(1, 2), BitOperation.remove(plain, "b", 1, 2));
    return cases;
  }

  @TestFactory
  List<DynamicTest> sketchOperationsDoWhatTheStockClientsDo() {
    Key other = Key.of("test", "inside", "other");
    client.run(other, SKETCH.withBits(7, 0).addAll(List.of(3, 4, 5, 6, 7)));
    OpaqueValue sketch = client.get(other).orElseThrow().get("h", OpaqueValue.class);
    List<Value.HLLValue> others = List.of(new Value.HLLValue(sketch.bytes()));
    SketchBin.Group both = SKETCH.with(ALLOW_FOLD).and(List.of(sketch));
    same(SKETCH.withBits(6, 4).reset(), HLLOperation.init(HLLPolicy.Default, "h", 6, 4));
    same(
        SketchBin.of("new").addAll(List.of("a", 2)),
        HLLOperation.add(HLLPolicy.Default, "new", values("a", 2), 12));
    same(SKETCH.fold(5), HLLOperation.fold("h", 5));
    same(SKETCH.count(), HLLOperation.getCount("h"));
    same(SKETCH.refreshCount(), HLLOperation.refreshCount("h"));
    same(SKETCH.bits(), HLLOperation.describe("h"));
    same(both.merge(), HLLOperation.setUnion(new HLLPolicy(HLLWriteFlags.ALLOW_FOLD), "h", others));
    same(both.union(), HLLOperation.getUnion("h", others));
    same(both.unionCount(), HLLOperation.getUnionCount("h", others));
    same(both.intersectionCount(), HLLOperation.getIntersectCount("h", others));
    same(both.similarity(), HLLOperation.getSimilarity("h", others));
    return cases;
  }

  @TestFactory
  List<DynamicTest> nestedOperationsReachWhatTheStockContextsReach() {
    ListBin<Object> in = TREE.byKey("in").list(Object.class);
    CTX inStep = CTX.mapKey(v("in"));
    same(
        in.byIndex(1).list(Long.class).append(4L),
        ListOperation.append("tree", v(4), inStep, CTX.listIndex(1)));
    same(
        in.byRank(-1).list(Long.class).size(),
        ListOperation.size("tree", inStep, CTX.listRank(-1)));
    same(
        TREE.byIndex(1).map(String.class, Long.class).increment("k", 1L),
        MapOperation.increment(MapPolicy.Default, "tree", v("k"), v(1), CTX.mapIndex(1)));
    same(TREE.byRank(0).list(Object.class).clear(), ListOperation.clear("tree", CTX.mapRank(0)));
    same(
        ROWS.listEqualTo(List.of("y", CollectionBin.WILDCARD), Object.class).clear(),
        ListOperation.clear("rows", CTX.listValue(v(List.of("y", Value.WILDCARD)))));
    same(
        TREE.mapEqualTo(Map.of("k", 1L), String.class, Long.class).clear(),
        MapOperation.clear("tree", CTX.mapValue(v(Map.of("k", 1)))));
    same(
        MapBin.of("new", String.class, Object.class)
            .ordered()
            .byKey("x")
            .list(Long.class)
            .append(1L),
        ListOperation.append("new", v(1), CTX.mapKeyCreate(v("x"), MapOrder.KEY_ORDERED)));
    same(
        in.byIndex(4).list(Long.class).append(1L),
        ListOperation.append(
            "tree", v(1), inStep, CTX.listIndexCreate(4, ListOrder.UNORDERED, true)));
    compare(
        TREE.with(UPDATE_ONLY).byKey("x").list(Long.class).append(1L),
        ListOperation.append("tree", v(1), CTX.mapKey(v("x"))),
        ErrorCode.NOT_APPLICABLE);
    compare(
        TREE.byKey("x").list(Long.class).clear(),
        ListOperation.clear("tree", CTX.mapKey(v("x"))),
        ErrorCode.NOT_APPLICABLE);
    return cases;
  }

  @Test
  void eachStepOfACallHasItsOwnTypedResult() {
    ListBin<Point> points = ListBin.of("points", Point.class);
    TypedOperation<Long> before = points.size();
    TypedOperation<Point> last = points.byIndex(-1).value();
    TypedOperation<Long> absent = MAP.byKey("z").value();
    TypedOperation<Map<String, Long>> best = MAP.byRankRange(-2).entries();

    StoredRecord result =
        client.operate(
            key,
            before,
            Operation.put("n", 1),
            points.append(new Point(1, 2)),
            last,
            absent,
            best,
            MAP.clear());

    assertThat(result.find(before)).isEmpty();
    assertThat(result.get(last)).isEqualTo(new Point(1, 2));
    assertThat(result.get(best).keySet()).containsExactly("e", "c");
    assertFails(ErrorCode.BIN_NOT_FOUND, () -> result.get(absent));
    assertThat(result.bins().toRawMap()).containsOnlyKeys("points", "m");
    assertThatIllegalArgumentException().isThrownBy(() -> result.get(points.size()));
    assertThat(
            client
                .batch(List.of(BatchEntry.operate(key, before)))
                .get(0)
                .record()
                .orElseThrow()
                .get(before))
        .isOne();
    assertThat(client.async().run(key, before).join()).contains(1L);
  }

  @Test
  void runFindsNothingInAnAbsentRecordUnlessItNeedsOne() {
    Key nobody = Key.of("test", "inside", "nobody");
    assertThat(client.run(nobody, LIST.size())).isEmpty();
    assertFails(
        ErrorCode.KEY_NOT_FOUND,
        () ->
            client.run(
                nobody, LIST.append(1L), WriteOptions.defaults().withMode(WriteMode.UPDATE_ONLY)));
  }

  @Test
  void resultOfAnotherTypeIsNotTakenForAWriteThatFailed() {
    assertThatThrownBy(
            () -> client.run(key, ListBin.of("l", String.class).byIndex(0).removing().value()))
        .isInstanceOf(ClassCastException.class)
        .hasMessageContaining("ran, but bin \"l\" holds a long (30)");
    assertThat(client.run(key, LIST.size())).contains(5L);
  }

  @Test
  void whatCannotWorkIsRefusedBeforeItIsSent() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> LIST.with(CREATE_ONLY))
        .withMessageContaining("UNIQUE");
    assertThatIllegalArgumentException().isThrownBy(() -> LIST.byIndex(0).key());
    assertThatIllegalArgumentException().isThrownBy(() -> MAP.with(UPDATE_ONLY).increment("a", 1L));
    assertThatIllegalArgumentException().isThrownBy(() -> SKETCH.withBits(3, 0));
    assertThatIllegalArgumentException().isThrownBy(() -> Bins.of("a", CollectionBin.WILDCARD));
    assertThatIllegalArgumentException().isThrownBy(() -> ListBin.of(Exp.longBin("a"), Long.class));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> client.run(key, LIST.byIndex(Exp.longBin("n")).value()))
        .withMessageContaining("Exp.longOf");
  }
}
