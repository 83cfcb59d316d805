package dev.ramjet.storage.simulation;

import static java.util.stream.IntStream.range;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ramjet.storage.ShardStats;
import dev.ramjet.storage.index.IndexMode;
import java.io.IOException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the record cache keeps, seen from outside the store. */
class CacheTest extends InEachIndexMode {
  private static final int HOT_KEYS = 20;
  private static final int KEYS = 1000;

  CacheTest(IndexMode mode) {
    super(mode);
  }

  /** The cache holds about a quarter of the records, and the hot ones are among them. */
  @BeforeEach
  void readTheHotKeys() throws IOException {
    machine.cacheBytes = 128 << 10;
    machine.addDevice(48);
    machine.start();
    client.putAll(range(0, KEYS), key -> "v".repeat(400));
    machine.stop();
    machine.start();
    assertThat(readsFor(range(0, HOT_KEYS))).isEqualTo(HOT_KEYS);
  }

  private long readsFor(IntStream keys) {
    long before = machine.total(ShardStats::deviceReads);
    client.getAll(keys);
    return machine.total(ShardStats::deviceReads) - before;
  }

  @Test
  void aScanDoesNotFlushIt() {
    assertThat(client.scan()).hasSize(KEYS);

    assertThat(readsFor(range(0, HOT_KEYS))).isZero();
  }

  @Test
  void recordsThatAreReadAgainOutlastThoseThatAreReadOnce() {
    long hotReads = 0;
    for (int cold = HOT_KEYS; cold + 70 <= KEYS; cold += 70) {
      hotReads += readsFor(range(0, HOT_KEYS));
      client.getAll(range(cold, cold + 70));
    }

    assertThat(hotReads).as("evicting in order of arrival would cost 60").isLessThan(HOT_KEYS);
    assertThat(readsFor(range(HOT_KEYS, HOT_KEYS + 70))).isEqualTo(70);
  }

  @Test
  void overwritesOfTheSameSizePushNothingOut() {
    for (int round = 0; round < KEYS / 2; round++) {
      client.put(0, "%400d".formatted(round));
    }

    assertThat(readsFor(range(0, HOT_KEYS))).isZero();
    assertThat(client.getAll(range(0, 2)))
        .containsExactly("%400d".formatted(KEYS / 2 - 1), "v".repeat(400));
  }

  @Test
  void aCachedRecordGoesWhenItIsReplacedDeletedOrTruncated() {
    client.put(0, "new");
    client.delete(1);
    assertThat(client.getAll(range(0, 2))).containsExactly("new", null);

    client.truncate("a");
    assertThat(client.getAll(range(0, HOT_KEYS))).containsOnlyNulls();
  }
}
