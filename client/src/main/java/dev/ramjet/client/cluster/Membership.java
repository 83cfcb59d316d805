package dev.ramjet.client.cluster;

import dev.ramjet.client.cluster.Dialer.Opened;
import dev.ramjet.protocol.NodeView;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the nodes, from the seeds and then from each other, and keeps the routes up to date. A node
 * that cannot be reached is forgotten, and found again like a new one, wherever it then is. Its
 * state belongs to the control thread.
 */
final class Membership implements Connection.Owner {
  private final Settings settings;
  private final IoThreads threads;
  private final Router router;
  private final Roster roster = new Roster();
  private final Map<String, Node> nodes = new LinkedHashMap<>();
  private final CompletableFuture<Void> firstNode = new CompletableFuture<>();

  /** Names being looked up and addresses being dialed. */
  private final Set<InetSocketAddress> resolving = new HashSet<>();

  private final Set<InetSocketAddress> calling = new HashSet<>();

  /** Why each address failed since a node was last found. Any thread may read it. */
  private final Map<String, String> problems = new ConcurrentSkipListMap<>();

  /** Each name has a thread while it is looked up, so a slow one holds up no other. */
  private final ExecutorService lookups =
      Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "ramjet-client-lookup");
        thread.setDaemon(true);
        return thread;
      });

  private boolean closed;

  Membership(Settings settings, IoThreads threads) {
    this.settings = settings;
    this.threads = threads;
    router = new Router(threads.control(), node -> dial(node, node.beginDials()), this::problems);
  }

  Router router() {
    return router;
  }

  /** Fails as soon as every seed has. */
  CompletableFuture<Void> firstNode() {
    return firstNode;
  }

  String problems() {
    return Stream.concat(
            roster.missing().stream().map(member -> "node " + member + " is out of reach"),
            problems.entrySet().stream().map(each -> each.getKey() + ": " + each.getValue()))
        .collect(Collectors.joining("; "));
  }

  void tend() {
    nodes.values().forEach(node -> node.checkConnections(settings.idleTimeout().toNanos()));
    if (nodes.isEmpty() || router.holdsCalls()) {
      settings.seeds().forEach(this::lookUp);
    }
    seekPeers();
  }

  private void seekPeers() {
    roster.namesToTry().forEach(this::lookUp);
  }

  private void lookUp(InetSocketAddress name) {
    if (!closed && resolving.add(name)) {
      lookups.execute(() -> {
        List<InetSocketAddress> found = resolve(name);
        onControl(() -> {
          resolving.remove(name);
          if (settings.seeds().contains(name)) {
            roster.onSeedResolved(name, found);
          }
          found.forEach(this::call);
          failIfNothingLeft();
        });
      });
    }
  }

  private List<InetSocketAddress> resolve(InetSocketAddress name) {
    String problem = "the name has no address";
    try {
      List<InetSocketAddress> found =
          settings.lookup().resolve(name.getHostString(), name.getPort());
      // Netty would look up an unresolved one on an I/O thread.
      found = found.stream().filter(address -> !address.isUnresolved()).toList();
      if (!found.isEmpty()) {
        return found;
      }
    } catch (IOException | RuntimeException e) {
      problem = "cannot look it up: " + Dialer.describe(e);
    }
    problems.put(Addresses.format(name), problem);
    return List.of();
  }

  private void call(InetSocketAddress address) {
    boolean known = nodes.values().stream().anyMatch(node -> node.address().equals(address));
    if (!known && calling.add(address)) {
      dial(
          address,
          opened -> {
            calling.remove(address);
            if (opened != null) {
              admit(address, opened);
            }
            failIfNothingLeft();
          });
    }
  }

  private void failIfNothingLeft() {
    if (nodes.isEmpty() && resolving.isEmpty() && calling.isEmpty()) {
      firstNode.completeExceptionally(new IOException(problems()));
    }
  }

  private void admit(InetSocketAddress address, Opened opened) {
    NodeView view = opened.view();
    boolean belongs = roster.admits(address, view);
    if (!belongs) {
      problems.put(Addresses.format(address), "node " + view.id() + " is of another cluster");
    }
    if (!belongs || nodes.containsKey(view.id())) {
      opened.connection().close();
      return;
    }
    Node node = new Node(address, opened);
    nodes.put(view.id(), node);
    problems.clear();
    dial(node, node.beginDials());
    publish();
    seekPeers();
    firstNode.complete(null);
  }

  private void dial(Node node, int count) {
    for (int i = 0; i < count; i++) {
      dial(
          node.address(),
          opened -> {
            dial(node, node.onDialed(opened));
            if (node.isLost()) {
              nodes.values().remove(node);
            }
            publish();
          });
    }
  }

  /** Gives the result to the control thread: null for a failure, whose reason is noted. */
  private void dial(InetSocketAddress address, Consumer<@Nullable Opened> then) {
    Dialer.dial(
        threads.next(),
        address,
        settings,
        this,
        (opened, failure) -> {
          String problem = failure != null ? Dialer.describe(failure) : objectionTo(opened);
          if (problem != null) {
            problems.put(Addresses.format(address), problem);
          }
          onControl(() -> then.accept(problem == null ? opened : null));
        });
  }

  /** Closes a connection to the wrong cluster. */
  private @Nullable String objectionTo(Opened opened) {
    String name = opened.view().clusterName();
    if (settings.clusterName() == null || settings.clusterName().equals(name)) {
      return null;
    }
    opened.connection().close();
    return "its cluster is named " + name + ", not " + settings.clusterName();
  }

  private void publish() {
    Routes routes = new Routes(nodes.values(), settings.rack());
    roster.update(nodes.values());
    router.publish(routes);
    nodes.values().forEach(node -> node.recallMoved(routes));
  }

  private void onControl(Runnable task) {
    IoThreads.run(
        threads.control(),
        () -> {
          if (!closed) {
            task.run();
          }
        });
  }

  @Override
  public void onPush(NodeView view) {
    onControl(() -> {
      Node node = nodes.get(view.id());
      if (node != null && !view.equals(node.view())) {
        node.onPush(view);
        publish();
        seekPeers();
      }
    });
  }

  @Override
  public void onUndelivered(Call call) {
    router.sendAfter(call, Router.pauseNanos(call.attempts));
  }

  @Override
  public void onClosed(Connection connection) {
    onControl(() -> {
      for (Node node : nodes.values()) {
        if (node.remove(connection)) {
          dial(node, node.isLost() ? node.beginDials() : 0);
          publish();
        }
      }
    });
  }

  void close() {
    closed = true;
    lookups.shutdownNow();
    router.close();
  }
}
