package dev.ramjet.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.aerospike.client.Operation;
import com.aerospike.client.query.Filter;
import dev.ramjet.server.testing.Await;
import dev.ramjet.server.testing.IndexedSet;
import dev.ramjet.server.testing.TestCluster;
import dev.ramjet.server.testing.TestNode;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The client talks to one node only, so most windows of its queries are passed on. */
class ClusterIndexTest {
  @AutoClose private final TestCluster cluster = new TestCluster();

  private final TestNode first = cluster.node(0).reachedAlone();
  private final IndexedSet set = new IndexedSet(first, 2);

  private void changeAndVerify() {
    set.change(1000);
    set.verify();
  }

  @Test
  void indexesOfASingleNodeBecomeItsClustersAndFollowEveryMove() {
    first.start("id = 'n0'\nthreads = 1");
    set.createIndexes();
    set.change(1000);
    first.stop();

    cluster.start();
    IndexedSet.awaitIndexes(cluster.node(1));
    changeAndVerify();
    assertThat(first.dataDir().resolve("catalog.json")).doesNotExist();

    cluster.node(1).kill();
    Await.until("it is done without", () -> first.httpGet("/ready?replicated").status() == 503);
    changeAndVerify();
    assertThat(first.info("sindex-delete:ns=test;indexname=text")).isEqualTo("ok");
    assertThat(cluster.node(2).info("sindex-exists:ns=test;indexname=text")).isEqualTo("false");
    set.createIndexes();
    cluster.start(1);
    TestNode fourth = cluster.add();
    cluster.start(3);
    IndexedSet.awaitIndexes(first);
    do {
      changeAndVerify();
    } while (fourth.httpGet("/ready?replicated").status() != 200);

    cluster.awaitReplicated();
    cluster.node(2).kill();
    changeAndVerify();

    Filter all = Filter.range("number", -IndexedSet.VALUES, IndexedSet.VALUES);
    cluster.node(1).client().execute(null, IndexedSet.statement(all), Operation.delete());
    Await.until("the jobs have deleted all", () -> set.query(all, 1000).isEmpty());
  }
}
