package dev.ramjet.server;

import static dev.ramjet.server.testing.Records.everySecond;
import static dev.ramjet.server.testing.Records.keys;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.aerospike.client.Key;
import com.aerospike.client.ResultCode;
import dev.ramjet.server.testing.Await;
import dev.ramjet.server.testing.IndexSetup;
import dev.ramjet.server.testing.Records;
import dev.ramjet.server.testing.Scrape;
import dev.ramjet.server.testing.TestNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A namespace whose devices or index memory are nearly or wholly full. */
class CapacityTest {
  private static final int MIB = 1 << 20;
  private static final int FIXED_INDEX_BYTES = 16 * MIB;

  @AutoClose final TestNode node = new TestNode();

  private final Records records = new Records(node);

  @ParameterizedTest
  @EnumSource
  void aFullDeviceServesAndTakesWritesAgainOnceSpaceIsFreed(IndexSetup index) {
    node.use(index);
    node.start("[namespace.test]\ndevices = [{ path = 'a.dat', size = '64MiB' }]");
    List<Key> stored = fill("first", 1 << 10);
    assertThat(stored.size()).isGreaterThan(45_000);
    assertThat(node.log()).anyMatch(line -> line.matches(".*a\\.dat refused.*devices are full.*"));
    awaitStatus("its devices are 100% full");
    assertThat(Scrape.of(node).sum("fullness_ratio")).isBetween(0.999, 1.0);
    node.restart();
    records.verify();

    records.delete(everySecond(stored, 0));
    awaitRoomThenPut(keys("second", 10_000));
    fill("third", 1 << 10);
    records.truncate("first");
    awaitRoomThenPut(keys("fourth", 10_000));

    node.killAndRestart();
    records.verify();
  }

  @Test
  void overwritesOnADeviceFourFifthsFullAreNeverRefusedAndCostUnderFourBytesForOne() {
    int recordBytes = 4 << 10;
    node.start("[namespace.test]\ndevices = [{ path = 'a.dat', size = '128MiB' }]");
    List<Key> all = keys("s", 128 * MIB / 5 * 4 / recordBytes);
    records.put(all, recordBytes);
    double writtenBefore = writtenBytes();
    double sentBefore = Scrape.of(node).sum("stored_bytes_total");

    records.put(
        new Random(1).ints(384 * MIB / recordBytes, 0, all.size()).mapToObj(all::get).toList(),
        recordBytes);

    Scrape scrape = Scrape.of(node);
    double sentBytes = scrape.sum("stored_bytes_total") - sentBefore;
    assertThat((writtenBytes() - writtenBefore) / sentBytes).isStrictlyBetween(1.0, 4.0);
    assertThat(scrape.sum("write_amplification_ratio")).isStrictlyBetween(1.5, 4.0);
    assertThat(scrape.sum("cleaner_copied_bytes_total")).isBetween(sentBytes / 2, 3 * sentBytes);
    assertThat(scrape.pacedSeconds("cleaner")).isPositive();
    records.verify();
  }

  private void awaitStatus(String warning) {
    Await.until(warning, () -> node.info("ramjet-status").contains(warning));
  }

  private double writtenBytes() {
    Scrape scrape = Scrape.of(node);
    return scrape.sum("device_written_bytes_total") + scrape.sum("index_written_bytes_total");
  }

  @Test
  void aFullIndexRefusesOnlyNewKeys() {
    node.start(withIndexMemory(1760));
    List<Key> all = keys("s", 200_000);
    assertThat(Set.copyOf(records.tryPut(all, 100))).containsOnly(ResultCode.SERVER_MEM_ERROR);
    List<Key> stored = all.stream().filter(records::holds).toList();
    assertThat(stored.size()).isBetween(95_000, 105_000);
    assertThat(node.log()).anyMatch(line -> line.contains("raise index-memory"));
    assertThat(Scrape.of(node).sum("fullness_ratio")).isBetween(0.999, 1.0);
    assertThat(node.figure("index_used_bytes"))
        .isLessThanOrEqualTo((1760 << 10) + FIXED_INDEX_BYTES);

    records.put(stored.subList(10_000, 20_000), 200);
    records.delete(stored.subList(0, 10_000));
    records.put(keys("new", 5000), 100);
    awaitStatus("its index is 95% full");
    node.restart();
    assertThat(node.figure("objects")).isEqualTo(stored.size() - 5000);

    node.stop();
    Map<Path, Long> before = node.checksums();
    assertThatThrownBy(() -> node.start(withIndexMemory(880)))
        .hasMessageContaining("set index-memory to at least 2MiB");
    assertThat(node.checksums()).isEqualTo(before);
    node.start(withIndexMemory(2048));
    records.verify();
  }

  private static String withIndexMemory(int kibibytes) {
    return "[namespace.test]\nindex-memory = '" + kibibytes + "KiB'";
  }

  /** Returns the keys that were stored before the first refusal. */
  private List<Key> fill(String set, int recordBytes) {
    for (int next = 0; ; next += 8000) {
      List<Integer> refusals = records.tryPut(keys(set, next, next + 8000), recordBytes);
      if (!refusals.isEmpty()) {
        assertThat(refusals).containsOnly(ResultCode.SERVER_MEM_ERROR);
        return keys(set, next + 8000).stream().filter(records::holds).toList();
      }
    }
  }

  private void awaitRoomThenPut(List<Key> batch) {
    Await.until("there is room", () -> records.tryPut(batch.subList(0, 10), 1 << 10).isEmpty());
    records.put(batch, 1 << 10);
  }
}
