package dev.ramjet.cluster.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ramjet.cluster.map.NamespaceRules;
import dev.ramjet.storage.index.IndexMemory;
import dev.ramjet.storage.index.IndexMode;
import dev.ramjet.storage.index.IndexShape;
import java.util.Collections;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A cache on three nodes with three copies, of which one node has half the room of the others. */
class EvictionStoriesTest extends Story {
  private static final int MANY_KEYS = 4000;
  private static final int HOT_KEYS = 80;

  private Host small;

  @BeforeEach
  void formWithASmallNode() {
    cluster = new Cluster(world, new NamespaceRules("test", 8, 3, 2, true, true));
    // Reads are remembered by tag, so with a few bits of it every key would pass for a hot one.
    cluster.shape = new IndexShape(8, 16, 38);
    cluster.deviceSegments = 160;
    cluster.add(0, true, true);
    cluster.add(0, true, true);
    cluster.deviceSegments = 80;
    small = cluster.add(0, true, true);
    small.shardCount = 2; // Shards keep equal shares, so they need equally many partitions.
    small.indexMemory = new IndexMemory(IndexMode.FLASH, 0);
    cluster.startAll();
    cluster.awaitReplicated();
    clients = new Clients(cluster, MANY_KEYS);
    clients.mostBodyBytes = 3000;
  }

  private void writeAndReadTheHot(int first, int end) {
    for (int from = first; from < end; from += 200) {
      clients.write(IntStream.range(from, from + 200));
      for (int key = 0; key < HOT_KEYS; key++) {
        clients.sendRead(cluster.host(cluster.assignment(key % 8).primary()).process, key);
      }
      world.runFor(100 * World.MILLI);
    }
  }

  @Test
  void aFullBackupHasEveryPrimaryEvictAlikeAndSparesWhatClientsRead() {
    writeAndReadTheHot(0, MANY_KEYS);
    assertThat(clients.failed()).isZero();

    List<Long> values = clients.readAll();
    assertThat(Collections.frequency(values.subList(0, HOT_KEYS), History.ABSENT))
        .as("hot keys that were evicted")
        .isZero();
    IntSummaryStatistics byPartition =
        IntStream.range(0, MANY_KEYS)
            .filter(key -> values.get(key) != History.ABSENT)
            .boxed()
            .collect(Collectors.groupingBy(clients::partitionOf, Collectors.counting()))
            .values()
            .stream()
            .mapToInt(Long::intValue)
            .summaryStatistics();
    assertThat(byPartition.getSum()).isBetween(700L, 1200L);
    assertThat(byPartition.getMin()).isGreaterThan(byPartition.getMax() * 2 / 3);
    checkAll();
  }

  @Test
  void aNodeThatReturnsToMoreThanItCanHoldCatchesUpByEvicting() {
    writeAndReadTheHot(0, 1000);
    cluster.kill(small, true);
    writeAndReadTheHot(1000, MANY_KEYS);
    long whileAway = primary().process.store().records();

    cluster.start(small);
    checkAll();
    assertThat(small.process.store().records()).isBetween(whileAway / 4, whileAway * 2 / 3);
  }
}
