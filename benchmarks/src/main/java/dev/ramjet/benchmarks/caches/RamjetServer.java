package dev.ramjet.benchmarks.caches;

import com.aerospike.client.AerospikeException;
import com.aerospike.client.Info;
import dev.ramjet.bench.driver.ClientKind;
import dev.ramjet.bench.driver.Connector;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * One node with one shard, which evicts. Half of its item memory is index, and half record cache.
 */
final class RamjetServer extends CacheServer {
  private final Path launcher;

  RamjetServer(Terms terms, Path launcher) throws IOException {
    super(terms);
    this.launcher = launcher;
  }

  @Override
  void start() throws IOException, InterruptedException {
    Path config =
        Files.writeString(
            folder.resolve("node.toml"),
            """
            [node]
            listen = '%1$s:%2$d'
            threads = 1
            [namespace.test]
            when-full = 'evict'
            index-memory = '%3$dMiB'
            cache = '%3$dMiB'
            devices = [{ path = 'test.dat', size = '%4$dMiB' }]
            """
                .formatted(HOST, terms.port(), terms.itemMemoryMib() / 2, terms.deviceMib()));
    launch(List.of(launcher.toString(), "server", "--config", config.toString()), this::serves);
  }

  private boolean serves() {
    try {
      return figure("objects") == 0;
    } catch (AerospikeException _) {
      return false;
    }
  }

  private long figure(String name) {
    return Stream.of(Info.request(HOST, terms.port(), "namespace/test").split(";", 0))
        .filter(pair -> pair.startsWith(name + "="))
        .mapToLong(pair -> Long.parseLong(pair.substring(name.length() + 1)))
        .findAny()
        .orElse(-1);
  }

  @Override
  Connector client() {
    return ClientKind.RAMJET;
  }

  @Override
  double ramBytesAnItem() {
    return (double) figure("index_used_bytes") / figure("objects");
  }
}
