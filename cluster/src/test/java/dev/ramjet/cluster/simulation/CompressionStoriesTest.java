package dev.ramjet.cluster.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ramjet.cluster.map.NamespaceRules;
import dev.ramjet.storage.compression.Compression;
import dev.ramjet.storage.format.Geometry;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Copies that compress in different ways, so that a primary cannot tell what a write takes. */
class CompressionStoriesTest extends Story {
  private static final int BODY_BYTES = 12_000;

  /** Returns a node that compresses, and has room for only some of the records plain. */
  private Host formWithASmallNode(Compression others) {
    cluster = new Cluster(world, new NamespaceRules("test", 8, 3, 2, true, false));
    // Smaller segments lose so much to padding that they run out before the node is full.
    cluster.geometry = new Geometry(256 << 10);
    cluster.deviceSegments = 40;
    cluster.add(0, true, true).compression = others;
    cluster.add(0, true, true).compression = others;
    cluster.deviceSegments = 16;
    Host small = cluster.add(0, true, true);
    small.compression = Compression.LZ4;
    small.shardCount = 1;
    cluster.startAll();
    cluster.awaitReplicated();
    clients = new Clients(cluster, 360);
    return small;
  }

  private void overwriteUntilRefused() {
    int mapVersion = cluster.map().version();
    for (int key = 0; key < clients.keyCount(); key++) {
      clients.sendWrite(key);
      if (key % 2 == 0) {
        clients.awaitAnswers();
      }
    }
    clients.awaitAnswers();
    assertThat(cluster.map().version()).as("no copy was dropped").isEqualTo(mapVersion);
    assertThat(clients.failed()).isBetween(150, 220);

    clients.delete(IntStream.range(0, 100));
    clients.write(IntStream.range(350, 360));
    checkAll();
  }

  @Test
  void overwritesOfTheSameLengthThatCompressLessDoNotOverfillABackup() {
    formWithASmallNode(Compression.NONE);
    clients.fixedBody = new byte[BODY_BYTES];
    clients.write(IntStream.range(0, clients.keyCount()));

    world.random.nextBytes(clients.fixedBody);
    overwriteUntilRefused();
  }

  @Test
  void norOneThatHasStoppedCompressing() {
    Host small = formWithASmallNode(Compression.LZ4);
    clients.fixedBody = new byte[BODY_BYTES];
    clients.write(IntStream.range(0, clients.keyCount()));

    cluster.stop(small);
    small.compression = Compression.NONE;
    cluster.start(small);
    cluster.awaitReplicated();
    overwriteUntilRefused();
  }
}
