package dev.ramjet.cluster.simulation;

import dev.ramjet.cluster.map.NamespaceRules;
import dev.ramjet.storage.Seeds;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs the real control plane, replication and storage over a fake network, disks and clocks. Each
 * seed picks a cluster and a load, and lets faults loose on them. {@code -Dseeds=100000} makes it a
 * soak.
 */
@Execution(ExecutionMode.CONCURRENT)
class SimulationTest {
  private World world;
  private Clients clients;
  private boolean loaded;
  private boolean compresses;

  static LongStream seeds() {
    return Seeds.upTo(150);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void historiesAreLinearizableAndCopiesEndEqual(long seed) {
    world = new World(seed);
    world.compresses = compresses;
    int nodes = seed % 1000 == 0 ? 100 : world.oneOf(2, 3, 3, 3, 4, 5);
    int copies = Math.min(nodes, world.oneOf(1, 2, 2, 2, 3, 3));
    NamespaceRules rules =
        new NamespaceRules(
            "test",
            nodes == 100 ? 128 : world.oneOf(1, 2, 4, 8),
            copies,
            copies < 3 ? 1 : 2,
            world.chance(90),
            seed % 10 == 9);
    try (Cluster cluster = new Cluster(world, rules)) {
      form(cluster, nodes);
      clients = new Clients(cluster, rules.partitionCount() * world.oneOf(1, 3, 12));
      clients.deletes = world.oneOf(0, 15, 50);
      clients.expiring = world.oneOf(0, 0, 30);
      clients.mostBodyBytes = world.oneOf(40, 1000, 4000);
      if (rules.evicts()) {
        crowd(cluster);
      }
      withstandFaults(cluster);
      check(cluster);
      // What the copies hold must also be what their devices alone say.
      for (Host host : cluster.hosts) {
        cluster.kill(host, true);
        host.indexFolder.deleteAll();
      }
      cluster.startAll();
      check(cluster);
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError("repeat with -Dseed=" + seed + " -Dtrace=true", e);
    }
  }

  static LongStream fewerSeeds() {
    return Seeds.upTo(12);
  }

  @ParameterizedTest
  @MethodSource("fewerSeeds")
  void evenIfEachStartOfEachNodeChoosesItsOwnCompression(long seed) {
    compresses = true;
    historiesAreLinearizableAndCopiesEndEqual(seed);
  }

  /** More than the devices hold, so that primaries and backups evict all along. */
  private void crowd(Cluster cluster) {
    clients = new Clients(cluster, 240);
    clients.mostBodyBytes = 20_000;
    clients.write(IntStream.range(0, clients.keyCount()));
  }

  /** Two data nodes get a third voter that holds nothing. */
  private void form(Cluster cluster, int nodes) {
    int racks = world.oneOf(1, 1, 2, 3);
    int seeds = world.chance(10) ? 1 : 3;
    for (int i = 0; i < Math.max(nodes, seeds); i++) {
      cluster.add(i % racks, i < seeds, i < nodes);
    }
    cluster.startAll();
    cluster.awaitReplicated();
  }

  private void withstandFaults(Cluster cluster) {
    Faults faults = new Faults(cluster);
    loaded = true;
    load(world.oneOf(5, 20, 60) * World.MILLI, world.oneOf(0, 0, 1, 4));
    for (int left = world.oneOf(3, 8, 16); left > 0; left--) {
      world.runFor(world.random.nextLong(world.oneOf(100, 1000, 2500) * World.MILLI));
      // A burst leaves writes half way when the fault strikes.
      IntStream.range(0, world.oneOf(0, 10, 30)).forEach(_ -> clients.sendAny());
      world.runFor(world.delay(10 * World.MILLI));
      faults.injectAny();
    }
    world.runFor(2 * World.SECOND);
    loaded = false;
    faults.healAll();
  }

  private void load(long mostGapNanos, int truncations) {
    if (loaded) {
      if (world.chance(truncations)) {
        clients.truncateAny();
      }
      clients.sendAny();
      world.after(world.random.nextLong(mostGapNanos), () -> load(mostGapNanos, truncations));
    }
  }

  private void check(Cluster cluster) {
    cluster.awaitReplicated();
    world.runFor(500 * World.MILLI);
    clients.checkCopies();
    if (cluster.rules.strong()) {
      clients.checkLinearizable();
    }
  }
}
