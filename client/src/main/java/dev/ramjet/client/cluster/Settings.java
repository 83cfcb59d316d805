package dev.ramjet.client.cluster;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * How to reach a cluster.
 *
 * @param seeds unresolved, so that each use looks them up afresh
 * @param clusterName null to accept any
 */
public record Settings(
    List<InetSocketAddress> seeds,
    Lookup lookup,
    Security security,
    @Nullable String clusterName,
    OptionalInt rack,
    Duration connectTimeout,
    Duration idleTimeout,
    int ioThreads) {

  /** Turns a name into addresses. It may block. */
  public interface Lookup {
    List<InetSocketAddress> resolve(String host, int port) throws IOException;
  }
}
