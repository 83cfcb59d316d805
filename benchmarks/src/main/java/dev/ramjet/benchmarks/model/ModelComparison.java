package dev.ramjet.benchmarks.model;

import dev.ramjet.benchmarks.model.Server.Turn;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.agrona.CloseHelper;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Puts each workload on each server. The servers take turns, since a machine's speed drifts. */
@Command(
    name = "compare-data-model",
    showDefaultValues = true,
    description = "Measures lists, maps, filters and indexes on servers that run on this machine.")
public final class ModelComparison implements Callable<Integer> {
  @Parameters(
      arity = "1..*",
      paramLabel = "HOST:PORT=PID",
      showDefaultValue = CommandLine.Help.Visibility.NEVER,
      description = "A server's address and process id. Ratios are to the first.")
  private Map<String, Long> processIds = new LinkedHashMap<>();

  @Option(
      names = "--only",
      description = "Runs the workloads in whose names it finds this pattern.")
  private Pattern only = Pattern.compile(".*");

  @Option(names = "--namespace", description = "Where it makes a set, which it empties afterwards.")
  private String namespace = "test";

  @Option(names = "--warm-up-millis", description = "Of each workload, on each server.")
  private long warmUpMillis = 5000;

  @Option(names = "--turn-millis", description = "How long a server is loaded at a time.")
  private long turnMillis = 1000;

  @Option(names = "--turns", description = "The one with the median CPU time is shown.")
  private int turns = 3;

  @Option(names = "--help", usageHelp = true, description = "Shows this text.")
  boolean help;

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new ModelComparison()).execute(arguments));
  }

  @Override
  public Integer call() throws InterruptedException {
    List<Workload> all =
        Stream.concat(RecordWorkloads.all().stream(), SetWorkloads.all().stream()).toList();
    List<Workload> chosen = all.stream().filter(each -> only.matcher(each.name()).find()).toList();
    if (chosen.isEmpty() || turns < 1) {
      System.err.println(
          "choose one turn or more, of some of " + all.stream().map(Workload::name).toList());
      return CommandLine.ExitCode.USAGE;
    }
    List<Server> servers = new ArrayList<>();
    try {
      processIds.forEach((address, processId) -> servers.add(new Server(address, processId)));
      System.out.printf(
          "%-24s %-18s %12s %14s %6s%n", "workload", "server", "a second", "CPU us each", "ratio");
      for (Workload workload : chosen) {
        compare(workload, servers);
      }
    } finally {
      CloseHelper.closeAll(servers);
    }
    return CommandLine.ExitCode.OK;
  }

  private void compare(Workload workload, List<Server> servers) throws InterruptedException {
    // A new name, so that it can neither meet nor delete anyone's records.
    Place place = new Place(namespace, "compare" + System.currentTimeMillis());
    List<List<Turn>> results = new ArrayList<>();
    try {
      for (Server server : servers) {
        workload.prepare(server.client(), place);
        server.load(workload, place, Duration.ofMillis(warmUpMillis));
        results.add(new ArrayList<>());
      }
      for (int turn = 0; turn < turns * servers.size(); turn++) {
        int next = turn % servers.size();
        results
            .get(next)
            .add(servers.get(next).load(workload, place, Duration.ofMillis(turnMillis)));
      }
    } finally {
      for (Server server : servers) {
        workload.cleanUp(server.client(), place);
        server.client().truncate(null, namespace, place.set(), null);
      }
    }
    for (int i = 0; i < servers.size(); i++) {
      Turn median = medianOf(results.get(i));
      System.out.printf(
          "%-24s %-18s %12.1f %14.1f %6.2f%n",
          workload.name(),
          servers.get(i).address(),
          median.requestsASecond(),
          median.cpuMicrosEach(),
          median.cpuMicrosEach() / medianOf(results.getFirst()).cpuMicrosEach());
    }
  }

  private static Turn medianOf(List<Turn> turns) {
    return turns.stream()
        .sorted(Comparator.comparingDouble(Turn::cpuMicrosEach))
        .toList()
        .get(turns.size() / 2);
  }
}
