package dev.ramjet.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.aerospike.client.Bin;
import com.aerospike.client.Key;
import com.aerospike.client.Operation;
import com.aerospike.client.query.Filter;
import com.aerospike.client.query.Statement;
import dev.ramjet.server.testing.Await;
import dev.ramjet.server.testing.IndexedSet;
import dev.ramjet.server.testing.TestCluster;
import dev.ramjet.server.testing.TestNode;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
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
    aJobThatReachesTheNodesFarApartWritesEachRecordOnce();
    asManyJobsAsMayRunAtOnceAllGetTheirShares();

    Filter all = Filter.range("number", -IndexedSet.VALUES, IndexedSet.VALUES);
    cluster.node(1).client().execute(null, IndexedSet.statement(all), Operation.delete());
    Await.until("the jobs have deleted all", () -> set.query(all, 1000).isEmpty());
  }

  private void aJobThatReachesTheNodesFarApartWritesEachRecordOnce() {
    Statement job = IndexedSet.statement(null);
    job.setTaskId(7);
    for (TestNode node : List.of(first, cluster.node(3).reachedAlone())) {
      node.client().execute(null, job, Operation.add(new Bin("visits", 1)));
      Await.until("it ends", () -> node.info("query-show:trid=7").contains("status=done"));
      List<Long> visits = new ArrayList<>();
      first
          .client()
          .query(null, IndexedSet.statement(null))
          .forEach(found -> visits.add(found.record.getLong("visits")));
      assertThat(visits).hasSize(set.size()).containsOnly(1L);
    }
  }

  private void asManyJobsAsMayRunAtOnceAllGetTheirShares() {
    int[] ids = IntStream.range(100, 164).toArray();
    Key counter = new Key("test", "counter", 1);
    first.client().put(null, counter, new Bin("jobs", 0));
    for (int id : ids) {
      Statement job = IndexedSet.statement(null);
      job.setSetName(counter.setName);
      job.setTaskId(id);
      first.client().execute(null, job, Operation.add(new Bin("jobs", 1)));
    }
    for (int id : ids) {
      Await.until("it ends", () -> first.info("query-show:trid=" + id).contains("status=done"));
      assertThat(first.info("query-show:trid=" + id)).contains("status=done(ok)");
    }
    assertThat(first.client().get(null, counter).getInt("jobs")).isEqualTo(ids.length);
  }
}
