package dev.ramjet.cluster.control;

import static java.util.Objects.requireNonNull;

import dev.ramjet.cluster.control.Message.Pulse;
import dev.ramjet.cluster.map.ClusterMap;
import dev.ramjet.cluster.map.Member;
import dev.ramjet.cluster.map.NamespaceMap;
import dev.ramjet.cluster.map.Profile;
import dev.ramjet.cluster.map.Proposal;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.agrona.concurrent.NanoClock;
import org.jspecify.annotations.Nullable;

/** One node's part in the control plane: it reports to the voters, and keeps the latest map. */
public final class Agent {
  private static final long REPORT_NANOS = Duration.ofMillis(100).toNanos();
  private static final long MAP_WAIT_NANOS = Duration.ofMillis(300).toNanos();

  /** The rest of the node. */
  public interface Host {
    /** Sends to a voter's control address, dialing it if need be. */
    void send(String address, Message message);

    /** Gives a map that admits this run, and the time that goes with it. Neither ever goes back. */
    void onMap(ClusterMap map, long timeSeconds);

    /** The node cannot be a member, or is one no more. */
    void onDismissed(String reason, boolean asOrdered);

    State state();
  }

  /** What the node has to report. The parts are those of a {@link Message.Report}. */
  public record State(
      int servingVersion,
      Message.Condition condition,
      long wallMillis,
      long reachedSeconds,
      List<Proposal.Batch> proposals) {}

  private record Errand(Order order, Consumer<@Nullable String> answer) {}

  private final Identity identity;
  private final Consensus consensus;
  private final Host host;
  private final NanoClock clock;
  private final LongSupplier randomIds;
  private final KnownVoters voters;
  private final Map<Long, Errand> errands = new LinkedHashMap<>();
  private Profile profile;
  private ClusterMap map = ClusterMap.EMPTY;
  private long timeSeconds;
  private int servingVersion;
  private @Nullable String obstacle;
  private boolean admitted;
  private boolean dismissed;
  private long reportDueNanos;
  private long mapDueNanos;

  public Agent(
      Profile profile,
      List<String> seedAddresses,
      Identity identity,
      Consensus consensus,
      Host host,
      NanoClock clock,
      LongSupplier randomIds) {
    this.profile = profile;
    this.identity = identity;
    this.consensus = consensus;
    this.host = host;
    this.clock = clock;
    this.randomIds = randomIds;
    voters = new KnownVoters(seedAddresses, clock);
    reportDueNanos = mapDueNanos = clock.nanoTime();
    takeSeat();
  }

  private void takeSeat() {
    Profile.Vote vote = identity.vote();
    if (vote != null && identity.clusterId() != 0) {
      consensus.start(identity.clusterId(), vote.id(), identity.founders());
    }
  }

  public void tick() {
    voters.tick();
    if (clock.nanoTime() - reportDueNanos >= 0) {
      report();
    }
  }

  /** Reports now rather than when it is due. */
  public void report() {
    if (dismissed) {
      return;
    }
    reportDueNanos = clock.nanoTime() + REPORT_NANOS;
    State state = host.state();
    Message report =
        new Message.Report(
            profile,
            identity.clusterName(),
            identity.clusterId(),
            admitted,
            state.servingVersion(),
            state.condition(),
            state.wallMillis(),
            state.reachedSeconds(),
            state.proposals());
    for (String address : voters.addresses(map)) {
      host.send(address, report);
      errands.forEach(
          (number, errand) -> host.send(address, new Message.OrderGiven(number, errand.order())));
    }
  }

  /** Passes an order on until the leader answers. Running the result gives up on it. */
  public Runnable order(Order order, Consumer<@Nullable String> refusal) {
    long number = randomIds.getAsLong();
    errands.put(number, new Errand(order, refusal));
    report();
    return () -> errands.remove(number);
  }

  public void onMessage(String address, Message message) {
    if (dismissed) {
      return;
    }
    if (message instanceof Pulse pulse) {
      onPulse(address, pulse);
    } else if (message instanceof Message.MapNews news) {
      mapDueNanos = clock.nanoTime();
      if (news.delta().appliesTo(map)) {
        adopt(news.delta().applyTo(map), news.timeSeconds());
      }
    } else if (message instanceof Message.OrderAnswered answered) {
      Optional.ofNullable(errands.remove(answered.number()))
          .ifPresent(errand -> errand.answer().accept(answered.refusal()));
    }
  }

  private void onPulse(String address, Pulse pulse) {
    if (!identity.agreesWith(pulse.clusterName(), pulse.clusterId())) {
      obstacle =
          identity.clusterName().equals(pulse.clusterName())
              ? "the seed %s is in another cluster than this node's data; correct the seeds, or delete the data to join it"
                  .formatted(address)
              : "the seed %s is in cluster %s, and this node in %s; correct the seeds or the name"
                  .formatted(address, pulse.clusterName(), identity.clusterName());
      return;
    }
    voters.add(address, pulse);
    if (identity.clusterId() == 0) {
      findCluster(pulse);
    }
    if (pulse.leads()) {
      obey(pulse);
    }
    servingVersion = Math.max(servingVersion, pulse.servingVersion());
    if (pulse.mapVersion() == map.version() && pulse.timeSeconds() > timeSeconds) {
      adopt(map, pulse.timeSeconds());
    } else if (pulse.mapVersion() > map.version() && clock.nanoTime() - mapDueNanos >= 0) {
      mapDueNanos = clock.nanoTime() + MAP_WAIT_NANOS;
      host.send(address, new Message.MapWanted(map.version()));
    }
  }

  private void findCluster(Pulse pulse) {
    Profile.Vote vote = identity.vote();
    boolean founds = vote != null && voters.isFounder(vote.id());
    if (founds || pulse.clusterId() != 0) {
      identity.adopt(
          founds ? randomIds.getAsLong() | 1 : pulse.clusterId(),
          founds ? voters.ids() : pulse.founders());
      takeSeat();
    }
  }

  private void obey(Pulse leader) {
    Message.Refusal refusal = admitted ? null : leader.refusal();
    obstacle = refusal == null ? null : refusal.reason();
    if (refusal != null && refusal.isFinal()) {
      dismiss(refusal.reason(), false);
    }
    // A pulse may be older than the last renewal, which the map then shows or is about to.
    if (leader.renewVote()
        && map.admits(profile)
        && map.member(profile.id()).voterId() == null
        && map.member(profile.id()).profile().equals(profile)) {
      identity.renewVote();
      profile = profile.with(requireNonNull(identity.vote()));
      takeSeat();
    }
  }

  private void adopt(ClusterMap next, long seconds) {
    map = next;
    timeSeconds = Math.max(timeSeconds, seconds);
    if (map.admits(profile)) {
      admitted = true;
      host.onMap(map, timeSeconds);
    } else if (admitted) {
      boolean removed = map.member(profile.id()).role() == Member.Role.REMOVED;
      dismiss(
          removed
              ? "this node has been removed from the cluster"
              : "another node has taken over the id " + profile.id(),
          removed);
    }
  }

  private void dismiss(String reason, boolean asOrdered) {
    dismissed = true;
    obstacle = reason;
    host.onDismissed(reason, asOrdered);
  }

  /** The latest map, which need not admit this node. */
  public ClusterMap map() {
    return map;
  }

  public long timeSeconds() {
    return timeSeconds;
  }

  /** A version of the map that every running member has taken up. */
  public int servingVersion() {
    return servingVersion;
  }

  public boolean hearsLeader() {
    return voters.pulses().anyMatch(Pulse::leads);
  }

  /** Why this node is not yet a member of a cluster whose nodes all know it. */
  public Optional<String> whyNotJoined() {
    if (admitted && !dismissed) {
      int needed =
          map.namespaces().values().stream()
              .mapToInt(NamespaceMap::placedAt)
              .reduce(map.member(profile.id()).admittedAt(), Math::max);
      return servingVersion >= needed
          ? Optional.empty()
          : Optional.of("waiting for the other nodes to serve");
    }
    String silent =
        voters.silent().isEmpty() ? "" : "; no answer from " + String.join(", ", voters.silent());
    return Optional.of(
        obstacle != null
            ? obstacle
            : identity.clusterId() == 0
                ? "waiting for every seed, to found the cluster" + silent
                : hearsLeader()
                    ? "joining the cluster"
                    : "waiting for a majority of the voters" + silent);
  }
}
