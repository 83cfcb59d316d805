package dev.ramjet.server.info;

import static java.util.Objects.requireNonNull;

import dev.ramjet.cluster.map.Assignment;
import dev.ramjet.cluster.map.ClusterMap;
import dev.ramjet.cluster.map.Member;
import dev.ramjet.cluster.map.NamespaceMap;
import dev.ramjet.cluster.map.NamespaceRules;
import dev.ramjet.cluster.map.Outlook;
import dev.ramjet.protocol.Info;
import dev.ramjet.protocol.Partitions;
import dev.ramjet.protocol.ResultCode;
import dev.ramjet.server.config.HostPort;
import dev.ramjet.server.config.NamespaceConfig;
import dev.ramjet.server.config.NodeConfig;
import dev.ramjet.server.config.TlsConfig;
import dev.ramjet.server.membership.Membership;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What clients ask to learn the cluster. Any thread may use it. */
final class Discovery {
  /** Clients choose their request forms by this. Ramjet speaks those of Aerospike 8.0. */
  private static final String PROTOCOL_BUILD = "8.0.0.0";

  /** Clients refuse a node that lacks some of these, and applications look for the others. */
  private static final String FEATURES =
      "batch-any;batch-index;blob-bits;cdt-list;cdt-map;float;peers;pipelining;pquery;pscans;"
          + "query-show;replicas;sindex-exists;truncate-namespace";

  private record Answers(ClusterMap map, Map<String, String> byName) {}

  private final NodeConfig config;
  private final Membership membership;
  private final String nodeId;
  private final String tlsName;

  /** A client that outlives a restart must see that the namespaces may have changed. */
  private final long firstGeneration = Instant.now().toEpochMilli() / 100;

  private volatile @Nullable Answers latest;

  Discovery(NodeConfig config, Membership membership) {
    this.config = config;
    this.membership = membership;
    nodeId = membership.nodeId();
    tlsName =
        Optional.ofNullable(config.tls())
            .map(TlsConfig::nodes)
            .map(TlsConfig.Nodes::name)
            .orElse("");
  }

  /** Null if the command is not one of these. */
  @Nullable String answer(String name, InetSocketAddress reachedAt) {
    return switch (name) {
      case "node" -> nodeId;
      case "build" -> PROTOCOL_BUILD;
      case "edition" -> "Ramjet";
      case "version" -> "Ramjet build " + PROTOCOL_BUILD;
      case "features" -> FEATURES;
      case "status" -> "ok";
      case "cluster-name" -> config.clusterName();
      case "partitions" -> Integer.toString(Partitions.COUNT);
      case "service",
          "service-clear-std",
          "service-clear-alt",
          "service-tls-std",
          "service-tls-alt" ->
          service(reachedAt).toString();
      case "peers-clear-std", "peers-clear-alt", "peers-tls-std", "peers-tls-alt" ->
          "%s,%d,[%s]"
              .formatted(fromMap("peers-generation"), service(reachedAt).port(), fromMap("peers"));
      case "cluster-stable",
          "partition-generation",
          "rebalance-generation",
          "peers-generation",
          "services",
          "namespaces",
          "replicas",
          "rack-ids",
          "racks" ->
          fromMap(name);
      default -> null;
    };
  }

  private HostPort service(InetSocketAddress reachedAt) {
    return Objects.requireNonNullElse(config.advertise(), HostPort.of(reachedAt));
  }

  private String fromMap(String name) {
    ClusterMap map = membership.map();
    Answers answers = latest;
    if (answers == null || answers.map().version() != map.version()) {
      answers = new Answers(map, answersFor(map));
      latest = answers;
    }
    return requireNonNull(answers.byName().get(name));
  }

  private Map<String, String> answersFor(ClusterMap map) {
    List<NamespaceMap> placed =
        config.namespaces().stream()
            .map(each -> map.namespaces().get(each.name()))
            .filter(each -> each != null && each.isPlaced())
            .toList();
    boolean isReady = map.version() > 0 && placed.size() == config.namespaces().size();
    String generation =
        isReady ? Long.toString((firstGeneration + map.version()) % Integer.MAX_VALUE) : "-1";
    List<Member> serving =
        map.current().stream()
            .filter(member -> member.isRunning() && !member.profile().stores().isEmpty())
            .toList();
    List<Member> peers = serving.stream().filter(member -> !member.id().equals(nodeId)).toList();
    Outlook outlook = new Outlook(map);
    return Map.of(
        "cluster-stable",
            isReady && outlook.whyUnavailable().or(outlook::whyNotReplicated).isEmpty()
                ? Integer.toHexString(map.version())
                : Info.error(ResultCode.SERVER_ERROR, "unstable-cluster"),
        "partition-generation", generation,
        "rebalance-generation", generation,
        "peers-generation", config.seeds().isEmpty() ? "0" : Integer.toString(map.version()),
        "peers",
            join(
                peers,
                ",",
                peer ->
                    "[%s,%s,[%s]]"
                        .formatted(peer.id(), tlsName, peer.profile().addresses().client())),
        "services", join(peers, ";", peer -> peer.profile().addresses().client()),
        "namespaces", join(config.namespaces(), ";", NamespaceConfig::name),
        "replicas", join(placed, ";", namespace -> replicas(map, namespace)),
        "rack-ids",
            join(config.namespaces(), ";", namespace -> namespace.name() + ":" + config.rack()),
        "racks", join(placed, ";", namespace -> racks(namespace.rules().name(), serving)));
  }

  private static <T> String join(List<T> items, String separator, Function<T, String> text) {
    return items.stream().map(text).collect(Collectors.joining(separator));
  }

  /** A regime other than zero tells clients that the namespace is strongly consistent. */
  private String replicas(ClusterMap map, NamespaceMap namespace) {
    NamespaceRules rules = namespace.rules();
    List<List<String>> ranks = namespace.resultsOf(partition -> ranked(map, partition));
    // Where a rank has no copy the primary stands in, as some clients refuse a map with gaps.
    return "%s:%d,%d,%s"
        .formatted(
            rules.name(),
            rules.strong() ? map.version() : 0,
            rules.copies(),
            join(
                IntStream.range(0, rules.copies()).boxed().toList(),
                ",",
                rank ->
                    Partitions.replicasBitmap(partition ->
                        ranks
                            .get(partition)
                            .get(rank < ranks.get(partition).size() ? rank : 0)
                            .equals(nodeId))));
  }

  /** Any node answers for a partition whose primary is down, if only to say so. */
  private List<String> ranked(ClusterMap map, Assignment partition) {
    if (!map.hasPrimary(partition)) {
      return List.of(nodeId);
    }
    return Stream.concat(
            Stream.of(partition.primary()),
            partition.inSync().stream()
                .filter(id -> !id.equals(partition.primary()) && map.member(id).isUp()))
        .toList();
  }

  private static String racks(String namespace, List<Member> serving) {
    Map<Integer, String> byRack =
        serving.stream()
            .filter(member -> member.profile().store(namespace).isPresent())
            .collect(
                Collectors.groupingBy(
                    member -> member.profile().rack(),
                    TreeMap::new,
                    Collectors.mapping(Member::id, Collectors.joining(","))));
    return "ns="
        + namespace
        + join(
            List.copyOf(byRack.entrySet()),
            "",
            rack -> ":rack_" + rack.getKey() + "=" + rack.getValue());
  }
}
