package dev.ramjet.server;

import static dev.ramjet.server.testing.Records.keys;
import static dev.ramjet.server.testing.Results.resultOf;
import static org.assertj.core.api.Assertions.assertThat;

import com.aerospike.client.AerospikeClient;
import com.aerospike.client.BatchRead;
import com.aerospike.client.Bin;
import com.aerospike.client.Key;
import com.aerospike.client.Operation;
import com.aerospike.client.Record;
import com.aerospike.client.ResultCode;
import com.aerospike.client.Value;
import com.aerospike.client.cdt.CTX;
import com.aerospike.client.cdt.ListOperation;
import com.aerospike.client.cdt.ListOrder;
import com.aerospike.client.cdt.ListPolicy;
import com.aerospike.client.cdt.ListReturnType;
import com.aerospike.client.cdt.MapOperation;
import com.aerospike.client.cdt.MapOrder;
import com.aerospike.client.cdt.MapPolicy;
import com.aerospike.client.cdt.MapReturnType;
import com.aerospike.client.exp.Exp;
import com.aerospike.client.exp.ExpOperation;
import com.aerospike.client.exp.ExpWriteFlags;
import com.aerospike.client.exp.Expression;
import com.aerospike.client.exp.HLLExp;
import com.aerospike.client.exp.ListExp;
import com.aerospike.client.operation.BitOperation;
import com.aerospike.client.operation.BitPolicy;
import com.aerospike.client.operation.HLLOperation;
import com.aerospike.client.operation.HLLPolicy;
import com.aerospike.client.policy.BatchPolicy;
import com.aerospike.client.policy.BatchReadPolicy;
import com.aerospike.client.policy.ScanPolicy;
import com.aerospike.client.policy.WritePolicy;
import dev.ramjet.server.testing.Frames;
import dev.ramjet.server.testing.RawClient;
import dev.ramjet.server.testing.Results;
import dev.ramjet.server.testing.TestCluster;
import dev.ramjet.server.testing.TestNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Operations inside bins, expressions and filters, through the stock client. */
class DataModelTest {
  private static final Expression IS_ONE = Exp.build(Exp.eq(Exp.intBin("n"), Exp.val(1)));

  @AutoClose private static final TestNode node = new TestNode();

  private static AerospikeClient client;

  private Key key;

  @BeforeAll
  static void start() {
    node.start();
    client = node.client();
  }

  @BeforeEach
  void nameKey(TestInfo test) {
    key = new Key("test", "s", test.getDisplayName());
  }

  @Test
  void opsOfEveryKindSeeTheOnesBeforeThemAndFailTogether() {
    Expression sum =
        Exp.build(Exp.add(ListExp.size(Exp.listBin("l")), HLLExp.getCount(Exp.hllBin("h"))));
    client.operate(
        null,
        key,
        ListOperation.appendItems("l", List.of(Value.get(3), Value.get(1))),
        MapOperation.increment(
            MapPolicy.Default,
            "m",
            Value.get("k"),
            Value.get(5),
            CTX.mapKeyCreate(Value.get("in"), MapOrder.KEY_ORDERED)),
        BitOperation.insert(BitPolicy.Default, "b", 1, new byte[] {7}),
        HLLOperation.add(HLLPolicy.Default, "h", List.of(Value.get("x")), 8),
        ExpOperation.write("n", sum, 0));

    assertThat(
            resultOf(() ->
                client.operate(null, key, ListOperation.clear("l"), ListOperation.pop("l", 0))))
        .isEqualTo(ResultCode.OP_NOT_APPLICABLE);
    Record record = client.get(null, key);
    assertThat(record.generation).isOne();
    assertThat(record.bins)
        .containsEntry("l", List.of(3L, 1L))
        .containsEntry("m", Map.of("in", Map.of("k", 5L)))
        .containsEntry("b", new byte[] {0, 7})
        .containsEntry("n", 3L);
  }

  @Test
  void aNilItemKeepsItsPlaceAmongTheResultsOfAWrite() {
    Record record =
        client.operate(
            null,
            key,
            ListOperation.insert("l", 1, Value.get("x")),
            ListOperation.get("l", 0),
            ListOperation.get("l", 1));
    assertThat(record.getList("l")).isEqualTo(Arrays.asList(2L, null, "x"));
  }

  @Test
  void aMapIsIndexedInKeyOrderHoweverItWasSent() {
    Map<Integer, Integer> descending = new LinkedHashMap<>();
    IntStream.range(0, 50_000).forEach(i -> descending.put(50_000 - i, i));
    client.put(null, key, new Bin("large", descending), new Bin("n", 1));

    assertThat(
            client
                .operate(null, key, MapOperation.getByIndexRange("large", 0, 2, MapReturnType.KEY))
                .getList("large"))
        .isEqualTo(List.of(1L, 2L));
  }

  @Test
  void manyOpsOnLargeBinsFitInOneRequest() {
    Value item = Value.get(new byte[2000]);
    Operation[] ops =
        IntStream.range(0, 400)
            .mapToObj(i -> ListOperation.append("l" + i % 2, item))
            .toArray(Operation[]::new);
    client.operate(null, key, ops);

    assertThat(client.get(null, key).bins.values())
        .hasSize(2)
        .allSatisfy(list -> assertThat((List<?>) list).hasSize(200));
  }

  @Test
  void anExpressionWritesAsItsFlagsAllow() {
    client.put(null, key, new Bin("n", 1), new Bin("other", 1));
    Expression nil = Exp.build(Exp.nil());
    Expression unknown = Exp.build(Exp.intBin("absent"));

    assertThat(
            Stream.of(
                ExpOperation.write("n", IS_ONE, ExpWriteFlags.CREATE_ONLY),
                ExpOperation.write("new", IS_ONE, ExpWriteFlags.UPDATE_ONLY),
                ExpOperation.write("n", nil, 0),
                ExpOperation.write("n", unknown, 0),
                ExpOperation.write("n", Exp.build(Exp.val(List.of(Value.WILDCARD))), 0),
                ExpOperation.write("n", unknown, ExpWriteFlags.EVAL_NO_FAIL),
                ExpOperation.write("other", nil, ExpWriteFlags.ALLOW_DELETE)))
        .map(op -> resultOf(() -> client.operate(null, key, op)))
        .containsExactly(
            ResultCode.BIN_EXISTS_ERROR,
            ResultCode.BIN_NOT_FOUND,
            ResultCode.OP_NOT_APPLICABLE,
            ResultCode.OP_NOT_APPLICABLE,
            ResultCode.PARAMETER_ERROR,
            ResultCode.OK,
            ResultCode.OK);
    assertThat(client.get(null, key).bins).isEqualTo(Map.of("n", 1L));
  }

  @Test
  void aFilterGuardsEveryCommandButNotTheWriteThatCreatesTheRecord() {
    WritePolicy filtered = new WritePolicy(client.getWritePolicyDefault());
    filtered.filterExp = IS_ONE;
    filtered.failOnFilteredOut = true;
    List<Runnable> commands =
        List.of(
            () -> client.get(filtered, key),
            () -> client.exists(filtered, key),
            () -> client.touch(filtered, key),
            () -> client.put(filtered, key, new Bin("other", 1)),
            () -> client.operate(filtered, key, ListOperation.append("l", Value.get(1))),
            () -> client.delete(filtered, key));

    client.put(filtered, key, new Bin("n", 0));
    assertThat(commands).map(Results::resultOf).containsOnly(ResultCode.FILTERED_OUT);
    assertThat(client.get(null, key).generation).isOne();

    client.put(null, key, new Bin("n", 1));
    assertThat(commands).map(Results::resultOf).containsOnly(ResultCode.OK);
    assertThat(client.exists(null, key)).isFalse();
    assertThat(node.log()).noneMatch(line -> line.contains("result 27"));
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 16, 17, 1000})
  void aFilterFindsItsBinsAmongFewOrMany(int bins) {
    client.put(
        null,
        key,
        IntStream.range(0, bins).mapToObj(i -> new Bin("a long name " + i, i)).toArray(Bin[]::new));
    WritePolicy filtered = new WritePolicy(client.getWritePolicyDefault());
    filtered.filterExp =
        Exp.build(
            Exp.and(
                Exp.eq(Exp.intBin("a long name " + (bins - 1)), Exp.val(bins - 1)),
                Exp.not(Exp.binExists("n"))));
    Operation[] ops = {Operation.put(new Bin("n", 1)), ExpOperation.read("is one", IS_ONE, 0)};

    assertThat(client.operate(filtered, key, ops).getBoolean("is one")).isTrue();
    assertThat(client.operate(filtered, key, ops)).isNull();
  }

  @Test
  void aScanWhoseFilterIsInvalidOrTooCostlyFailsRatherThanLookingComplete() {
    client.put(null, new Key("test", "costly", 1), new Bin("s", "a".repeat(1 << 20)));
    ScanPolicy policy = new ScanPolicy(client.getScanPolicyDefault());

    for (Exp filter : List.of(Exp.val(1), Exp.regexCompare("a\\{999\\}b", 0, Exp.stringBin("s")))) {
      policy.filterExp = Exp.build(filter);
      assertThat(resultOf(() -> client.scanAll(policy, "test", "costly", (_, _) -> {})))
          .isEqualTo(ResultCode.PARAMETER_ERROR);
    }
  }

  @Test
  void aMalformedOpChangesNothingAndWhateverIsAcceptedCanBeRead() throws IOException {
    RawClient raw = node.connect();
    client.put(null, key, new Bin("v", List.of(1)));
    for (String item :
        List.of(
            "930102", // Cut short.
            "dd7fffffff01", // Claims 2^31 items.
            "91".repeat(10_000) + "01",
            "910101", // A byte follows.
            "91d4ff00")) { // A wildcard.
      for (String call : List.of("9201", "9202", "934301", "92448101", "93ccff9250019201")) {
        raw.send(collectionOp(key, HexFormat.of().parseHex(call + item)));
        assertThat(raw.read().code()).isIn(ResultCode.PARAMETER_ERROR, ResultCode.BIN_TYPE_ERROR);
      }
    }
    assertThat(client.get(null, key).generation).isOne();

    List<Object> items = List.of(1, -70_000, "text", 2.5, List.of(List.of()), Map.of("k", 1));
    CTX inList = CTX.mapKeyCreate(Value.get("list"), MapOrder.UNORDERED);
    List<Operation> valid =
        List.of(
            MapOperation.put(MapPolicy.Default, "v", Value.get("k"), Value.get(items)),
            MapOperation.removeByRankRange("v", -2, 1, MapReturnType.KEY_VALUE),
            ListOperation.append(
                new ListPolicy(ListOrder.ORDERED, 0), "v", Value.get(items), inList),
            ListOperation.removeByValueRange(
                "v", Value.get(0), Value.INFINITY, ListReturnType.RANK, inList));
    Random random = new Random(1);
    List<Key> all = keys("mutants", 100);
    List<byte[]> mutants = new ArrayList<>();
    for (int i = 0; i < 5000; i++) {
      byte[] call = ((byte[]) valid.get(random.nextInt(valid.size())).value.getObject()).clone();
      call[random.nextInt(call.length)] = (byte) random.nextInt();
      mutants.add(collectionOp(all.get(i % all.size()), call));
    }
    raw.sendInBackground(Frames.join(mutants));
    Map<Key, Integer> accepted = new HashMap<>();
    for (int i = 0; i < mutants.size(); i++) {
      if (raw.read().code() == ResultCode.OK) {
        accepted.merge(all.get(i % all.size()), 1, Integer::sum);
      }
    }

    node.restart();
    client = node.client();
    Map<Key, Integer> generations = new HashMap<>();
    client.scanAll(
        null, "test", "mutants", (each, record) -> generations.put(each, record.generation));
    assertThat(generations).hasSameSizeAs(all).isEqualTo(accepted);
  }

  private static byte[] collectionOp(Key key, byte[] call) {
    return Frames.operate(key, new Operation(Operation.Type.CDT_MODIFY, "v", Value.get(call)));
  }

  /** The client talks to one node, so most rows and windows are passed on. */
  @Test
  void onAClusterFiltersTravelWithRequestsAndAFullListOutlivesARestartAndAJoin() {
    try (TestCluster cluster = new TestCluster()) {
      TestNode first = cluster.node(0).reachedAlone();
      cluster.start();
      assertFiltersApply(first.client());

      Value item = Value.get(new byte[64 << 10]);
      first
          .client()
          .operate(null, key, ListOperation.appendItems("l", Collections.nCopies(124, item)));
      assertThat(Stream.generate(() -> ListOperation.append("l", item)).limit(4))
          .map(op -> resultOf(() -> first.client().operate(null, key, op)))
          .containsExactly(ResultCode.OK, ResultCode.OK, ResultCode.OK, ResultCode.RECORD_TOO_BIG);
      assertThat(first.log()).anyMatch(line -> line.contains("bytes, and the limit is 8388608"));

      cluster.add();
      cluster.start(3);
      cluster.node(1).stop();
      cluster.start(1);
      cluster.awaitReplicated();
      List<Record> copies = new ArrayList<>();
      copies.add(first.client().get(null, key));
      copies.add(first.client().get(null, new Key[] {key})[0]);
      first.client().scanAll(null, "test", key.setName, (_, record) -> copies.add(record));
      assertThat(copies).map(record -> record.getList("l").size()).containsExactly(127, 127, 127);
      assertThat(first.client().operate(null, key, ListOperation.trim("l", 0, 1)).getInt("l"))
          .isEqualTo(126);
    }
  }

  private static void assertFiltersApply(AerospikeClient client) {
    List<Key> all = keys("filtered", 60);
    IntStream.range(0, 60).forEach(i -> client.put(null, all.get(i), new Bin("n", i % 3)));
    BatchPolicy batch = new BatchPolicy(client.getBatchPolicyDefault());
    batch.filterExp = IS_ONE;
    BatchReadPolicy own = new BatchReadPolicy();
    own.filterExp = Exp.build(Exp.val(true));
    List<BatchRead> rows =
        all.stream().map(each -> new BatchRead(each, true)).collect(Collectors.toList());
    rows.set(0, new BatchRead(own, all.getFirst(), true));

    client.get(batch, rows);
    assertThat(rows)
        .map(row -> row.resultCode)
        .isEqualTo(
            IntStream.range(0, 60)
                .mapToObj(i -> i == 0 || i % 3 == 1 ? ResultCode.OK : ResultCode.FILTERED_OUT)
                .toList());

    ScanPolicy scan = new ScanPolicy(client.getScanPolicyDefault());
    scan.filterExp = IS_ONE;
    scan.includeBinData = false;
    List<Key> found = new ArrayList<>();
    client.scanAll(scan, "test", "filtered", (each, _) -> found.add(each));
    assertThat(found)
        .containsExactlyInAnyOrderElementsOf(
            IntStream.range(0, 20).mapToObj(i -> all.get(3 * i + 1)).toList());
  }
}
