package dev.ramjet.benchmarks.cluster;

import static java.util.Objects.requireNonNull;

import com.aerospike.client.Info;
import com.aerospike.client.cluster.Partition;
import dev.ramjet.bench.Benchmark;
import dev.ramjet.bench.Result;
import dev.ramjet.bench.Settings;
import dev.ramjet.bench.Trial;
import dev.ramjet.bench.driver.ClientKind;
import dev.ramjet.bench.driver.Driver;
import dev.ramjet.bench.driver.Target;
import dev.ramjet.bench.driver.UnreachableException;
import dev.ramjet.bench.workload.Distribution;
import dev.ramjet.bench.workload.Load;
import dev.ramjet.bench.workload.Mix;
import dev.ramjet.bench.workload.Operation;
import dev.ramjet.bench.workload.Workload;
import dev.ramjet.benchmarks.servers.LocalNodes;
import dev.ramjet.benchmarks.servers.Site;
import dev.ramjet.client.Exp;
import dev.ramjet.client.Key;
import dev.ramjet.client.RamjetClient;
import dev.ramjet.client.ScanCursor;
import dev.ramjet.client.ScanOptions;
import dev.ramjet.client.SecurityOptions;
import dev.ramjet.server.command.Caller;
import java.io.IOException;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;

/**
 * The latency of uncached gets at half load on one node: quiet, beside scans, and while it fills a
 * second node.
 *
 * <p>A small machine has no core for that second node, nor for a scan's reader. So the scans'
 * filter drops every record once it has been read, and the second node runs at the lowest priority
 * and is the primary of none of the keys.
 */
final class GetsBeside {
  private static final int KEYS = 300_000;
  private static final int VALUE_BYTES = 500;
  private static final int IN_FLIGHT = 64;
  private static final int SCANS = 2;
  private static final int TURNS = 2;
  private static final int JOINER = 1;
  private static final Duration WARM_UP = Duration.ofSeconds(8);
  private static final Duration SETTLING = Duration.ofSeconds(1);
  private static final Duration RUN = Duration.ofSeconds(3);

  private final LocalNodes nodes;
  private final Target target;
  private final Workload gets = new Mix("gets", KEYS, Distribution.UNIFORM, 100);
  private final long[] keys;

  /** The nodes must be a cluster of one. */
  GetsBeside(LocalNodes nodes) throws IOException, InterruptedException {
    this.nodes = nodes;
    target = new Target(Site.HOST + ":" + nodes.port(0), SecurityOptions.none(), "test", "gets");
    nodes.start(JOINER);
    nodes.awaitAll("/ready?replicated");
    keys = keysOfFirstNode();
    nodes.erase(JOINER);
  }

  private long[] keysOfFirstNode() {
    String bitmap = Info.request(Site.HOST, nodes.port(0), "replicas").split(",", 0)[2];
    byte[] own = Base64.getDecoder().decode(bitmap);
    return LongStream.iterate(0, key -> key + 1)
        .filter(key -> {
          int partition = Partition.getPartitionId(Key.of("test", target.set(), key).digest());
          return (own[partition / 8] & (0x80 >> (partition % 8))) != 0;
        })
        .limit(KEYS)
        .toArray();
  }

  void measure() throws IOException, InterruptedException, UnreachableException {
    run(new Load(KEYS), OptionalInt.empty(), RUN);
    besideScans(OptionalInt.empty(), WARM_UP);
    Result flatOut = run(gets, OptionalInt.empty(), RUN);
    int most = (int) flatOut.perSecond(flatOut.calls());
    OptionalInt half = OptionalInt.of(most / 2);
    System.out.printf("half load is %d gets a second%n", most / 2);
    for (int turn = 0; turn < TURNS; turn++) {
      System.out.println("quiet: " + describe(run(gets, half, RUN)));
      System.out.println("beside scans: " + besideScans(half, RUN));
    }
    // At half load the second node would get no time on a core that it shares.
    OptionalInt quarter = OptionalInt.of(most / 4);
    System.out.println("quiet, at a quarter: " + describe(run(gets, quarter, RUN)));
    besideFilling(quarter);
  }

  private String besideScans(OptionalInt rate, Duration time)
      throws InterruptedException, UnreachableException {
    AtomicBoolean isOver = new AtomicBoolean();
    long readsBefore = nodes.figure(0, "device_reads");
    long startNanos = System.nanoTime();
    try (RamjetClient client = RamjetClient.connect(target.host());
        ExecutorService threads = Executors.newCachedThreadPool()) {
      List<CompletableFuture<Void>> scans =
          Stream.generate(() -> CompletableFuture.runAsync(() -> scan(client, isOver), threads))
              .limit(SCANS)
              .toList();
      Result result;
      try {
        result = run(gets, rate, time);
      } finally {
        isOver.set(true);
      }
      long endNanos = System.nanoTime();
      long readsAtEnd = nodes.figure(0, "device_reads");
      scans.forEach(CompletableFuture::join);
      return "%s; %.0f records scanned a second, and %.0f once the gets end"
          .formatted(
              describe(result),
              1e9 * (readsAtEnd - readsBefore) / (endNanos - startNanos) - rate.orElse(0),
              1e9
                  * (nodes.figure(0, "device_reads") - readsAtEnd)
                  / (System.nanoTime() - endNanos));
    }
  }

  private void scan(RamjetClient client, AtomicBoolean isOver) {
    ScanOptions none =
        ScanOptions.defaults().withFilter(Exp.hasBin("none")).withTimeout(Duration.ofMinutes(2));
    while (!isOver.get()) {
      try (var records = client.scan(ScanCursor.start("test", target.set()), none)) {
        records.forEach(_ -> {});
      }
    }
  }

  private void besideFilling(OptionalInt rate)
      throws IOException, InterruptedException, UnreachableException {
    nodes.startAtLowestPriority(JOINER);
    while (nodes.figure(0, "catch_up_bytes") == 0) {
      Thread.sleep(50);
    }
    for (int turn = 0; turn < TURNS; turn++) {
      long before = nodes.figure(0, "catch_up_bytes");
      Result result = run(gets, rate, RUN);
      long bytes = nodes.figure(0, "catch_up_bytes") - before;
      System.out.printf(
          "beside filling: %s; %.0f MB copied a second%n",
          describe(result), bytes / 1e6 / RUN.plus(SETTLING).toSeconds());
    }
    nodes.awaitAll("/ready?replicated");
  }

  private static String describe(Result result) {
    Histogram nanos = requireNonNull(result.latencyNanos().get(Operation.READ));
    return "p50 %.2f ms, p99 %.2f ms"
        .formatted(nanos.getValueAtPercentile(50) / 1e6, nanos.getValueAtPercentile(99) / 1e6);
  }

  private Result run(Workload workload, OptionalInt rate, Duration time)
      throws InterruptedException, UnreachableException {
    Settings settings = new Settings(VALUE_BYTES, IN_FLIGHT, rate, SETTLING, time);
    Trial trial =
        new Trial(
            workload,
            (at, concurrency) -> new OwnKeys(ClientKind.RAMJET.connect(at, concurrency)),
            target,
            Optional.empty());
    Result result = new Benchmark(settings, (_, _, _, _) -> {}).run(trial);
    if (!result.problems().isEmpty()) {
      throw new IllegalStateException(result.problems().toString());
    }
    return result;
  }

  /** Takes a workload's numbers for places in the list of keys. */
  private final class OwnKeys implements Driver {
    private final Driver driver;

    OwnKeys(Driver driver) {
      this.driver = driver;
    }

    @Override
    public Caller newCaller(Answers answers) {
      Caller caller = driver.newCaller(answers);
      return new Caller() {
        @Override
        public void read(long number) {
          caller.read(keys[(int) number]);
        }

        @Override
        public void write(long number, byte[] value) {
          caller.write(keys[(int) number], value);
        }
      };
    }

    @Override
    public Optional<ThreadFactory> callerThreads() {
      return driver.callerThreads();
    }

    @Override
    public void close() {
      driver.close();
    }
  }
}
