package dev.ramjet.server;

import static dev.ramjet.server.testing.Records.everySecond;
import static dev.ramjet.server.testing.Records.keys;
import static org.assertj.core.api.Assertions.assertThat;

import com.aerospike.client.Bin;
import com.aerospike.client.Key;
import com.aerospike.client.Operation;
import com.aerospike.client.policy.BatchWritePolicy;
import dev.ramjet.server.testing.InBothIndexModes;
import dev.ramjet.server.testing.IndexSetup;
import dev.ramjet.server.testing.NodeFixture.HttpAnswer;
import dev.ramjet.server.testing.Records;
import dev.ramjet.server.testing.TestNode;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.agrona.IoUtil;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What a restart keeps, what it must not bring back, and what it costs. */
@InBothIndexModes
class RestartTest {
  @AutoClose final TestNode node = new TestNode();

  private final Records records = new Records(node);

  RestartTest(IndexSetup index) {
    node.use(index);
  }

  @Test
  void removedRecordsStayRemovedAfterTheirSpaceIsReused() {
    node.start("[namespace.test]\ndevices = [{ path = 'a.dat', size = '64MiB' }]");
    List<Key> all = keys("s", 10_000);
    for (int version = 0; version < 3; version++) {
      records.put(all, 100);
    }
    records.delete(everySecond(all, 0));
    List<Key> emptied = everySecond(all, 1).subList(0, 100);
    emptied.forEach(key -> node.client().put(null, key, Bin.asNull(Records.BIN)));
    records.expectGone(emptied);
    records.churn(128 << 20);

    node.restart();
    records.verify();
    node.killAndRestart();
    records.verify();
    restartWithoutIndexFiles();
    records.verify();
  }

  @Test
  void anOlderVersionNeverTakesThePlaceOfAnExpiredOne() {
    node.start("[namespace.test]\ndevices = [{ path = 'a.dat', size = '64MiB' }]");
    List<Key> all = keys("s", 1000);
    // Neighbours that stay keep the old versions' segments from being cleaned first.
    for (int i = 0; i < all.size(); i += 100) {
      records.put(all.subList(i, i + 100), 100);
      records.put(keys("neighbours", i, i + 100), 4000);
    }
    BatchWritePolicy brief = new BatchWritePolicy();
    brief.expiration = 2;
    Key[] touched = all.subList(0, 500).toArray(Key[]::new);
    assertThat(node.client().operate(null, brief, touched, Operation.touch()).status).isTrue();
    records.put(all.subList(500, 1000), 100, brief);
    node.clock().advance(Duration.ofSeconds(3));
    records.expectGone(all);
    records.churn(128 << 20);

    node.killAndRestart();
    records.verify();
    restartWithoutIndexFiles();
    records.verify();
  }

  @Test
  void aTruncationAndTheWritesJustAfterItOutlastAKill() {
    node.start();
    records.put(keys("a", 5000), 100);
    records.put(keys("b", 5000), 100);

    records.truncate("a");
    records.put(keys("a", 5000, 5010), 100);
    node.killAndRestart();

    records.verify();
    assertThat(node.figure("sets/test/a", "objects")).isEqualTo(10);
  }

  @Test
  void aRestartReadsASmallPartOfWhatIsStored() {
    node.start();
    records.put(keys("s", 50_000), 1 << 10);
    long storedBytes = 50_000L << 10;

    node.stop();
    assertThat(bytesReadToStart()).isLessThan(storedBytes / 10);
    records.put(keys("more", 1000), 1 << 10);
    node.kill();
    assertThat(bytesReadToStart()).isLessThan(storedBytes / 4);
    records.verify();
  }

  @Test
  void whileItLoadsReadySaysHowFarItHasGot() {
    node.start();
    records.put(keys("s", 10_000), 1 << 10);
    node.stop();
    Set<HttpAnswer> answers = ConcurrentHashMap.newKeySet();
    node.devices().beforeEachRead(() -> answers.add(node.httpGet("/ready")));

    node.start();

    assertThat(answers).allMatch(answer -> answer.status() == 503);
    assertThat(answers)
        .filteredOn(answer -> answer.text().matches("namespace test: .*, [1-9]\\d?% done"))
        .isNotEmpty();
    assertThat(node.httpGet("/ready").status()).isEqualTo(200);
  }

  private long bytesReadToStart() {
    long before = node.devices().bytesRead();
    node.start();
    return node.devices().bytesRead() - before;
  }

  private void restartWithoutIndexFiles() {
    node.kill();
    IoUtil.delete(node.dataDir().resolve("index").toFile(), false);
    node.start();
  }
}
