package dev.ramjet.storage.simulation;

import static java.util.stream.IntStream.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeout;

import dev.ramjet.storage.Profiles;
import dev.ramjet.storage.ShardStats;
import dev.ramjet.storage.access.Change;
import dev.ramjet.storage.access.Operation;
import dev.ramjet.storage.access.Outcome;
import dev.ramjet.storage.compression.Compression;
import dev.ramjet.storage.device.FakeDevice;
import dev.ramjet.storage.format.Dictionary;
import dev.ramjet.storage.format.Digest;
import dev.ramjet.storage.format.Geometry;
import dev.ramjet.storage.format.StoredRecord;
import dev.ramjet.storage.inspection.Report;
import dev.ramjet.storage.inspection.Report.Finding;
import dev.ramjet.storage.support.NativeBuffer;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.IntFunction;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compressed records and their dictionaries, through changes of setting, crashes and damage. */
class CompressionTest {
  /** More than a round of training takes. */
  private static final int A_ROUND = 2100;

  private static final int SOME = 200;
  private static final int CROWD = 50_000;

  @AutoClose private final Machine machine = new Machine(new Random(1));
  private final Client client = new Client(machine);
  private final Map<Integer, String> written = new TreeMap<>();
  private FakeDevice device;

  @BeforeEach
  void addDevice() {
    machine.geometry = new Geometry(256 << 10);
    device = machine.addDevice(32);
  }

  private void start(Compression compression) throws IOException {
    machine.compression = compression;
    machine.start();
  }

  private void restart(Compression compression) throws IOException {
    machine.stop();
    start(compression);
  }

  /** Writes new keys, and returns the space that they take. */
  private long add(int count, IntFunction<String> value) {
    long before = machine.total(ShardStats::liveBytes);
    int first = written.size();
    range(first, first + count).forEach(key -> written.put(key, value.apply(key)));
    client.putAll(range(first, first + count), written::get);
    return machine.total(ShardStats::liveBytes) - before;
  }

  private void train(IntFunction<String> value) {
    add(A_ROUND, value);
    machine.settle();
  }

  /** Nothing like a profile. */
  private static String order(int key) {
    return "<order number=%d><sku>%d</sku><state>awaiting-payment</state><carrier>post</carrier>"
        .formatted(key, key * 7919 % 1000);
  }

  private void assertAllAreRead() {
    List<String> expected = List.copyOf(written.values());
    assertThat(client.getAll(range(0, written.size()))).isEqualTo(expected);
    assertThat(client.scan().stream().sorted().toList())
        .isEqualTo(expected.stream().sorted().toList());
  }

  @Test
  void everyFormIsReadUnderEverySettingFromTheDevicesAlone() throws IOException {
    machine.shardCount = 2;
    start(Compression.ZSTD);
    train(Profiles::of);
    for (Compression compression : Compression.values()) {
      restart(compression);
      add(SOME, Profiles::of);
      add(1, key -> range(0, 2000).mapToObj(Profiles::of).toList().toString());
      add(1, key -> "x".repeat(20_000));
      add(1, key -> "");
      assertThat(machine.total(ShardStats::savedBytes) > 0)
          .isEqualTo(compression != Compression.NONE);
    }
    for (Compression compression : Compression.values()) {
      machine.cutPower();
      machine.indexFolder.deleteAll();
      machine.cacheBytes = compression == Compression.LZ4 ? 300 << 10 : 0;
      start(compression);
      assertAllAreRead();
    }
  }

  @Test
  void profilesTakeLessThanHalfTheSpaceOnceThereIsADictionary() throws IOException {
    start(Compression.NONE);
    long plainBytes = add(SOME, Profiles::of);
    restart(Compression.ZSTD);
    assertThat(add(SOME, Profiles::of)).isBetween(plainBytes / 2, plainBytes);

    train(Profiles::of);

    assertThat(add(SOME, Profiles::of)).isLessThan(plainBytes / 2);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void noRecordUsesADictionaryUntilBothItsCopiesAreFlushed(int heldCopy) throws IOException {
    start(Compression.ZSTD);
    machine.disk.hold(write -> write.position() == Dictionary.positionOf(0, heldCopy));
    train(Profiles::of);
    add(SOME, Profiles::of);
    machine.cutPower();
    device.flipBit((int) Dictionary.positionOf(0, 1 - heldCopy) + 100);

    start(Compression.ZSTD);

    assertAllAreRead();
  }

  @Test
  void aStartCompletesADictionaryThatACrashLeftWithOneCopy() throws IOException {
    start(Compression.ZSTD);
    machine.disk.hold(write -> write.position() == Dictionary.positionOf(0, 1));
    train(Profiles::of);
    machine.cutPower();
    start(Compression.ZSTD);
    assertThat(machine.store().dictionaries()).isOne();
    add(SOME, Profiles::of);
    machine.cutPower();
    device.flipBit((int) Dictionary.positionOf(0, 0) + 100);

    start(Compression.NONE);

    assertAllAreRead();
  }

  @Test
  void aFailedWriteOfADictionaryStopsTheNamespace() throws IOException {
    start(Compression.ZSTD);
    machine.disk.hold(write -> write.position() == Dictionary.positionOf(0, 0));
    train(Profiles::of);

    device.failWrites(1);
    machine.disk.hold(_ -> false);
    machine.runUntilIdle();

    assertThat(machine.store().failure()).contains("a write to device.0 failed");
    assertThat(machine.store().dictionaries()).isZero();
  }

  @Test
  void damageToOneCopyAndThenToTheOtherCostsNothing() throws IOException {
    start(Compression.ZSTD);
    train(Profiles::of);
    add(SOME, Profiles::of);
    machine.stop();

    device.spoil((int) Dictionary.positionOf(0, 1) + 5000);
    assertThat(InspectionTest.inspect(machine).findings())
        .singleElement()
        .matches(finding -> !finding.costsData() && finding.what().contains("a start mends it"));
    start(Compression.NONE);
    machine.stop();
    device.flipBit((int) Dictionary.positionOf(0, 0) + 100);
    start(Compression.NONE);

    assertAllAreRead();
  }

  @Test
  void recordsWhoseDictionaryIsLostAreDamagedThoughAnotherTakesItsSlot() throws IOException {
    start(Compression.ZSTD);
    train(Profiles::of);
    add(SOME, Profiles::of);
    machine.stop();
    for (int copy = 0; copy < Dictionary.COPIES; copy++) {
      device.spoil((int) Dictionary.positionOf(0, copy));
    }
    range(A_ROUND, A_ROUND + SOME).forEach(key -> written.put(key, Client.DAMAGED));

    Report report = InspectionTest.inspect(machine);
    start(Compression.ZSTD);
    train(Profiles::of);

    assertThat(report.findings().stream().filter(Finding::costsData).map(Finding::what))
        .hasSize(SOME)
        .containsOnly("the record has lost its compression dictionary");
    assertThat(machine.store().dictionaries()).isOne();
    assertAllAreRead();
    assertThat(machine.total(ShardStats::damagedReads)).isPositive();
    client.put(A_ROUND, "replaced");
    assertThat(client.get(A_ROUND)).isEqualTo("replaced");
  }

  @Test
  void aNewKindOfRecordGetsANewDictionaryAndAKnownKindItsOldOne() throws IOException {
    start(Compression.ZSTD);
    train(Profiles::of);
    long profileBytes = add(SOME, Profiles::of);
    restart(Compression.ZSTD);
    train(CompressionTest::order);
    add(SOME, CompressionTest::order);
    restart(Compression.ZSTD);
    train(Profiles::of);

    assertThat(machine.store().dictionaries()).isEqualTo(2);
    assertThat(add(SOME, Profiles::of)).isLessThan(profileBytes * 11 / 10);
    assertAllAreRead();
  }

  @Test
  void onceTheLastSlotIsTakenNoneIsAdded() throws IOException {
    start(Compression.ZSTD);
    long storeId = machine.store().superblock().identity().storeId();
    machine.stop();
    try (NativeBuffer slot = new NativeBuffer(Dictionary.SLOT_BYTES)) {
      new Dictionary(new byte[100]).write(slot, Dictionary.SLOTS - 1, storeId);
      device.write(Dictionary.positionOf(Dictionary.SLOTS - 1, 0), slot, 0, slot.capacity());
    }
    start(Compression.ZSTD);

    train(Profiles::of);
    add(SOME, Profiles::of);

    assertThat(machine.store().dictionaries()).isOne();
    assertAllAreRead();
  }

  @Test
  void randomBytesStayPlainAndTeachNothingAndLaterRecordsAreCompressedAgain() throws IOException {
    start(Compression.ZSTD);
    Random random = new Random(1);
    client.completeAll(
        range(-A_ROUND, 0),
        key -> {
          byte[] body = new byte[500];
          random.nextBytes(body);
          return client.send(
              key, change -> change.store(Client.bytes(""), new UnsafeBuffer(body), 1, 0));
        });
    machine.settle();
    assertThat(machine.total(ShardStats::savedBytes)).isZero();
    assertThat(machine.store().dictionaries()).isZero();

    add(SOME, _ -> "x".repeat(500));

    assertThat(add(SOME, _ -> "x".repeat(500))).isLessThan(SOME * 200L);
  }

  /** Scans and exports take their windows by stored bytes. */
  @Test
  void noRecordIsStoredInLessThanASixteenthOfItsSize() throws IOException {
    start(Compression.ZSTD);

    assertThat(add(1, _ -> "x".repeat(1 << 20))).isBetween(1L << 16, 1L << 17);
    assertAllAreRead();
  }

  @Test
  void theCacheHoldsWhatWasWrittenAndWhatWasRead() throws IOException {
    machine.cacheBytes = 1 << 20;
    start(Compression.LZ4);
    add(SOME, key -> order(key).repeat(5));
    assertAllAreRead();
    assertThat(machine.total(ShardStats::deviceReads)).isZero();

    restart(Compression.LZ4);
    assertAllAreRead();
    assertAllAreRead();
    assertThat(machine.total(ShardStats::deviceReads)).isEqualTo(SOME);
  }

  /** Decompressing it for each of them would hold the shard for minutes. */
  @Test
  void aCrowdThatWaitsForOneLargeRecordSharesItsDecompression() throws IOException {
    start(Compression.ZSTD);
    add(1, _ -> range(0, 4000).mapToObj(Profiles::of).toList().toString());
    List<Integer> lengths = new ArrayList<>();
    Operation read =
        new Operation() {
          @Override
          public Digest key() {
            return Client.digest(0);
          }

          @Override
          public void decide(StoredRecord current, Change change) {
            lengths.add(current.body().capacity());
          }

          @Override
          public void finish(Outcome outcome) {}
        };

    range(0, CROWD).forEach(_ -> machine.call(0).execute(read));
    assertTimeout(Duration.ofSeconds(20), machine::runUntilIdle);

    assertThat(lengths).hasSize(CROWD).containsOnly(Client.bytes(written.get(0)).capacity());
    assertAllAreRead();
  }

  @Test
  void soDoCrowdsThatTakeTurnsAtTwoThatAreNotFlushedYet() throws IOException {
    start(Compression.ZSTD);
    add(1, Profiles::of);
    String large = range(0, 200).mapToObj(Profiles::of).toList().toString();
    client.sendPut(1, large);
    client.sendPut(2, large);

    assertThat(client.getAll(range(0, 20).map(turn -> 1 + turn % 2))).containsOnly(large);
    assertThat(machine.total(ShardStats::deviceReads)).as("one shared read of each").isEqualTo(2);
  }

  /** A primary forbids growth for the sake of a full copy, which may not compress. */
  @Test
  void aRecordThatMayNotGrowCannotGrowByCompressingWell() throws IOException {
    start(Compression.NONE);
    add(2, _ -> "x".repeat(1000));
    restart(Compression.LZ4);

    assertThat(replaceWithoutGrowth(0, "y".repeat(1000))).isEqualTo(Outcome.OK);
    assertThat(replaceWithoutGrowth(1, "y".repeat(10_000))).isEqualTo(Outcome.DEVICE_FULL);
  }

  private Outcome replaceWithoutGrowth(int key, String value) {
    return client.await(
        client.send(
            key,
            change -> {
              change.store(Client.bytes("a"), Client.bytes(value), 1, 0);
              change.forbidGrowth();
            }));
  }

  /** That is how a primary repairs its copies. */
  @Test
  void aFullDeviceTakesAVersionAgainThoughItIsNoLongerCompressed() throws IOException {
    start(Compression.LZ4);
    add(1, _ -> "x".repeat(100_000));
    restart(Compression.NONE);
    for (int key = -1; client.await(client.sendPut(key, "f".repeat(20_000))) == Outcome.OK; ) {
      key--;
    }

    client.complete(client.sendRepeat(0));

    assertThat(client.get(0)).isEqualTo(written.get(0));
  }
}
