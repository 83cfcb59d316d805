package dev.ramjet.benchmarks.cluster;

import com.aerospike.client.AerospikeClient;
import com.aerospike.client.AerospikeException;
import com.aerospike.client.async.NioEventLoops;
import com.aerospike.client.listener.WriteListener;
import com.aerospike.client.policy.ClientPolicy;
import dev.ramjet.benchmarks.servers.LocalNodes;
import dev.ramjet.benchmarks.servers.Site;
import dev.ramjet.client.Bins;
import dev.ramjet.client.Key;
import dev.ramjet.client.RamjetClient;
import dev.ramjet.client.WriteMode;
import dev.ramjet.client.WriteOptions;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;

/** Loads that keep nodes as busy as they can be. Any call that fails ends the measurement. */
final class Loads {
  private static final int KEYS = 200_000;
  private static final int VALUE_BYTES = 500;
  private static final int IN_FLIGHT = 2048;
  private static final int HOT_CONNECTIONS = 200;

  private Loads() {}

  /** Replaces records, each in turn. Returns how many. */
  @SuppressWarnings("FutureReturnValueIgnored") // The callback passes on every outcome.
  static long write(LocalNodes nodes, Duration time) throws InterruptedException {
    Bins bins = Bins.of("value", new byte[VALUE_BYTES]);
    WriteOptions replace = WriteOptions.defaults().withMode(WriteMode.REPLACE);
    Semaphore places = new Semaphore(IN_FLIGHT);
    CompletableFuture<Void> failure = new CompletableFuture<>();
    long count = 0;
    try (var client = RamjetClient.connect(Site.HOST + ":" + nodes.port(0))) {
      for (long end = System.nanoTime() + time.toNanos(); System.nanoTime() - end < 0; count++) {
        places.acquire();
        client
            .async()
            .put(Key.of("test", "load", count % KEYS), bins, replace)
            .whenComplete((_, error) -> {
              Optional.ofNullable(error).ifPresent(failure::completeExceptionally);
              places.release();
            });
      }
      places.acquire(IN_FLIGHT);
    }
    failure.getNow(null);
    return count;
  }

  /**
   * Adds to one key through the stock client, and checks the sum. Returns how many. One event loop
   * drives the connections, since a thread for each would take more CPU than the nodes.
   */
  static long addToHotKey(LocalNodes nodes, Duration time) {
    ClientPolicy policy = new ClientPolicy();
    policy.asyncMaxConnsPerNode = HOT_CONNECTIONS;
    try (var loops = new NioEventLoops(1)) {
      policy.eventLoops = loops;
      try (var client = new AerospikeClient(policy, Site.HOST, nodes.port(0))) {
        var hot = new com.aerospike.client.Key("test", "hot", System.nanoTime());
        long endNanos = System.nanoTime() + time.toNanos();
        List<Adder> adders =
            Stream.generate(() -> new Adder(client, hot, endNanos)).limit(HOT_CONNECTIONS).toList();
        adders.forEach(Adder::add);
        long total = adders.stream().mapToLong(adder -> adder.total.join()).sum();
        long stored = client.get(null, hot).getLong("n");
        if (stored != total) {
          throw new IllegalStateException(total + " adds were answered, and the sum is " + stored);
        }
        return total;
      }
    }
  }

  /** Keeps one add in flight. */
  private static final class Adder implements WriteListener {
    final CompletableFuture<Long> total = new CompletableFuture<>();
    private final AerospikeClient client;
    private final com.aerospike.client.Key key;
    private final long endNanos;
    private long count;

    Adder(AerospikeClient client, com.aerospike.client.Key key, long endNanos) {
      this.client = client;
      this.key = key;
      this.endNanos = endNanos;
    }

    void add() {
      client.add(null, this, null, key, new com.aerospike.client.Bin("n", 1));
    }

    @Override
    public void onSuccess(com.aerospike.client.Key written) {
      count++;
      if (System.nanoTime() - endNanos < 0) {
        add();
      } else {
        total.complete(count);
      }
    }

    @Override
    public void onFailure(AerospikeException failure) {
      total.completeExceptionally(failure);
    }
  }
}
