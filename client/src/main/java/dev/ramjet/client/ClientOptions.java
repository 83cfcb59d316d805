package dev.ramjet.client;

import static java.util.Objects.requireNonNull;

import dev.ramjet.client.cluster.Addresses;
import dev.ramjet.client.cluster.Settings;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** How to connect. Each method returns a new value, so options are safe to keep and to share. */
public final class ClientOptions {
  private static final int CORES_AN_IO_THREAD = 4;
  private static final int MOST_DEFAULT_IO_THREADS = 4;

  /** Changed only before it goes into the final field, which publishes it safely. */
  private static final class Draft implements Cloneable {
    List<InetSocketAddress> seeds = List.of();
    Duration timeout = Duration.ofSeconds(5);
    Duration connectTimeout = Duration.ofSeconds(5);
    Duration idleTimeout = Duration.ofMinutes(1);
    int maxPendingCalls = 20_000;
    int ioThreads =
        Math.min(
            MOST_DEFAULT_IO_THREADS,
            Math.max(1, Runtime.getRuntime().availableProcessors() / CORES_AN_IO_THREAD));
    HostResolver resolver = HostResolver.system();
    OptionalInt rack = OptionalInt.empty();
    SecurityOptions security = SecurityOptions.none();
    @Nullable String clusterName;
    @Nullable CallObserver observer;

    Draft copy() {
      try {
        return (Draft) clone();
      } catch (CloneNotSupportedException e) {
        throw new AssertionError(e);
      }
    }
  }

  private final Draft values;

  private ClientOptions(Draft base, Consumer<Draft> change) {
    Draft changed = base.copy();
    change.accept(changed);
    values = changed;
  }

  /**
   * The defaults, for the cluster that any of these nodes belongs to.
   *
   * @param seeds each {@code host}, {@code host:port} or {@code [v6]:port}; the default port is
   *     3000
   */
  public static ClientOptions seeds(String... seeds) {
    if (seeds.length == 0) {
      throw new IllegalArgumentException("name at least one seed, such as \"127.0.0.1:3000\"");
    }
    List<InetSocketAddress> parsed = Arrays.stream(seeds).map(ClientOptions::parseSeed).toList();
    return new ClientOptions(new Draft(), draft -> draft.seeds = parsed);
  }

  private static InetSocketAddress parseSeed(String seed) {
    return Addresses.parse(seed)
        .orElseThrow(() ->
            new IllegalArgumentException(
                "a seed is one host, host:port or [v6]:port, not " + Checks.quote(seed)));
  }

  /** The time for a call whose own options name none. The default is 5 seconds. */
  public ClientOptions withTimeout(Duration timeout) {
    return new ClientOptions(values, draft -> draft.timeout = Checks.timeout(timeout));
  }

  /** The time to open a connection, and so to reach a first seed. The default is 5 seconds. */
  public ClientOptions withConnectTimeout(Duration timeout) {
    return new ClientOptions(values, draft -> draft.connectTimeout = Checks.timeout(timeout));
  }

  /** How long an unused connection is kept. One to each node always is. The default is a minute. */
  public ClientOptions withIdleTimeout(Duration timeout) {
    return new ClientOptions(values, draft -> draft.idleTimeout = Checks.timeout(timeout));
  }

  /**
   * How many calls may be under way before further ones fail with {@link ErrorCode#QUEUE_FULL}. A
   * batch counts as one. The default is 20,000.
   */
  public ClientOptions withMaxPendingCalls(int calls) {
    return new ClientOptions(
        values, draft -> draft.maxPendingCalls = Checks.positive("maxPendingCalls", calls));
  }

  /** The threads that share the connections. The default is one for four cores, from 1 to 4. */
  public ClientOptions withIoThreads(int threads) {
    return new ClientOptions(
        values, draft -> draft.ioThreads = Checks.positive("ioThreads", threads));
  }

  /** TLS, and the user to sign in as. The default is neither. */
  public ClientOptions withSecurity(SecurityOptions security) {
    return new ClientOptions(values, draft -> draft.security = requireNonNull(security));
  }

  /** Refuses any node whose cluster has another name. */
  public ClientOptions withClusterName(String name) {
    return new ClientOptions(values, draft -> draft.clusterName = requireNonNull(name));
  }

  /** Sends reads that accept {@link ReadConsistency#ANY_COPY} to nodes with this {@code rack}. */
  public ClientOptions withRack(int rack) {
    return new ClientOptions(values, draft -> draft.rack = OptionalInt.of(rack));
  }

  /** Looks names up in some other way than the JVM's, such as in a service registry. */
  public ClientOptions withResolver(HostResolver resolver) {
    return new ClientOptions(values, draft -> draft.resolver = requireNonNull(resolver));
  }

  /** Reports each call as it ends. */
  public ClientOptions withObserver(CallObserver observer) {
    return new ClientOptions(values, draft -> draft.observer = requireNonNull(observer));
  }

  Duration timeout() {
    return values.timeout;
  }

  int maxPendingCalls() {
    return values.maxPendingCalls;
  }

  @Nullable CallObserver observer() {
    return values.observer;
  }

  Settings settings() {
    return new Settings(
        values.seeds,
        values.resolver::resolve,
        values.security.security().withSeeds(values.seeds),
        values.clusterName,
        values.rack,
        values.connectTimeout,
        values.idleTimeout,
        values.ioThreads);
  }
}
