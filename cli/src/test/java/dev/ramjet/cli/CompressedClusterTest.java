package dev.ramjet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.aerospike.client.BatchRecord;
import com.aerospike.client.BatchWrite;
import com.aerospike.client.Bin;
import com.aerospike.client.Key;
import com.aerospike.client.Operation;
import dev.ramjet.server.testing.Await;
import dev.ramjet.server.testing.Records;
import dev.ramjet.server.testing.Scrape;
import dev.ramjet.server.testing.TestCluster;
import dev.ramjet.server.testing.TestNode;
import dev.ramjet.storage.Profiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real nodes that each compress in their own way, with dictionaries of their own. */
class CompressedClusterTest {
  @AutoClose private final TestCluster cluster = new TestCluster();
  @AutoClose private final TestNode single = new TestNode();

  /** It passes most requests, and two thirds of each scan, on to the others. */
  private final TestNode entry = cluster.node(0).reachedAlone();

  private final Map<Key, String> written = new ConcurrentHashMap<>();
  private int versions;

  private void start(int number, String compression) {
    cluster.node(number).start(cluster.settings(number) + "compression = '" + compression + "'");
  }

  private void put(int count) {
    List<BatchRecord> rows = new ArrayList<>();
    for (Key key : Records.keys("users", count)) {
      written.put(key, Profiles.of(versions++));
      rows.add(new BatchWrite(key, Operation.array(Operation.put(new Bin("p", written.get(key))))));
    }
    assertThat(entry.client().operate(null, rows)).isTrue();
  }

  private void assertHoldsAll(TestNode node) {
    Map<Key, String> scanned = new ConcurrentHashMap<>();
    node.client().scanAll(null, "test", null, (key, row) -> scanned.put(key, row.getString("p")));
    assertThat(scanned).isEqualTo(written);
  }

  private static void awaitDictionary(TestNode node) {
    Await.until("it has trained", () -> Scrape.of(node).sum("compression_dictionaries") > 0);
  }

  @Test
  void recordsOutlastFailoverAnEmptyNodeAChangeOfSettingAndARestore(@TempDir Path folder)
      throws IOException {
    start(0, "zstd");
    start(1, "zstd");
    start(2, "none");
    single.start("threads = 1\n[namespace.test]\ncompression = 'zstd'");
    cluster.awaitReplicated();
    put(4000);
    awaitDictionary(entry);
    awaitDictionary(cluster.node(1));
    entry.client().truncate(null, "test", null, null);
    written.clear();
    put(4000);
    assertThat(Scrape.of(entry).sum("compression_saved_bytes_total")).isPositive();
    assertThat(Scrape.of(cluster.node(2)).sum("compression_saved_bytes_total")).isZero();

    cluster.node(1).kill();
    put(500);
    assertHoldsAll(entry);
    PathUtils.deleteDirectory(cluster.node(1).indexDir());
    start(1, "lz4");
    cluster.awaitReplicated();

    cluster.node(2).kill();
    PathUtils.deleteDirectory(cluster.node(2).dataDir());
    start(2, "zstd");
    Await.until("the empty node is filled", () -> Scrape.of(cluster.node(2)).sum("records") > 2000);
    cluster.awaitReplicated();
    assertHoldsAll(entry);

    BackupTool tool = new BackupTool(folder);
    tool.backup(entry).succeeds();
    tool.restore(single).succeeds();
    awaitDictionary(single);
    single.killAndRestart();
    assertHoldsAll(single);
  }
}
