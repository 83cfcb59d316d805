package dev.ramjet.cluster.control;

import static java.util.Objects.requireNonNull;

import dev.ramjet.cluster.map.Assignment;
import dev.ramjet.cluster.map.Catalog;
import dev.ramjet.cluster.map.ClusterMap;
import dev.ramjet.cluster.map.MapDelta;
import dev.ramjet.cluster.map.Member;
import dev.ramjet.cluster.map.NamespaceMap;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The next map, while the leader works it out. */
final class Draft {
  private final ClusterMap base;
  private final SortedMap<String, Member> members;
  private final SortedMap<String, NamespaceMap> namespaces;
  private final Set<String> ownedLists = new HashSet<>();
  private final int version;
  private Catalog catalog;

  /**
   * The version is higher than the base's, and than any epoch that a joining node has used alone.
   */
  Draft(ClusterMap base, int version) {
    this.base = base;
    this.version = version;
    catalog = base.catalog();
    members = new TreeMap<>(base.members());
    namespaces = new TreeMap<>(base.namespaces());
  }

  int version() {
    return version;
  }

  /** A view that follows the changes. */
  ClusterMap map() {
    return new ClusterMap(version, members, namespaces, catalog);
  }

  Member member(String id) {
    return requireNonNull(members.get(id));
  }

  List<NamespaceMap> namespaces() {
    return List.copyOf(namespaces.values());
  }

  /** Returns false if the catalog has changed since the amendment was made, even in this draft. */
  boolean amend(Catalog.Amendment amendment) {
    Optional<Catalog> next = catalog.amended(amendment, version);
    catalog = next.orElse(catalog);
    return next.isPresent();
  }

  void put(Member member) {
    members.put(member.id(), member);
  }

  void put(NamespaceMap namespace) {
    namespaces.put(namespace.rules().name(), namespace);
    ownedLists.remove(namespace.rules().name());
  }

  void assign(String name, int partition, Assignment assignment) {
    NamespaceMap namespace = requireNonNull(namespaces.get(name));
    if (ownedLists.add(name)) {
      namespace =
          new NamespaceMap(
              namespace.rules(),
              namespace.placedOn(),
              namespace.placedAt(),
              new ArrayList<>(namespace.partitions()));
      namespaces.put(name, namespace);
    }
    namespace.partitions().set(partition, assignment);
  }

  /**
   * Passes each of a namespace's assignments through a function, which returns it or its successor.
   */
  void reassign(NamespaceMap namespace, UnaryOperator<Assignment> change) {
    List<Optional<Assignment>> changed =
        namespace.resultsOf(
            before -> Optional.of(change.apply(before)).filter(after -> !after.equals(before)));
    for (int partition = 0; partition < changed.size(); partition++) {
      if (changed.get(partition).isPresent()) {
        assign(namespace.rules().name(), partition, changed.get(partition).get());
      }
    }
  }

  /** Null if nothing has changed. */
  @Nullable MapDelta delta() {
    return members.equals(base.members())
            && namespaces.equals(base.namespaces())
            && catalog.revision() == base.catalog().revision()
        ? null
        : MapDelta.since(base.version(), map());
  }
}
