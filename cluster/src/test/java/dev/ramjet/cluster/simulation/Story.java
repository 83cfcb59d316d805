package dev.ramjet.cluster.simulation;

import dev.ramjet.cluster.map.Assignment;
import dev.ramjet.cluster.map.NamespaceRules;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.AfterEach;

/** A single story on the simulated cluster, where time is exact and faults can be aimed. */
abstract class Story {
  static final int KEYS = 400;

  final World world = new World(1);
  Cluster cluster;
  Clients clients;

  final void form(int nodes, int copies, boolean strong) {
    form(nodes, copies, strong, 8);
  }

  final void form(int nodes, int copies, boolean strong, int partitions) {
    cluster =
        new Cluster(
            world,
            new NamespaceRules("test", partitions, copies, copies < 3 ? 1 : 2, strong, false));
    cluster.deviceSegments = 160;
    IntStream.range(0, nodes).forEach(node -> cluster.add(0, node < 3, true));
    cluster.startAll();
    cluster.awaitReplicated();
    clients = new Clients(cluster, KEYS);
    clients.mostBodyBytes = 2000;
    clients.write(IntStream.range(0, KEYS));
    world.runFor(3 * World.SECOND);
  }

  @AfterEach
  void close() {
    cluster.close();
  }

  Host primary() {
    return cluster.host(cluster.assignment(0).primary());
  }

  Host backup() {
    return cluster.host(
        Assignment.without(cluster.assignment(0).inSync(), primary().id).getFirst());
  }

  void checkAll() {
    cluster.awaitReplicated();
    world.runFor(World.SECOND);
    clients.checkCopies();
    clients.checkLinearizable();
  }

  long nanosToWrite(int... keys) {
    long start = world.nowNanos();
    clients.write(IntStream.of(keys));
    return world.nowNanos() - start;
  }

  /** Keeps clients sending while a part of the story runs. */
  void underLoad(Runnable part) {
    boolean[] over = {false};
    sendUntil(() -> over[0]);
    part.run();
    over[0] = true;
  }

  private void sendUntil(BooleanSupplier over) {
    if (!over.getAsBoolean()) {
      clients.sendAny();
      world.after(3 * World.MILLI, () -> sendUntil(over));
    }
  }

  /** What the running nodes have sent to copies that had missed it. */
  long copiedBytes() {
    return cluster.hosts.stream()
        .filter(Host::isUp)
        .flatMap(host -> host.process.shards().stream())
        .mapToLong(shard -> shard.status().health().copiedBytes())
        .sum();
  }

  /** Overwrites the last keys until the cleaner has been round every device. */
  void churn() {
    clients.mostBodyBytes = 10_000;
    for (int round = 0; round < 400; round++) {
      clients.write(IntStream.range(KEYS - 16, KEYS));
    }
  }

  Host withoutCache(Host host) {
    host.cacheBytes = 0;
    host.shardCount = 1;
    cluster.stop(host);
    cluster.start(host);
    cluster.awaitReplicated();
    world.runFor(3 * World.SECOND);
    return host;
  }

  /** Where a value's body ends on a device. */
  static IntStream placesOf(Host host, long value) {
    UnsafeBuffer bytes = new UnsafeBuffer(host.device.bytes());
    return IntStream.range(0, bytes.capacity() - Long.BYTES)
        .filter(at -> bytes.getLong(at) == ~value);
  }
}
