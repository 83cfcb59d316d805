package dev.ramjet.server;

import static dev.ramjet.server.testing.Records.keys;
import static org.assertj.core.api.Assertions.assertThat;

import com.aerospike.client.Key;
import com.aerospike.client.ResultCode;
import com.aerospike.client.policy.BatchWritePolicy;
import dev.ramjet.server.testing.Await;
import dev.ramjet.server.testing.IndexSetup;
import dev.ramjet.server.testing.Records;
import dev.ramjet.server.testing.Scrape;
import dev.ramjet.server.testing.TestNode;
import java.util.HashSet;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A namespace that is given twice what its 64 MiB device holds. */
class CacheModeTest {
  private static final int RECORD_BYTES = 8 << 10;
  private static final int RECORDS = (128 << 20) / RECORD_BYTES;
  private static final int TEN_YEARS_SECONDS = 10 * 365 * 86_400;

  @AutoClose final TestNode node = new TestNode();
  private final Records records = new Records(node);
  private final List<Key> lasting = keys("lasting", 2000);
  private final List<Key> passing = keys("passing", RECORDS);

  private void startWithLastingRecords(String whenFull) {
    node.start("[namespace.test]\ndevices = [{ path = 'a.dat', size = '64MiB' }]\n" + whenFull);
    records.put(lasting.subList(0, 1000), 100, expiringIn(-1));
    records.put(lasting.subList(1000, 2000), 100, expiringIn(TEN_YEARS_SECONDS));
  }

  private static BatchWritePolicy expiringIn(int seconds) {
    BatchWritePolicy policy = new BatchWritePolicy();
    policy.expiration = seconds;
    return policy;
  }

  private List<Key> absentOf(List<Key> keys) {
    boolean[] exists = node.client().exists(null, keys.toArray(Key[]::new));
    return IntStream.range(0, exists.length).filter(i -> !exists[i]).mapToObj(keys::get).toList();
  }

  /** Returns what has been evicted, once eviction has come to rest. */
  private List<Key> awaitEvictions() {
    Await.until("there is room", () -> Scrape.of(node).sum("fullness_ratio") <= 0.9);
    Await.until(
        "every eviction is counted",
        () -> node.figure("objects") + node.figure("evicted_objects") == lasting.size() + RECORDS);
    return absentOf(passing);
  }

  @ParameterizedTest
  @EnumSource
  void theSoonestToExpireGoFirstAndTheRestIsThereAfterAKill(IndexSetup index) {
    node.use(index);
    startWithLastingRecords("when-full = 'evict'");
    int group = RECORDS / 128;
    IntUnaryOperator minutesOf = number -> 1 + number / group * 37 % 60;
    for (int first = 0; first < RECORDS; first += group) {
      records.put(
          passing.subList(first, first + group),
          RECORD_BYTES,
          expiringIn(60 * minutesOf.applyAsInt(first)));
    }

    List<Key> evicted = awaitEvictions();
    IntSummaryStatistics minutes =
        evicted.stream()
            .mapToInt(key -> minutesOf.applyAsInt(key.userKey.toInteger()))
            .summaryStatistics();
    assertThat(minutes.getMax()).isLessThan(48);
    assertThat(evicted)
        .containsAll(
            new HashSet<>(
                passing.subList(0, RECORDS / 2).stream()
                    .filter(key -> minutesOf.applyAsInt(key.userKey.toInteger()) < 3)
                    .toList()));
    assertThat(node.info("ramjet-status"))
        .contains("\"evicted\":" + evicted.size())
        .contains("\"problems\":[]");
    assertThat(Scrape.of(node).sum("evicted_records_total")).isEqualTo(evicted.size());

    records.expectGone(evicted);
    node.killAndRestart();
    records.verify();
  }

  @Test
  void equalTimesToLiveNeitherStallEvictionNorEmptyTheStoreAndReadsCount() {
    startWithLastingRecords("when-full = 'evict'");
    List<Key> hot = passing.subList(0, 200);
    for (int first = 0; first < RECORDS; first += 1024) {
      records.put(passing.subList(first, first + 1024), RECORD_BYTES, expiringIn(3600));
      assertThat(absentOf(hot)).isEmpty();
    }

    records.expectGone(awaitEvictions());
    assertThat(Scrape.of(node).sum("fullness_ratio")).isGreaterThan(0.85);
    assertThat(Scrape.of(node).sum("write_amplification_ratio")).isLessThan(2);
    records.verify();
  }

  @Test
  void byDefaultNothingVanishesEarlyAndWritesAreRefused() {
    startWithLastingRecords("default-ttl = '1h'");
    assertThat(Set.copyOf(records.tryPut(passing, RECORD_BYTES)))
        .containsOnly(ResultCode.SERVER_MEM_ERROR);
    assertThat(node.figure("evicted_objects")).isZero();
    records.verify();
  }
}
