package dev.ramjet.benchmarks.peers;

import com.aerospike.client.Host;
import dev.ramjet.benchmarks.peers.report.CellResult;
import dev.ramjet.benchmarks.peers.report.Report;
import dev.ramjet.benchmarks.servers.Site;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Runs the cells of the matrix, and writes each result as it comes. */
@Command(
    name = "compare-peers",
    showDefaultValues = true,
    description = "Measures Ramjet beside Aerospike, Valkey, Memcached and fio, on one core each.")
public final class PeerComparison implements Callable<Integer> {
  @Mixin private Site site = new Site();

  @Option(
      names = "--aerospike",
      paramLabel = "HOST:PORT",
      description = "A node of Aerospike on this machine, with an empty namespace test.")
  private @Nullable InetSocketAddress aerospike;

  @Option(
      names = "--aerospike-cluster",
      paramLabel = "HOST:PORT",
      split = ",",
      description = "Three more, as a cluster with two copies.")
  private List<InetSocketAddress> aerospikeCluster = new ArrayList<>();

  @Option(names = "--only", description = "Runs the cells whose whole name matches this.")
  private Pattern only = Pattern.compile(".*");

  @Option(names = "--turns", description = "How often each side is measured in a cell.")
  private int turns = 5;

  @Option(names = "--scale", description = "Multiplies records and times; 0.02 is for debugging.")
  private double factor = 1;

  @Option(
      names = "--out",
      description = "For the results, page and plots: docs, or target/compare-peers with --scale.")
  private @Nullable Path out;

  @Option(names = "--redraw", description = "Only writes the page and plots from the results.")
  boolean redraws;

  @Option(names = "--help", usageHelp = true, description = "Shows this text.")
  boolean help;

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new PeerComparison())
            .registerConverter(InetSocketAddress.class, PeerComparison::addressOf)
            .setExecutionExceptionHandler((failure, command, _) -> {
              command.getErr().println("compare-peers: " + failure.getMessage());
              return CommandLine.ExitCode.USAGE;
            })
            .execute(arguments));
  }

  private static InetSocketAddress addressOf(String text) {
    Host host = Host.parseHosts(text, 3000)[0];
    return new InetSocketAddress(host.name, host.port);
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (turns < 1 || !(factor > 0)) {
      throw new IllegalArgumentException("--turns and --scale must be above 0");
    }
    Scale scale = new Scale(factor);
    List<Cell> all = new Matrix(scale).cells();
    List<Cell> chosen = all.stream().filter(cell -> only.matcher(cell.name()).matches()).toList();
    if (chosen.isEmpty()) {
      throw new IllegalArgumentException(
          "--only matches none of " + all.stream().map(Cell::name).toList());
    }
    Path folder = out != null ? out : Path.of(factor == 1 ? "docs" : "target/compare-peers");
    Report report =
        new Report(folder, all.stream().map(c -> CellResult.empty(c.name(), c.title())).toList());
    List<String> failed = redraws ? List.of() : run(chosen, scale, report);
    report.write();
    System.out.println("In " + folder + ": " + report.summary());
    if (!failed.isEmpty()) {
      System.out.println("These cells failed: " + String.join(", ", failed));
    }
    return failed.isEmpty() ? 0 : 1;
  }

  /** Returns the names of the cells that failed. */
  private List<String> run(List<Cell> cells, Scale scale, Report report)
      throws IOException, InterruptedException {
    List<String> failed = new ArrayList<>();
    Instant start = Instant.now();
    List<InetSocketAddress> alone = aerospike == null ? List.of() : List.of(aerospike);
    Stage stage = new Stage(site, scale, alone, aerospikeCluster);
    Runtime.getRuntime().addShutdownHook(new Thread(stage::close));
    for (Cell cell : cells) {
      Duration elapsed = Duration.between(start, Instant.now());
      System.out.printf(
          "[%d:%02d] %s%n", elapsed.toMinutes(), elapsed.toSecondsPart(), cell.name());
      try (Contest contest = new Contest(cell, stage, scale)) {
        CellResult result = contest.run(turns);
        result.lines().forEach(System.out::println);
        report.add(result);
      } catch (IOException | RuntimeException e) {
        stage.clear(); // The failure may have left a server half loaded, or dead.
        e.printStackTrace(System.out);
        failed.add(cell.name());
        report.addFailure(cell.name(), e.toString().lines().findFirst().orElseThrow());
      }
    }
    return failed;
  }
}
