package dev.ramjet.server.monitor;

import dev.ramjet.cluster.map.ClusterMap;
import dev.ramjet.protocol.ResultCode;
import dev.ramjet.server.metrics.Labelled;
import dev.ramjet.server.metrics.NamespaceMeter;
import dev.ramjet.server.metrics.PacedTime;
import dev.ramjet.server.metrics.PacingCause;
import dev.ramjet.server.metrics.RequestCounts;
import dev.ramjet.server.metrics.RequestKind;
import dev.ramjet.server.metrics.ShardMeter;
import dev.ramjet.server.metrics.Stage;
import dev.ramjet.server.namespace.Namespace;
import dev.ramjet.server.tls.Tls;
import dev.ramjet.server.users.Guard;
import dev.ramjet.storage.schedule.Priority;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Fills in the samples of a serving node. The monitor's thread only, which waits for the shards.
 */
@SuppressWarnings("LongDoubleConversion") // Every metric is a double.
final class Sampler {
  private static final long PATIENCE_SECONDS = 5;
  private static final Path PROCESS_STATUS = Path.of("/proc/self/status");

  /** Other results get a series when they first occur, which would hide that from a rate. */
  private static final Set<ResultCode> ALWAYS_LISTED =
      EnumSet.of(
          ResultCode.OK,
          ResultCode.SERVER_ERROR,
          ResultCode.SERVER_FULL,
          ResultCode.TIMEOUT,
          ResultCode.PARTITION_UNAVAILABLE);

  private record Requests(Map<RequestKind, RequestCounts> byKind, long scannedRecords) {}

  private final Sources sources;
  private final List<StorageSampler> namespaces;
  private MapSummary summary = MapSummary.of(ClusterMap.EMPTY);

  Sampler(Sources sources) {
    this.sources = sources;
    namespaces = sources.namespaces().all().stream().map(StorageSampler::new).toList();
  }

  Sources sources() {
    return sources;
  }

  MapSummary map() {
    ClusterMap map = sources.membership().map();
    if (map.version() != summary.version()) {
      summary = MapSummary.of(map);
    }
    return summary;
  }

  <T> List<T> fromEachShard(Function<ShardMeter, T> copy) {
    return await(
        sources
            .shards()
            .<T>gather((shard, done) -> done.accept(copy.apply(sources.meters().on(shard)))));
  }

  private static <T> T await(CompletableFuture<T> fromShards) {
    return fromShards.orTimeout(PATIENCE_SECONDS, TimeUnit.SECONDS).join();
  }

  void addTo(Sample sample) {
    addCluster(sample);
    addConnections(sample);
    addProcess(sample);
    addSecurity(sample);
    addBackground(sample);
    for (StorageSampler storage : namespaces) {
      Namespace namespace = storage.namespace();
      storage.addTo(sample, await(Totals.gather(namespace, sources.shards())));
      addRequests(sample, namespace);
      addPacing(sample, namespace.config().name(), sources.meters().paced(namespace));
    }
  }

  private void addCluster(Sample sample) {
    MapSummary map = map();
    long up = map.nodes().stream().filter(MapSummary.Node::running).count();
    sample.put(Metric.PROBLEMS, sources.problems().size());
    sample.put(Metric.CLUSTER_MAP_VERSION, map.version());
    sample.put(Metric.CLUSTER_NODES, up, "up");
    sample.put(Metric.CLUSTER_NODES, map.nodes().size() - up, "down");
    for (MapSummary.Partitions each : map.namespaces()) {
      sample.put(Metric.PARTITIONS, each.unavailable(), each.namespace(), "unavailable");
      sample.put(Metric.PARTITIONS, each.readOnly(), each.namespace(), "read_only");
      sample.put(Metric.PARTITIONS, each.underReplicated(), each.namespace(), "under_replicated");
      sample.put(Metric.PARTITIONS, each.moving(), each.namespace(), "moving");
    }
  }

  private void addConnections(Sample sample) {
    ConnectionFigures connections = sources.connections().get();
    sample.put(Metric.CONNECTIONS, connections.open());
    sample.put(Metric.CONNECTIONS_LIMIT, connections.limit());
    sample.put(Metric.CONNECTIONS_REFUSED_TOTAL, connections.refused());
    sample.put(Metric.BUFFER_BYTES, connections.bufferBytes());
    addPacing(sample, "", sources.meters().pacedConnections());
    List<Map<ResultCode, Long>> rejected =
        fromEachShard(meter -> tabulate(ResultCode.values(), meter::rejectedWith));
    for (ResultCode result : ResultCode.values()) {
      long count = rejected.stream().mapToLong(each -> each.getOrDefault(result, 0L)).sum();
      if (count > 0 || result == ResultCode.PARAMETER) {
        sample.put(Metric.REQUESTS_REJECTED_TOTAL, count, Labelled.of(result.name()));
      }
    }
  }

  private void addSecurity(Sample sample) {
    Guard.Figures users = sources.guard().figures();
    sample.put(Metric.USERS, users.users());
    sample.put(Metric.PASSWORD_CHECKS_TOTAL, users.right(), "right");
    sample.put(Metric.PASSWORD_CHECKS_TOTAL, users.wrong(), "wrong");
    sample.put(Metric.PASSWORD_CHECKS_TOTAL, users.slowed(), "slowed");
    Tls.Figures tls = sources.tls().figures();
    sample.put(Metric.TLS_HANDSHAKES_TOTAL, tls.handshakes(), "ok");
    sample.put(Metric.TLS_HANDSHAKES_TOTAL, tls.failedHandshakes(), "failed");
    sample.put(Metric.TLS_CERTIFICATE_SECONDS, tls.secondsToExpiry());
  }

  private void addProcess(Sample sample) {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    List<Long> cpuNanos = fromEachShard(_ -> threads.getCurrentThreadCpuTime());
    for (int shard = 0; shard < cpuNanos.size(); shard++) {
      sample.put(Metric.SHARD_CPU_SECONDS_TOTAL, cpuNanos.get(shard) / 1e9, String.valueOf(shard));
    }
    sample.put(Metric.RESIDENT_BYTES, residentBytes());
  }

  private void addBackground(Sample sample) {
    record Share(long nanos, long deviceOperations) {}
    for (Priority priority : List.of(Priority.BATCH, Priority.HOUSEKEEPING)) {
      List<Share> shares =
          await(
              sources
                  .shards()
                  .<Share>gather((shard, done) ->
                      done.accept(
                          new Share(
                              shard.scheduler().spentNanos(priority),
                              shard.scheduler().gateOf(priority).admitted()))));
      String label = Labelled.of(priority.name());
      sample.put(
          Metric.BACKGROUND_SECONDS_TOTAL,
          shares.stream().mapToLong(Share::nanos).sum() / 1e9,
          label);
      sample.put(
          Metric.BACKGROUND_DEVICE_OPERATIONS_TOTAL,
          shares.stream().mapToLong(Share::deviceOperations).sum(),
          label);
    }
  }

  private static double residentBytes() {
    try {
      return Files.readAllLines(PROCESS_STATUS).stream()
          .filter(line -> line.startsWith("VmRSS:"))
          .mapToDouble(kibibytes -> 1024.0 * Long.parseLong(kibibytes.replaceAll("\\D", "")))
          .findAny()
          .orElse(Double.NaN);
    } catch (IOException _) {
      return Double.NaN;
    }
  }

  private void addRequests(Sample sample, Namespace namespace) {
    String name = namespace.config().name();
    List<Requests> shards = fromEachShard(meter -> requestsOf(meter.of(namespace)));
    long scanned = shards.stream().mapToLong(Requests::scannedRecords).sum();
    sample.put(Metric.SCANNED_RECORDS_TOTAL, scanned, name);
    for (RequestKind kind : RequestKind.values()) {
      shards.stream()
          .map(shard -> shard.byKind.get(kind))
          .reduce(RequestCounts::plus)
          .ifPresent(counts -> addRequests(sample, name, kind.label(), counts));
    }
  }

  private static Requests requestsOf(NamespaceMeter meter) {
    return new Requests(tabulate(RequestKind.values(), meter::counts), meter.scannedRecords());
  }

  private static void addRequests(Sample sample, String name, String op, RequestCounts counts) {
    for (ResultCode result : ResultCode.values()) {
      long count = counts.endedWith(result);
      if (count > 0 || ALWAYS_LISTED.contains(result)) {
        sample.put(Metric.REQUESTS_TOTAL, count, name, op, Labelled.of(result.name()));
      }
    }
    double seconds = 0;
    for (Stage stage : Stage.values()) {
      sample.put(
          Metric.REQUEST_STAGE_SECONDS_TOTAL, counts.secondsIn(stage), name, op, stage.label());
      seconds += counts.secondsIn(stage);
    }
    sample.latencies().add(new Sample.Latencies(name, op, counts.buckets(), seconds));
  }

  private static void addPacing(Sample sample, String namespace, PacedTime paced) {
    for (PacingCause cause : PacingCause.values()) {
      if (cause.isOfConnections() == namespace.isEmpty()) {
        sample.put(Metric.PACED_SECONDS_TOTAL, paced.seconds(cause), namespace, cause.label());
      }
    }
  }

  private static <K, V> Map<K, V> tabulate(K[] keys, Function<K, V> value) {
    return Stream.of(keys).collect(Collectors.toMap(key -> key, value));
  }
}
