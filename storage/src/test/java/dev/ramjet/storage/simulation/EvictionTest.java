package dev.ramjet.storage.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ramjet.storage.ShardStats;
import dev.ramjet.storage.access.Outcome;
import dev.ramjet.storage.format.Digest;
import dev.ramjet.storage.index.IndexMemory;
import dev.ramjet.storage.index.IndexMode;
import dev.ramjet.storage.index.IndexShape;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a namespace that is a cache keeps, and what it gives up. */
class EvictionTest extends InEachIndexMode {
  private static final String VALUE = "v".repeat(500);

  /** About 4,300 records of {@link #VALUE}. */
  private static final int SEGMENTS = 120;

  EvictionTest(IndexMode mode) {
    super(mode);
  }

  private void start(int shardCount) throws IOException {
    machine.evicts = true;
    machine.shardCount = shardCount;
    machine.shape = new IndexShape(8, 64, 38);
    machine.addDevice(SEGMENTS);
    machine.start();
  }

  private void put(int first, int end, IntToLongFunction ttlSeconds) {
    for (int from = first; from < end; from += 100) {
      client.completeAll(
          IntStream.range(from, Math.min(end, from + 100)),
          key -> {
            long ttl = ttlSeconds.applyAsLong(key);
            return client.sendPut(key, "a", VALUE, ttl == 0 ? 0 : machine.nowSeconds() + ttl);
          });
    }
  }

  /** Reads keys as a client's request does. */
  private void read(int first, int end) {
    for (int key = first; key < end; key++) {
      Digest digest = Client.digest(key);
      machine.call(machine.store().shardOf(digest)).noteRead(digest);
    }
  }

  private long held(int first, int end) {
    return client.getAll(IntStream.range(first, end)).stream().filter(Objects::nonNull).count();
  }

  private double fullness() {
    return (double) machine.total(ShardStats::liveBytes) / machine.store().space(0).capacityBytes();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 3600})
  void amongEqualsWhatHasGoneUnreadLongestGoes(int ttlSeconds) throws IOException {
    start(2);
    put(0, 3000, _ -> ttlSeconds);
    read(0, 200);
    for (int first = 3000; first < 12_000; first += 1000) {
      read(200, 400);
      put(first, first + 1000, _ -> ttlSeconds);
      if (first == 5000) {
        assertThat(held(0, 200)).as("read after the others were written").isGreaterThan(190);
        assertThat(held(400, 1400)).as("the oldest that were never read").isLessThan(50);
      }
      machine.pass(Duration.ofSeconds(1));
      machine.settle();
    }
    assertThat(held(0, 200)).as("read once, long ago").isLessThan(25);
    assertThat(held(200, 400)).as("read all along").isEqualTo(200);
    assertThat(held(10_000, 12_000)).as("the newest").isEqualTo(2000);
    assertThat(fullness()).isBetween(0.85, 0.91);
  }

  @Test
  void aFewLargeRecordsThatExpireGoBeforeManySmallOnesThatDoNot() throws IOException {
    start(2);
    client.putAll(IntStream.range(0, 3000), _ -> "small");
    for (int key = 3000; key < 3100; key++) {
      client.complete(client.sendPut(key, "a", "x".repeat(150_000), machine.nowSeconds() + 600));
    }
    assertThat(held(0, 3000)).isEqualTo(3000);
    assertThat(held(3000, 3100)).isBetween(5L, 20L);
  }

  @Test
  void aRecordOfHalfTheDeviceGetsRoomAndOneThatCanNeverFitEvictsNothing() throws IOException {
    start(3);
    put(0, 6000, _ -> 0);
    machine.settle();
    long evicted = machine.store().evictedRecords();
    int capacityBytes = (int) machine.store().space(0).capacityBytes();

    assertThat(client.await(client.sendPut(-1, "x".repeat(capacityBytes + 40_000))))
        .isEqualTo(Outcome.DEVICE_FULL);
    assertThat(machine.store().evictedRecords()).isEqualTo(evicted);

    client.put(-1, "x".repeat(capacityBytes / 2));
    assertThat(client.get(-1)).hasSize(capacityBytes / 2);
  }

  @Test
  void aFullIndexEvictsAndNeverOutgrowsItsMemory() throws IOException {
    machine.indexMemory = new IndexMemory(mode, mode == IndexMode.RAM ? 18_000 : 500);
    start(2);
    for (int first = 0; first < 4000; first += 500) {
      client.putAll(IntStream.range(first, first + 500), _ -> "small");
      assertThat(machine.total(ShardStats::records)).isLessThanOrEqualTo(1000);
    }
    machine.settle();
    assertThat(machine.total(ShardStats::records)).isBetween(850L, 900L);
  }

  @Test
  void whatWasEvictedStaysGoneWhenTheIndexIsRebuilt() throws IOException {
    start(2);
    put(0, 6000, _ -> 0);
    machine.settle();
    List<String> before = client.getAll(IntStream.range(0, 6000));
    assertThat(before.stream().filter(Objects::isNull).count())
        .isEqualTo(machine.store().evictedRecords())
        .isGreaterThan(1000);

    machine.cutPower();
    machine.indexFolder.deleteAll();
    machine.evicts = false;
    machine.start();
    assertThat(client.getAll(IntStream.range(0, 6000))).isEqualTo(before);
  }
}
