package dev.ramjet.cluster.simulation;

import dev.ramjet.cluster.control.Order;
import dev.ramjet.cluster.map.Member;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Does to a cluster whatever it must survive, and in the end puts all of it right. */
final class Faults {
  private final Cluster cluster;
  private final World world;
  private final Map<Host, Host.Image> oldImages = new HashMap<>();

  /** What a host's disks held before they were lost. */
  private final Map<Host, Host.Image> lostImages = new HashMap<>();

  Faults(Cluster cluster) {
    this.cluster = cluster;
    world = cluster.world;
  }

  void injectAny() {
    Host host =
        world.anyOf(cluster.hosts.stream().filter(each -> !cluster.isRemoved(each)).toList());
    if (!host.isUp()) {
      restart(host);
      return;
    }
    int fault = world.random.nextInt(20);
    world.trace(() -> "fault " + fault + " on " + host.id);
    switch (fault) {
      case 0, 1, 2 -> crash(host);
      case 3 -> crashAll();
      case 4, 5 -> pause(host.process);
      case 6, 7, 8 -> cut(host);
      case 9, 10 -> cluster.network.heal();
      case 11 -> IntStream.range(0, 6).forEach(_ -> cluster.network.resetAny());
      case 12 -> loseDisks(host, null);
      case 13 -> rollBack(host);
      case 14 -> stop(host);
      case 15 -> breakDevice(host);
      case 16 -> stepClock(host);
      case 17 -> addNode();
      default -> order(host);
    }
  }

  private void restart(Host host) {
    if (!host.isUp() && !cluster.isRemoved(host)) {
      host.mostDiskNanos = world.oneOf(1, 1, 20, 100) * World.MILLI;
      if (world.chance(30)) {
        int before = host.shardCount;
        host.chooseSettings();
        // A cache is always full, so these tiny devices rightly refuse the reserve of more shards.
        host.shardCount = cluster.rules.evicts() ? before : host.shardCount;
      }
      if (world.chance(15)) {
        host.indexFolder.deleteAll();
      }
      cluster.start(host);
    }
  }

  private void restartSoon(Host host) {
    world.after(
        world.random.nextLong(world.oneOf(20, 500, 4000) * World.MILLI), () -> restart(host));
  }

  private void crash(Host host) {
    cluster.kill(host, world.chance(50));
    restartSoon(host);
  }

  private void crashAll() {
    cluster.hosts.forEach(this::crash);
  }

  private void stop(Host host) {
    cluster.stop(host);
    restartSoon(host);
  }

  private void pause(Run process) {
    process.pause();
    world.after(world.random.nextLong(world.oneOf(300, 4000) * World.MILLI), process::resume);
  }

  /** From all others or some, one way or both, on one plane or both. */
  private void cut(Host host) {
    int share = world.oneOf(50, 100, 100);
    int ways = world.oneOf(1, 2, 3, 3);
    List<Network.Plane> planes =
        world.chance(50)
            ? List.of(Network.Plane.values())
            : List.of(world.anyOf(List.of(Network.Plane.values())));
    for (Host other : cluster.hosts) {
      for (Network.Plane plane : world.chance(share) ? planes : List.<Network.Plane>of()) {
        if (ways != 1) {
          cluster.network.cut(plane, host.id, other.id);
        }
        if (ways != 2) {
          cluster.network.cut(plane, other.id, host.id);
        }
      }
    }
  }

  private void breakDevice(Host host) {
    Run process = host.process;
    switch (world.random.nextInt(3)) {
      case 0 -> host.device.failWrites(1);
      case 1 -> host.device.failReads(Integer.MAX_VALUE);
      default -> host.disk.hold(write -> true);
    }
    world.after(
        world.random.nextLong(6 * World.SECOND),
        () -> {
          if (process.isAlive()) {
            crash(host);
          }
        });
  }

  /** One clock at a time, and only where others outvote it. */
  private void stepClock(Host host) {
    cluster.hosts.forEach(each -> each.wallSkewMillis = 0);
    host.wallSkewMillis = world.oneOf(-3_600_000, cluster.seeds.size() > 2 ? 3_600_000 : 0);
  }

  private void rollBack(Host host) {
    Host.Image image = oldImages.get(host);
    if (image == null) {
      oldImages.put(host, host.image());
    } else if (image.reachedSeconds()
        < cluster.raft.state().reachedSeconds().getOrDefault(host.id, 0L)) {
      loseDisks(host, image);
    }
  }

  /** Raft's own storage is lost only where a majority is left. */
  private void loseDisks(Host host, Host.Image replacement) {
    if (!host.holdsData || !cluster.map().admits(host.process.profile())) {
      return;
    }
    Set<String> voters = cluster.raft.voters();
    boolean raftToo =
        host.vote() == null
            || (voters.size() > 2
                && world.chance(60)
                && voters.stream().allMatch(this::isHeld)
                && cluster.hosts.stream()
                    .filter(each -> each.vote() != null && !cluster.isRemoved(each))
                    .allMatch(each ->
                        voters.contains(each.vote().id())
                            && cluster.map().admits(each.process.profile())
                            && cluster.map().member(each.id).voterId() != null
                            && cluster.map().member(each.id).role() != Member.Role.LEAVING));
    cluster.kill(host, false);
    lostImages.put(host, host.image());

    oldImages.remove(host);
    if (replacement == null) {
      host.wipe(raftToo);
    } else if (raftToo
        && (host.vote() == null || host.vote().id().equals(replacement.vote().id()))) {
      host.restore(replacement);
    } else {
      host.restoreDevice(replacement);
    }
    restartSoon(host);
  }

  private boolean isHeld(String voterId) {
    return cluster.hosts.stream()
        .anyMatch(each -> each.vote() != null && each.vote().id().equals(voterId));
  }

  private void addNode() {
    if (cluster.hosts.size() < 7) {
      cluster.start(cluster.add(world.random.nextInt(2), false, true));
    }
  }

  /** Seeds stay, so that the simulated ones always answer. */
  private void order(Host host) {
    Order.Kind kind =
        world.anyOf(
            List.of(
                Order.Kind.DRAIN,
                Order.Kind.RESUME,
                host.vote() == null ? Order.Kind.REMOVE : Order.Kind.RESUME));
    Run through = world.anyOf(cluster.hosts.stream().filter(Host::isUp).toList()).process;
    through.run(() ->
        world.after(
            World.SECOND, through.agent.order(new Order(kind, host.id, List.of()), refusal -> {})));
  }

  /** A node that is not let in without the disks that it has lost gets them back. */
  void healAll() {
    world.trace(() -> "heal");
    cluster.network.heal();
    cluster.hosts.forEach(host -> host.wallSkewMillis = 0);
    world.runFor(6 * World.SECOND);
    cluster.hosts.forEach(this::restart);
    world.runFor(4 * World.SECOND);
    for (Host host : cluster.hosts) {
      if (host.isUp()
          && host.process.agent.whyNotJoined().orElse("").contains("put the right ones back")) {
        cluster.kill(host, false);
        host.restoreDevice(lostImages.get(host));
        cluster.start(host);
      }
    }
  }
}
