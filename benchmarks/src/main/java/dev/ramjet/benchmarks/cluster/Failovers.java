package dev.ramjet.benchmarks.cluster;

import com.aerospike.client.AerospikeClient;
import com.aerospike.client.policy.WritePolicy;
import dev.ramjet.benchmarks.servers.LocalNodes;
import dev.ramjet.benchmarks.servers.Site;
import dev.ramjet.client.Bins;
import dev.ramjet.client.Key;
import dev.ramjet.client.RamjetClient;
import dev.ramjet.client.WriteOptions;
import java.io.IOException;
import java.time.Duration;

/**
 * Ends or freezes each node in turn, so that one of them is the voters' leader, while both clients
 * write. Neither client sends a write twice.
 */
final class Failovers implements AutoCloseable {
  /** A write to a frozen node must give up soon, or it would hide when its successor serves. */
  static final Duration IMPATIENT = Duration.ofMillis(250);

  static final Duration PATIENT = Duration.ofSeconds(5);

  private static final Duration FAULT = Duration.ofSeconds(4);
  private static final Duration CALM = Duration.ofSeconds(5);

  private final LocalNodes nodes;
  private final RamjetClient own;
  private final AerospikeClient stock;
  private final Probes ownProbes;
  private final Probes stockProbes;

  Failovers(LocalNodes nodes, Duration timeout) {
    this.nodes = nodes;
    own = RamjetClient.connect(Site.HOST + ":" + nodes.port(0));
    stock = new AerospikeClient(Site.HOST, nodes.port(0));
    WriteOptions options = WriteOptions.defaults().withTimeout(timeout);
    WritePolicy policy = new WritePolicy();
    policy.setTimeout(Math.toIntExact(timeout.toMillis()));
    ownProbes = new Probes(key -> own.put(Key.of("test", "own", key), Bins.of("n", key), options));
    stockProbes =
        new Probes(key ->
            stock.put(
                policy,
                new com.aerospike.client.Key("test", "stock", key),
                new com.aerospike.client.Bin("n", key)));
  }

  /** Sends each node a signal: {@code KILL}, {@code STOP} or {@code TERM}. */
  void inflict(String signal) throws IOException, InterruptedException {
    for (int node = 0; node < LocalNodes.SEEDS; node++) {
      nodes.awaitAll("/ready?replicated");
      Thread.sleep(CALM);
      describe();
      nodes.signal(node, signal);
      Thread.sleep(FAULT);
      String away = describe();
      if (signal.equals("STOP")) {
        nodes.signal(node, "CONT");
      } else {
        nodes.awaitExit(node);
        nodes.start(node);
      }
      nodes.awaitAll("/ready");
      Thread.sleep(FAULT);
      System.out.printf("SIG%s n%d: %s; as it returns: %s%n", signal, node, away, describe());
    }
  }

  private String describe() {
    return "Ramjet's client %d ms and %d errors, stock client %d ms and %d errors"
        .formatted(
            ownProbes.takeLongestStallMillis(),
            ownProbes.takeErrors(),
            stockProbes.takeLongestStallMillis(),
            stockProbes.takeErrors());
  }

  @Override
  public void close() {
    ownProbes.close();
    stockProbes.close();
    own.close();
    stock.close();
  }
}
