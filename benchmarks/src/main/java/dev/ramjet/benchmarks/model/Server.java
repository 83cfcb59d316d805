package dev.ramjet.benchmarks.model;

import com.aerospike.client.AerospikeClient;
import com.aerospike.client.Host;
import com.aerospike.client.async.NioEventLoops;
import com.aerospike.client.policy.ClientPolicy;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** A server on this machine, and the client that loads it. */
final class Server implements AutoCloseable {
  private static final int TIMEOUT_MILLIS = 30_000;

  /** What a server does after it has answered, such as flushing, is its work too. */
  private static final Duration AFTERMATH = Duration.ofMillis(100);

  record Turn(double requestsASecond, double cpuMicrosEach) {}

  private final String address;
  private final ProcessHandle process;
  private final NioEventLoops loops = new NioEventLoops(1);
  private final AerospikeClient client;

  Server(String address, long processId) {
    this.address = address;
    process =
        ProcessHandle.of(processId)
            .orElseThrow(() -> new IllegalArgumentException("there is no process " + processId));
    ClientPolicy policy = new ClientPolicy();
    policy.eventLoops = loops;
    policy.readPolicyDefault.setTimeout(TIMEOUT_MILLIS);
    policy.writePolicyDefault.setTimeout(TIMEOUT_MILLIS);
    policy.batchParentPolicyWriteDefault.setTimeout(TIMEOUT_MILLIS);
    client = new AerospikeClient(policy, Host.parseHosts(address, 3000));
  }

  String address() {
    return address;
  }

  AerospikeClient client() {
    return client;
  }

  /** Keeps every lane busy for a time. A failure or a wrong answer ends the measurement. */
  Turn load(Workload workload, Place place, Duration time) throws InterruptedException {
    Duration cpuBefore = cpuTime();
    long startNanos = System.nanoTime();
    Run run = new Run(workload, place, startNanos + time.toNanos());
    List<CompletableFuture<Long>> lanes =
        IntStream.range(0, workload.lanes()).mapToObj(run::start).toList();
    long requests = lanes.stream().mapToLong(CompletableFuture::join).sum();
    long nanos = System.nanoTime() - startNanos;
    Thread.sleep(AFTERMATH);
    return new Turn(1e9 * requests / nanos, cpuTime().minus(cpuBefore).toNanos() / 1e3 / requests);
  }

  private Duration cpuTime() {
    return process.info().totalCpuDuration().orElseThrow();
  }

  private final class Run {
    private final Workload workload;
    private final Place place;
    private final long endNanos;

    Run(Workload workload, Place place, long endNanos) {
      this.workload = workload;
      this.place = place;
      this.endNanos = endNanos;
    }

    /** Yields how many requests the lane made. */
    CompletableFuture<Long> start(int lane) {
      CompletableFuture<Long> total = new CompletableFuture<>();
      send(lane, 1, total);
      return total;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Every outcome reaches the total.
    private void send(int lane, long count, CompletableFuture<Long> total) {
      workload
          .send(client, place, lane)
          .thenRun(() -> {
            if (System.nanoTime() - endNanos < 0) {
              send(lane, count + 1, total);
            } else {
              total.complete(count);
            }
          })
          .exceptionally(failure -> {
            total.completeExceptionally(failure);
            return null;
          });
    }
  }

  @Override
  public void close() {
    client.close();
    loops.close();
  }
}
