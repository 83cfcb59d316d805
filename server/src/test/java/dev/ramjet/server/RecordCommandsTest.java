package dev.ramjet.server;

import static dev.ramjet.server.testing.Results.resultOf;
import static org.assertj.core.api.Assertions.assertThat;

import com.aerospike.client.AerospikeClient;
import com.aerospike.client.Bin;
import com.aerospike.client.Key;
import com.aerospike.client.Operation;
import com.aerospike.client.Record;
import com.aerospike.client.ResultCode;
import com.aerospike.client.Txn;
import com.aerospike.client.Value;
import com.aerospike.client.exp.Exp;
import com.aerospike.client.policy.GenerationPolicy;
import com.aerospike.client.policy.RecordExistsAction;
import com.aerospike.client.policy.WritePolicy;
import com.aerospike.client.query.IndexType;
import dev.ramjet.server.testing.TestNode;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Commands on one record, through the stock Java client. */
class RecordCommandsTest {
  @AutoClose static final TestNode NODE = new TestNode();

  private static final AtomicInteger KEYS = new AtomicInteger();
  private static final int DAY_SECONDS = 86_400;

  private final AerospikeClient client = NODE.client();
  private final WritePolicy policy = new WritePolicy(client.getWritePolicyDefault());
  private final Key key = new Key("test", "s", KEYS.incrementAndGet());

  @BeforeAll
  static void start() {
    NODE.start("[namespace.test]\n[namespace.daily]\ndefault-ttl = '1d'");
  }

  static Stream<Value> values() {
    return Stream.of(
        Value.get(0L),
        Value.get(Long.MIN_VALUE),
        Value.get(Long.MAX_VALUE),
        Value.get(-0.0),
        Value.get(Double.NaN),
        Value.get(true),
        Value.get(false),
        Value.get(""),
        Value.get("héllo 🚀\0"),
        Value.get(new byte[0]),
        Value.get(new byte[] {0, -1, 127}),
        Value.get(List.of()),
        Value.get(Arrays.asList(1L, "two", 3.0, true, null, List.of(Map.of("deep", 1L)))),
        Value.get(Map.of()),
        Value.get(Map.of(1L, "integer", "string", List.of(2L))),
        Value.get(new TreeMap<>(Map.of("a", 1L, "b", 2L))),
        Value.getAsGeoJSON("{\"type\":\"Point\",\"coordinates\":[-122.0,37.5]}"),
        Value.getAsHLL(Arrays.copyOf(new byte[] {0, 4, 0}, 23)));
  }

  @ParameterizedTest
  @MethodSource("values")
  void aValueReadsBackWithItsType(Value value) {
    client.put(null, key, new Bin("v", value));

    Value found = Value.get(client.get(null, key).getValue("v"));
    assertThat(found.getType()).isEqualTo(value.getType());
    assertThat(found.getObject()).isEqualTo(value.getObject());
  }

  @Test
  void keysOfDifferentTypesAndSetsNameDifferentRecords() {
    List<Key> alike =
        List.of(
            new Key("test", "types", 49),
            new Key("test", "types", "1"),
            new Key("test", "types", new byte[] {49}),
            new Key("test", "types", ""),
            new Key("test", "other", 49),
            new Key("test", null, 49),
            new Key("daily", "types", 49));
    alike.forEach(each -> client.put(null, each, new Bin("i", alike.indexOf(each))));

    assertThat(alike)
        .map(each -> client.get(null, each).getInt("i"))
        .containsExactly(0, 1, 2, 3, 4, 5, 6);
  }

  @Test
  void aDigestAloneFindsTheRecord() {
    client.put(null, key, new Bin("a", 1));

    assertThat(client.get(null, new Key("test", key.digest, null, null)).getInt("a")).isOne();
  }

  @Test
  void anAbsentRecordIsAbsentToEveryCommand() {
    assertThat(client.get(null, key)).isNull();
    assertThat(client.getHeader(null, key)).isNull();
    assertThat(client.exists(null, key)).isFalse();
    assertThat(client.delete(null, key)).isFalse();
    assertThat(resultOf(() -> client.touch(null, key))).isEqualTo(ResultCode.KEY_NOT_FOUND_ERROR);
  }

  @Test
  void aReadGivesAllBinsSomeOrNone() {
    client.put(null, key, new Bin("a", 1), new Bin("b", 2));

    assertThat(client.get(null, key).bins).isEqualTo(Map.of("a", 1L, "b", 2L));
    assertThat(client.get(null, key, "b", "missing").bins).isEqualTo(Map.of("b", 2L));
    assertThat(client.getHeader(null, key).bins).isNull();
    assertThat(client.getHeader(null, key).generation).isOne();
    assertThat(client.exists(null, key)).isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "UPDATE,       0, 0, new old",
    "UPDATE_ONLY,  2, 0, new old",
    "REPLACE,      0, 0, new",
    "REPLACE_ONLY, 2, 0, new",
    "CREATE_ONLY,  0, 5, old"
  })
  void theExistsPolicyDecidesAWrite(
      RecordExistsAction action, int ifAbsent, int ifPresent, String binsAfter) {
    policy.recordExistsAction = action;
    assertThat(resultOf(() -> client.put(policy, key, new Bin("new", 1)))).isEqualTo(ifAbsent);
    assertThat(client.delete(null, key)).isEqualTo(ifAbsent == ResultCode.OK);

    client.put(null, key, new Bin("old", 1));
    assertThat(resultOf(() -> client.put(policy, key, new Bin("new", 1)))).isEqualTo(ifPresent);
    assertThat(client.get(null, key).bins).containsOnlyKeys(binsAfter.split(" ", 0));
  }

  @ParameterizedTest
  @CsvSource({
    "NONE,             7, true",
    "EXPECT_GEN_EQUAL, 2, true",
    "EXPECT_GEN_EQUAL, 1, false",
    "EXPECT_GEN_EQUAL, 3, false",
    "EXPECT_GEN_GT,    3, true",
    "EXPECT_GEN_GT,    2, false"
  })
  void theGenerationPolicyDecidesAWriteAndADelete(
      GenerationPolicy check, int generation, boolean passes) {
    Key deleted = new Key("test", "deleted", key.userKey);
    for (Key each : List.of(key, key, deleted, deleted)) {
      client.put(null, each, new Bin("a", 1));
    }
    policy.generationPolicy = check;
    policy.generation = generation;
    int expected = passes ? ResultCode.OK : ResultCode.GENERATION_ERROR;

    assertThat(resultOf(() -> client.put(policy, key, new Bin("a", 2)))).isEqualTo(expected);
    assertThat(resultOf(() -> client.delete(policy, deleted))).isEqualTo(expected);
    assertThat(client.get(null, key).generation).isEqualTo(passes ? 3 : 2);
    assertThat(client.exists(null, deleted)).isEqualTo(!passes);
  }

  @Test
  void aDeletedRecordStartsAgainFromNothing() {
    client.put(null, key, new Bin("old", 1));
    assertThat(client.delete(null, key)).isTrue();
    client.put(null, key, new Bin("new", 1));

    assertThat(client.get(null, key).bins).containsOnlyKeys("new");
    assertThat(client.get(null, key).generation).isOne();
  }

  @Test
  void aNullRemovesItsBinAndWithTheLastTheRecord() {
    client.put(null, key, new Bin("a", 1), new Bin("b", 2));
    client.put(null, key, Bin.asNull("a"));
    assertThat(client.get(null, key).bins).containsOnlyKeys("b");

    client.put(null, key, Bin.asNull("b"));
    assertThat(client.exists(null, key)).isFalse();
  }

  @Test
  void addAppendAndPrependCreateOrChangeABin() {
    for (int round = 0; round < 2; round++) {
      client.add(null, key, new Bin("count", 20), new Bin("real", 0.25));
      client.append(null, key, new Bin("text", ">"), new Bin("blob", new byte[] {2}));
      client.prepend(null, key, new Bin("text", "<"), new Bin("blob", new byte[] {1}));
    }

    Record record = client.get(null, key);
    assertThat(record.getLong("count")).isEqualTo(40);
    assertThat(record.getDouble("real")).isEqualTo(0.5);
    assertThat(record.getString("text")).isEqualTo("<<>>");
    assertThat(record.getBytes("blob")).containsExactly(1, 1, 2, 2);
  }

  @Test
  void operationsRunInOrderAsOneWrite() {
    Record record =
        client.operate(
            null,
            key,
            Operation.put(new Bin("n", 1)),
            Operation.get("n"),
            Operation.add(new Bin("n", 2)),
            Operation.get("n"));

    assertThat(record.getList("n")).isEqualTo(List.of(1L, 3L));
    assertThat(record.generation).isOne();
  }

  @Test
  void anOperationThatFailsUndoesThoseBeforeIt() {
    client.put(null, key, new Bin("n", 1), new Bin("text", "a"));
    Operation[] operations = {Operation.add(new Bin("n", 1)), Operation.add(new Bin("text", 1))};

    assertThat(resultOf(() -> client.operate(null, key, operations)))
        .isEqualTo(ResultCode.BIN_TYPE_ERROR);
    assertThat(client.get(null, key).bins).isEqualTo(Map.of("n", 1L, "text", "a"));
  }

  @Test
  void oneCallCanReadARecordAndDeleteIt() {
    client.put(null, key, new Bin("a", 1));

    assertThat(client.operate(null, key, Operation.get("a"), Operation.delete()).getInt("a"))
        .isOne();
    assertThat(client.exists(null, key)).isFalse();
  }

  @Test
  void aTouchChangesOnlyTheTtlAndTheGeneration() {
    client.put(null, key, new Bin("a", 1));
    policy.expiration = DAY_SECONDS;
    client.touch(policy, key);

    Record record = client.get(null, key);
    assertThat(record.bins).isEqualTo(Map.of("a", 1L));
    assertThat(record.generation).isEqualTo(2);
    assertThat(record.getTimeToLive()).isBetween(DAY_SECONDS - 100, DAY_SECONDS + 1);
  }

  @Test
  void aWriteWithNoTtlTakesItsNamespacesDefault() {
    Key daily = new Key("daily", "s", key.userKey);
    client.put(null, key, new Bin("a", 1));
    client.put(null, daily, new Bin("a", 1));
    assertThat(client.get(null, key).getTimeToLive()).isEqualTo(-1);
    assertThat(client.get(null, daily).getTimeToLive())
        .isBetween(DAY_SECONDS - 100, DAY_SECONDS + 1);

    policy.expiration = -1;
    client.put(policy, daily, new Bin("a", 1));
    assertThat(client.get(null, daily).getTimeToLive()).isEqualTo(-1);
  }

  @Test
  void aTtlOverTenYearsIsRefused() {
    policy.expiration = 11 * 365 * DAY_SECONDS;

    assertThat(resultOf(() -> client.put(policy, key, new Bin("a", 1))))
        .isEqualTo(ResultCode.PARAMETER_ERROR);
    assertThat(client.exists(null, key)).isFalse();
  }

  @Test
  void aStoredKeyGuardsAgainstAnotherWithTheSameDigest() {
    policy.sendKey = true;
    client.put(policy, key, new Bin("a", 1));
    Key impostor = new Key("test", key.digest, "s", Value.get("another"));

    assertThat(resultOf(() -> client.put(policy, impostor, new Bin("a", 2))))
        .isEqualTo(ResultCode.KEY_MISMATCH);
    assertThat(client.get(null, key).getInt("a")).isOne();
  }

  @Test
  void whatIsNotBuiltIsCalledUnsupportedAndChangesNothing() {
    client.put(null, key, new Bin("list", List.of(1)));
    WritePolicy filtered = new WritePolicy(policy);
    filtered.filterExp = Exp.build(Exp.geoCompare(Exp.geoBin("a"), Exp.geoBin("b")));
    WritePolicy inTransaction = new WritePolicy(policy);
    inTransaction.txn = new Txn();
    Operation write = Operation.put(new Bin("a", 1));

    Map<String, Runnable> calls = new TreeMap<>();
    calls.put("geospatial filter", () -> client.operate(filtered, key, write));
    calls.put("function", () -> client.execute(null, key, "module", "function"));

    calls.put(
        "geospatial index",
        () -> client.createIndex(null, "test", "s", "i", "a", IndexType.GEO2DSPHERE));
    calls.put("transaction", () -> client.operate(inTransaction, key, write));

    assertThat(calls)
        .allSatisfy(
            (name, call) -> assertThat(resultOf(call)).isEqualTo(ResultCode.UNSUPPORTED_FEATURE));
    assertThat(client.get(null, key).generation).isOne();
  }
}
