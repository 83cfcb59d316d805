package dev.ramjet.cluster.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ramjet.cluster.LocalNode;
import dev.ramjet.cluster.Replicator;
import dev.ramjet.cluster.control.Agent;
import dev.ramjet.cluster.control.Consensus;
import dev.ramjet.cluster.control.ControlState;
import dev.ramjet.cluster.control.Message;
import dev.ramjet.cluster.control.Voter;
import dev.ramjet.cluster.map.ClusterMap;
import dev.ramjet.cluster.map.Member;
import dev.ramjet.cluster.map.Profile;
import dev.ramjet.cluster.replica.LocalShard;
import dev.ramjet.cluster.stream.Wire;
import dev.ramjet.storage.Environment;
import dev.ramjet.storage.Store;
import dev.ramjet.storage.StoreOptions;
import dev.ramjet.storage.StoreShard;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.agrona.CloseHelper;

/**
 * One run of a node, made of the classes that a server runs. A shard is polled only when a server
 * would poll it, so a lost wake-up shows as slowness or a hang.
 */
final class Run implements Agent.Host {
  private static final long TICK_NANOS = StoreShard.TICK.toNanos();

  final Host host;
  final Agent agent;
  Message.Condition condition = Message.Condition.SERVING;
  String dismissal;
  boolean isPolling;
  boolean skipsMaps;

  private final Cluster cluster;
  private final World world;
  private final Profile profile;
  private final Store store;
  private final List<Replicator> shards = new ArrayList<>();
  private final boolean[] awake;
  private final LocalNode node;
  private final Voter voter;
  private final Map<String, Network.Connection<Message>> toVoters = new HashMap<>();
  private final ArrayDeque<Runnable> backlog = new ArrayDeque<>();
  private final List<Runnable> onDeath = new ArrayList<>();
  private boolean alive = true;
  private boolean paused;
  private boolean turnDue;
  private boolean diskDue;

  Run(Cluster cluster, Host host) throws IOException {
    this.cluster = cluster;
    this.host = host;
    world = cluster.world;
    awake = new boolean[host.shardCount];
    host.countStart();
    store = host.holdsData ? openStore() : null;
    List<LocalNode.Namespace> namespaces = store == null ? List.of() : List.of(attach());
    node = new LocalNode(namespaces, host::wallMillis, host::nanos);
    profile =
        new Profile(
            host.id,
            world.random.nextLong(),
            new Profile.Addresses(host.id, host.id, host.id),
            host.rack,
            host.shardCount,
            host.vote(),
            namespaces.stream().map(LocalNode.Namespace::profile).toList(),
            false);
    Consensus seat = cluster.raft.new Seat(this, this::onCommitted);
    voter = host.vote() == null ? null : new Voter(host, seat, host::nanos);
    agent =
        new Agent(profile, cluster.seeds, host, seat, this, host::nanos, world.random::nextLong);
    world.after(world.random.nextLong(TICK_NANOS), () -> run(this::tick));
  }

  private Store openStore() throws IOException {
    return Store.open(
        new StoreOptions(
            cluster.rules.name(),
            host.id,
            true,
            host.shardCount,
            host.indexMemory,
            host.cacheBytes,
            host.compression,
            cluster.rules.evicts(),
            false,
            cluster.shape,
            cluster.geometry),
        List.of(host.device),
        host.indexFolder,
        new Environment(
            host::wallMillis,
            host::nanos,
            world.random::nextLong,
            Runnable::run,
            step -> {},
            this::wakeAll));
  }

  private LocalNode.Namespace attach() {
    List<LocalNode.Shard> parts = new ArrayList<>();
    for (int i = 0; i < host.shardCount; i++) {
      int number = i;
      LocalShard shard =
          new LocalShard(
              host.id,
              cluster.rules,
              store.attach(number, host.disk.newScheduler(() -> wake(number))),
              host::nanos,
              cluster.allocator);
      shards.add(
          new Replicator(
              shard,
              (peer, itsShard, listener) -> dial(number, peer, itsShard, listener),
              () -> later(() -> agent.report())));
      parts.add(
          new LocalNode.Shard(
              shards.getLast(), task -> later(() -> onShard(number, replicator -> task.run()))));
    }
    return new LocalNode.Namespace(cluster.rules, store, host.device.name(), parts);
  }

  String id() {
    return host.id;
  }

  Profile profile() {
    return profile;
  }

  Store store() {
    return store;
  }

  List<Replicator> shards() {
    return shards;
  }

  long storedSeconds() {
    return store == null ? 0 : store.superblock().state().timeSeconds();
  }

  // Running

  boolean isAlive() {
    return alive;
  }

  boolean isRunning() {
    return alive && !paused;
  }

  boolean machineIsOn() {
    return host.isOn;
  }

  void run(Runnable task) {
    if (paused) {
      backlog.add(task);
    } else if (alive) {
      task.run();
      moveDisk();
    }
  }

  /** In order, as a thread's queue is. */
  private void later(Runnable task) {
    world.after(20_000, () -> run(task));
  }

  void onShard(int number, Consumer<Replicator> task) {
    task.accept(shards.get(number));
    wake(number);
  }

  void onShardOf(int partition, Consumer<Replicator> task) {
    run(() -> onShard(store.shardOf(partition), task));
  }

  private void wakeAll() {
    IntStream.range(0, awake.length).forEach(this::wake);
  }

  private void wake(int number) {
    awake[number] = true;
    if (!turnDue) {
      turnDue = true;
      world.after(world.delay(300_000), () -> run(this::turn));
    }
  }

  private void turn() {
    turnDue = false;
    for (int number = 0; number < shards.size(); number++) {
      if (awake[number]) {
        awake[number] = false;
        isPolling = true;
        if (shards.get(number).poll()) {
          wake(number);
        }
        isPolling = false;
      }
    }
  }

  private void moveDisk() {
    if (!diskDue && alive && host.disk.isBusy()) {
      diskDue = true;
      world.after(
          world.delay(host.mostDiskNanos),
          () ->
              run(() -> {
                for (int steps = world.oneOf(1, 2, 8, 30); steps > 0; steps--) {
                  host.disk.step();
                }
                diskDue = false;
              }));
    }
  }

  private void tick() {
    shards.forEach(Replicator::tick);
    wakeAll();
    node.tick();
    agent.tick();
    if (voter != null) {
      voter.tick();
    }
    world.after(TICK_NANOS, () -> run(this::tick));
  }

  void pause() {
    paused = alive;
  }

  void resume() {
    paused = false;
    while (!backlog.isEmpty()) {
      run(backlog.remove());
    }
  }

  /** Runs an action when this process ends. */
  void onDeath(Runnable action) {
    onDeath.add(action);
  }

  void end(boolean cutsPower) {
    alive = false;
    paused = false;
    host.isOn = !cutsPower;
    if (cutsPower) {
      host.disk.cutPower();
    } else {
      host.disk.killProcess();
      cluster.network.onKilled(this);
    }
    host.disk.heal();
    onDeath.forEach(Runnable::run);
    shards.forEach(Replicator::close);
    CloseHelper.close(store);
  }

  // The fabric

  private Wire dial(int shard, Member peer, int itsShard, Wire.Listener listener) {
    Run other = cluster.processOf(peer.profile().run());
    var connection =
        cluster.network
        .new Connection<ByteBuf>(Network.Plane.FABRIC, this, other, ByteBuf::release);
    listen(connection.near, shard, () -> listener);
    Wire back = other.wireOf(connection.far);
    other.listen(
        connection.far,
        itsShard,
        () -> other.shards.get(itsShard).accept(id(), profile.run(), back));
    return wireOf(connection.near);
  }

  private void listen(
      Network.Connection<ByteBuf>.End end, int shard, Supplier<Wire.Listener> accept) {
    Map<Boolean, Wire.Listener> once = new HashMap<>();
    Supplier<Wire.Listener> listener = () -> once.computeIfAbsent(true, _ -> accept.get());
    end.listen(
        frame -> onShard(shard, _ -> listener.get().onFrame(frame)),
        () -> onShard(shard, _ -> listener.get().onClosed()));
  }

  private Wire wireOf(Network.Connection<ByteBuf>.End end) {
    return new Wire() {
      @Override
      public void send(ByteBuf frame) {
        cluster.fabricBytes += frame.readableBytes();
        if (alive) {
          end.send(frame);
        } else {
          frame.release();
        }
      }

      @Override
      public void close() {
        if (alive) {
          end.close();
        }
      }
    };
  }

  // The control plane

  private void onCommitted(ControlState state) {
    voter.onCommitted(state);
  }

  @Override
  public void send(String address, Message message) {
    Run other = cluster.host(address).process;
    if (other != null && other.voter != null && (other.alive || toVoters.containsKey(address))) {
      toVoters.computeIfAbsent(address, _ -> connectTo(other)).near.send(message);
    }
  }

  private Network.Connection<Message> connectTo(Run other) {
    var connection =
        cluster.network.new Connection<Message>(Network.Plane.CONTROL, this, other, _ -> {});
    Voter.Caller caller = connection.far::send;
    connection.near.listen(
        message -> agent.onMessage(other.id(), message), () -> toVoters.remove(other.id()));
    connection.far.listen(
        message -> other.voter.onMessage(caller, message), () -> other.voter.onClosed(caller));
    return connection;
  }

  @Override
  public void onMap(ClusterMap map, long timeSeconds) {
    if (!skipsMaps) {
      node.onMap(host.clusterId(), map, timeSeconds);
    }
  }

  @Override
  public void onDismissed(String reason, boolean asOrdered) {
    dismissal = reason;
    assertThat(asOrdered || reason.contains("was removed")).as(reason).isTrue();
    later(() -> end(false));
  }

  @Override
  public Agent.State state() {
    return node.state(condition);
  }

  Optional<String> failure() {
    return node.failure();
  }

  List<String> replicationProblems() {
    return node.replicationProblems();
  }
}
