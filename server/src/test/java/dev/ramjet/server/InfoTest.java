package dev.ramjet.server;

import static dev.ramjet.server.testing.Records.keys;
import static org.assertj.core.api.Assertions.assertThat;

import com.aerospike.client.Bin;
import com.aerospike.client.Key;
import dev.ramjet.server.testing.InBothIndexModes;
import dev.ramjet.server.testing.IndexSetup;
import dev.ramjet.server.testing.Records;
import dev.ramjet.server.testing.TestNode;
import java.time.Duration;
import java.util.Calendar;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Info commands and truncation, on a node with two namespaces. */
@InBothIndexModes
class InfoTest {
  @AutoClose final TestNode node = new TestNode();

  private final Records records = new Records(node);
  private final Key elsewhere = new Key("other", "a", 0);

  InfoTest(IndexSetup index) {
    node.use(index);
  }

  @BeforeEach
  void start() {
    node.start("id = 'n1'\n[cluster]\nname = 'demo'\n[namespace.test]\n[namespace.other]");
    records.put(keys("a", 30), 100);
    records.put(keys("b", 20), 100);
    node.client().put(null, elsewhere, new Bin("n", 1));
  }

  @Test
  void aNodeSaysWhoItIsAndWhatItHolds() {
    assertThat(node.client().getNodeNames()).containsExactly("n1");
    assertThat(node.info("cluster-name")).isEqualTo("demo");
    assertThat(node.info("features").split(";", 0)).contains("blob-bits", "cdt-list", "cdt-map");
    assertThat(node.info("namespaces")).isEqualTo("test;other");
    assertThat(node.info("service-clear-std"))
        .isEqualTo("127.0.0.1:" + node.clientAddress().getPort());
    assertThat(node.figure("statistics", "objects")).isEqualTo(51);
    assertThat(node.figure("namespace/other", "objects")).isOne();
    assertThat(node.figure("sets/test/b", "objects")).isEqualTo(20);
    assertThat(node.info("sets"))
        .isEqualTo("ns=test:set=a:objects=30;ns=test:set=b:objects=20;ns=other:set=a:objects=1;");
    assertThat(node.info("no-such-command")).startsWith("ERROR:4:");
  }

  @Test
  void aSetsNameCannotPassForPunctuation() {
    records.put(keys("x:objects=9;\n", 1), 100);

    assertThat(node.info("sets/test")).endsWith(":set=x%3Aobjects%3D9%3B%0A:objects=1;");
  }

  @Test
  void aTruncationTakesOnlyItsSetOrNamespace() {
    records.put(keys("a", 3000), 100);
    records.truncate("a");
    records.verify();

    node.client().truncate(null, "test", null, null);
    records.expectGone(keys("b", 20));
    records.verify();
    assertThat(node.client().exists(null, elsewhere)).isTrue();
  }

  @Test
  void aTruncationAtATimeSparesLaterWrites() {
    records.put(keys("a", 3000), 100);
    node.clock().advance(Duration.ofSeconds(10));
    Calendar cut = new Calendar.Builder().setInstant(node.clock().unixMillis()).build();
    node.clock().advance(Duration.ofSeconds(10));
    records.put(keys("a", 10), 100);

    node.client().truncate(null, "test", "a", cut);

    records.expectGone(keys("a", 10, 3000));
    records.verify();
    node.killAndRestart();
    records.verify();
  }

  @Test
  void aDoubtfulTruncationIsRefused() {
    assertThat(
            List.of(
                "truncate:namespace=test",
                "truncate:namespace=test;set=",
                "truncate:namespace=test;sett=a",
                "truncate:namespace=test;set=a;set=b",
                "truncate:namespace=test;set=a;lut=-1",
                "truncate:namespace=test;set=a;lut=9000000000000000000",
                "truncate:namespace=nowhere;set=a",
                "truncate-namespace:namespace=test;set=a"))
        .allSatisfy(command -> assertThat(node.info(command)).startsWith("ERROR:"));
    records.verify();
  }

  @Test
  void aSetNameThatEndsInASemicolonTruncatesNoOtherSet() {
    assertThat(node.info("truncate:namespace=test;set=a;")).startsWith("ERROR:4");
    records.verify();
  }
}
