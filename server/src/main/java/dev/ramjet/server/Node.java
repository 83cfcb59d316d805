package dev.ramjet.server;

import static dev.ramjet.server.Steps.bind;
import static dev.ramjet.server.Steps.cannotListen;
import static dev.ramjet.server.Steps.step;
import static java.util.Objects.requireNonNull;

import dev.ramjet.cluster.LocalNode;
import dev.ramjet.cluster.map.Catalog;
import dev.ramjet.cluster.map.ClusterMap;
import dev.ramjet.cluster.map.Outlook;
import dev.ramjet.cluster.map.Profile;
import dev.ramjet.server.client.ClientPort;
import dev.ramjet.server.command.Workbench;
import dev.ramjet.server.config.HostPort;
import dev.ramjet.server.config.IndexPlace;
import dev.ramjet.server.config.NamespaceConfig;
import dev.ramjet.server.config.NodeConfig;
import dev.ramjet.server.config.UsersConfig;
import dev.ramjet.server.control.ControlPlane;
import dev.ramjet.server.fabric.ChannelWire;
import dev.ramjet.server.fabric.Fabric;
import dev.ramjet.server.fabric.Greeting;
import dev.ramjet.server.http.HttpPort;
import dev.ramjet.server.http.Pages;
import dev.ramjet.server.membership.Alone;
import dev.ramjet.server.membership.CatalogFile;
import dev.ramjet.server.membership.EarlierCatalog;
import dev.ramjet.server.membership.Membership;
import dev.ramjet.server.monitor.Monitor;
import dev.ramjet.server.monitor.RemoteJmx;
import dev.ramjet.server.namespace.Namespace;
import dev.ramjet.server.namespace.NamespaceFiles;
import dev.ramjet.server.namespace.Namespaces;
import dev.ramjet.server.shard.Shard;
import dev.ramjet.server.shard.Shards;
import dev.ramjet.server.shard.Transport;
import dev.ramjet.server.tls.Tls;
import dev.ramjet.server.users.FirstAdmin;
import dev.ramjet.server.users.Guard;
import dev.ramjet.storage.Environment;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.agrona.CloseHelper;
import org.agrona.concurrent.SystemNanoClock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One Ramjet node, running from {@link #start} until {@link #close}. */
public final class Node implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Node.class);

  /**
   * Why a node's cluster will not have it. It is no failure if an operator has removed the node.
   */
  public record Dismissal(String reason, boolean asOrdered) {}

  private final NodeConfig config;
  private final Platform platform;
  private final long run = new SecureRandom().nextLong();
  private final List<NamespaceFiles> files = new ArrayList<>();
  private final List<Namespace> namespaces = new ArrayList<>();
  private final List<Workbench> workbenches = new ArrayList<>();
  private final Monitor monitor;
  private final HttpPort http;
  private final Tls tls;
  private final Guard guard;
  private final CatalogFile catalogFile;
  private final CompletableFuture<Dismissal> dismissal = new CompletableFuture<>();
  private final Shards shards;
  private boolean closed;
  private @Nullable RemoteJmx jmx;
  private @Nullable Channel httpSocket;
  private @Nullable Channel clientSocket;
  private volatile @Nullable ClientPort clients;
  private volatile @Nullable Membership membership;
  private volatile @Nullable FirstAdmin firstAdmin;

  /** What it is doing instead of serving; null while it serves. */
  private volatile @Nullable String activity = "starting";

  private Node(NodeConfig config, Platform platform) {
    this.config = config;
    this.platform = platform;
    shards = new Shards(platform.transport(), config.threads());
    tls = new Tls(config.tls());
    catalogFile = new CatalogFile(config.dataDir());
    guard = new Guard(config, platform.wallClock(), platform.monotonicClock());
    monitor = new Monitor(config, () -> whyNotReady(false));
    http = new HttpPort(new Pages(this::whyNotReady, monitor, guard, config.trustedNetwork()), tls);
  }

  /**
   * Returns once the node has its data and its ports. A node with seeds then goes on to join its
   * cluster. All along, {@code /ready} says how far it has got.
   *
   * @param acceptLoss whether to start although damage hides which records were lost
   */
  public static Node start(NodeConfig config, boolean acceptLoss) throws StartupException {
    return start(config, acceptLoss, Platform.current());
  }

  /** The same with given sockets, devices and clocks, so that tests can take every path. */
  public static Node start(NodeConfig config, boolean acceptLoss, Platform platform)
      throws StartupException {
    Node node = new Node(config, platform);
    try {
      node.open(acceptLoss);
      return node;
    } catch (StartupException e) {
      node.close();
      throw e;
    }
  }

  private void open(boolean acceptLoss) throws StartupException {
    step("tls", tls::start);
    Catalog own = step("cannot start", catalogFile::read);
    if (!config.isClustered()) {
      guard.recall(own);
    }
    List<Path> taken = new ArrayList<>();
    for (NamespaceConfig namespace : config.namespaces()) {
      step(
          "namespace " + namespace.name(),
          () -> files.add(NamespaceFiles.open(namespace, platform.devices(), taken)));
    }
    httpSocket = bind(http.prepare(), config.http(), "http");
    openRemoteJmx();
    String id = step("cannot start", () -> NodeId.choose(config, files));
    LOG.info("node {}: {} shards, sockets through {}", id, shards.count(), shards.transport());
    Namespace.Home home =
        new Namespace.Home(
            id,
            config.isClustered(),
            shards,
            new Fabric(shards, id, run, tls),
            this::onProposals,
            this::map);
    for (NamespaceFiles each : files) {
      step("namespace " + each.config().name(), () -> Namespace.check(each, home));
      step("namespace " + each.config().name(), () -> UsedDevices.check(config, each));
    }
    for (NamespaceFiles each : files) {
      step("namespace " + each.config().name(), () -> namespaces.add(load(each, home, acceptLoss)));
    }
    step("cannot keep the node's id in " + config.dataDir(), () -> NodeId.keep(config, id));
    for (NamespaceFiles each : files) {
      step("namespace " + each.config().name(), () -> UsedDevices.keep(config, each));
    }
    if (config.isClustered()) {
      join(home, own);
    } else {
      serveAlone(home);
    }
    activity = null;
  }

  private void openRemoteJmx() throws StartupException {
    InetSocketAddress address = config.jmx();
    if (address != null) {
      try {
        jmx = new RemoteJmx(config, address, tls, guard);
      } catch (IOException e) {
        throw cannotListen(address, "jmx", e);
      }
      LOG.info("JMX on {}, to read only", new HostPort(HostPort.of(address).host(), jmx.port()));
    }
  }

  private Namespace load(NamespaceFiles each, Namespace.Home home, boolean acceptLoss)
      throws IOException {
    Environment environment =
        new Environment(
            platform.wallClock(),
            platform.monotonicClock(),
            new SecureRandom()::nextLong,
            shards::runBlocking,
            step -> activity = step,
            shards::wakeAll);
    Namespace namespace = new Namespace(each, home, acceptLoss, environment);
    LOG.info(
        "namespace {}: {} records on {}, with {} I/O through {} and the index {}",
        each.config().name(),
        namespace.store().records(),
        each.deviceNames(),
        each.hasDirectIo() ? "direct" : "buffered",
        each.hasDirectIo() && shards.transport() == Transport.IO_URING
            ? "io_uring"
            : "a thread pool",
        each.config().index() == IndexPlace.FLASH ? "in " + each.config().indexDir() : "in RAM");
    return namespace;
  }

  private void serveAlone(Namespace.Home home) throws StartupException {
    Profile profile = profile(home, config.listen(), config.fabric(), false);
    Alone alone = step("cannot start", () -> new Alone(profile, catalogFile, shards::runBlocking));
    shards.onEach(shard -> {
      namespaces.forEach(namespace -> namespace.on(shard).onMap(alone.map()));
      return shard;
    });
    serveClients(home, alone);
  }

  private void join(Namespace.Home home, Catalog own) throws StartupException {
    LocalNode local =
        new LocalNode(
            namespaces.stream().map(Namespace::hosted).toList(),
            platform.wallClock(),
            SystemNanoClock.INSTANCE);
    ControlPlane control =
        step(
            "cannot join its cluster",
            () ->
                new ControlPlane(
                    config,
                    home.nodeId(),
                    local,
                    tls,
                    platform.wallClock(),
                    new ControlPlane.Listener() {
                      @Override
                      public void onNewMap() {
                        requireNonNull(clients).pushMap();
                      }

                      @Override
                      public void onDismissed(String reason, boolean asOrdered) {
                        dismissal.complete(new Dismissal(reason, asOrdered));
                      }
                    }));
    serveClients(home, control);
    Channel fabricSocket = bind(home.fabric().prepare(this::acceptPeer), config.fabric(), "fabric");
    bind(control.prepare(), config.control(), "control");
    Profile profile =
        profile(
            home,
            clientAddress(),
            (InetSocketAddress) fabricSocket.localAddress(),
            !own.entries().isEmpty());
    control.start(profile);
    new EarlierCatalog(catalogFile, own, profile).bringTo(control, shards::runBlocking);
  }

  private Profile profile(
      Namespace.Home home,
      InetSocketAddress listen,
      InetSocketAddress fabric,
      boolean bringsCatalog) {
    Profile.Addresses addresses =
        new Profile.Addresses(
            Objects.requireNonNullElse(config.advertise(), HostPort.of(listen)).toString(),
            config.dialable(fabric).toString(),
            config.dialable(config.control()).toString());
    return new Profile(
        home.nodeId(),
        run,
        addresses,
        config.rack(),
        shards.count(),
        null,
        namespaces.stream().map(namespace -> namespace.hosted().profile()).toList(),
        bringsCatalog);
  }

  private void serveClients(Namespace.Home home, Membership member) throws StartupException {
    membership = member;
    guard.follow(member);
    UsersConfig users = config.users();
    if (users != null) {
      firstAdmin = step("users", () -> FirstAdmin.start(users, member));
    }
    Serving ready =
        Serving.of(
            config,
            platform,
            home,
            new Namespaces(List.copyOf(namespaces)),
            member,
            guard,
            tls,
            monitor);
    workbenches.addAll(ready.workbenches());
    ServerBootstrap prepared = ready.port().prepare(workbenches, tls);
    clients = ready.port();
    System.gc(); // What start-up made would otherwise be copied in the first clients' time.
    clientSocket = bind(prepared, config.listen(), "listen");
  }

  private boolean acceptPeer(Greeting greeting, Shard shard, Channel channel) {
    if (greeting.namespace() == null) {
      requireNonNull(clients).acceptPeer(shard, channel);
      return true;
    }
    Optional<Namespace> namespace = new Namespaces(namespaces).named(greeting.namespace());
    namespace.ifPresent(found ->
        ChannelWire.accept(
            channel, wire -> found.on(shard).accept(greeting.fromId(), greeting.fromRun(), wire)));
    return namespace.isPresent();
  }

  private void onProposals() {
    if (membership instanceof ControlPlane control) {
      control.reportSoon();
    }
  }

  /** See {@link ClientPort#pushMap}. */
  public void pushMap() {
    requireNonNull(clients).pushMap();
  }

  private Optional<String> whyNotReady(boolean needsAllCopies) {
    return Optional.ofNullable(activity)
        .or(() -> new Namespaces(namespaces).failure())
        .or(() -> requireNonNull(membership).whyNotJoined())
        .or(() -> Optional.ofNullable(firstAdmin).flatMap(FirstAdmin::whyNotDone))
        .or(() -> outlook().whyUnavailable())
        .or(() -> needsAllCopies ? outlook().whyNotReplicated() : Optional.empty());
  }

  public ClusterMap map() {
    Membership member = membership;
    return member == null ? ClusterMap.EMPTY : member.map();
  }

  private Outlook outlook() {
    return new Outlook(map());
  }

  public InetSocketAddress clientAddress() {
    return (InetSocketAddress) requireNonNull(clientSocket).localAddress();
  }

  public InetSocketAddress httpAddress() {
    return (InetSocketAddress) requireNonNull(httpSocket).localAddress();
  }

  /** Completes if the node should be closed although nobody asked it to stop. */
  public CompletableFuture<Dismissal> dismissal() {
    return dismissal;
  }

  /** Hands its partitions over to other nodes, for a bounded time, and then closes. */
  public void leaveAndClose() {
    activity = "stopping";
    requireNonNull(membership).leave(() -> requireNonNull(clients).hasClients());
    close();
  }

  /** Answers the writes that are being flushed, refuses the rest, and releases the devices. */
  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    activity = "stopping";
    if (clientSocket != null) {
      clientSocket.close().awaitUninterruptibly();
    }
    CloseHelper.closeAll(jmx, firstAdmin, monitor, membership);
    namespaces.forEach(Namespace::stop);
    shards.close();
    http.close();
    tls.close();
    guard.close();
    CloseHelper.closeAll(workbenches);
    CloseHelper.closeAll(namespaces);
    CloseHelper.closeAll(files);
  }
}
