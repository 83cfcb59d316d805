package dev.ramjet.cluster.map;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A map, as its difference from an earlier one. Partitions that are assigned alike are listed
 * together.
 *
 * @param catalog null if it has not changed
 */
public record MapDelta(
    int baseVersion,
    int version,
    List<Member> members,
    List<OfNamespace> namespaces,
    @Nullable Catalog catalog) {
  /** A namespace, with the assignments that changed. */
  public record OfNamespace(
      NamespaceRules rules, List<NamespaceMap.Site> placedOn, int placedAt, List<Group> changes) {}

  /** Partitions with one assignment. */
  public record Group(Assignment assignment, List<Integer> partitions) {}

  public static MapDelta since(int baseVersion, ClusterMap map) {
    List<OfNamespace> namespaces = new ArrayList<>();
    for (NamespaceMap namespace : map.namespaces().values()) {
      Map<Assignment, List<Integer>> groups = new LinkedHashMap<>();
      List<List<Integer>> groupOf =
          namespace.resultsOf(
              assignment -> groups.computeIfAbsent(assignment, _ -> new ArrayList<>()));
      for (int partition = 0; partition < groupOf.size(); partition++) {
        groupOf.get(partition).add(partition);
      }
      List<Group> changes =
          groups.entrySet().stream()
              .filter(group -> group.getKey().revision() > baseVersion)
              .map(group -> new Group(group.getKey(), group.getValue()))
              .toList();
      namespaces.add(
          new OfNamespace(namespace.rules(), namespace.placedOn(), namespace.placedAt(), changes));
    }
    return new MapDelta(
        baseVersion,
        map.version(),
        List.copyOf(map.members().values()),
        namespaces,
        map.catalog().revision() > baseVersion ? map.catalog() : null);
  }

  /** Any map from its base up to itself will do. */
  public boolean appliesTo(ClusterMap map) {
    return baseVersion <= map.version() && map.version() < version;
  }

  public ClusterMap applyTo(ClusterMap base) {
    SortedMap<String, Member> byId = new TreeMap<>();
    members.forEach(member -> byId.put(member.id(), member));
    SortedMap<String, NamespaceMap> byName = new TreeMap<>();
    for (OfNamespace delta : namespaces) {
      NamespaceMap before = base.namespaces().get(delta.rules().name());
      List<Assignment> partitions =
          changed(before == null ? List.of() : before.partitions(), delta);
      byName.put(
          delta.rules().name(),
          new NamespaceMap(delta.rules(), delta.placedOn(), delta.placedAt(), partitions));
    }
    return new ClusterMap(version, byId, byName, catalog == null ? base.catalog() : catalog);
  }

  private static List<Assignment> changed(List<Assignment> before, OfNamespace delta) {
    if (delta.changes().isEmpty()) {
      return before;
    }
    Assignment[] after = before.toArray(new Assignment[delta.rules().partitionCount()]);
    for (Group group : delta.changes()) {
      group.partitions().forEach(partition -> after[partition] = group.assignment());
    }
    return List.of(after);
  }
}
