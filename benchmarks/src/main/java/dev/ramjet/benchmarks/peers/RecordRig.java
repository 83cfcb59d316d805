package dev.ramjet.benchmarks.peers;

import com.aerospike.client.AerospikeClient;
import com.aerospike.client.policy.ClientPolicy;
import com.aerospike.client.query.IndexType;
import dev.ramjet.bench.driver.ClientKind;
import dev.ramjet.benchmarks.peers.Side.Route;
import dev.ramjet.benchmarks.wire.AerospikeDialect;
import dev.ramjet.benchmarks.wire.Call;
import dev.ramjet.benchmarks.wire.Dataset;
import dev.ramjet.benchmarks.wire.Dialect;
import dev.ramjet.benchmarks.wire.Endpoint;
import dev.ramjet.benchmarks.wire.WireLoad;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Nodes of Ramjet or of Aerospike, which are treated alike. They hold one dataset at a time. */
final class RecordRig implements Rig {
  private static final int POLL_MILLIS = 100;
  private static final int PATIENCE_MILLIS = 30_000;

  /** The processes behind the addresses. */
  interface Nodes extends AutoCloseable {
    String settings();

    List<InetSocketAddress> addresses();

    List<ProcessHandle> processes();

    @Override
    void close();
  }

  private final Nodes nodes;
  private final boolean cachesAll;
  private @Nullable Traffic loadedFor;

  RecordRig(Nodes nodes, boolean cachesAll) {
    this.nodes = nodes;
    this.cachesAll = cachesAll;
  }

  @Override
  public String settings() {
    return nodes.settings();
  }

  @Override
  public List<ProcessHandle> processes() {
    return nodes.processes();
  }

  @Override
  public Contender enter(Traffic traffic, Route route, Meter meter)
      throws IOException, InterruptedException {
    boolean isNew = loadedFor == null || !loadedFor.dataset().equals(traffic.dataset());
    if (isNew) {
      unload();
      drop(traffic); // A run that was killed may have left such records.
      loadedFor = traffic;
      meter.awaitIdle();
    }
    if (route == Route.STOCK_CLIENT || route == Route.RAMJET_CLIENT) {
      ClientKind client = route == Route.STOCK_CLIENT ? ClientKind.STOCK_NETTY : ClientKind.RAMJET;
      ClientContender contender = new ClientContender(traffic, client, first(), meter);
      if (isNew) {
        contender.load();
      }
      return contender;
    }
    Dialect dialect = new AerospikeDialect(traffic.dataset());
    List<Endpoint> endpoints =
        nodes.addresses().stream()
            .map(node -> Endpoint.forOwnKeys(node, traffic.dataset()))
            .toList();
    if (isNew && !traffic.has(Call.INSERT)) {
      load(traffic, dialect, endpoints);
    }
    WireLoad load =
        route == Route.WIRE
            ? new WireLoad(dialect, endpoints, traffic.connections(), traffic.depth())
            : ShardRoutes.connect(first(), traffic, route == Route.OTHER_SHARD);
    return new WireContender(traffic, load, meter);
  }

  private void load(Traffic traffic, Dialect dialect, List<Endpoint> endpoints) throws IOException {
    Dataset dataset = traffic.dataset();
    for (Endpoint endpoint : endpoints) {
      WireContender.pass(dataset, Call.REPLACE, dialect, endpoint);
      if (cachesAll) {
        WireContender.pass(dataset, Call.GET, dialect, endpoint);
      }
    }
    if (traffic.has(Call.QUERY)) {
      try (AerospikeClient client = newClient()) {
        String set = dataset.set();
        client
            .createIndex(
                null, Dataset.NAMESPACE, set, set, AerospikeDialect.NUMBER_BIN, IndexType.NUMERIC)
            .waitTillComplete(POLL_MILLIS, /* timeout= */ 0);
      }
    }
  }

  private void unload() {
    if (loadedFor != null) {
      drop(loadedFor);
    }
  }

  private void drop(Traffic traffic) {
    String set = traffic.dataset().set();
    try (AerospikeClient client = newClient()) {
      if (traffic.has(Call.QUERY)) {
        client.dropIndex(null, Dataset.NAMESPACE, set, set);
      }
      client.truncate(null, Dataset.NAMESPACE, set, null);
    }
  }

  private InetSocketAddress first() {
    return nodes.addresses().getFirst();
  }

  private AerospikeClient newClient() {
    ClientPolicy policy = new ClientPolicy();
    policy.timeout = PATIENCE_MILLIS;
    policy.infoPolicyDefault.timeout = PATIENCE_MILLIS;
    policy.writePolicyDefault.setTimeout(PATIENCE_MILLIS);
    return new AerospikeClient(policy, first().getHostString(), first().getPort());
  }

  @Override
  public void close() {
    try (nodes) {
      unload();
    }
  }
}
