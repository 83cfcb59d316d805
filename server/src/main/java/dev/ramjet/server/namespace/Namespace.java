package dev.ramjet.server.namespace;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ramjet.cluster.LocalNode;
import dev.ramjet.cluster.Replicator;
import dev.ramjet.cluster.map.ClusterMap;
import dev.ramjet.cluster.map.NamespaceRules;
import dev.ramjet.cluster.replica.LocalShard;
import dev.ramjet.protocol.Partitions;
import dev.ramjet.server.config.Consistency;
import dev.ramjet.server.config.IndexPlace;
import dev.ramjet.server.config.NamespaceConfig;
import dev.ramjet.server.fabric.ChannelWire;
import dev.ramjet.server.fabric.Fabric;
import dev.ramjet.server.secondary.ShardIndexes;
import dev.ramjet.server.shard.Shard;
import dev.ramjet.server.shard.Shards;
import dev.ramjet.storage.Environment;
import dev.ramjet.storage.Store;
import dev.ramjet.storage.StoreOptions;
import dev.ramjet.storage.index.IndexMemory;
import dev.ramjet.storage.index.IndexMode;
import dev.ramjet.storage.index.IndexShape;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.agrona.concurrent.SystemNanoClock;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A namespace in service. Any thread may use it, and each shard its own {@link Replicator}. */
public final class Namespace implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Namespace.class);
  private static final Duration STOP_TIMEOUT = Duration.ofSeconds(30);

  /**
   * The node that a namespace is on.
   *
   * @param onProposals hears, on a shard, that it has something to ask of the control plane
   */
  public record Home(
      String nodeId,
      boolean clustered,
      Shards shards,
      Fabric fabric,
      Runnable onProposals,
      Supplier<ClusterMap> map) {}

  private final NamespaceFiles files;
  private final byte[] name;
  private final Shards shards;
  private final NamespaceRules rules;
  private final Store store;
  private final List<Part> parts;

  /** The namespace's work on one shard. */
  private static final class Part implements Shard.Duty {
    final Replicator replicator;
    final ShardIndexes indexes;
    final CompletableFuture<Boolean> stopped = new CompletableFuture<>();

    Part(Replicator replicator, ShardIndexes indexes) {
      this.indexes = indexes;
      this.replicator = replicator;
    }

    @Override
    public boolean poll() {
      boolean more = replicator.poll();
      indexes.poll();
      if (replicator.store().isStopped()) {
        stopped.complete(true);
      }
      return more;
    }

    @Override
    public void tick() {
      replicator.tick();
      indexes.tick();
    }
  }

  /** Recovers the store, which may take long, and sets the shards to work on it. */
  public Namespace(NamespaceFiles files, Home home, boolean acceptLoss, Environment environment)
      throws IOException {
    this.files = files;
    shards = home.shards();
    NamespaceConfig config = files.config();
    name = config.name().getBytes(UTF_8);
    rules =
        new NamespaceRules(
            config.name(),
            Partitions.COUNT,
            config.copies(),
            config.minCopies(),
            config.consistency() == Consistency.STRONG,
            config.evicts());
    store =
        Store.open(
            optionsOf(config, home, acceptLoss), files.devices(), files.indexFolder(), environment);
    ShardIndexes.deleteSpareFiles(config.indexDir(), shards.count());
    parts = shards.onEach(shard -> attach(shard, home));
  }

  /** Refuses devices that are not the namespace's, and writes nothing. */
  public static NamespaceFiles check(NamespaceFiles files, Home home) throws IOException {
    Store.check(optionsOf(files.config(), home, false), files.devices());
    return files;
  }

  private static StoreOptions optionsOf(NamespaceConfig config, Home home, boolean acceptLoss) {
    IndexMode mode = config.index() == IndexPlace.FLASH ? IndexMode.FLASH : IndexMode.RAM;
    return new StoreOptions(
        config.name(),
        home.nodeId(),
        home.clustered(),
        home.shards().count(),
        new IndexMemory(mode, config.indexMemoryBytes().orElse(IndexMemory.FOLLOWS_KEYS)),
        config.cacheBytes(),
        config.compression(),
        config.evicts(),
        acceptLoss,
        IndexShape.STANDARD,
        null);
  }

  private Part attach(Shard shard, Home home) {
    LocalShard local =
        new LocalShard(
            home.nodeId(),
            rules,
            store.attach(shard.number(), shard.scheduler()),
            SystemNanoClock.INSTANCE,
            ByteBufAllocator.DEFAULT);
    Replicator replicator =
        new Replicator(
            local, ChannelWire.dialer(home.fabric(), shard, rules.name()), home.onProposals());
    Part part =
        new Part(
            replicator,
            new ShardIndexes(
                rules.name(), config().indexDir(), shard, replicator, store, home.map()));
    shard.addDuty(part);
    return part;
  }

  /** As the control plane sees it. */
  public LocalNode.Namespace hosted() {
    return new LocalNode.Namespace(
        rules,
        store,
        deviceNames(),
        IntStream.range(0, parts.size())
            .mapToObj(number ->
                new LocalNode.Shard(parts.get(number).replicator, shards.get(number)::run))
            .toList());
  }

  public NamespaceConfig config() {
    return files.config();
  }

  public String deviceNames() {
    return files.deviceNames();
  }

  public Store store() {
    return store;
  }

  /** For use on that shard's thread only. */
  public Replicator on(Shard shard) {
    return parts.get(shard.number()).replicator;
  }

  /** For use on that shard's thread only. */
  public ShardIndexes indexesOn(Shard shard) {
    return parts.get(shard.number()).indexes;
  }

  boolean isNamed(ByteBuf buffer, int offset, int length) {
    if (length != name.length) {
      return false;
    }
    for (int i = 0; i < length; i++) {
      if (buffer.getByte(offset + i) != name[i]) {
        return false;
      }
    }
    return true;
  }

  /** Finishes the flushes under way and closes the open segments. Requests are refused from now. */
  public void stop() {
    shards.onEach(shard -> {
      indexesOn(shard).stop();
      on(shard).stop();
      return shard;
    });
    for (Part part : parts) {
      part.stopped.completeOnTimeout(false, STOP_TIMEOUT.toSeconds(), TimeUnit.SECONDS);
    }
    if (!hasStopped()) {
      LOG.warn(
          "namespace {}: {} did not finish writing; acknowledged writes are safe",
          config().name(),
          deviceNames());
    }
  }

  private boolean hasStopped() {
    return parts.stream().allMatch(part -> part.stopped.join());
  }

  /** Frees the memory, once the shards have ended, unless a device might still write into it. */
  @Override
  public void close() {
    parts.forEach(part -> part.indexes.close());
    if (hasStopped()) {
      parts.forEach(part -> part.replicator.close());
      store.close();
    }
  }
}
