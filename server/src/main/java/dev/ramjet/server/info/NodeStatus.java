package dev.ramjet.server.info;

import com.google.gson.Gson;
import dev.ramjet.cluster.map.Assignment;
import dev.ramjet.cluster.map.ClusterMap;
import dev.ramjet.cluster.map.Member;
import dev.ramjet.cluster.map.NamespaceMap;
import dev.ramjet.cluster.map.NamespaceRules;
import dev.ramjet.cluster.map.Outlook;
import dev.ramjet.server.membership.Membership;
import dev.ramjet.server.namespace.Namespaces;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How the cluster looks from one node. The info command {@value #COMMAND} gives it as JSON.
 *
 * @param problems this node's own; each node must be asked for its
 */
public record NodeStatus(
    String node,
    String cluster,
    int mapVersion,
    List<String> problems,
    List<OfMember> members,
    List<OfNamespace> namespaces) {
  public static final String COMMAND = "ramjet-status";

  /**
   * A member, with its partitions counted over all namespaces.
   *
   * @param copies those in sync, primaries included
   * @param awaited copies that it should have, and that are not in sync
   * @param leaving copies that it has, and that are moving elsewhere
   */
  public record OfMember(
      String id,
      String address,
      int rack,
      Member.Health health,
      Member.Role role,
      boolean voter,
      int primaries,
      int copies,
      int awaited,
      int leaving) {}

  /**
   * A namespace.
   *
   * @param records on this node, copies included
   * @param evicted by this node since it started
   * @param unavailable partitions with no running primary
   * @param shortOfCopies partitions that lack a copy, for now or for want of nodes
   * @param why says more of either; null if both are 0
   */
  public record OfNamespace(
      String name,
      int copies,
      boolean strong,
      boolean evicts,
      long records,
      long evicted,
      int partitions,
      int unavailable,
      int shortOfCopies,
      @Nullable String why) {}

  static NodeStatus of(
      String clusterName, Membership membership, Namespaces served, List<String> capacityWarnings) {
    ClusterMap map = membership.map();
    List<String> problems =
        Stream.of(
                served.failure().stream(),
                membership.whyNotJoined().stream(),
                membership.problems().stream(),
                capacityWarnings.stream())
            .flatMap(Function.identity())
            .distinct()
            .toList();
    return new NodeStatus(
        membership.nodeId(),
        clusterName,
        map.version(),
        problems,
        map.members().values().stream().map(member -> ofMember(map, member)).toList(),
        map.namespaces().values().stream()
            .map(namespace -> ofNamespace(map, namespace, served))
            .toList());
  }

  private static OfMember ofMember(ClusterMap map, Member member) {
    String id = member.id();
    ToIntFunction<Predicate<Assignment>> count =
        which ->
            map.namespaces().values().stream().mapToInt(namespace -> namespace.count(which)).sum();
    return new OfMember(
        id,
        member.profile().addresses().client(),
        member.profile().rack(),
        member.health(),
        member.role(),
        member.voterId() != null,
        count.applyAsInt(each -> each.primary().equals(id)),
        count.applyAsInt(each -> each.inSync().contains(id)),
        count.applyAsInt(each -> each.target().contains(id) && !each.inSync().contains(id)),
        count.applyAsInt(each -> each.inSync().contains(id) && !each.target().contains(id)));
  }

  private static OfNamespace ofNamespace(
      ClusterMap map, NamespaceMap namespace, Namespaces served) {
    NamespaceRules rules = namespace.rules();
    Outlook outlook =
        new Outlook(
            new ClusterMap(
                map.version(),
                map.members(),
                new TreeMap<>(Map.of(rules.name(), namespace)),
                map.catalog()));
    return new OfNamespace(
        rules.name(),
        rules.copies(),
        rules.strong(),
        rules.evicts(),
        served.named(rules.name()).map(own -> own.store().records()).orElse(0L),
        served.named(rules.name()).map(own -> own.store().evictedRecords()).orElse(0L),
        rules.partitionCount(),
        rules.partitionCount() - namespace.count(map::hasPrimary),
        namespace.count(each -> !outlook.hasAllCopies(namespace, each)),
        outlook.whyUnavailable().or(outlook::whyNotReplicated).orElse(null));
  }

  String toJson() {
    return new Gson().toJson(this);
  }
}
