package dev.ramjet.cluster.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ramjet.cluster.control.Order;
import dev.ramjet.cluster.map.NamespaceRules;
import dev.ramjet.storage.Seeds;
import dev.ramjet.storage.format.Checksums;
import dev.ramjet.storage.index.IndexMemory;
import dev.ramjet.storage.index.IndexMode;
import dev.ramjet.storage.index.IndexShape;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A node that has lost its device takes a partition that is several windows of its link long. */
class FullCopyStoriesTest extends Story {
  private static final int RECORDS = 1000;
  private static final int BODY_BYTES = 6000;
  private static final long WHOLE_BYTES = (long) RECORDS * BODY_BYTES;

  private Host learner;

  static LongStream seeds() {
    return Seeds.upTo(2);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aCopyGoesOnAfterEachBreakAndMissesNothing(long seed) {
    world.random.setSeed(Checksums.mix(seed));
    beginCopy();
    underLoad(() -> {
      for (int third = 1; third <= 2; third++) {
        awaitCopied(third * RECORDS / 3);
        if (world.chance(50)) {
          IntStream.range(0, 6).forEach(_ -> cluster.network.resetAny());
          world.runFor(world.delay(3 * World.MILLI));
        }
        cutLink();
        clients.delete(world.random.ints(30, 0, RECORDS));
        clients.write(world.random.ints(30, 0, RECORDS));
        world.runFor(2 * World.SECOND);
        assertThat(cluster.assignment(0).inSync()).doesNotContain(learner.id);
        cluster.network.heal();
      }
      world.runFor(World.SECOND);
    });
    checkAll();
    assertThat(copiedBytes()).isLessThan(WHOLE_BYTES * 3 / 2);
  }

  @Test
  void itTakesATruncationThatItMissed() {
    interruptCopy();
    IntStream.range(0, 2).forEach(_ -> clients.truncateAny());
    world.runFor(World.SECOND);
    assertThat(clients.readAll()).contains(History.ABSENT);
    healAndCheck();
    assertThat(copiedBytes()).isLessThan(WHOLE_BYTES * 4 / 3);
  }

  @Test
  void itStartsAgainIfDeletesHaveLeftTheLog() {
    interruptCopy();
    clients.delete(IntStream.range(0, RECORDS));
    churn();
    healAndCheck();
  }

  @Test
  void itStartsAgainIfTheLearnerHasRestarted() {
    interruptCopy();
    cluster.kill(learner, true);
    learner.wipe(false);
    cluster.start(learner);
    healAndCheck();
  }

  @Test
  void itStartsAgainIfTheLearnerDroppedItUnderAMapThatThePrimarySkipped() {
    interruptCopy();
    Run source = primary().process;
    source.skipsMaps = true;
    assertThat(cluster.order(Order.Kind.DRAIN, learner.id)).isNull();
    world.runFor(World.SECOND);
    assertThat(recordsOfLearner()).isZero();
    assertThat(cluster.order(Order.Kind.RESUME, learner.id)).isNull();
    world.runFor(World.SECOND);
    source.skipsMaps = false;
    healAndCheck();
  }

  @Test
  void writesToOneKeyCostNoSecondReadOfTheOthers() {
    beginCopy();
    long before = readsOfPrimary();
    int writes = 0;
    for (; copiedBytes() < WHOLE_BYTES; writes++) {
      clients.sendWrite(0);
      world.runFor(5 * World.MILLI);
    }
    assertThat(readsOfPrimary() - before - writes).isLessThan(RECORDS * 11 / 10);
  }

  /** The learner is alone in its rack, so the copy belongs there whenever it may hold one. */
  private void beginCopy() {
    cluster = new Cluster(world, new NamespaceRules("test", 1, 2, 1, true, false));
    cluster.shape = new IndexShape(1, 16, 38);
    cluster.deviceSegments = 400;
    IntStream.range(0, 3).forEach(node -> cluster.add(node / 2, true, true).shardCount = 1);
    cluster.startAll();
    cluster.awaitReplicated();
    learner = cluster.hosts.getLast();
    cluster.kill(learner, false);
    clients = new Clients(cluster, RECORDS);
    clients.fixedBody = new byte[BODY_BYTES];
    clients.write(IntStream.range(0, RECORDS));
    clients.fixedBody = null;
    learner.wipe(false);
    learner.indexMemory = new IndexMemory(IndexMode.RAM, 1 << 20);

    cluster.start(learner);
  }

  private void interruptCopy() {
    beginCopy();
    awaitCopied(RECORDS / 2);
    cutLink();
    world.runFor(2 * World.SECOND);
    assertThat(copiedBytes()).isLessThan(WHOLE_BYTES);
  }

  /** In small steps, since the whole copy takes few ticks. */
  private void awaitCopied(int records) {
    for (int steps = 0; recordsOfLearner() < records; steps++) {
      assertThat(steps).as("steps while the copy stands still").isLessThan(100_000);
      world.runFor(World.MILLI / 10);
    }
  }

  private long recordsOfLearner() {
    return learner.process.shards().getFirst().store().records();
  }

  private void cutLink() {
    cluster.network.cut(Network.Plane.FABRIC, primary().id, learner.id);
    cluster.network.cut(Network.Plane.FABRIC, learner.id, primary().id);
  }

  private void healAndCheck() {

    cluster.network.heal();
    checkAll();
  }

  private long readsOfPrimary() {
    var stats = primary().process.shards().getFirst().store().stats();
    return stats.deviceReads() + stats.cacheHits();
  }
}
