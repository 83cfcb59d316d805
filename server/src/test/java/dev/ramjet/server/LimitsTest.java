package dev.ramjet.server;

import static dev.ramjet.server.testing.Records.keys;
import static org.assertj.core.api.Assertions.assertThat;

import com.aerospike.client.Bin;
import com.aerospike.client.Key;
import com.aerospike.client.Operation;
import com.aerospike.client.ResultCode;
import com.aerospike.client.Value;
import com.aerospike.client.cdt.MapOrder;
import com.aerospike.client.command.ParticleType;
import com.aerospike.client.util.Packer;
import dev.ramjet.server.record.RecordLimits;
import dev.ramjet.server.testing.Frames;
import dev.ramjet.server.testing.IndexSetup;
import dev.ramjet.server.testing.RawClient;
import dev.ramjet.server.testing.Records;
import dev.ramjet.server.testing.TestNode;
import dev.ramjet.storage.index.SetIds;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Records, names and values at and past their limits. */
class LimitsTest {
  private static final Key KEY = new Key("test", "s", "key");

  @AutoClose final TestNode node = new TestNode();

  private final Records records = new Records(node);

  @Test
  void whateverFitsReadsBackAndOneByteMoreIsTooBig() throws IOException {
    node.start();
    int largest = RecordLimits.MAX_RECORD_BYTES - 8 - Records.BIN.length();
    records.put(keys("small", 2), 1 << 10);
    records.put(keys("medium", 2), (1 << 20) + 1);
    records.put(keys("largest", 2), largest);
    Key key = keys("largest", 1).getFirst();
    RawClient client = node.connect();

    for (Operation tooMuch :
        List.of(
            Operation.put(new Bin(Records.BIN, new byte[largest + 1])),
            Operation.append(new Bin(Records.BIN, "x")))) {
      assertThat(client.send(Frames.operate(key, tooMuch)).read().code())
          .isEqualTo(ResultCode.RECORD_TOO_BIG);
    }

    assertThat(node.log())
        .anyMatch(line -> line.contains("8388609 bytes, and the limit is 8388608"));
    Object value = client.send(Frames.get(key)).read().bins().get(Records.BIN);
    assertThat(records.valueOf(key).equals(value)).isTrue();
    records.verify();
    node.restart();
    records.verify();
    records.put(List.of(key), 100);
    records.verify();
  }

  @Test
  void aNameThatIsTooLongIsRefusedAndNeverShortened() throws IOException {
    node.start();
    RawClient client = node.connect();
    IntFunction<byte[]> inSet =
        length -> Frames.put(new Key("test", "s".repeat(length), 1), new Bin("a", 1));
    IntFunction<byte[]> inBin = length -> Frames.put(KEY, new Bin("b".repeat(length), length));

    assertThat(client.send(inSet.apply(63)).read().code()).isZero();
    assertThat(client.send(inSet.apply(64)).read().code()).isEqualTo(ResultCode.PARAMETER_ERROR);
    assertThat(client.send(inBin.apply(15)).read().code()).isZero();
    assertThat(client.send(inBin.apply(16)).read().code()).isEqualTo(ResultCode.BIN_NAME_TOO_LONG);
    assertThat(node.info("truncate:namespace=test;set=" + "s".repeat(64))).contains("63 bytes");

    assertThat(node.figure("objects")).isEqualTo(2);
    assertThat(node.client().get(null, KEY).bins).isEqualTo(Map.of("b".repeat(15), 15L));
  }

  @Test
  void namesThatAreNoLongerUsedExhaustNothing() throws IOException {
    node.start();
    for (int first = 0; first < 5000; first += 100) {
      List<Key> oneASet = oneInEachSet(first, first + 100);
      records.put(oneASet, 100);
      records.truncate(oneASet.getFirst().setName);
      node.client().truncate(null, "test", null, null);
      records.expectGone(oneASet);
    }
    records.verify();

    for (Key key : keys("wide", 700)) {
      Bin[] bins =
          IntStream.range(0, 100)
              .mapToObj(i -> new Bin(key.userKey + "-" + i, i))
              .toArray(Bin[]::new);
      node.client().put(null, key, bins);
    }
    Set<String> names = new HashSet<>();
    node.client()
        .scanAll(null, "test", "wide", (key, record) -> names.addAll(record.bins.keySet()));
    assertThat(names.size()).isEqualTo(70_000);
  }

  @ParameterizedTest
  @EnumSource
  void theCapOnLiveSetsIsNamedAndFreedByATruncation(IndexSetup index) {
    node.use(index);
    node.start();
    records.put(oneInEachSet(0, SetIds.MAX_LIVE_SETS), 100);

    assertThat(records.tryPut(keys("extra", 2), 100)).containsOnly(ResultCode.SERVER_MEM_ERROR);
    assertThat(node.log()).anyMatch(line -> line.contains("4095 sets hold records"));

    records.truncate("set0");
    records.put(keys("extra", 2), 100);
    node.killAndRestart();
    records.verify();
  }

  @Test
  void aMalformedListOrMapIsRefusedAndWhateverIsAcceptedCanBeRead() throws IOException {
    node.start();
    RawClient client = node.connect();
    node.client().put(null, KEY, new Bin("v", 1));
    for (String list :
        List.of(
            "930102", // Cut short.
            "dd7fffffff01", // Claims 2^31 items.
            "91db7fffffff03", // Claims a string of 2 GiB.
            "91".repeat(10_000) + "01",
            "910101", // A byte follows.
            "91a0", // A string with no type.
            "91d4ff00")) { // A wildcard.
      byte[] bytes = HexFormat.of().parseHex(list);
      byte[] asMapValue = HexFormat.of().parseHex("8101" + list);
      assertThat(put(client, KEY, ParticleType.LIST, bytes)).isEqualTo(ResultCode.PARAMETER_ERROR);
      assertThat(put(client, KEY, ParticleType.MAP, asMapValue))
          .isEqualTo(ResultCode.PARAMETER_ERROR);
    }
    assertThat(node.client().get(null, KEY).generation).isOne();

    List<Object> items = List.of(1, -70_000, "text", 2.5, true, new byte[3], List.of(List.of()));
    byte[] list = Packer.pack(List.of(items, Map.of("k", items)));
    byte[] map =
        Packer.pack(new TreeMap<>(Map.of("a", items, "b", Map.of(7, 8))), MapOrder.UNORDERED);
    Random random = new Random(1);
    List<Key> all = keys("mutants", 5000);
    List<byte[]> writes = new ArrayList<>();
    for (Key key : all) {
      boolean isList = random.nextBoolean();
      byte[] bytes = (isList ? list : map).clone();
      for (int changes = 1 + random.nextInt(2); changes > 0; changes--) {
        bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
      }
      writes.add(write(key, isList ? ParticleType.LIST : ParticleType.MAP, bytes));
    }
    client.sendInBackground(Frames.join(writes));
    Set<Key> accepted = new HashSet<>();
    for (Key key : all) {
      int code = client.read().code();
      assertThat(code).isIn(ResultCode.OK, ResultCode.PARAMETER_ERROR);
      if (code == ResultCode.OK) {
        accepted.add(key);
      }
    }
    assertThat(accepted.size()).isBetween(500, 4500);

    node.restart();
    Set<Key> scanned = new HashSet<>();
    node.client().scanAll(null, "test", "mutants", (key, record) -> scanned.add(key));
    assertThat(scanned).isEqualTo(accepted);
    assertThat(node.client().get(null, accepted.toArray(Key[]::new))).doesNotContainNull();
  }

  private static int put(RawClient client, Key key, int type, byte[] bytes) throws IOException {
    return client.send(write(key, type, bytes)).read().code();
  }

  private static byte[] write(Key key, int type, byte[] bytes) {
    return Frames.put(key, new Bin("v", new Value.BytesValue(bytes, type)));
  }

  private static List<Key> oneInEachSet(int first, int end) {
    return IntStream.range(first, end).mapToObj(i -> new Key("test", "set" + i, 0)).toList();
  }
}
