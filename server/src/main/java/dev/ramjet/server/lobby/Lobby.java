package dev.ramjet.server.lobby;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.ramjet.storage.support.LogLimit;
import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One port's connections that have yet to prove themselves. When it is full, the address with the
 * most of them loses its oldest. Turning the newcomer away would let idle connections shut the
 * port, and closing the oldest of all would let one fast caller do so. Any thread may use it.
 */
public final class Lobby {
  private static final Logger LOG = LoggerFactory.getLogger(Lobby.class);
  private static final int MOST_NODE_CONNECTIONS = 1024;

  /** The two ports for nodes then take half of the descriptors that clients must leave. */
  private static final int NODES_SHARE_OF_DESCRIPTORS = 16;

  /** A connection's place, which it may leave more than once. */
  public interface Stay {
    void end();
  }

  /** The connections of one address, oldest first, each as what closes it. */
  private record Party(InetAddress from, long arrival, SequencedSet<Runnable> closers) {}

  private final String port;
  private final long capacity;
  private final LogLimit logLimit = new LogLimit();
  private final Map<InetAddress, Party> byAddress = new HashMap<>();
  private final NavigableSet<Party> largestFirst =
      new TreeSet<>(
          Comparator.<Party>comparingInt(party -> -party.closers().size())
              .thenComparingLong(Party::arrival));
  private long arrivals;
  private int size;

  /**
   * @param port its key in the config
   */
  public Lobby(String port, long capacity) {
    this.port = port;
    this.capacity = capacity;
  }

  /** For a port that only other nodes should dial. */
  public static Lobby forNodes(String port) {
    var system = (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
    long share = system.getMaxFileDescriptorCount() / NODES_SHARE_OF_DESCRIPTORS;
    return new Lobby(port, Math.clamp(share, 1, MOST_NODE_CONNECTIONS));
  }

  /**
   * Closes the channel unless its stay ends in time. A stay that is ended on the channel's thread
   * closes nothing afterwards, so the channel may then move to another.
   */
  @SuppressWarnings("FutureReturnValueIgnored") // Closing cannot fail.
  public Stay enter(Channel channel, Duration patience) {
    if (!(channel.remoteAddress() instanceof InetSocketAddress caller)) {
      channel.close(); // It has been reset already.
      return () -> {};
    }
    EventLoop thread = channel.eventLoop();
    Future<?> deadline =
        thread.schedule(() -> channel.close(), patience.toNanos(), TimeUnit.NANOSECONDS);
    Runnable closeIfStaying =
        () -> {
          if (!deadline.isDone()) {
            channel.close();
          }
        };
    Stay place = enter(caller.getAddress(), () -> thread.execute(closeIfStaying));
    Stay stay =
        () -> {
          deadline.cancel(false);
          place.end();
        };
    channel.closeFuture().addListener(_ -> stay.end());
    return stay;
  }

  /** Runs the closer if the connection has to make way. */
  public Stay enter(InetAddress from, Runnable closer) {
    add(from, closer).ifPresent(Runnable::run);
    return () -> remove(from, closer);
  }

  /** Returns the connection that makes way. */
  private synchronized Optional<Runnable> add(InetAddress from, Runnable closer) {
    Optional<Runnable> displaced = size < capacity ? Optional.empty() : Optional.of(displace());
    resize(
        byAddress.computeIfAbsent(from, _ -> new Party(from, arrivals++, new LinkedHashSet<>())),
        closers -> closers.add(closer));
    return displaced;
  }

  private Runnable displace() {
    Party largest = largestFirst.first();
    if (logLimit.admitsLine()) {
      LOG.warn(
          "the {} port has {} connections, the most that strangers may hold; closing the oldest from {}",
          port,
          size,
          largest.from().getHostAddress());
    }
    Runnable oldest = largest.closers().getFirst();
    remove(largest.from(), oldest);
    return oldest;
  }

  private synchronized void remove(InetAddress from, Runnable closer) {
    Party party = byAddress.get(from);
    if (party != null) {
      resize(party, closers -> closers.remove(closer));
    }
  }

  private void resize(Party party, Consumer<Set<Runnable>> change) {
    largestFirst.remove(party);
    size -= party.closers().size();
    change.accept(party.closers());
    size += party.closers().size();
    if (party.closers().isEmpty()) {
      byAddress.remove(party.from());
    } else {
      largestFirst.add(party);
    }
  }
}
