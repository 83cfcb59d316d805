package dev.ramjet.cli.transfer;

import dev.ramjet.cli.support.ExitStatus;
import dev.ramjet.cli.support.Failure;
import dev.ramjet.client.Indexes;
import dev.ramjet.client.PlainClient;
import dev.ramjet.server.transfer.Lane;
import dev.ramjet.server.transfer.Layout;
import dev.ramjet.server.transfer.Standing;
import dev.ramjet.server.transfer.TransferCodec;
import dev.ramjet.server.transfer.TransferRequest;
import dev.ramjet.storage.format.Stamp;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.stream.Stream;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/**
 * The cluster as a tool sees it: its latest layout, and connections to it. Any thread may use it.
 */
public final class Nodes implements AutoCloseable {
  /** What is done over one connection. It must leave no reply unread, unless it throws. */
  interface Exchange<T, E extends Exception> {
    T run(Link link) throws Setback, E;
  }

  /** A layout, and the address of the node that gave it. */
  private record View(Layout layout, String address) {}

  private final PlainClient client;
  private final SequencedSet<String> addresses;
  private final Map<String, Deque<Link>> idle = new ConcurrentHashMap<>();
  private volatile View view;

  /** Ends the command as unreachable if none of the nodes at these addresses answers. */
  public Nodes(PlainClient client, List<String> seeds) {
    this.client = client;
    addresses = new LinkedHashSet<>(seeds);
    try {
      view = newest(askAny());
    } catch (Setback e) {
      throw new Failure(
          ExitStatus.UNREACHABLE,
          e.getMessage() + "; name a running node with --host, and --tls-ca if it has TLS",
          e);
    }
  }

  Layout layout() {
    return view.layout;
  }

  /** Through every node that it has heard of, since the one that the user named may be gone. */
  synchronized Indexes indexes() {
    return client
        .withSeeds(
            Stream.concat(Stream.of(view.address), addresses.stream())
                .distinct()
                .toArray(String[]::new))
        .indexes();
  }

  synchronized Layout refresh() throws Setback {
    view = newest(askAny());
    return view.layout;
  }

  /**
   * Any one node may be cut off with an old map. Without strong consistency it then goes on serving
   * partitions that have a new primary.
   */
  private View newest(View first) {
    View newest = first;
    for (Layout.Node node : first.layout.nodes()) {
      try {
        Layout theirs = node.run() == first.layout.run() ? first.layout : describe(node.address());
        if (theirs.run() == node.run() && theirs.version() > newest.layout.version()) {
          newest = new View(theirs, node.address());
        }
      } catch (Setback _) {
        // If it is needed, that shows when it is next asked.
      }
    }
    return newest;
  }

  private View askAny() throws Setback {
    List<String> failures = new ArrayList<>();
    for (String address : List.copyOf(addresses)) {
      addresses.addLast(address);
      try {
        Layout layout = describe(address);
        layout.nodes().stream()
            .filter(node -> node.run() != layout.run())
            .forEach(node -> addresses.add(node.address()));
        return new View(layout, address);
      } catch (Setback e) {
        failures.add(e.getMessage());
      }
    }
    throw new Setback(String.join("; ", failures));
  }

  private Layout describe(String address) throws Setback {
    return at(address, link -> TransferCodec.readLayout(link.ask(new TransferRequest.Describe())));
  }

  /**
   * Whether one of these runs is still a member. If so, this is the cluster that they were in, and
   * it has not been put back to an earlier state. A map may list a run that has ended, so the node
   * itself is asked.
   */
  boolean hasAnyOf(Set<Long> runs) throws Setback {
    View seen = view;
    Setback doubt = null;
    if (runs.contains(seen.layout.run())) {
      return true;
    }
    for (Layout.Node node : seen.layout.nodes()) {
      try {
        if (runs.contains(node.run()) && describe(node.address()).run() == node.run()) {
          return true;
        }
      } catch (Setback e) {
        doubt = e;
      }
    }
    if (doubt != null) {
      throw doubt;
    }
    return false;
  }

  Standing survey(Lane lane, BitSet partitions, @Nullable Stamp since) throws Setback {
    var request = new TransferRequest.Survey(lane, partitions, since);
    return with(lane, link -> TransferCodec.readStanding(link.ask(request)));
  }

  <T, E extends Exception> T with(Lane lane, Exchange<T, E> exchange) throws Setback, E {
    return at(addressOf(lane), exchange);
  }

  private <T, E extends Exception> T at(String address, Exchange<T, E> exchange) throws Setback, E {
    Link link = take(address);
    boolean isClean = false;
    try {
      T result = exchange.run(link);
      isClean = true;
      return result;
    } finally {
      if (isClean) {
        giveBack(link);
      } else {
        link.close();
      }
    }
  }

  /** The node that gave the layout is reached as it was then, whatever it advertises. */
  String addressOf(Lane lane) throws Setback {
    View seen = view;
    return lane.run() == seen.layout.run()
        ? seen.address
        : seen.layout.nodes().stream()
            .filter(node -> node.run() == lane.run())
            .findAny()
            .orElseThrow(() -> new Setback("a node has stopped"))
            .address();
  }

  Link take(String address) {
    return Objects.requireNonNullElseGet(idleAt(address).poll(), () -> new Link(client, address));
  }

  void giveBack(Link link) {
    if (link.isBroken()) {
      link.close();
    } else {
      idleAt(link.address()).push(link);
    }
  }

  private Deque<Link> idleAt(String address) {
    return idle.computeIfAbsent(address, _ -> new ConcurrentLinkedDeque<>());
  }

  @Override
  public void close() {
    idle.values().forEach(CloseHelper::closeAll);
  }
}
