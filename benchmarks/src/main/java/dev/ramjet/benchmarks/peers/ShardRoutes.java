package dev.ramjet.benchmarks.peers;

import com.aerospike.client.Info;
import dev.ramjet.benchmarks.wire.AerospikeDialect;
import dev.ramjet.benchmarks.wire.Dataset;
import dev.ramjet.benchmarks.wire.Endpoint;
import dev.ramjet.benchmarks.wire.WireLoad;
import dev.ramjet.protocol.Handshake;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Connects to a node of two shards so that every call crosses between them, or none does. A node
 * deals connections to its shards in turn, and tells which shard has one only in a handshake, which
 * uses that connection up. So one is spent before the others, and one after them as a check.
 */
final class ShardRoutes {
  private static final int SHARDS = 2;

  private ShardRoutes() {}

  static WireLoad connect(InetSocketAddress node, Traffic traffic, boolean crosses)
      throws IOException {
    Dataset dataset = traffic.dataset();
    int before = shardOfNewConnection(node);
    List<Endpoint> endpoints =
        IntStream.rangeClosed(1, SHARDS)
            .map(place -> (before + place + (crosses ? 1 : 0)) % SHARDS)
            .mapToObj(owner ->
                new Endpoint(
                    node, key -> Handshake.shardOf(dataset.partitionOf(key), SHARDS) == owner))
            .toList();
    WireLoad load =
        new WireLoad(
            new AerospikeDialect(dataset), endpoints, traffic.connections(), traffic.depth());
    if (shardOfNewConnection(node) != (before + traffic.connections() + 1) % SHARDS) {
      load.close();
      throw new IOException("the node did not deal its connections to its shards in turn");
    }
    return load;
  }

  private static int shardOfNewConnection(InetSocketAddress node) {
    return Handshake.parse(Info.request(node, Handshake.COMMAND)).orElseThrow().shard();
  }
}
