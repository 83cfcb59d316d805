package dev.ramjet.client;

import static dev.ramjet.client.Clients.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ramjet.server.testing.Scrape;
import dev.ramjet.server.testing.TestNode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;

/** Each call, against a healthy node. */
class RecordCallsTest {
  private static final WriteOptions WRITE = WriteOptions.defaults();

  @AutoClose static final TestNode node = new TestNode();
  @AutoClose static RamjetClient client;
  private Key key;

  @BeforeAll
  static void connect() {
    node.start();
    client = RamjetClient.connect(Clients.optionsFor(node.clientAddress()));
  }

  @BeforeEach
  void chooseKey(TestInfo test) {
    key = Key.of("test", "calls", test.getDisplayName());
  }

  @Test
  void putMergesBinsAndNullRemovesOne() {
    assertThat(client.get(key)).isEmpty();
    assertThat(client.put(key, Bins.of("a", 1, "b", "two"))).isEqualTo(1);
    assertThat(client.put(key, Bins.of("a", null, "c", 3.0))).isEqualTo(2);

    StoredRecord record = client.get(key).orElseThrow();

    assertThat(record.toMap()).isEqualTo(Map.of("b", "two", "c", 3.0));
    assertThat(record.generation()).isEqualTo(2);
    assertThat(record.expiresAt()).isEmpty();
  }

  @Test
  void readsSomeBinsOrNone() {
    client.put(key, Bins.of("a", 1, "b", 2));

    assertThat(client.get(key, ReadOptions.defaults().withBins("b", "z")).orElseThrow().bins())
        .isEqualTo(Bins.of("b", 2));
    StoredRecord header = client.get(key, ReadOptions.defaults().withBins()).orElseThrow();
    assertThat(header.bins().isEmpty()).isTrue();
    assertThat(header.generation()).isEqualTo(1);
  }

  @Test
  void existsTouchAndDeleteSayWhetherThereWasARecord() {
    assertThat(List.of(client.exists(key), client.touch(key), client.delete(key)))
        .containsOnly(false);
    client.put(key, Bins.of("a", 1));
    assertThat(List.of(client.exists(key), client.touch(key), client.delete(key)))
        .containsOnly(true);
    assertThat(client.exists(key)).isFalse();
  }

  @Test
  void ttlIsSetKeptAndLifted() {
    Instant before = Instant.now();
    client.put(key, Bins.of("a", 1), WRITE.withTtl(Duration.ofHours(1)));
    Instant expiry = client.get(key).orElseThrow().expiresAt().orElseThrow();
    assertThat(expiry).isBetween(before.plusSeconds(3598), Instant.now().plusSeconds(3601));

    client.put(key, Bins.of("a", 2), WRITE.keepingExpiry());
    // A read with write options must not take the TTL for a read-touch percentage.
    assertThat(
            client
                .operate(key, List.of(Operation.get("a")), WRITE.withTtl(Duration.ofDays(9)))
                .expiresAt())
        .contains(expiry);

    client.touch(key, WRITE.neverExpiring());
    assertThat(client.get(key).orElseThrow().expiresAt()).isEmpty();
  }

  @Test
  void writeModesRespectWhatIsThere() {
    Bins bins = Bins.of("a", 1);
    assertFails(
        ErrorCode.KEY_NOT_FOUND,
        () -> client.put(key, bins, WRITE.withMode(WriteMode.UPDATE_ONLY)));
    assertFails(
        ErrorCode.KEY_NOT_FOUND,
        () -> client.put(key, bins, WRITE.withMode(WriteMode.REPLACE_ONLY)));
    client.put(key, bins, WRITE.withMode(WriteMode.CREATE_ONLY));
    assertFails(
        ErrorCode.KEY_EXISTS, () -> client.put(key, bins, WRITE.withMode(WriteMode.CREATE_ONLY)));

    client.put(key, Bins.of("b", 2, "c", null), WRITE.withMode(WriteMode.REPLACE));

    assertThat(client.get(key).orElseThrow().bins()).isEqualTo(Bins.of("b", 2));
  }

  @Test
  void operationsRunInOrderAndReturnWhatTheyRead() {
    StoredRecord results =
        client.operate(
            key,
            Operation.add("n", 5),
            Operation.get("n"),
            Operation.add("n", -7),
            Operation.get("n"),
            Operation.add("x", 0.5),
            Operation.put("s", "b"),
            Operation.append("s", "c"),
            Operation.prepend("s", "a"),
            Operation.append("raw", new byte[] {2}),
            Operation.prepend("raw", new byte[] {1}));

    assertThat(results.results("n")).containsExactly(5L, -2L);
    assertThat(results.getLong("n")).isEqualTo(-2);
    assertThat(client.add(key, "n", 12)).isEqualTo(10);
    assertThat(client.operate(key, Operation.getAll(), Operation.delete()).bins())
        .isEqualTo(Bins.of("n", 10, "x", 0.5, "s", "abc").with("raw", new byte[] {1, 2}));
    assertFails(ErrorCode.KEY_NOT_FOUND, () -> client.operate(key, Operation.get("n")));
  }

  @Test
  void compareAndSetWritesOnlyOverTheExpectedGeneration() {
    assertThat(client.compareAndSet(key, 1, Bins.of("v", "early"))).isFalse();
    assertThat(client.compareAndSet(key, 0, Bins.of("v", "first"))).isTrue();
    assertThat(client.compareAndSet(key, 0, Bins.of("v", "again"))).isFalse();
    assertThat(client.compareAndSet(key, 1, Bins.of("v", "second"))).isTrue();
    assertFails(ErrorCode.GENERATION_MISMATCH, () -> client.delete(key, WRITE.ifGeneration(1)));

    assertThat(client.get(key).orElseThrow().getString("v")).isEqualTo("second");
  }

  @Test
  void contendedUpdatesLoseNothing() {
    List<CompletableFuture<?>> updates = new ArrayList<>();
    try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      for (int i = 0; i < 25; i++) {
        updates.add(client.async().update(key, RecordCallsTest::increment));
        updates.add(
            CompletableFuture.runAsync(
                () -> client.update(key, RecordCallsTest::increment), threads));
      }
    }
    updates.forEach(CompletableFuture::join);

    assertThat(client.update(key, RecordCallsTest::increment).orElseThrow().getLong("n"))
        .isEqualTo(51);
  }

  private static Bins increment(Optional<StoredRecord> current) {
    return Bins.of("n", current.map(record -> record.getLong("n")).orElse(0L) + 1);
  }

  @Test
  void updateMayWriteNothingDeleteOrThrow() {
    assertThat(client.update(key, current -> Bins.of())).isEmpty();
    client.put(key, Bins.of("n", 1));
    assertThat(client.async().update(key, current -> Bins.of()).join().orElseThrow().generation())
        .isEqualTo(1);
    var thrown = new IllegalStateException("the application's own");
    Function<Optional<StoredRecord>, Bins> throwing =
        current -> {
          throw thrown;
        };
    assertThatThrownBy(() -> client.update(key, throwing)).isSameAs(thrown);
    assertThatThrownBy(() -> client.async().update(key, throwing).join()).cause().isSameAs(thrown);

    assertThat(client.update(key, current -> Bins.of("n", null))).isEmpty();
    assertThat(client.exists(key)).isFalse();
  }

  @Test
  void updateThatAlwaysLosesEndsAtItsDeadline() {
    WriteOptions brief = WRITE.withTimeout(Duration.ofMillis(200));

    assertThatThrownBy(
            () -> client.update(key, current -> Bins.of("n", -client.add(key, "n", 1)), brief))
        .isInstanceOfSatisfying(
            RamjetException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.TIMEOUT));
    assertThat(client.get(key).orElseThrow().getLong("n")).isPositive();
  }

  @Test
  void batchReadAnswersStoredAbsentAndRepeatedKeysInRequestOrder() {
    client.batch(
        IntStream.range(0, 250)
            .mapToObj(i -> BatchEntry.put(Key.of("test", "batch", i), Bins.of("i", i)))
            .toList());
    List<Integer> numbers =
        new ArrayList<>(IntStream.range(0, 300).map(i -> i % 290).boxed().toList());
    Collections.shuffle(numbers, new Random(1));
    List<Key> keys = numbers.stream().map(i -> Key.of("test", "batch", i)).toList();

    List<BatchResult> results = client.getAll(keys);

    assertThat(results).map(BatchResult::key).isEqualTo(keys);
    assertThat(results)
        .map(result -> result.record().map(record -> record.get("i", int.class)))
        .isEqualTo(numbers.stream().map(i -> Optional.of(i).filter(n -> n < 250)).toList());
    assertThat(client.getAll(List.of())).isEmpty();
  }

  @Test
  void batchEntriesRunInOrderAndFailAlone() {
    List<BatchResult> results =
        client.batch(
            List.of(
                BatchEntry.put(key, Bins.of("s", "text")),
                BatchEntry.operate(key, Operation.add("s", 1)),
                BatchEntry.get(Key.of("nowhere", "", 1)),
                BatchEntry.get(key),
                BatchEntry.delete(key),
                BatchEntry.delete(key)));

    assertThat(results.get(0).record().orElseThrow().generation()).isEqualTo(1);
    assertFails(ErrorCode.BIN_TYPE, results.get(1)::record);
    assertFails(ErrorCode.NO_SUCH_NAMESPACE, results.get(2)::record);
    assertThat(results.get(3).record().orElseThrow().getString("s")).isEqualTo("text");
    assertThat(results.get(4).record()).isPresent();
    assertThat(results.get(5).record()).isEmpty();
  }

  @Test
  void futuresOnOneKeyTakeEffectInOrderFromTheFirstMoment() {
    try (RamjetClient fresh = RamjetClient.connect(Clients.optionsFor(node.clientAddress()))) {
      List<CompletableFuture<Long>> sums =
          IntStream.range(0, 4000)
              .mapToObj(i -> fresh.async().add(Key.of("test", "ordered", i % 8), "n", 1))
              .toList();

      assertThat(sums)
          .map(CompletableFuture::join)
          .isEqualTo(IntStream.range(0, 4000).mapToObj(i -> i / 8 + 1L).toList());
    }
  }

  @Test
  void largeRecordsTravelAndLargerOnesAreRefused() {
    byte[] large = new byte[5 << 20];
    new Random(1).nextBytes(large);
    client.put(key, Bins.of("v", large));

    assertThat(client.getAll(Collections.nCopies(6, key)))
        .allMatch(each -> Arrays.equals(each.record().orElseThrow().getBytes("v"), large));
    assertFails(ErrorCode.RECORD_TOO_BIG, () -> client.put(key, Bins.of("w", large)));
    assertFails(ErrorCode.RECORD_TOO_BIG, () -> client.put(key, Bins.of("v", new byte[65 << 20])))
        .hasMessageContaining("68157449 bytes");
  }

  @Test
  void errorSaysWhatFailedWhereAndWhyWithTheCallersStack() {
    Key odd = Key.of("test", "calls", "line\nbreak");
    client.put(odd, Bins.of("s", "text"));

    assertFails(ErrorCode.BIN_TYPE, () -> client.add(odd, "s", 1))
        .hasMessage(
            "operate of test/calls/\"line\\u000abreak\" on node %s at %s failed: an add, append or"
                + " prepend does not fit its bin's type (result 12)",
            node.info("node"), Clients.seed(node.clientAddress()))
        .hasStackTraceContaining("RamjetClient.add");
    assertFails(ErrorCode.NO_SUCH_NAMESPACE, () -> client.get(Key.of("tset", "calls", 1)))
        .hasMessage("get of tset/calls/1 failed: there is no such namespace; the cluster has test");
  }

  @Test
  void badArgumentsThrowBeforeAnythingIsSent() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> client.async().put(key, Bins.of()).join())
        .withMessageContaining("delete it");
    assertThatIllegalArgumentException().isThrownBy(() -> client.operate(key));
    assertThatIllegalArgumentException()
        .isThrownBy(
            () -> client.operate(key, Collections.nCopies(65_536, Operation.touch()), WRITE))
        .withMessageContaining("at most 65534");
    assertThatIllegalArgumentException().isThrownBy(() -> Key.of("test", "s".repeat(64), 1));
    assertThatIllegalArgumentException().isThrownBy(() -> WRITE.withTtl(Duration.ZERO));
    assertThatIllegalArgumentException().isThrownBy(() -> WRITE.withTtl(Duration.ofDays(3651)));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> WRITE.withTimeout(Duration.ofSeconds(-1)));
    assertThatIllegalArgumentException().isThrownBy(() -> WRITE.ifGeneration(-1));
    assertThatIllegalArgumentException().isThrownBy(() -> RamjetClient.connect("a:1,b:2"));
    assertThatIllegalArgumentException().isThrownBy(() -> RamjetClient.connect("a:65536"));
    assertThat(client.stats().pendingCalls()).isZero();
  }

  @Test
  void observerHearsOfEachCallAndCannotHarmIt() {
    List<CallObserver.Event> events = new CopyOnWriteArrayList<>();
    CallObserver faulty =
        event -> {
          events.add(event);
          throw new IllegalStateException("a faulty observer");
        };
    try (RamjetClient observed =
        RamjetClient.connect(Clients.optionsFor(node.clientAddress()).withObserver(faulty))) {
      observed.get(key);
      observed.put(key, Bins.of("s", "text"));
      assertFails(ErrorCode.BIN_TYPE, () -> observed.add(key, "s", 1));
      try (var none = observed.scan("test", "empty")) {
        assertThat(none).isEmpty();
      }
    }

    assertThat(events)
        .map(event -> event.operation() + event.error().map(e -> " " + e.code()).orElse(""))
        .containsExactly("get", "put", "operate BIN_TYPE", "scan");
    assertThat(events)
        .allMatch(event ->
            event.attempts() == 1 && event.node().isPresent() && event.duration().isPositive());
  }

  @Test
  void callsWithBatchPriorityDoTheSameAndAreCountedAsBatchWork() {
    ReadOptions read = ReadOptions.defaults().withBatchPriority().withBins("n");
    WriteOptions write = WRITE.withBatchPriority().storingKey();
    assertRunsAsBatch(() -> client.put(key, Bins.of("n", 1), write));
    assertRunsAsBatch(() -> assertThat(client.get(key, read).orElseThrow().get("n")).isEqualTo(1L));
    assertRunsAsBatch(() -> assertThat(client.exists(key, read)).isTrue());
    assertRunsAsBatch(() -> client.operate(key, List.of(Operation.get("n")), write));
    double before = batchSeconds();
    client.get(key);
    assertThat(batchSeconds()).isEqualTo(before);
  }

  private static void assertRunsAsBatch(Runnable call) {
    double before = batchSeconds();
    call.run();
    assertThat(batchSeconds()).isGreaterThan(before);
  }

  private static double batchSeconds() {
    return Scrape.of(node).sum("background_seconds_total", "priority=batch");
  }
}
