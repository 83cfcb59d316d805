package dev.ramjet.cluster.map;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * One version of the members, the partitions' assignments and the catalog.
 *
 * @param version rises with every change. It is also the epoch in the stamps of what is written
 *     under it, and the regime that stock clients order maps by.
 */
public record ClusterMap(
    int version,
    SortedMap<String, Member> members,
    SortedMap<String, NamespaceMap> namespaces,
    Catalog catalog) {
  public static final ClusterMap EMPTY =
      new ClusterMap(0, Collections.emptySortedMap(), Collections.emptySortedMap(), Catalog.EMPTY);

  /** The map of a node that has no cluster. */
  public static ClusterMap alone(Profile node) {
    List<String> only = List.of(node.id());
    SortedMap<String, NamespaceMap> namespaces = new TreeMap<>();
    for (Profile.Store store : node.stores()) {
      NamespaceRules rules = store.rules();
      List<Assignment> all = Collections.nCopies(rules.partitionCount(), Assignment.first(1, only));
      namespaces.put(rules.name(), new NamespaceMap(rules, List.of(), 1, all));
    }
    Member member = new Member(node, 1, null, Member.Health.UP, Member.Role.ACTIVE);
    return new ClusterMap(1, new TreeMap<>(Map.of(node.id(), member)), namespaces, Catalog.EMPTY);
  }

  public ClusterMap with(Catalog other) {
    return new ClusterMap(version, members, namespaces, other);
  }

  /**
   * False until every founder that brings a catalog has handed it in. Nothing is placed before all
   * seeds are members, or one that brings records is.
   */
  public boolean hasCatalog() {
    return catalog.revision() > 0
        || (namespaces.values().stream().anyMatch(NamespaceMap::isPlaced)
            && current().stream().noneMatch(member -> member.profile().bringsCatalog()));
  }

  public Member member(String id) {
    return requireNonNull(members.get(id), id);
  }

  public NamespaceMap namespace(String name) {
    return requireNonNull(namespaces.get(name), name);
  }

  /** Whether it counts this very run of a node as a member. */
  public boolean admits(Profile node) {
    Member member = members.get(node.id());
    return member != null
        && member.profile().run() == node.run()
        && member.role() != Member.Role.REMOVED;
  }

  /** The members that have not been removed. */
  public List<Member> current() {
    return members.values().stream()
        .filter(member -> member.role() != Member.Role.REMOVED)
        .toList();
  }

  public boolean hasPrimary(Assignment partition) {
    return member(partition.primary()).isRunning();
  }
}
