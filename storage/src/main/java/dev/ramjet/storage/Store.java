package dev.ramjet.storage;

import static dev.ramjet.storage.support.Invariant.invariant;

import dev.ramjet.storage.access.Stamps;
import dev.ramjet.storage.cache.RecordCache;
import dev.ramjet.storage.compression.Codec;
import dev.ramjet.storage.compression.Dictionaries;
import dev.ramjet.storage.device.Device;
import dev.ramjet.storage.device.DiskQueue;
import dev.ramjet.storage.device.Fence;
import dev.ramjet.storage.device.Folder;
import dev.ramjet.storage.device.WaitingDiskQueue;
import dev.ramjet.storage.eviction.Crowding;
import dev.ramjet.storage.eviction.Evictor;
import dev.ramjet.storage.format.Digest;
import dev.ramjet.storage.format.Geometry;
import dev.ramjet.storage.format.IndexEntry;
import dev.ramjet.storage.format.Superblock;
import dev.ramjet.storage.index.Census;
import dev.ramjet.storage.index.IndexMemory;
import dev.ramjet.storage.index.KeyQuota;
import dev.ramjet.storage.index.SetIds;
import dev.ramjet.storage.index.SetName;
import dev.ramjet.storage.index.ShardIndex;
import dev.ramjet.storage.indexfile.IndexFiles;
import dev.ramjet.storage.indexfile.IndexParts;
import dev.ramjet.storage.indexfile.IndexReader;
import dev.ramjet.storage.log.CleaningPolicy;
import dev.ramjet.storage.log.Coverage;
import dev.ramjet.storage.log.Ledger;
import dev.ramjet.storage.log.LogReader;
import dev.ramjet.storage.log.LogWriter;
import dev.ramjet.storage.log.PartitionMarks;
import dev.ramjet.storage.log.Segment;
import dev.ramjet.storage.log.SegmentPool;
import dev.ramjet.storage.log.ShardLog;
import dev.ramjet.storage.log.SpacePlan;
import dev.ramjet.storage.recovery.DeviceSet;
import dev.ramjet.storage.recovery.Progress;
import dev.ramjet.storage.recovery.Recovery;
import dev.ramjet.storage.recovery.StoreOpenException;
import dev.ramjet.storage.recovery.UnusableCheckpointException;
import dev.ramjet.storage.schedule.Scheduler;
import dev.ramjet.storage.support.NamespaceClock;
import dev.ramjet.storage.upkeep.CheckpointSchedule;
import dev.ramjet.storage.upkeep.Keeper;
import dev.ramjet.storage.upkeep.ShardCounts;
import dev.ramjet.storage.upkeep.StoredState;
import dev.ramjet.storage.upkeep.Upkeep;
import java.io.IOException;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.agrona.DirectBuffer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One namespace on its devices. {@link #open} recovers it; then each shard's thread {@link
 * #attach}es and does everything else through its {@link StoreShard}.
 */
public final class Store implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Store.class);

  private final StoreOptions options;
  private final Environment environment;
  private final DeviceSet devices;
  private final NamespaceClock clock;
  private final Fence fence;
  private final SegmentPool pool;
  private final Coverage coverage;
  private final ShardCounts counts;
  private final CleaningPolicy policy;
  private final Crowding crowding;
  private final List<Ledger> ledgers;
  private final List<RecordCache> caches;
  private final IndexFiles indexFiles;
  private final SetIds setIds = new SetIds();
  private final List<IndexParts> indexes = new ArrayList<>();
  private final PartitionMarks marks;
  private final Dictionaries dictionaries;
  private final StoredState stored;
  private final CheckpointSchedule checkpoints;
  private final boolean lacksReserve;

  /** Opens a namespace, formatting blank devices. The caller closes the devices after the store. */
  public static Store open(
      StoreOptions options, List<Device> devices, Folder indexFolder, Environment environment)
      throws IOException {
    invariant(ByteOrder.nativeOrder() == ByteOrder.LITTLE_ENDIAN, "the CPU is big-endian");
    Store store = recover(options, devices, indexFolder, environment);
    if (!store.lacksReserve) {
      return store;
    }
    int reserve = store.pool.plan().cleanersReserve();
    store.close();
    environment
        .progress()
        .accept("namespace " + options.namespace() + ": freeing segments for its threads");
    WaitingDiskQueue disk = new WaitingDiskQueue(environment.readers());
    try (Store alone = recover(options.withOneShard(), devices, indexFolder, environment);
        StoreShard shard = alone.attach(0, new Scheduler(environment.monotonicClock(), disk))) {
      ReserveRefill.run(shard, alone.pool, reserve, disk);
    }
    return recover(options, devices, indexFolder, environment);
  }

  private static Store recover(
      StoreOptions options, List<Device> devices, Folder indexFolder, Environment environment)
      throws IOException {
    DeviceSet recognized = recognize(options, devices, environment.randomIds().getAsLong());
    try {
      return new Store(options, recognized, indexFolder, environment, true);
    } catch (UnusableCheckpointException e) {
      LOG.warn(
          "namespace {}: {}; rebuilding the index from the devices",
          options.namespace(),
          e.getMessage());
      return new Store(options, recognized, indexFolder, environment, false);
    }
  }

  /** Throws as {@link #open} would for devices that are not the namespace's, and writes nothing. */
  public static void check(StoreOptions options, List<Device> devices) throws IOException {
    recognize(options, devices, 0);
  }

  private static DeviceSet recognize(StoreOptions options, List<Device> devices, long idIfNew)
      throws IOException {
    long capacityBytes = devices.stream().mapToLong(Device::capacityBytes).sum();
    Geometry geometry =
        Objects.requireNonNullElse(
            options.geometry(),
            capacityBytes == Device.GROWS
                ? Geometry.forGrowingFile()
                : Geometry.forCapacity(capacityBytes));
    Superblock.Identity ifNew =
        new Superblock.Identity(
            idIfNew,
            options.namespace(),
            options.nodeId(),
            geometry,
            options.indexShape().partitionCount(),
            0);
    DeviceSet recognized = DeviceSet.recognize(devices, ifNew);
    if (recognized.superblock().state().clusterId() != 0 && !options.clustered()) {
      throw new StoreOpenException(
          "its devices belong to a cluster, and hold only a share of its records; list the cluster's seeds under [cluster]");
    }
    requireUsableCapacity(new SpacePlan(recognized.geometry(), options.shardCount()), devices);
    return recognized;
  }

  private Store(
      StoreOptions options,
      DeviceSet devices,
      Folder indexFolder,
      Environment environment,
      boolean usesCheckpoint)
      throws IOException {
    this.options = options;
    this.devices = devices;
    this.environment = environment;
    Superblock last = devices.superblock();
    SpacePlan plan = new SpacePlan(devices.geometry(), options.shardCount());

    clock = newClock();
    marks = new PartitionMarks(options.indexShape().partitionCount(), options.clustered());
    fence = new Fence(options.namespace());
    pool =
        new SegmentPool(
            plan,
            last.identity().storeId(),
            last.state().epoch() + 1,
            devices.devices(),
            environment.wakeShards());
    coverage = new Coverage(pool);
    counts = new ShardCounts(options.shardCount());
    policy = new CleaningPolicy(pool, coverage, () -> counts.records() * IndexEntry.BYTES);
    crowding = new Crowding(pool, options.indexMemory().mostKeys(), environment.wakeShards());
    ledgers =
        IntStream.range(0, options.shardCount())
            .mapToObj(i -> new Ledger(i, pool, setIds))
            .toList();
    long cacheBytes = options.cacheBytes() / options.shardCount();
    caches = ledgers.stream().map(each -> new RecordCache(cacheBytes)).toList();
    indexFiles = new IndexFiles(indexFolder);
    Recovery.Result recovered;
    try {
      createIndexes();
      recovered = recovery(usesCheckpoint).run(indexFiles);
      dictionaries = Dictionaries.recover(devices.devices().getFirst(), last.identity());
    } catch (IOException | RuntimeException e) {
      close();
      throw e;
    }
    lacksReserve = recovered.lacksReserve();
    stored = new StoredState(recovered.superblock());
    checkpoints =
        new CheckpointSchedule(
            options.indexMemory(),
            recovered.superblock().state().checkpoint(),
            recovered.tailRecords(),
            coverage,
            counts,
            environment.randomIds(),
            environment.wakeShards());
  }

  private NamespaceClock newClock() {
    long reachedSeconds = devices.superblock().state().timeSeconds();
    return options.clustered()
        ? NamespaceClock.following(
            environment.wallClock(), environment.monotonicClock(), reachedSeconds)
        : new NamespaceClock(environment.wallClock(), environment.monotonicClock(), reachedSeconds);
  }

  private static void requireUsableCapacity(SpacePlan plan, List<Device> devices)
      throws StoreOpenException {
    Geometry geometry = plan.geometry();
    long capacityBytes = devices.stream().mapToLong(Device::capacityBytes).sum();
    long segments = devices.stream().mapToLong(d -> geometry.segmentsIn(d.capacityBytes())).sum();
    if (capacityBytes != Device.GROWS && segments < plan.fewestSegments()) {
      throw new StoreOpenException(
          "its devices are too small for %d threads; give it at least %dMiB, or lower threads"
              .formatted(
                  plan.shardCount(),
                  Math.ceilDiv(geometry.positionOf(plan.fewestSegments()), 1 << 20)));
    }
    if (capacityBytes > Geometry.MAX_ADDRESS) {
      throw new StoreOpenException("its devices have more than 256TiB; list fewer or smaller ones");
    }
    long heapBytes = segments * Segment.HEAP_BYTES;
    if (heapBytes > Runtime.getRuntime().maxMemory()) {
      throw new StoreOpenException(
          "the %dKiB segments of its devices would take %dMiB of the heap's %dMiB; raise -Xmx in RAMJET_JAVA_OPTS, list smaller devices, or restore a backup onto blank ones, whose segments follow their size"
              .formatted(
                  geometry.segmentBytes() >> 10,
                  heapBytes >> 20,
                  Runtime.getRuntime().maxMemory() >> 20));
    }
  }

  private void createIndexes() throws IOException {
    IndexMemory memory = options.indexMemory();
    KeyQuota quota = new KeyQuota(memory.mostKeys());
    for (int shard = 0; shard < options.shardCount(); shard++) {
      Census census = new Census(setIds, quota, ledgers.get(shard), caches.get(shard));
      ShardIndex index = new ShardIndex(options.indexShape(), memory.mode(), census);
      indexes.add(
          IndexParts.of(
              shard,
              options.shardCount(),
              index,
              memory,
              options.evicts(),
              indexFiles.bothOf(shard)));
    }
  }

  private Recovery recovery(boolean usesCheckpoint) {
    Recovery.Terms terms =
        new Recovery.Terms(
            options.indexMemory(),
            usesCheckpoint,
            options.acceptLoss(),
            clock.expiryTimeSeconds(),
            environment.randomIds().getAsLong(),
            environment.readers(),
            new Progress(
                options.namespace(), environment.progress(), environment.monotonicClock()));
    return new Recovery(devices, pool, indexes, ledgers, marks, terms);
  }

  /** Makes one shard's part of the store, for the thread that its scheduler belongs to. */
  public StoreShard attach(int shard, Scheduler scheduler) {
    DiskQueue disk = scheduler.disk();
    IndexParts index = indexes.get(shard);
    RecordCache cache = caches.get(shard);
    LogWriter writer = new LogWriter(shard, pool, coverage, fence, disk);
    LogReader reader = new LogReader(pool, writer, cache, scheduler);
    ShardLog log =
        new ShardLog(
            shard,
            index.index(),
            new IndexReader(index.index(), index.writer(), index.cache(), fence, disk),
            index.room(),
            writer,
            reader,
            ledgers.get(shard),
            cache,
            new Codec(shard, options.compression(), dictionaries, disk, fence),
            pool,
            marks,
            fence,
            options.clustered() ? newClock() : clock);
    Keeper keeper =
        shard == 0
            ? new Keeper(
                log,
                disk,
                devices.devices().getFirst(),
                stored,
                counts,
                checkpoints,
                options.clustered())
            : null;
    Upkeep upkeep =
        new Upkeep(
            log,
            index.writer(),
            scheduler,
            policy,
            counts,
            checkpoints,
            keeper,
            environment.wakeShards());
    return new StoreShard(
        log,
        index,
        scheduler,
        new Stamps(options.clustered(), superblock().state().epoch()),
        upkeep,
        options.evicts()
            ? access ->
                new Evictor(
                    log,
                    access,
                    scheduler,
                    crowding,
                    options.indexMemory().readTimesBytes() / options.shardCount())
            : null);
  }

  public int shardOf(Digest key) {
    return shardOf(options.indexShape().partitionOf(key));
  }

  public int shardOf(int partition) {
    return ShardLog.ownerOf(partition, options.shardCount());
  }

  /** Whether any shard has a record of a set. */
  public boolean holds(DirectBuffer set) {
    return setIds.isHeld(SetName.copyOf(set));
  }

  /** As both its copies have it now. Any thread may ask. */
  public Superblock superblock() {
    return stored.superblock();
  }

  /** Makes the devices name a cluster, which {@link #superblock} shows once they do. */
  public void join(long clusterId) {
    stored.join(clusterId);
    environment.wakeShards().run();
  }

  /** About how many records it holds. Any thread may ask. */
  public long records() {
    return counts.records();
  }

  /** How many compression dictionaries its devices hold. Any thread may ask. */
  public int dictionaries() {
    return dictionaries.count();
  }

  /** The records that it has evicted as their primary since it opened. Any thread may ask. */
  public long evictedRecords() {
    return crowding.evicted();
  }

  /** Why the store has stopped serving, or null while it serves. Any thread may ask. */
  public @Nullable String failure() {
    return fence.reason();
  }

  /** The size of the devices; for a file that grows, its size so far. */
  public long totalBytes() {
    return pool.totalBytes();
  }

  /**
   * Any thread may ask.
   *
   * @param growthBytes what a file that grows can still get from its file system
   */
  public Space space(long growthBytes) {
    return new Space(
        pool.capacityBytes(growthBytes),
        (long) pool.freeCount() * pool.geometry().segmentBytes(),
        pool.debtBytes(),
        options.indexMemory().mostKeys());
  }

  /** Frees the index and the cache. Every attached shard must have been closed. */
  @Override
  public void close() {
    indexFiles.close();
    indexes.forEach(IndexParts::close);
    caches.forEach(RecordCache::close);
  }
}
