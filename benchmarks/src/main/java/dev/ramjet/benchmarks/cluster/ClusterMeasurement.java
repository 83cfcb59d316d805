package dev.ramjet.benchmarks.cluster;

import dev.ramjet.benchmarks.servers.LocalNodes;
import dev.ramjet.benchmarks.servers.Site;
import dev.ramjet.benchmarks.servers.Usage;
import dev.ramjet.client.RamjetClient;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Takes each figure on a new cluster of three nodes with two copies. */
@Command(
    name = "measure-cluster",
    showDefaultValues = true,
    description = "Measures failover, rebalancing and replication on three local nodes.")
public final class ClusterMeasurement implements Callable<Integer> {
  private static final Duration WARM_UP = Duration.ofSeconds(15);
  private static final String CACHE = "256MiB";
  private static final int TURNS = 3;
  private static final Duration RUN = Duration.ofSeconds(4);

  /** The figures. */
  enum Figure {
    KILL,
    PAUSE,
    ROLLING,
    JOIN,
    WRITES,
    HOT_KEY,
    /** On one node, which a second then joins. */
    PRIORITIES
  }

  @Parameters(paramLabel = "FIGURE", description = "Any of ${COMPLETION-CANDIDATES}.")
  private List<Figure> figures = List.of(Figure.values());

  @Mixin private Site site = new Site();

  @Option(names = "--help", usageHelp = true, description = "Shows this text.")
  boolean help;

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new ClusterMeasurement())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .execute(arguments));
  }

  @Override
  public Integer call() throws Exception {
    for (Figure figure : figures) {

      try (LocalNodes nodes =
          figure == Figure.PRIORITIES
              ? start(site.port(), 1, "0")
              : start(site.port(), LocalNodes.SEEDS, CACHE)) {
        switch (figure) {
          case KILL -> inflict(nodes, "KILL", Failovers.IMPATIENT);
          case PAUSE -> inflict(nodes, "STOP", Failovers.IMPATIENT);
          case ROLLING -> inflict(nodes, "TERM", Failovers.PATIENT);
          case JOIN -> measureJoin(nodes);
          case WRITES -> compareWrites(nodes);
          case HOT_KEY -> measureHotKey(nodes);
          case PRIORITIES -> measurePriorities(nodes);
        }
      }
    }
    return 0;
  }

  private LocalNodes start(int firstPort, int seedCount, String cache)
      throws IOException, InterruptedException {
    return new LocalNodes(
        site, firstPort, new LocalNodes.Shape(seedCount, 1, "cache = '" + cache + "'"));
  }

  private static void inflict(LocalNodes nodes, String signal, Duration timeout)
      throws IOException, InterruptedException {
    try (Failovers failovers = new Failovers(nodes, timeout)) {
      failovers.inflict(signal);
    }
  }

  private static void measureJoin(LocalNodes nodes) throws IOException, InterruptedException {
    long writes = Loads.write(nodes, RUN.multipliedBy(2));
    Thread.sleep(RUN); // Figures are published now and then.
    long copies = nodes.total("objects");
    long before = nodes.total("client_write_bytes");
    double bytesEach = before / (2.0 * writes);
    long startNanos = System.nanoTime();
    nodes.start(LocalNodes.SEEDS);
    nodes.awaitAll("/ready?replicated");
    long millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos);
    Thread.sleep(RUN);
    double moved = (nodes.total("client_write_bytes") - before) / bytesEach;
    System.out.printf(
        "a fourth node joins in %d ms: %.0f of %d copies move, %.1f%% of its share%n",
        millis, moved, copies, 100 * moved * 4 / copies);
  }

  /** The two take turns, since the machine's speed drifts. */
  private void compareWrites(LocalNodes cluster) throws IOException, InterruptedException {
    String map = cluster.mapVersion();
    Loads.write(cluster, WARM_UP.multipliedBy(LocalNodes.SEEDS));
    try (LocalNodes alone = start(cluster.port(LocalNodes.SEEDS), 0, CACHE)) {
      Loads.write(alone, WARM_UP);
      for (int turn = 0; turn < TURNS; turn++) {
        double one = writesACpuSecond(alone);
        double three = writesACpuSecond(cluster);
        System.out.printf(
            "writes for each second of server CPU: one node %.0f, three %.0f (%.0f%%)%n",
            one, three, 100 * three / one);
      }
    }
    System.out.println(
        map.equals(cluster.mapVersion()) ? "nothing failed over" : "the map changed under load");
  }

  private static double writesACpuSecond(LocalNodes nodes)
      throws IOException, InterruptedException {
    Usage before = Usage.of(nodes.processes());
    long count = Loads.write(nodes, RUN);
    return 1e9 * count / Usage.of(nodes.processes()).since(before).cpuNanos();
  }

  private static void measurePriorities(LocalNodes nodes) throws IOException, InterruptedException {
    try (RamjetClient scanner = RamjetClient.connect(Site.HOST + ":" + nodes.port(0))) {
      new GetsBeside(nodes, scanner).measure();
    }
  }

  private static void measureHotKey(LocalNodes nodes) {
    Loads.addToHotKey(nodes, WARM_UP.multipliedBy(LocalNodes.SEEDS));
    for (int turn = 0; turn < TURNS; turn++) {
      System.out.printf(
          "%d adds a second to one key%n", Loads.addToHotKey(nodes, RUN) / RUN.toSeconds());
    }
  }
}
