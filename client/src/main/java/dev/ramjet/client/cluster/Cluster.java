package dev.ramjet.client.cluster;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.SortedSet;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The rest of the client's way to the nodes. Any thread may use it. */
public final class Cluster {
  private static final long TEND_MILLIS = 250;
  private static final long CLOSE_POLL_MILLIS = 2;
  private static final long GRACE_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final long CLOSE_NANOS = TimeUnit.MILLISECONDS.toNanos(1800);

  private final Settings settings;
  private final IoThreads threads;
  private final Membership membership;
  private final Router router;
  private final AtomicBoolean closed = new AtomicBoolean();

  private Cluster(Settings settings) {
    this.settings = settings;
    threads = new IoThreads(settings.ioThreads());
    membership = new Membership(settings, threads);
    router = membership.router();
  }

  /** Asks all the seeds at once, and returns when the first has answered. */
  @SuppressWarnings("FutureReturnValueIgnored")
  public static Cluster connect(Settings settings) throws IOException, InterruptedException {
    Cluster cluster = new Cluster(settings);
    Membership membership = cluster.membership;
    cluster
        .threads
        .control()
        .scheduleWithFixedDelay(membership::tend, 0, TEND_MILLIS, TimeUnit.MILLISECONDS);
    boolean connected = false;
    try {
      membership.firstNode().get(settings.connectTimeout().toNanos(), TimeUnit.NANOSECONDS);
      connected = true;
      return cluster;
    } catch (ExecutionException e) {
      throw new IOException(Dialer.describe(e), e);
    } catch (TimeoutException e) {
      String problems = membership.problems();
      throw new IOException(
          "no answer in %d ms%s"
              .formatted(
                  settings.connectTimeout().toMillis(), problems.isEmpty() ? "" : "; " + problems),
          e);
    } finally {
      if (!connected) {
        cluster.close(() -> true);
      }
    }
  }

  /** How long to wait after so many setbacks in a row. */
  public static long pauseNanos(int setbacks) {
    return Router.pauseNanos(setbacks);
  }

  public void send(Call call) {
    router.send(call);
  }

  public void sendAfter(Call call, long pauseNanos) {
    router.sendAfter(call, pauseNanos);
  }

  /** Null if no node in reach is the partition's primary. */
  public @Nullable InetSocketAddress ownerOf(String namespace, int partition) {
    Node owner = router.routes().ownerOf(namespace, partition);
    return owner == null ? null : owner.address();
  }

  public boolean lacks(String namespace) {
    return router.routes().lacks(namespace);
  }

  /** Together they have every partition. */
  public List<Share> sharesOf(String namespace) {
    return router.routes().sharesOf(namespace);
  }

  public SortedSet<String> namespaces() {
    return router.routes().namespaces();
  }

  public String describeUnreachable(int partition) {
    return router.describeUnreachable(partition);
  }

  /** Sends a request whose reply is long, on a connection of its own. */
  public Feed openFeed(InetSocketAddress node, int bodyType, byte[] message) {
    return Feed.open(threads.next(), node, settings, bodyType, message);
  }

  public int nodeCount() {
    return router.routes().nodeCount();
  }

  public int connectionCount() {
    return router.routes().connectionCount();
  }

  public boolean isClosed() {
    return closed.get();
  }

  /**
   * Gives the calls under way a second to end, and fails the rest. It waits for that, unless it is
   * called on an I/O thread.
   */
  public void close(BooleanSupplier isQuiet) {
    long startNanos = System.nanoTime();
    if (closed.compareAndSet(false, true)) {
      threads.control().execute(() -> stopWhen(isQuiet, startNanos + GRACE_NANOS));
    }
    try {
      if (!IoThreads.isCurrent()) {
        threads.join(startNanos + CLOSE_NANOS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored")
  private void stopWhen(BooleanSupplier isQuiet, long deadlineNanos) {
    if (isQuiet.getAsBoolean() || System.nanoTime() - deadlineNanos >= 0) {
      membership.close();
      threads.stop();
    } else {
      threads
          .control()
          .schedule(
              () -> stopWhen(isQuiet, deadlineNanos), CLOSE_POLL_MILLIS, TimeUnit.MILLISECONDS);
    }
  }
}
