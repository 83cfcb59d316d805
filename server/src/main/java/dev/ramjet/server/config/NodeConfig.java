package dev.ramjet.server.config;

import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The settings of one node, with defaults filled in, addresses resolved and paths absolute. Port 0
 * in an address to listen on stands for any free port.
 *
 * @param id null for the id kept in {@code dataDir}, which is made at the first start
 * @param fabric for replication, and for requests that other nodes pass on
 * @param control for agreement on the partition map
 * @param jmx null for no remote JMX
 * @param advertise null to tell each client the local address of its own connection
 * @param threads the number of shards
 * @param seeds the voters' control addresses; none for a single node
 * @param tls null for none
 * @param users null if the node does not ask for them
 * @param namespaces in the file's order; none for a witness
 */
public record NodeConfig(
    @Nullable String id,
    InetSocketAddress listen,
    InetSocketAddress fabric,
    InetSocketAddress control,
    InetSocketAddress http,
    @Nullable InetSocketAddress jmx,
    @Nullable HostPort advertise,
    boolean trustedNetwork,
    Path dataDir,
    int rack,
    int threads,
    String clusterName,
    List<HostPort> seeds,
    @Nullable TlsConfig tls,
    @Nullable UsersConfig users,
    List<NamespaceConfig> namespaces) {

  public NodeConfig {
    namespaces = List.copyOf(namespaces);
  }

  public boolean isClustered() {
    return !seeds.isEmpty();
  }

  /** Where other nodes find an address that this one listens on. */
  public HostPort dialable(InetSocketAddress bound) {
    return advertise != null && bound.getAddress().isAnyLocalAddress()
        ? new HostPort(advertise.host(), bound.getPort())
        : HostPort.of(bound);
  }
}
