package dev.ramjet.cluster.simulation;

import dev.ramjet.cluster.control.Message;
import dev.ramjet.cluster.control.Order;
import dev.ramjet.cluster.map.Assignment;
import dev.ramjet.cluster.map.ClusterMap;
import dev.ramjet.cluster.map.Member;
import dev.ramjet.cluster.map.NamespaceRules;
import dev.ramjet.cluster.map.Outlook;
import dev.ramjet.storage.format.Geometry;
import dev.ramjet.storage.index.IndexShape;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.PooledByteBufAllocator;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** Simulated nodes with one namespace. */
final class Cluster implements AutoCloseable {
  final World world;
  final Network network;
  final FakeRaft raft;
  final NamespaceRules rules;
  IndexShape shape;
  final ByteBufAllocator allocator = PooledByteBufAllocator.DEFAULT;
  final List<String> seeds = new ArrayList<>();
  final List<Host> hosts = new ArrayList<>();
  Geometry geometry = new Geometry(32 << 10);
  int deviceSegments = 48;
  long fabricBytes;

  private final Map<Long, Run> byRun = new HashMap<>();

  Cluster(World world, NamespaceRules rules) {
    this.world = world;
    this.rules = rules;
    network = new Network(world);
    raft = new FakeRaft(world, network);
    shape = new IndexShape(rules.partitionCount(), world.oneOf(2, 16), world.oneOf(4, 38));
  }

  Host add(int rack, boolean isSeed, boolean holdsData) {
    Host host =
        new Host(
            world,
            "n" + hosts.size(),
            rack,
            isSeed,
            holdsData,
            geometry.positionOf(deviceSegments));
    hosts.add(host);
    if (isSeed) {
      seeds.add(host.id);
    }
    return host;
  }

  Host host(String id) {
    return hosts.get(Integer.parseInt(id.substring(1)));
  }

  Run processOf(long run) {
    return byRun.get(run);
  }

  ClusterMap map() {
    return raft.state().map();
  }

  Assignment assignment(int partition) {
    return map().namespace(rules.name()).partitions().get(partition);
  }

  boolean isRemoved(Host host) {
    Member member = map().members().get(host.id);
    return member != null && member.role() == Member.Role.REMOVED;
  }

  void start(Host host) {
    if (host.isUp()) {
      return;
    }
    world.trace(() -> "start " + host.id);
    host.isOn = true;
    try {
      host.process = new Run(this, host);
      byRun.put(host.process.profile().run(), host.process);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void startAll() {
    hosts.stream().filter(host -> !isRemoved(host)).forEach(this::start);
  }

  void kill(Host host, boolean cutsPower) {
    if (host.isUp()) {
      world.trace(() -> (cutsPower ? "cut the power of " : "kill ") + host.id);
      host.process.end(cutsPower);
    }
  }

  /** As SIGTERM does: the node hands its partitions over, and has itself dropped. */
  void stop(Host host) {
    Run process = host.process;
    world.trace(() -> "stop " + host.id);
    process.condition = Message.Condition.STOPPING;
    waitUpTo(
        5 * World.SECOND,
        () -> !process.isAlive() || !new Outlook(process.agent.map()).canHandOver(host.id));
    process.condition = Message.Condition.OUT;
    waitUpTo(
        World.SECOND,
        () -> !process.isAlive() || !new Outlook(process.agent.map()).isWaitedFor(host.id));
    kill(host, false);
  }

  private void waitUpTo(long nanos, BooleanSupplier condition) {
    for (long end = world.nowNanos() + nanos;
        world.nowNanos() < end && !condition.getAsBoolean(); ) {
      world.runFor(20 * World.MILLI);
    }
  }

  /** Gives an order through a running node, and returns why it is refused, or null. */
  String order(Order.Kind kind, String node, String... acceptedLosses) {
    List<String> answer = new ArrayList<>();
    Run through =
        hosts.stream()
            .filter(host -> host.isUp() && !host.id.equals(node))
            .findFirst()
            .orElseThrow()
            .process;
    through.run(
        () -> through.agent.order(new Order(kind, node, List.of(acceptedLosses)), answer::add));
    world.await(() -> answer.isEmpty() ? Optional.of("the order has no answer") : Optional.empty());
    return answer.getFirst();
  }

  /** Waits until every running node is ready, and every partition has its copies and no others. */
  void awaitReplicated() {
    world.await(() ->
        hosts.stream()
            .filter(Host::isUp)
            .flatMap(
                host -> host.process.agent.whyNotJoined().map(why -> host.id + ": " + why).stream())
            .findFirst()
            .or(() -> new Outlook(map()).whyUnavailable())
            .or(() -> new Outlook(map()).whyNotReplicated())
            .or(() ->
                Optional.of("partitions are moving")
                    .filter(_ -> map().namespace(rules.name()).count(each -> !isAtRest(each)) > 0))
            .map(why -> why + "\n" + describe(map())));
  }

  private static boolean isAtRest(Assignment partition) {
    return partition.inSync().size() == partition.target().size()
        && partition.stale().isEmpty()
        && partition.primary().equals(partition.target().getFirst());
  }

  static String describe(ClusterMap map) {
    StringBuilder text = new StringBuilder("map " + map.version());
    map.members()
        .values()
        .forEach(member ->
            text.append(
                " %s:%s/%s/%s"
                    .formatted(member.id(), member.health(), member.role(), member.voterId())));
    map.namespaces()
        .values()
        .forEach(namespace ->
            namespace.partitions().stream()
                .limit(8)
                .forEach(each ->
                    text.append(
                        "\n             %s@%d r%d in sync %s stale %s target %s"
                            .formatted(
                                each.primary(),
                                each.epoch(),
                                each.revision(),
                                each.inSync(),
                                each.stale(),
                                each.target()))));
    return text.toString();
  }

  @Override
  public void close() {
    hosts.forEach(host -> kill(host, false));
  }
}
