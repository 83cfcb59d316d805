package dev.ramjet.benchmarks.caches;

import dev.ramjet.bench.driver.ClientKind;
import dev.ramjet.bench.driver.Connector;
import dev.ramjet.benchmarks.servers.LocalNodes;
import java.io.IOException;

/**
 * One node with one shard, which evicts. Half of its item memory is index, and half record cache.
 */
final class RamjetServer extends CacheServer {
  private final LocalNodes node;

  RamjetServer(Terms terms) throws IOException, InterruptedException {
    super(terms);
    String namespace =
        """
        when-full = 'evict'
        index-memory = '%1$dMiB'
        cache = '%1$dMiB'
        devices = [{ path = 'test.dat', size = '%2$dMiB' }]
        """
            .formatted(terms.itemMemoryMib() / 2, terms.deviceMib());
    node = new LocalNodes(terms.site(), port, new LocalNodes.Shape(0, 1, namespace));
  }

  @Override
  ProcessHandle process() {
    return node.processes().getFirst();
  }

  @Override
  Connector client() {
    return ClientKind.RAMJET;
  }

  @Override
  double ramBytesAnItem() {
    return (double) node.total("index_used_bytes") / node.total("objects");
  }

  @Override
  public void close() {
    node.close();
  }
}
