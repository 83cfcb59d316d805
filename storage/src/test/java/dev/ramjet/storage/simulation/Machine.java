package dev.ramjet.storage.simulation;

import dev.ramjet.storage.Environment;
import dev.ramjet.storage.ShardStats;
import dev.ramjet.storage.Store;
import dev.ramjet.storage.StoreOptions;
import dev.ramjet.storage.StoreShard;
import dev.ramjet.storage.access.Clearing;
import dev.ramjet.storage.access.Outcome;
import dev.ramjet.storage.access.Scan;
import dev.ramjet.storage.access.TimedTruncation;
import dev.ramjet.storage.compression.Compression;
import dev.ramjet.storage.device.Device;
import dev.ramjet.storage.device.FakeDevice;
import dev.ramjet.storage.device.FakeDisk;
import dev.ramjet.storage.device.FakeFolder;
import dev.ramjet.storage.format.Geometry;
import dev.ramjet.storage.index.IndexMemory;
import dev.ramjet.storage.index.IndexMode;
import dev.ramjet.storage.index.IndexShape;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.Random;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.agrona.DirectBuffer;

/**
 * A real store on a fake disk and fake clocks, with all its shards on the test's thread. A shard is
 * polled only when a server would poll it, so a lost wake-up shows as a hang.
 */
final class Machine implements AutoCloseable {
  /** Ticks after which whatever is still awaited counts as hung: ten seconds' worth. */
  private static final int PATIENCE_TICKS = 200;

  private static final int MOST_STEPS_WITHOUT_REST = 2_000_000;

  final FakeDisk disk;
  final List<FakeDevice> devices = new ArrayList<>();
  final FakeFolder indexFolder;

  // The settings of the next start.
  Geometry geometry = new Geometry(32 << 10);
  IndexShape shape = new IndexShape(4, 4, 38);
  int shardCount = 1;
  long cacheBytes;
  Compression compression = Compression.NONE;
  IndexMemory indexMemory = new IndexMemory(IndexMode.RAM, 1 << 20);
  boolean evicts;
  boolean acceptLoss;

  private final Random random;
  private final List<StoreShard> shards = new ArrayList<>();
  private final List<String> progress = new ArrayList<>();
  private boolean[] awake = {};
  private Store store;
  private long nanos;
  private long wallMillis = Instant.parse("2030-01-01T00:00:00Z").toEpochMilli();

  Machine(Random random) {
    this.random = random;
    disk = new FakeDisk(random);
    indexFolder = new FakeFolder(disk);
  }

  /** Adds a device of so many segments or, given 0, a file that grows. */
  FakeDevice addDevice(int segments) {
    long capacityBytes = segments == 0 ? Device.GROWS : geometry.positionOf(segments);
    devices.add(disk.newDevice("device." + devices.size(), capacityBytes));
    return devices.getLast();
  }

  // Starting and ending

  void start() throws IOException {
    progress.clear();
    awake = new boolean[shardCount];
    store =
        Store.open(
            new StoreOptions(
                "test",
                "A1",
                false,
                shardCount,
                indexMemory,
                cacheBytes,
                compression,
                evicts,
                acceptLoss,
                shape,
                geometry),
            List.copyOf(devices),
            indexFolder,
            new Environment(
                () -> wallMillis,
                () -> nanos,
                random::nextLong,
                Runnable::run,
                progress::add,
                this::wakeAll));
    for (int shard = 0; shard < shardCount; shard++) {
      int number = shard;
      shards.add(store.attach(shard, disk.newScheduler(() -> awake[number] = true)));
    }
  }

  /** Whether the last start reported this step. */
  boolean startedBy(String step) {
    return progress.stream().anyMatch(line -> line.contains(step));
  }

  void stop() {
    shards.forEach(StoreShard::stop);
    wakeAll();
    await("the stop", () -> shards.stream().allMatch(StoreShard::isStopped));
    kill();
  }

  void kill() {
    disk.killProcess();
    close();
  }

  void cutPower() {
    disk.cutPower();
    close();
  }

  @Override
  public void close() {
    shards.forEach(StoreShard::close);
    shards.clear();
    if (store != null) {
      store.close();
      store = null;
    }
  }

  // Running

  Store store() {
    return store;
  }

  /** A shard to make a call on, which it polls after. */
  StoreShard call(int shard) {
    awake[shard] = true;
    return shards.get(shard);
  }

  /**
   * Empties a set on one shard, of the records last updated before a time or, given none, of all.
   */
  void truncate(int shard, DirectBuffer set, OptionalLong beforeMillis, Consumer<Outcome> done) {
    StoreShard on = call(shard);
    List<Integer> owned =
        IntStream.iterate(shard, p -> p < shape.partitionCount(), p -> p + shardCount)
            .boxed()
            .toList();
    if (beforeMillis.isPresent()) {
      Scan scan =
          on.scan(set, owned.stream().map(partition -> new Scan.Start(partition, null)).toList());
      new TimedTruncation(scan, on::execute, beforeMillis.getAsLong(), done).start();
      return;
    }
    List<Outcome> outcomes = new ArrayList<>();
    Consumer<Outcome> gather =
        outcome -> {
          outcomes.add(outcome);
          if (outcomes.size() > owned.size()) {
            on.afterFlush(flushed ->
                done.accept(
                    flushed && outcomes.stream().allMatch(Outcome.OK::equals)
                        ? Outcome.OK
                        : Outcome.IN_DOUBT));
          }
        };
    owned.forEach(
        partition -> on.clear(Clearing.truncate(partition, set, () -> true).then(gather)));
    gather.accept(Outcome.OK);
  }

  List<ShardStats> stats() {
    return shards.stream().map(StoreShard::stats).toList();
  }

  long total(ToLongFunction<ShardStats> figure) {
    return stats().stream().mapToLong(figure).sum();
  }

  /** Polls a shard or moves a disk request on. False if nothing would happen before a tick. */
  boolean step() {
    return random.nextBoolean() ? pollOne() || disk.step() : disk.step() || pollOne();
  }

  boolean pollOne() {
    int[] due = IntStream.range(0, shards.size()).filter(shard -> awake[shard]).toArray();
    if (due.length == 0) {
      return false;
    }
    int shard = due[random.nextInt(due.length)];
    awake[shard] = false;
    if (shards.get(shard).poll()) {
      awake[shard] = true;
    }
    return true;
  }

  void tick() {
    shards.forEach(StoreShard::tick);
    wakeAll();
  }

  /** Runs until nothing would happen before a tick. */
  void runUntilIdle() {
    runUntil(() -> false);
  }

  private boolean runUntil(BooleanSupplier condition) {
    for (int steps = 0; !condition.getAsBoolean(); steps++) {
      if (!step()) {
        return false;
      }
      if (steps > MOST_STEPS_WITHOUT_REST) {
        throw new AssertionError("the store never comes to rest");
      }
    }
    return true;
  }

  /** Runs until the condition holds. Time passes only while there is nothing else to do. */
  void await(String what, BooleanSupplier condition) {
    for (int ticks = 0; !runUntil(condition); ticks++) {
      if (ticks == PATIENCE_TICKS) {
        throw new AssertionError(what + " hangs; " + stats());
      }
      pass(StoreShard.TICK);
      tick();
    }
  }

  /** Lets the store catch up with its clock: the time is stored, and what expired is swept. */
  void settle() {
    for (int i = 0; i < 3; i++) {
      tick();
      runUntilIdle();
    }
  }

  /** Makes sure that the superblock vouches for every batch that has been written. */
  void seal() {
    settle();
    pass(Duration.ofSeconds(2));
    settle();
  }

  private void wakeAll() {
    Arrays.fill(awake, true);
  }

  // Time

  void pass(Duration time) {
    nanos += time.toNanos();
    wallMillis += time.toMillis();
  }

  void stepWallClock(Duration step) {
    wallMillis += step.toMillis();
  }

  long nowSeconds() {
    return nowMillis() / 1000;
  }

  long nowMillis() {
    return shards.getFirst().nowMillis();
  }
}
