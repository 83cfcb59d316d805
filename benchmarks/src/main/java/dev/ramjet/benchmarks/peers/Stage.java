package dev.ramjet.benchmarks.peers;

import static java.util.Objects.requireNonNull;

import dev.ramjet.benchmarks.servers.LocalNodes;
import dev.ramjet.benchmarks.servers.Site;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.agrona.CloseHelper;

/** Keeps the servers running that the present cell needs, and no others. */
final class Stage {
  private static final int DEVICE_MIB = 4096;
  private static final int LEAST_DEVICE_MIB = 512;

  /** A tenth of the base's records. Aerospike caches whole blocks of 8 MiB. */
  private static final int SMALL_CACHE_BLOCKS = 8;

  private static final int LARGE_CACHE_BLOCKS = 128;
  private static final int BLOCK_MIB = 8;

  /** A single node has the first ports. */
  private static final int CLUSTER_PORT_OFFSET = 10;

  private static final int VALKEY_PORT_OFFSET = 40;
  private static final int MEMCACHED_PORT_OFFSET = 41;

  private final Site site;
  private final Scale scale;
  private final List<InetSocketAddress> aerospike;
  private final List<InetSocketAddress> aerospikeCluster;
  private final Optional<String> valkey =
      Stream.of("valkey-server", "redis-server").filter(Processes::isInstalled).findFirst();

  /** The shutdown hook empties it too. */
  private final Map<Setup, Rig> running = new ConcurrentHashMap<>();

  private boolean isClosed;

  Stage(
      Site site,
      Scale scale,
      List<InetSocketAddress> aerospike,
      List<InetSocketAddress> aerospikeCluster) {
    this.site = site;
    this.scale = scale;
    this.aerospike = aerospike;
    this.aerospikeCluster = aerospikeCluster;
  }

  /** Why a setup cannot be had. */
  Optional<String> absenceOf(Setup setup) {
    return switch (setup) {
      case AEROSPIKE, AEROSPIKE_SMALL_CACHE, AEROSPIKE_LARGE_CACHE ->
          unless(!aerospike.isEmpty(), "Aerospike is left out, as --aerospike is not given");
      case AEROSPIKE_THREE_NODES ->
          unless(
              !aerospikeCluster.isEmpty(),
              "Aerospike is left out, as --aerospike-cluster is not given");
      case VALKEY, VALKEY_FLUSHED ->
          unless(valkey.isPresent(), "Valkey is left out, as neither it nor Redis is on the PATH");
      case MEMCACHED, FIO ->
          unless(
              Processes.isInstalled(setup.label.toLowerCase(Locale.ROOT)),
              setup.label + " is left out, as it is not on the PATH");
      default -> Optional.empty();
    };
  }

  private static Optional<String> unless(boolean isThere, String absence) {
    return isThere ? Optional.empty() : Optional.of(absence);
  }

  synchronized void setFor(List<Setup> setups) throws IOException, InterruptedException {
    requireOpen();
    stopAllBut(setups);
    for (Setup setup : setups) {
      if (!running.containsKey(setup)) {
        Rig rig = start(setup);
        running.put(setup, rig);
        System.out.println("  " + setup.label + ": " + rig.settings());
      }
    }
  }

  Rig rig(Setup setup) {
    return requireNonNull(running.get(setup));
  }

  Meter meter(Setup setup) {
    return new Meter(rig(setup).processes(), othersThan(setup), scale);
  }

  List<ProcessHandle> othersThan(Setup setup) {
    return running.entrySet().stream()
        .filter(each -> each.getKey() != setup)
        .flatMap(each -> each.getValue().processes().stream())
        .toList();
  }

  private Rig start(Setup setup) throws IOException, InterruptedException {
    int smallMib = BLOCK_MIB * scale.of(SMALL_CACHE_BLOCKS);
    int largeMib = BLOCK_MIB * scale.of(LARGE_CACHE_BLOCKS);
    return switch (setup) {
      case RAMJET -> new RecordRig(ramjet(0, 1, "ram", 0), false);
      case RAMJET_SMALL_CACHE -> new RecordRig(ramjet(0, 1, "ram", smallMib), false);
      case RAMJET_LARGE_CACHE -> new RecordRig(ramjet(0, 1, "ram", largeMib), true);
      case RAMJET_FLASH_INDEX -> new RecordRig(ramjet(0, 1, "flash", 0), false);
      case RAMJET_TWO_SHARDS -> new RecordRig(ramjet(0, 2, "ram", 0), false);
      case RAMJET_THREE_NODES -> new RecordRig(ramjet(LocalNodes.SEEDS, 1, "ram", 0), false);
      case AEROSPIKE -> aerospike(aerospike, 0);
      case AEROSPIKE_SMALL_CACHE -> aerospike(aerospike, smallMib);
      case AEROSPIKE_LARGE_CACHE -> aerospike(aerospike, largeMib);
      case AEROSPIKE_THREE_NODES -> aerospike(aerospikeCluster, 0);
      case VALKEY, VALKEY_FLUSHED ->
          TextRig.valkey(
              site,
              site.port() + VALKEY_PORT_OFFSET,
              valkey.orElseThrow(),
              setup == Setup.VALKEY_FLUSHED);
      case MEMCACHED -> TextRig.memcached(site, site.port() + MEMCACHED_PORT_OFFSET);
      case FIO -> new FioRig(site, scale);
    };
  }

  private RamjetNodes ramjet(int seedCount, int shards, String index, int cacheMib)
      throws IOException, InterruptedException {
    String namespace =
        """
        index = '%s'
        cache = '%dMiB'
        devices = [{ path = 'test.dat', size = '%dMiB' }]
        """
            .formatted(index, cacheMib, Math.max(LEAST_DEVICE_MIB, scale.of(DEVICE_MIB)));
    int port = site.port() + (seedCount == 0 ? 0 : CLUSTER_PORT_OFFSET);
    return new RamjetNodes(site, port, new LocalNodes.Shape(seedCount, shards, namespace));
  }

  /** Its cache holds what was last written, so a read would add nothing to it. */
  private Rig aerospike(List<InetSocketAddress> nodes, int cacheMib) throws IOException {
    return new RecordRig(new AerospikeNodes(nodes, site, cacheMib), false);
  }

  private void stopAllBut(List<Setup> kept) {
    List<Rig> leaving =
        Stream.of(Setup.values())
            .filter(each -> !kept.contains(each))
            .map(running::remove)
            .toList();
    CloseHelper.closeAll(e -> System.out.println("  while stopping a server: " + e), leaving);
  }

  synchronized void clear() throws InterruptedException {
    requireOpen();
    stopAllBut(List.of());
  }

  /** For the shutdown hook. The thread that measures then starts nothing, and blames no cell. */
  synchronized void close() {
    isClosed = true;
    stopAllBut(List.of());
  }

  private void requireOpen() throws InterruptedException {
    if (isClosed) {
      throw new InterruptedException("the run was stopped");
    }
  }
}
