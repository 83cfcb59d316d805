package dev.ramjet.server.control;

import static dev.ramjet.storage.support.Invariant.invariant;
import static java.util.Objects.requireNonNull;

import dev.ramjet.cluster.LocalNode;
import dev.ramjet.cluster.control.Agent;
import dev.ramjet.cluster.control.ControlState;
import dev.ramjet.cluster.control.Message;
import dev.ramjet.cluster.control.Message.Condition;
import dev.ramjet.cluster.control.Order;
import dev.ramjet.cluster.control.Voter;
import dev.ramjet.cluster.map.Catalog;
import dev.ramjet.cluster.map.ClusterMap;
import dev.ramjet.cluster.map.Outlook;
import dev.ramjet.cluster.map.Profile;
import dev.ramjet.server.config.HostPort;
import dev.ramjet.server.config.NodeConfig;
import dev.ramjet.server.membership.CatalogException;
import dev.ramjet.server.membership.Membership;
import dev.ramjet.server.shard.Fatal;
import dev.ramjet.server.tls.Tls;
import dev.ramjet.storage.StoreShard;
import dev.ramjet.storage.support.NamespaceClock;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.agrona.concurrent.EpochClock;
import org.agrona.concurrent.SystemNanoClock;
import org.jspecify.annotations.Nullable;

/**
 * A node's membership of a cluster: its {@link Agent}, and its {@link Voter} if it is a seed, on
 * one thread.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A task's failure halts the node.
public final class ControlPlane implements Membership {

  private static final Duration ORDER_TIMEOUT = Duration.ofSeconds(10);
  private static final String NO_LEADER =
      "no leader of the voters has answered, so the order may or may not stand; start a majority of the seeds, and give it again";
  private static final long NOTABLE_SKEW_SECONDS = 5;

  /** About ten seconds, after which a node is ready although it is still catching up. */
  private static final int MOST_SETTLING_TICKS = 200;

  /** What the rest of the node hears, on the control thread. */
  public interface Listener {
    void onNewMap();

    /** The node cannot be a member, or has been removed as ordered. */
    void onDismissed(String reason, boolean asOrdered);
  }

  /** What other threads may read. */
  private record View(
      ClusterMap map, Optional<String> whyNotJoined, boolean hearsLeader, long skewSeconds) {}

  private final EventLoopGroup threads =
      new MultiThreadIoEventLoopGroup(
          1, new DefaultThreadFactory("ramjet-control"), NioIoHandler.newFactory());
  private final EventLoop thread = threads.next();

  /** Apart from the disks' threads, which a hung device would take up. */
  private final ExecutorService blocking =
      Executors.newCachedThreadPool(new DefaultThreadFactory("ramjet-raft", true));

  private final AtomicBoolean reportDue = new AtomicBoolean();
  private final NodeConfig config;
  private final String nodeId;
  private final LocalNode node;
  private final EpochClock wallClock;
  private final Listener listener;
  private final IdentityFile identity;
  private final ControlLinks links;
  private final RaftSeat seat;
  private final MapLog log;
  private volatile View view = new View(ClusterMap.EMPTY, Optional.of("starting"), false, 0);
  private volatile Condition condition = Condition.SERVING;
  private volatile boolean closing;
  private @Nullable Agent agent;
  private @Nullable Voter voter;
  private @Nullable CatalogEditor editor;
  private ClusterMap map = ClusterMap.EMPTY;
  private boolean isSeated;
  private boolean settled;
  private int settlingTicks;

  public ControlPlane(
      NodeConfig config,
      String nodeId,
      LocalNode node,
      Tls tls,
      EpochClock wallClock,
      Listener listener)
      throws IOException {
    this.config = config;
    this.nodeId = nodeId;
    this.node = node;
    this.wallClock = wallClock;
    this.listener = listener;
    log = new MapLog(nodeId);
    identity =
        new IdentityFile(
            config.dataDir(), nodeId, config.clusterName(), isSeed(config), node.clusterIds());
    Wiring wiring = new Wiring();
    links = new ControlLinks(thread, blocking, tls, wiring);
    seat = new RaftSeat(identity, links, this::run, blocking, wiring);
  }

  private static boolean isSeed(NodeConfig config) throws IOException {
    InetAddress bound = config.control().getAddress();
    for (HostPort seed : config.seeds()) {
      InetAddress named = seed.resolve().getAddress();
      boolean isHere =
          named != null
              && (named.equals(bound)
                  || (bound.isAnyLocalAddress()
                      && (named.isLoopbackAddress()
                          || NetworkInterface.getByInetAddress(named) != null)));
      if (seed.port() == config.control().getPort()
          && (isHere || seed.equals(config.dialable(config.control())))) {
        return true;
      }
    }
    return false;
  }

  /** Returns what accepts connections once it is bound. */
  public ServerBootstrap prepare() {
    return links.prepare();
  }

  public void start(Profile withoutVote) {
    Profile.Vote vote = identity.vote();
    Profile profile = vote == null ? withoutVote : withoutVote.with(vote);
    List<String> seeds = config.seeds().stream().map(HostPort::toString).toList();
    run(() -> {
      voter = vote == null ? null : new Voter(identity, seat, SystemNanoClock.INSTANCE);
      agent =
          new Agent(
              profile,
              seeds,
              identity,
              seat,
              new Wiring(),
              SystemNanoClock.INSTANCE,
              new SecureRandom()::nextLong);
      editor = new CatalogEditor(agent);
    });
    thread.scheduleWithFixedDelay(
        () -> run(this::tick), 0, StoreShard.TICK.toMillis(), TimeUnit.MILLISECONDS);
  }

  private void run(Runnable task) {
    try {
      thread.execute(() -> Fatal.guard(closing ? () -> {} : task));
    } catch (RejectedExecutionException e) {
      invariant(closing, "the control thread has ended");
    }
  }

  private void tick() {
    node.tick();
    requireNonNull(agent).tick();
    if (voter != null) {
      voter.tick();
    }
    publish();
    requireNonNull(editor).advance();
    log.onWaiting(view.whyNotJoined());
  }

  private void publish() {
    Agent own = requireNonNull(agent);
    long wallSeconds = (wallClock.time() - NamespaceClock.EPOCH_UNIX_MILLIS) / 1000;
    view =
        new View(
            map,
            own.whyNotJoined().or(this::whyNotSettled),
            own.hearsLeader(),
            own.hearsLeader() && own.timeSeconds() > 0 ? wallSeconds - own.timeSeconds() : 0);
  }

  /**
   * Whoever restarts nodes in turn would otherwise stop the next while this one can stand in for
   * nothing.
   */
  private Optional<String> whyNotSettled() {
    settled |=
        ++settlingTicks > MOST_SETTLING_TICKS
            || ((voter == null || isSeated) && !new Outlook(map).isCatchingUp(nodeId));
    return settled ? Optional.empty() : Optional.of("catching up");
  }

  /** Says that a shard has something new to report. */
  public void reportSoon() {
    if (!reportDue.getAndSet(true)) {
      run(() -> {
        reportDue.set(false);
        requireNonNull(agent).report();
      });
    }
  }

  /** Joins the parts to each other. */
  private final class Wiring implements Agent.Host, ControlLinks.Receiver, RaftSeat.Listener {
    @Override
    public void send(String address, Message message) {
      links.send(address, message);
    }

    @Override
    public void onMap(ClusterMap next, long timeSeconds) {
      node.onMap(identity.clusterId(), next, timeSeconds);
      if (next.version() != map.version()) {
        log.onMap(map, next);
        map = next;
        publish();
        listener.onNewMap();
      }
    }

    @Override
    public void onDismissed(String reason, boolean asOrdered) {
      condition = Condition.OUT;
      listener.onDismissed(reason, asOrdered);
    }

    @Override
    public Agent.State state() {
      return node.state(condition);
    }

    @Override
    public void fromVoter(String address, Message message) {
      if (!closing) {
        requireNonNull(agent).onMessage(address, message);
      }
    }

    @Override
    public void fromAgent(Voter.Caller caller, Message message) {
      if (voter != null && !closing) {
        voter.onMessage(caller, message);
      }
    }

    @Override
    public void onClosed(Voter.Caller caller) {
      if (voter != null) {
        voter.onClosed(caller);
      }
    }

    @Override
    public CompletableFuture<byte[]> onRaftCall(byte[] request) {
      return seat.answer(request);
    }

    @Override
    public void onCommitted(ControlState state) {
      isSeated |= state.map().version() >= map.version();
      requireNonNull(voter).onCommitted(state);
    }

    @Override
    public void onFailed(String reason) {
      onDismissed(reason, false);
    }
  }

  @Override
  public String nodeId() {
    return nodeId;
  }

  @Override
  public ClusterMap map() {
    return view.map();
  }

  @Override
  public Optional<String> whyNotJoined() {
    return node.failure().or(node::readFailure).or(view::whyNotJoined);
  }

  @Override
  public List<String> problems() {
    View now = view;
    List<String> problems = new ArrayList<>(node.replicationProblems());
    if (!now.hearsLeader()) {
      problems.add(
          "it hears no leader of the voters, so it learns of no failover, and its records do not expire");
    }
    if (Math.abs(now.skewSeconds()) > NOTABLE_SKEW_SECONDS) {
      problems.add(
          "its clock is %d s %s the cluster's"
              .formatted(
                  Math.abs(now.skewSeconds()), now.skewSeconds() > 0 ? "ahead of" : "behind"));
    }
    return problems;
  }

  @Override
  public CompletableFuture<Optional<String>> order(Order order) {
    CompletableFuture<Optional<String>> answer = new CompletableFuture<>();
    run(() -> {
      Runnable giveUp =
          requireNonNull(agent)
              .order(order, refusal -> answer.complete(Optional.ofNullable(refusal)));
      answer.thenRun(() -> run(giveUp));
    });
    return answer.completeOnTimeout(
        Optional.of(NO_LEADER), ORDER_TIMEOUT.toSeconds(), TimeUnit.SECONDS);
  }

  @Override
  public CompletableFuture<Catalog> amend(Function<Catalog, Catalog.Amendment> decide) {
    CompletableFuture<Catalog> done = new CompletableFuture<>();
    run(() -> requireNonNull(editor).add(decide, done));
    CompletableFuture.delayedExecutor(ORDER_TIMEOUT.toSeconds(), TimeUnit.SECONDS)
        .execute(() -> done.completeExceptionally(new CatalogException(NO_LEADER)));
    return done;
  }

  @Override
  public void leave(BooleanSupplier hasClients) {
    if (condition == Condition.SERVING && view.map().version() > 0 && node.failure().isEmpty()) {
      new Departure(nodeId, () -> view.map(), () -> view.hearsLeader(), this::report)
          .run(hasClients);
    }
  }

  private void report(Condition now) {
    condition = now;
    reportSoon();
  }

  @Override
  public void close() {
    closing = true;
    thread.submit(() -> {}).awaitUninterruptibly(); // Whatever was running has ended after this.
    threads.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
    seat.close();
    blocking.shutdown();
  }
}
