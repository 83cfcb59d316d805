package dev.ramjet.benchmarks.cluster;

import com.aerospike.client.Info;
import dev.ramjet.bench.workload.Distribution;
import dev.ramjet.benchmarks.servers.LocalNodes;
import dev.ramjet.benchmarks.servers.Site;
import dev.ramjet.benchmarks.wire.AerospikeDialect;
import dev.ramjet.benchmarks.wire.Call;
import dev.ramjet.benchmarks.wire.Dataset;
import dev.ramjet.benchmarks.wire.Endpoint;
import dev.ramjet.benchmarks.wire.Script;
import dev.ramjet.benchmarks.wire.WireLoad;
import dev.ramjet.client.Exp;
import dev.ramjet.client.RamjetClient;
import dev.ramjet.client.ScanCursor;
import dev.ramjet.client.ScanOptions;
import java.io.IOException;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongPredicate;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;

/**
 * The latency of gets at half load on one node: quiet, beside scans, and while it fills a second
 * node.
 *
 * <p>A small machine has no core for that second node, nor for a scan's reader. So the scans'
 * filter drops every record once it has been read, and the second node shares the load's core, and
 * is the primary of none of the keys that are read.
 */
final class GetsBeside {
  private static final Dataset DATASET = new Dataset("gets", 400_000, 500);
  private static final int CONNECTIONS = 64;
  private static final int SCANS = 2;
  private static final int TURNS = 3;
  private static final int JOINER = 1;
  private static final Duration WARM_UP = Duration.ofSeconds(8);
  private static final Duration RUN = Duration.ofSeconds(3);

  private final LocalNodes nodes;
  private final RamjetClient scanner;
  private final Script gets = Script.atRandom(DATASET, Distribution.UNIFORM, List.of(Call.GET));

  /** The nodes must be a cluster of one. */
  GetsBeside(LocalNodes nodes, RamjetClient scanner) {
    this.nodes = nodes;
    this.scanner = scanner;
  }

  void measure() throws IOException, InterruptedException {
    LongPredicate staysOnFirstNode = learnKeysOfFirstNode();
    try (WireLoad load = connect(_ -> true)) {
      load.runToEnd(Script.inOrder(DATASET, Call.REPLACE));
    }
    try (WireLoad load = connect(staysOnFirstNode).sharingItsCore()) {
      besideScans(() -> load.run(gets, WARM_UP).latencyNanos());
      double half = load.run(gets, RUN).recordsPerSecond() / 2;
      System.out.printf("half load is %.0f gets a second%n", half);
      Turn atHalf = () -> load.runAtRate(gets, RUN, half).latencyNanos();
      besideScans(atHalf);
      for (int turn = 0; turn < TURNS; turn++) {
        System.out.println("quiet: " + describe(atHalf.run()));
        System.out.println("beside scans: " + besideScans(atHalf));
      }
      besideFilling(atHalf);
    }
  }

  private interface Turn {
    Histogram run() throws IOException;
  }

  /** A trial join shows which partitions the real one will leave alone. */
  private LongPredicate learnKeysOfFirstNode() throws IOException, InterruptedException {
    nodes.start(JOINER);
    nodes.awaitAll("/ready?replicated");
    String bitmap = Info.request(Site.HOST, nodes.port(0), "replicas").split(",", 0)[2];
    byte[] own = Base64.getDecoder().decode(bitmap);
    nodes.erase(JOINER);
    return key -> {
      int partition = DATASET.partitionOf(key);
      return (own[partition / Byte.SIZE] & (0x80 >> (partition % Byte.SIZE))) != 0;
    };
  }

  private WireLoad connect(LongPredicate keys) throws IOException {
    Endpoint first = new Endpoint(Site.address(nodes.port(0)), keys);
    return new WireLoad(new AerospikeDialect(DATASET), List.of(first), CONNECTIONS, 1);
  }

  private String besideScans(Turn turn) throws IOException {
    AtomicBoolean isOver = new AtomicBoolean();
    try (ExecutorService threads = Executors.newCachedThreadPool()) {
      List<CompletableFuture<Void>> scans =
          Stream.generate(() -> CompletableFuture.runAsync(() -> scan(isOver), threads))
              .limit(SCANS)
              .toList();
      String report;
      try {
        double before = scansDone();
        report = describe(turn.run());
        report +=
            "; %.0f records scanned a second"
                .formatted((scansDone() - before) * DATASET.keys() / RUN.toSeconds());
      } finally {
        isOver.set(true);
      }
      scans.forEach(CompletableFuture::join);
      return report;
    }
  }

  /** The progress of all the scans that the node lists, added up. */
  private double scansDone() {
    return Stream.of(Info.request(Site.HOST, nodes.port(0), "query-show").split(":", 0))
        .filter(pair -> pair.startsWith("job-progress="))
        .mapToDouble(pair -> Double.parseDouble(pair.substring(pair.indexOf('=') + 1)) / 100)
        .sum();
  }

  private void scan(AtomicBoolean isOver) {
    ScanOptions none =
        ScanOptions.defaults().withFilter(Exp.hasBin("none")).withTimeout(Duration.ofMinutes(2));
    while (!isOver.get()) {
      try (var records = scanner.scan(ScanCursor.start(Dataset.NAMESPACE, DATASET.set()), none)) {
        records.forEach(_ -> {});
      }
    }
  }

  private void besideFilling(Turn turn) throws IOException, InterruptedException {
    nodes.startBesideLoad(JOINER);
    while (copiedBytes() == 0) {
      Thread.sleep(50);
    }
    for (int i = 0; i < TURNS; i++) {
      long before = copiedBytes();
      System.out.printf(
          "beside filling: %s; %.1f MB copied a second%n",
          describe(turn.run()), (copiedBytes() - before) / 1e6 / RUN.toSeconds());
    }
    nodes.awaitAll("/ready?replicated");
  }

  private long copiedBytes() {
    return nodes.figure(0, "catch_up_bytes");
  }

  private static String describe(Histogram nanos) {
    return "p50 %.2f ms, p99 %.2f ms"
        .formatted(nanos.getValueAtPercentile(50) / 1e6, nanos.getValueAtPercentile(99) / 1e6);
  }
}
