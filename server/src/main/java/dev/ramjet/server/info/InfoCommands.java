package dev.ramjet.server.info;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.ramjet.cluster.map.Member;
import dev.ramjet.protocol.Info;
import dev.ramjet.protocol.ResultCode;
import dev.ramjet.server.config.NodeConfig;
import dev.ramjet.server.job.Jobs;
import dev.ramjet.server.membership.Membership;
import dev.ramjet.server.monitor.ConnectionFigures;
import dev.ramjet.server.monitor.Monitor;
import dev.ramjet.server.namespace.Namespace;
import dev.ramjet.server.namespace.Namespaces;
import dev.ramjet.server.relay.Relays;
import dev.ramjet.server.shard.Shards;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Answers info commands. Any thread may call it, and no call blocks. */
public final class InfoCommands {
  /** What a request with no commands asks for. */
  public static final List<String> DEFAULTS =
      List.of(
          "node",
          "build",
          "edition",
          "version",
          "features",
          "partition-generation",
          "statistics",
          "services");

  private final Namespaces namespaces;
  private final Shards shards;
  private final Membership membership;
  private final String clusterName;
  private final Discovery discovery;
  private final TruncateCommand truncate;
  private final IndexCommands indexes;
  private final JobCommands jobs;
  private final Supplier<ConnectionFigures> connectionFigures;
  private final Monitor monitor;
  private final long startedAtNanos = System.nanoTime();

  public InfoCommands(
      NodeConfig config,
      Membership membership,
      Namespaces namespaces,
      Shards shards,
      List<Relays> relays,
      Jobs jobs,
      Supplier<ConnectionFigures> connectionFigures,
      Monitor monitor) {
    this.monitor = monitor;
    this.namespaces = namespaces;
    this.shards = shards;
    this.connectionFigures = connectionFigures;
    this.membership = membership;
    clusterName = config.clusterName();
    discovery = new Discovery(config, membership);
    truncate = new TruncateCommand(namespaces, shards, relays);
    indexes = new IndexCommands(namespaces, shards, membership);
    this.jobs = new JobCommands(jobs);
  }

  /**
   * Runs one command.
   *
   * @param reachedAt the node's end of the client's connection
   * @param visible tells by a namespace and a set whether a listing may name them
   */
  public CompletableFuture<String> answer(
      String text, InetSocketAddress reachedAt, BiPredicate<String, String> visible) {
    InfoCommand command = InfoCommand.parse(text);
    String known = discovery.answer(command.name(), reachedAt);
    if (known != null) {
      return completedFuture(known);
    }
    return switch (command.name()) {
      case "statistics" -> gather(namespaces.all()).thenApply(this::ofNode);
      case "namespace" ->
          namespaces
              .named(command.rest())
              .map(found -> Statistics.gather(found, shards).thenApply(Statistics::ofNamespace))
              .orElseGet(() -> completedFuture("type=unknown"));
      case "sets" -> sets(command.rest().split("/", 2), visible);
      case "truncate" -> truncate.run(command, false);
      case "truncate-namespace" -> truncate.run(command, true);
      case NodeStatus.COMMAND ->
          monitor
              .warnings()
              .thenApply(warnings ->
                  NodeStatus.of(clusterName, membership, namespaces, warnings).toJson());
      case Monitor.REPORT_COMMAND -> orError(monitor.report());
      case "ramjet-hot-keys" -> orError(monitor.hotKeys());
      case "ramjet-slow-requests" -> orError(monitor.slowRequests());
      case OrderCommand.NAME -> OrderCommand.run(command, membership);
      case "sindex",
          "sindex-list",
          "sindex-create",
          "sindex-delete",
          "sindex-exists",
          "sindex-stat" ->
          indexes.run(command, visible);
      case "query-show" -> completedFuture(jobs.show(command, visible));
      case "query-abort" -> completedFuture(jobs.abort(command));
      case "udf-list" -> completedFuture("");
      case "get-config", "set-config", "roster", "truncate-undo", "udf-put", "udf-remove" ->
          completedFuture(Info.error(ResultCode.UNSUPPORTED_FEATURE, "not supported"));
      default -> completedFuture(Info.error(ResultCode.PARAMETER, "unrecognized command"));
    };
  }

  private static CompletableFuture<String> orError(CompletableFuture<String> ofMonitor) {
    return ofMonitor.exceptionally(_ -> Info.error(ResultCode.SERVER_ERROR, "no figures just now"));
  }

  private String ofNode(List<Statistics> each) {
    Map<String, Object> values = new LinkedHashMap<>();
    values.put(
        "cluster_size", membership.map().current().stream().filter(Member::isRunning).count());
    values.put("uptime", Duration.ofNanos(System.nanoTime() - startedAtNanos).toSeconds());
    values.put("objects", each.stream().mapToLong(Statistics::records).sum());
    ConnectionFigures connections = connectionFigures.get();
    values.put("client_buffer_bytes", connections.bufferBytes());
    values.put("client_connections", connections.open());
    values.put("client_connections_limit", connections.limit());
    values.put("client_connections_refused", connections.refused());
    return Statistics.join(values);
  }

  /** The path is nothing, a namespace, or a namespace and a set. */
  private CompletableFuture<String> sets(String[] path, BiPredicate<String, String> visible) {
    List<Namespace> chosen =
        path[0].isEmpty() ? namespaces.all() : namespaces.named(path[0]).stream().toList();
    BiPredicate<String, String> wanted =
        visible.and((_, set) -> path.length == 1 || set.equals(path[1]));
    return gather(chosen)
        .thenApply(each -> each.stream().map(s -> s.ofSets(wanted)).collect(Collectors.joining()));
  }

  private CompletableFuture<List<Statistics>> gather(List<Namespace> chosen) {
    return Shards.all(chosen.stream().map(one -> Statistics.gather(one, shards)).toList());
  }
}
