package dev.ramjet.client.cluster;

import dev.ramjet.protocol.NodeView;
import dev.ramjet.protocol.Partitions;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Where each partition's calls go. Immutable once made, so any thread may read it. */
final class Routes {
  static final Routes NONE = new Routes(List.of(), OptionalInt.empty());

  private static final class Table {
    final @Nullable Node[] owners = new Node[Partitions.COUNT];
    final @Nullable Connection[] connections = new Connection[Partitions.COUNT];
    final @Nullable Connection[] nearby = new Connection[Partitions.COUNT];
    final int[] regimes = new int[Partitions.COUNT];
    List<Share> shares = List.of();

    void add(Node node, NodeView.Claim claim) {
      claim.partitions().stream()
          .filter(partition -> owners[partition] == null || claim.regime() > regimes[partition])
          .forEach(partition -> {
            owners[partition] = node;
            connections[partition] = node.connectionFor(partition);
            regimes[partition] = claim.regime();
          });
    }

    /** A claim older than the primary's may be of a copy that has since fallen behind. */
    void addNearby(Node node, NodeView.Claim claim) {
      claim.copies().stream()
          .filter(partition ->
              claim.regime() >= regimes[partition]
                  && (nearby[partition] == null || owners[partition] == node))
          .forEach(partition -> nearby[partition] = node.connectionFor(partition));
    }
  }

  private final Map<String, Table> byNamespace = new HashMap<>();
  private final int nodeCount;
  private final int connectionCount;

  Routes(Collection<Node> nodes, OptionalInt ownRack) {
    for (Node node : nodes) {
      node.view()
          .claims()
          .forEach((name, claim) ->
              byNamespace.computeIfAbsent(name, n -> new Table()).add(node, claim));
    }
    nodes.stream()
        .filter(node -> ownRack.equals(OptionalInt.of(node.view().rack())))
        .forEach(node ->
            byNamespace.forEach((name, table) ->
                Optional.ofNullable(node.view().claims().get(name))
                    .ifPresent(claim -> table.addNearby(node, claim))));
    byNamespace.values().forEach(table -> table.shares = Share.of(table.owners));
    nodeCount = nodes.size();
    connectionCount = nodes.stream().mapToInt(node -> node.connections().size()).sum();
  }

  /** Only a first try goes to a nearby copy, so one that fails holds no call up twice. */
  @Nullable Connection connectionFor(Call call) {
    Table table = byNamespace.get(call.namespace);
    if (table == null) {
      return null;
    }
    Connection nearby =
        call.acceptsAnyCopy() && call.attempts == 0 ? table.nearby[call.partition] : null;
    return nearby != null ? nearby : table.connections[call.partition];
  }

  @Nullable Node ownerOf(String namespace, int partition) {
    Table table = byNamespace.get(namespace);
    return table == null ? null : table.owners[partition];
  }

  List<Share> sharesOf(String namespace) {
    Table table = byNamespace.get(namespace);
    return table == null ? Share.OF_UNKNOWN_NODES : table.shares;
  }

  /** With no node in reach, nothing is known to be missing. */
  boolean lacks(String namespace) {
    return connectionCount > 0 && !byNamespace.containsKey(namespace);
  }

  SortedSet<String> namespaces() {
    return new TreeSet<>(byNamespace.keySet());
  }

  int nodeCount() {
    return nodeCount;
  }

  int connectionCount() {
    return connectionCount;
  }
}
