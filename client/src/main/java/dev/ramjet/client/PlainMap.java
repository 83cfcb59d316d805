package dev.ramjet.client;

import dev.ramjet.client.cluster.Addresses;
import dev.ramjet.client.cluster.Security;
import dev.ramjet.protocol.NodeView;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A cluster's nodes and partitions at one moment, gathered as stock clients do. Immutable. */
final class PlainMap {
  private static final String CLEAR_PEERS = "peers-clear-std";
  private static final Duration TIMEOUT = Duration.ofSeconds(3);

  private final SortedMap<String, InetSocketAddress> addressesById = new TreeMap<>();
  private final Map<InetSocketAddress, NodeView> views = new HashMap<>();
  private final Security security;
  private final List<String> problems = new ArrayList<>();

  /** Asks the first of these nodes that answers, and each peer that it names. */
  PlainMap(List<InetSocketAddress> seeds, Security security) {
    this.security = security;
    NodeView first = askAny(seeds, null);
    if (first != null) {
      first.peers().forEach(this::addPeer);
    }
  }

  private void addPeer(String id, List<String> names) {
    List<InetSocketAddress> addresses =
        names.stream().flatMap(name -> Addresses.parse(name).stream()).toList();
    if (askAny(addresses, id) == null && !addresses.isEmpty()) {
      addressesById.put(id, addresses.get(0));
    }
  }

  private @Nullable NodeView askAny(List<InetSocketAddress> addresses, @Nullable String id) {
    for (InetSocketAddress address : addresses) {
      try {
        NodeView view = ask(address);
        if (id != null && !id.equals(view.id())) {
          throw new IOException("it is node " + view.id() + ", not " + id);
        }
        addressesById.put(view.id(), address);
        views.put(address, view);
        return view;
      } catch (IOException e) {
        problems.add(PlainSocket.nameOf(address) + ": " + e.getMessage());
      }
    }
    return null;
  }

  private NodeView ask(InetSocketAddress address) throws IOException {
    // Aerospike has other ports for TLS.
    String peers = security.usesTls() ? "peers-tls-std" : CLEAR_PEERS;
    List<String> commands =
        NodeView.COMMANDS.stream().map(each -> each.equals(CLEAR_PEERS) ? peers : each).toList();
    Map<String, String> answers = PlainSocket.info(security, address, commands, TIMEOUT);
    answers.put(CLEAR_PEERS, answers.getOrDefault(peers, ""));
    // Racks are of no use here, and Aerospike's Community Edition refuses to be asked about them.
    answers.put("rack-ids", "any:0");
    return NodeView.parse(answers).orElseThrow(() -> new IOException("it gave no partition map"));
  }

  Security security() {
    return security;
  }

  /** With those that a peer names and that did not answer. */
  SortedMap<String, InetSocketAddress> addressesById() {
    return Collections.unmodifiableSortedMap(addressesById);
  }

  /** What happened at each address that did not answer. */
  String problems() {
    return String.join("; ", problems);
  }

  SortedSet<String> namespaces() {
    SortedSet<String> names = new TreeSet<>();
    views.values().forEach(view -> names.addAll(view.claims().keySet()));
    return names;
  }

  /** Null if no node in reach is the partition's primary. */
  @Nullable InetSocketAddress ownerOf(String namespace, int partition) {
    InetSocketAddress owner = null;
    int regime = Integer.MIN_VALUE;
    for (Map.Entry<InetSocketAddress, NodeView> node : views.entrySet()) {
      NodeView.Claim claim = node.getValue().claims().get(namespace);
      if (claim != null && claim.partitions().get(partition) && claim.regime() >= regime) {
        owner = node.getKey();
        regime = claim.regime();
      }
    }
    return owner;
  }
}
