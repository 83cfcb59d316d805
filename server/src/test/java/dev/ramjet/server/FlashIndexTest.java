package dev.ramjet.server;

import static dev.ramjet.server.testing.Records.everySecond;
import static dev.ramjet.server.testing.Records.keys;
import static dev.ramjet.server.testing.Results.resultOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.aerospike.client.Key;
import com.aerospike.client.Record;
import com.aerospike.client.ResultCode;
import com.aerospike.client.policy.BatchWritePolicy;
import dev.ramjet.server.testing.Await;
import dev.ramjet.server.testing.PowerCut;
import dev.ramjet.server.testing.Records;
import dev.ramjet.server.testing.Scrape;
import dev.ramjet.server.testing.TestNode;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.agrona.IoUtil;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What is particular to an index on flash. The other tests of storage run with one too. */
class FlashIndexTest {
  private static final String FLASH = "[namespace.test]\nindex = 'flash'\n";
  private static final String UNCACHED = FLASH + "cache = '0'\n";
  private static final int MIB = 1 << 20;

  @AutoClose final TestNode node = new TestNode();

  private final Records records = new Records(node);

  @Test
  void itGrowsUnaidedInLittleMemoryAndAHitCostsTwoReadsAndAMissOne() {
    node.start(UNCACHED);
    List<Key> all = keys("s", 500_000);
    records.put(all.subList(0, 1000), 100);
    assertThat(indexFiles().mapToLong(File::length).sum()).isBetween(1L, 32L * MIB);
    assertThat(readsPerGet(sample(all.subList(0, 1000), 1000))).isLessThan(2.1);
    assertThat(readsPerGet(keys("absent", 1000))).isLessThanOrEqualTo(1);
    long memoryBefore = node.figure("index_used_bytes");

    for (int end = 1000; end < all.size(); end += 49_900) {
      records.put(all.subList(end, end + 49_900), 100);
      sample(all.subList(0, end), 50).forEach(this::assertReadsBack);
    }

    assertThat(node.figure("objects")).isEqualTo(all.size());
    assertThat(node.figure("index_used_bytes") - memoryBefore).isLessThan(4L * 499_000);
    assertThat(readsPerGet(sample(all, 5000))).isBetween(1.5, 2.1);
    assertThat(readsPerGet(keys("absent", 5000))).isLessThanOrEqualTo(1);
  }

  @Test
  void givenMemoryItCachesPagesAndABatchReadsEachPageOnce() {
    node.start(UNCACHED);
    List<Key> all = keys("s", 10_000);
    records.put(all, 100);
    node.restart();
    node.client().exists(null, all.toArray(Key[]::new));
    assertThat(node.figure("index_reads")).isBetween(1L, all.size() / 2L);
    node.stop();

    node.start(UNCACHED + "index-memory = '4MiB'");

    assertThat(readsPerGet(sample(all, 1000))).isLessThan(1.1);
  }

  @Test
  void recordsExpireAndThenAnIdleNodeLeavesItsIndexAlone() {
    node.clock().freeze();
    node.devices().countEverything();
    node.start(FLASH);
    records.put(keys("brief", 1000), 100, withTtl(3));
    records.put(keys("daily", 49_000), 100, withTtl(86_400));
    records.put(keys("lasting", 50_000), 100);
    node.clock().advance(Duration.ofSeconds(4));
    Await.until("they expire", () -> node.figure("objects") == 99_000);
    passASecond();
    long readBefore = node.devices().bytesRead();

    for (int second = 0; second < 10; second++) {
      passASecond();
      assertThat(node.figure("statistics", "objects")).isEqualTo(99_000);
      assertThat(node.info("sets")).contains("set=daily:objects=49000").doesNotContain("brief");
      assertThat(node.httpGet("/ready").status()).isEqualTo(200);
      assertThat(Scrape.of(node).sum("records")).isEqualTo(99_000);
      assertThat(node.info("ramjet-status")).contains("99000");
    }

    assertThat(node.devices().bytesRead() - readBefore).isLessThan(MIB);
    assertThat(node.client().exists(null, keys("brief", 1000).toArray(Key[]::new)))
        .containsOnly(false);
  }

  /** The node notes each new second on its device. */
  private void passASecond() {
    long written = node.devices().bytesWritten();
    node.clock().advance(Duration.ofSeconds(1));
    Await.until("it has noticed", () -> node.devices().bytesWritten() > written);
  }

  @Test
  void indexAndRecordsAgreeAfterATornMergeALostIndexAndAStopUnderLoad() {
    node.start(FLASH + "index-memory = '256KiB'"); // So that merges come soon.
    List<Key> all = keys("s", 15_000);
    records.put(all, 100);
    records.put(all.subList(0, 5000), 100);
    records.delete(everySecond(all.subList(2500, 10_000), 0));

    PowerCut cut = node.devices().cutPowerAtWrite(node.indexDir(), 3, new Random(1));
    insertUntilFailure("torn");
    assertThat(cut.hasCome()).isTrue();
    node.killAndRestart();
    records.verify();

    node.stop();
    IoUtil.delete(node.indexDir().toFile(), false);
    node.start();
    records.verify();

    long merged = node.figure("index_write_bytes");
    var load = CompletableFuture.runAsync(() -> insertUntilFailure("stopped"));
    Await.until("a merge has begun", () -> node.figure("index_write_bytes") > merged);
    node.stop();
    load.join();
    assertThat(node.log()).noneMatch(line -> line.contains("did not finish writing"));
    node.start();
    records.verify();
  }

  @Test
  void aFullIndexDiskWarnsAndThenRefusesOnlyNewKeys() {
    node.devices().limitFilesIn(node.indexDir(), MIB);
    node.start(FLASH);
    records.put(keys("s", 45_000), 100);
    Await.until("it warns", () -> node.info("namespace/test").contains("index_space_keys_left"));
    assertThat(node.log()).anyMatch(line -> line.matches(".*WARN.*index file .* cannot grow.*"));
    long keysLeft = node.figure("index_space_keys_left");
    assertThat(Scrape.of(node).sum("index_capacity_keys")).isEqualTo(45_000.0 + keysLeft);

    records.put(keys("s", 45_000, 45_000 + (int) keysLeft * 9 / 10), 100);
    assertThat(insertUntilFailure("more")).containsOnly(ResultCode.SERVER_MEM_ERROR);
    assertThat(node.figure("objects")).isLessThan(45_000 + keysLeft * 11 / 10);
    assertThat(node.log()).anyMatch(line -> line.contains("its index space is full"));

    records.put(keys("s", 45_000), 200); // More changes than it can hold without a merge.
    node.restart();
    sample(keys("s", 45_000), 100).forEach(this::assertReadsBack);
    records.delete(keys("s", 10_000));
    records.put(keys("new", 5000), 100);
    node.restart();
    assertThat(insertUntilFailure("last")).containsOnly(ResultCode.SERVER_MEM_ERROR);

    node.devices().heal();
    Await.until("it has room", () -> records.tryPut(keys("roomy", 100), 100).isEmpty());
    records.verify();
  }

  @Test
  void aPageThatIsDamagedInServiceIsNeverTakenForAnAbsentRecord() throws IOException {
    node.start(UNCACHED);
    List<Key> all = keys("s", 2000);
    records.put(all, 100);
    node.restart();
    for (File file : indexFiles().toList()) {
      try (var bytes = new RandomAccessFile(file, "rw")) {
        bytes.seek(5000);
        bytes.writeLong(-1);
        bytes.getFD().sync();
      }
    }

    assertThat(all.stream().map(key -> resultOf(() -> assertReadsBack(key))).distinct())
        .contains(ResultCode.PARTITION_UNAVAILABLE)
        .isSubsetOf(ResultCode.OK, ResultCode.PARTITION_UNAVAILABLE);
    assertThat(node.httpGet("/ready").status()).isEqualTo(503);
    assertThat(node.httpGet("/ready").text())
        .contains(node.indexDir().toString(), "is damaged", "restart to rebuild");

    node.restart();
    records.verify();
  }

  @Test
  void aPageThatCannotBeReadIsNeverTakenForAnAbsentRecord() {
    node.start(UNCACHED);
    List<Key> all = keys("s", 100);
    records.put(all, 100);
    node.restart();

    node.devices().failReads();

    assertThat(resultOf(() -> assertReadsBack(all.getFirst())))
        .isEqualTo(ResultCode.PARTITION_UNAVAILABLE);
    assertThat(node.httpGet("/ready").text()).contains(node.indexDir() + "/", "cannot be read");
    node.killAndRestart();
    records.verify();
  }

  @Test
  void aRestartMovesANamespaceBetweenRamAndFlash() {
    List<String> places = List.of("ram", "flash", "ram", "flash", "ram");
    for (int run = 0; run < places.size(); run++) {
      String place = places.get(run);
      node.start("threads = %d\n[namespace.test]\nindex = '%s'".formatted(1 + run % 3, place));
      records.verify();
      assertThat(node.info("namespace/test")).contains("index-type=" + place);
      assertThat(node.figure("index_reads") > 0).isEqualTo(place.equals("flash"));

      records.put(keys("s", 2000 * run, 2000 * run + 4000), 100);
      records.delete(keys("s", 2000 * run, 2000 * run + 500));
      records.truncate("run" + (run - 1));
      records.put(keys("run" + run, 500), 100);
      if (run < 2) {
        node.stop();
      } else {
        node.kill();
      }
    }

    assertThat(node.log()).noneMatch(line -> line.contains("rebuilding the index from"));
  }

  @Test
  void keysThatOutgrowRamAreToldOfFlashAndFitThere() {
    node.start();
    records.put(keys("s", 25_000), 100);
    node.stop();
    String tight = "index-memory = '64KiB'";

    assertThatThrownBy(() -> node.start("[namespace.test]\n" + tight))
        .hasMessageContaining("or index = \"flash\"");
    node.start(FLASH + tight);

    records.verify();
  }

  /** Returns the result codes of the first round in which a write failed. */
  private Set<Integer> insertUntilFailure(String set) {
    for (int next = 0; next < 1_000_000; next += 8000) {
      List<Integer> failures = records.tryPut(keys(set, next, next + 8000), 100);
      if (!failures.isEmpty()) {
        return Set.copyOf(failures);
      }
    }
    throw new AssertionError("no write failed");
  }

  /** One get at a time, since those that run together share reads. */
  private double readsPerGet(List<Key> keys) {
    long before = reads();
    keys.forEach(this::assertReadsBack);
    return (double) (reads() - before) / keys.size();
  }

  private long reads() {
    return node.figure("device_reads") + node.figure("index_reads");
  }

  private void assertReadsBack(Key key) {
    Record found = node.client().get(null, key);
    assertThat(found == null ? null : found.getString(Records.BIN)).isEqualTo(records.valueOf(key));
  }

  private Stream<File> indexFiles() {
    return Stream.of(node.indexDir().toFile().listFiles());
  }

  private static List<Key> sample(List<Key> keys, int count) {
    return new Random(keys.size()).ints(count, 0, keys.size()).mapToObj(keys::get).toList();
  }

  private static BatchWritePolicy withTtl(int seconds) {
    BatchWritePolicy policy = new BatchWritePolicy();
    policy.expiration = seconds;
    return policy;
  }
}
