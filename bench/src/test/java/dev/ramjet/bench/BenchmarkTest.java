package dev.ramjet.bench;

import static dev.ramjet.bench.workload.Operation.READ;
import static dev.ramjet.bench.workload.Operation.WRITE;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.aerospike.client.Bin;
import com.aerospike.client.Key;
import dev.ramjet.bench.driver.ClientKind;
import dev.ramjet.bench.driver.Driver;
import dev.ramjet.bench.driver.Target;
import dev.ramjet.bench.workload.Distribution;
import dev.ramjet.bench.workload.Load;
import dev.ramjet.bench.workload.Mix;
import dev.ramjet.bench.workload.Workload;
import dev.ramjet.client.SecurityOptions;
import dev.ramjet.server.testing.TestNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.random.RandomGenerator;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(120)
class BenchmarkTest {
  private static final int KEYS = 50;
  private static final int VALUE_BYTES = 100;
  private static final long STALL_MILLIS = 600;
  private static final TestNode NODE = new TestNode();
  private static int sets;

  private final String set = "set" + sets++;
  private final List<Double> progress = new ArrayList<>();

  @BeforeAll
  static void start() {
    NODE.start();
  }

  @AfterAll
  static void close() {
    NODE.close();
  }

  @ParameterizedTest
  @EnumSource(ClientKind.class)
  void everyClientLoadsEachKeyOnceAndReadsItBack(ClientKind client) throws Exception {
    Result load = run(new Load(KEYS), client, closedLoop(8));
    assertThat(load.problems()).isEmpty();
    assertThat(load.calls()).isEqualTo(KEYS);
    for (int key = 0; key < KEYS; key++) {
      assertThat(NODE.client().get(null, key(key)).generation).isEqualTo(1);
    }
    assertThat(NODE.client().exists(null, key(KEYS))).isFalse();

    Result mixed = run(counted(mix(KEYS, 50), 200), client, closedLoop(8));
    assertThat(mixed.problems()).isEmpty();
    assertThat(mixed.latencyNanos()).containsOnlyKeys(READ, WRITE);
    long generations = 0;
    for (int key = 0; key < KEYS; key++) {
      generations += NODE.client().get(null, key(key)).generation;
    }
    assertThat(mixed.latencyNanos().get(WRITE).getTotalCount()).isEqualTo(generations - KEYS);
  }

  @ParameterizedTest
  @EnumSource(ClientKind.class)
  void oneWrongBitIsNoticed(ClientKind client) throws Exception {
    run(new Load(1), ClientKind.RAMJET, closedLoop(1));
    byte[] value = (byte[]) NODE.client().get(null, key(0)).getValue(Driver.BIN);
    value[VALUE_BYTES - 1] ^= 1;
    NODE.client().put(null, key(0), new Bin(Driver.BIN, value));

    Result result = run(counted(mix(1, 100), 1), client, closedLoop(1));

    assertThat(result.calls()).isZero();
    assertThat(result.problems()).containsOnlyKeys(Problem.WRONG);
    assertThat(result.problems().get(Problem.WRONG).first()).contains("key 0");
  }

  @Test
  void missingRecordsEndATrialInItsWarmUp() throws Exception {
    var hours = Duration.ofHours(1);
    var settings = new Settings(VALUE_BYTES, 2, OptionalInt.empty(), hours, hours);

    assertThat(run(mix(KEYS, 100), ClientKind.RAMJET, settings).problems())
        .containsOnlyKeys(Problem.MISSING);
  }

  @ParameterizedTest
  @EnumSource(names = {"RAMJET", "RAMJET_BLOCKING", "STOCK_BLOCKING", "STOCK_NETTY"})
  void aLoadGivesUpWhenItsWritesAreRefused(ClientKind client) throws Exception {
    var tooLarge = new Settings(9 << 20, 1, OptionalInt.empty(), Duration.ZERO, Duration.ZERO);
    Result result = run(new Load(1_000_000), client, tooLarge);

    assertThat(result.calls()).isZero();
    assertThat(result.problems()).containsOnlyKeys(Problem.FAILED);
  }

  @ParameterizedTest
  @EnumSource(names = {"RAMJET", "STOCK_BLOCKING"})
  void aFixedRateChargesAStallToEveryCallThatItDelays(ClientKind client) throws Exception {
    var rate = new Settings(VALUE_BYTES, 1, OptionalInt.of(50), Duration.ZERO, Duration.ZERO);
    Result result = run(stalling(new Load(55)), client, rate);

    // One call was in flight, and 15 were due in the first half of the stall.
    Histogram latency = result.latencyNanos().get(WRITE);
    long halfTheStall = MILLISECONDS.toNanos(STALL_MILLIS / 2);
    assertThat(latency.getCountBetweenValues(halfTheStall, latency.getMaxValue()))
        .isGreaterThanOrEqualTo(15);
    assertThat(result.calls()).isEqualTo(55);
    assertThat(result.elapsed()).isGreaterThanOrEqualTo(Duration.ofMillis(54 * 20));
    assertThat(progress).isNotEmpty().allMatch(done -> done >= 0 && done <= 1);
  }

  /** The node's disk stops as the first call is chosen. */
  private static Workload stalling(Workload workload) {
    var begun = new AtomicBoolean();
    return guarded(
        workload,
        workload.calls().orElseThrow(),
        () -> {
          if (!begun.getAndSet(true)) {
            NODE.devices().holdWrites();
            CompletableFuture.delayedExecutor(STALL_MILLIS, MILLISECONDS)
                .execute(NODE.devices()::heal);
          }
          return true;
        });
  }

  /** A set number of calls, so that a slow machine makes as many as a fast one. */
  private static Workload counted(Workload workload, long calls) {
    var left = new AtomicLong(calls);
    return guarded(workload, calls, () -> left.getAndDecrement() > 0);
  }

  private static Workload guarded(Workload workload, long calls, BooleanSupplier goesOn) {
    return new Workload() {
      @Override
      public String name() {
        return workload.name();
      }

      @Override
      public OptionalLong calls() {
        return OptionalLong.of(calls);
      }

      @Override
      public Script newScript(RandomGenerator random) {
        Script script = workload.newScript(random);
        return request -> goesOn.getAsBoolean() && script.next(request);
      }
    };
  }

  private static Workload mix(int keys, int readPercent) {
    return new Mix("mixed", keys, Distribution.ZIPFIAN, readPercent);
  }

  private static Settings closedLoop(int concurrency) {
    return new Settings(
        VALUE_BYTES, concurrency, OptionalInt.empty(), Duration.ZERO, Duration.ZERO);
  }

  private Key key(long number) {
    return new Key("test", set, number);
  }

  private Result run(Workload workload, ClientKind client, Settings settings) throws Exception {
    var target =
        new Target(
            TestNode.HOST + ":" + NODE.clientAddress().getPort(),
            SecurityOptions.none(),
            "test",
            set);
    return new Benchmark(settings, (trial, stage, done, rate) -> progress.add(done))
        .run(new Trial(workload, client, target, Optional.empty()));
  }
}
