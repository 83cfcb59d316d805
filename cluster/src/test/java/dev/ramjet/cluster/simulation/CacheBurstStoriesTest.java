package dev.ramjet.cluster.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ramjet.cluster.map.NamespaceRules;
import dev.ramjet.cluster.replica.WritePause;
import dev.ramjet.storage.Seeds;
import dev.ramjet.storage.format.Checksums;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A full cache gets more writes at once than its smallest node can hold. */
class CacheBurstStoriesTest extends Story {
  private Host small;
  private int mapVersion;

  static LongStream seeds() {
    return Seeds.upTo(1);
  }

  private void fill(long seed) {
    world.random.setSeed(Checksums.mix(seed));
    cluster = new Cluster(world, new NamespaceRules("test", 8, 3, 2, true, true));
    cluster.deviceSegments = 96;
    cluster.add(0, true, true);
    cluster.add(0, true, true);
    cluster.deviceSegments = 48;
    small = cluster.add(0, true, true);
    cluster.startAll();
    cluster.awaitReplicated();
    mapVersion = cluster.map().version();
    clients = new Clients(cluster, 700);
    clients.mostBodyBytes = 8000;
    for (int from = 0; from < 300; from += 100) {
      clients.write(IntStream.range(from, from + 100));
    }
  }

  private void beginBurst() {
    IntStream.range(300, 700).forEach(clients::sendWrite);
    world.runFor(2 * World.MILLI);
  }

  private void assertAllSucceedOnAllCopies() {
    clients.awaitAnswers();
    assertThat(clients.failed()).isZero();
    assertThat(cluster.map().version()).as("no copy was dropped").isEqualTo(mapVersion);
    checkAll();
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aCopyThatTakesSecondsToMakeRoomIsWaitedFor(long seed) {
    fill(seed);
    small.mostDiskNanos = 5 * World.MILLI;
    beginBurst();
    assertAllSucceedOnAllCopies();
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aTruncationDoesNotHoldUpTheEvictionsThatEarlierWritesWaitFor(long seed) {
    fill(seed);
    beginBurst();
    IntStream.range(0, 8).forEach(_ -> clients.truncateAny());
    assertAllSucceedOnAllCopies();
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void norDoesThePauseOfABackup(long seed) {
    fill(seed);
    beginBurst();
    for (Host host : cluster.hosts) {
      for (int partition = 0; partition < host.shardCount; partition++) {
        host.process.onShardOf(partition, shard -> shard.pauseWrites(WritePause.LONGEST));
      }
    }
    assertAllSucceedOnAllCopies();
  }
}
