package dev.ramjet.cli;

import dev.ramjet.bench.Benchmark;
import dev.ramjet.bench.Result;
import dev.ramjet.bench.Trial;
import dev.ramjet.bench.driver.ClientKind;
import dev.ramjet.bench.driver.UnreachableException;
import dev.ramjet.bench.report.Json;
import dev.ramjet.bench.report.LatencyPlot;
import dev.ramjet.bench.report.ProgressLine;
import dev.ramjet.bench.report.Table;
import dev.ramjet.bench.workload.WorkloadKind;
import java.io.Console;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code ramjet bench}: each workload, against each server, through each client. */
@Command(
    name = "bench",
    description = {
      "Measure throughput, latency and CPU, and check every value that is read.",
      "Each workload runs against each --host through each --client in turn, so several hosts are"
          + " several servers to compare."
    },
    sortOptions = false,
    abbreviateSynopsis = true,
    exitCodeListHeading = "%nExit status:%n",
    exitCodeList = {
      "0:every call succeeded",
      "1:a call failed or read a wrong value, or the plot could not be written",
      "2:a bad command line",
      "3:a server or its namespace could not be reached"
    },
    footer = {
      "  ramjet bench",
      "  ramjet bench load read --keys 1000000 --size 1KiB --distribution zipfian",
      "  ramjet bench mixed --reads 95 --rate 20000 --plot latency.svg",
      "  ramjet bench load read --client ramjet,stock-netty --server-pid 4242 --json",
      "  ramjet bench --client stock-blocking --host 127.0.0.1:3000,127.0.0.1:4000"
    })
final class BenchCommand implements Callable<Integer> {
  /** A client that has reached a server. */
  private record Pair(ClientKind client, String host, Optional<ProcessHandle> server) {}

  @SuppressWarnings("NullAway.Init") // picocli sets it.
  @Spec
  private CommandSpec spec;

  @Parameters(
      paramLabel = "WORKLOAD",
      description =
          "load writes every key once. read, write and mixed choose among the loaded keys."
              + " Default: load mixed.")
  private List<WorkloadKind> workloads = List.of(WorkloadKind.LOAD, WorkloadKind.MIXED);

  @Mixin private HostOption hosts = new HostOption();

  @Option(
      names = "--client",
      paramLabel = "NAME",
      split = ",",
      description =
          "Ramjet's: ramjet (futures, the default), ramjet-virtual or ramjet-blocking."
              + " Aerospike's: stock-blocking, stock-netty or stock-nio.")
  private List<ClientKind> clients = List.of(ClientKind.RAMJET);

  @Mixin private BenchOptions options = new BenchOptions();

  @Option(
      names = "--server-pid",
      paramLabel = "PID",
      split = ",",
      description = "The local process behind each --host, to report its CPU.")
  private List<Long> serverPids = List.of();

  @Option(names = "--plot", paramLabel = "FILE.svg", description = "Plot latency by percentile.")
  private @Nullable Path plotFile;

  @Mixin private JsonOption json = new JsonOption();

  @Override
  public Integer call() throws InterruptedException {
    options.check(spec.commandLine());
    checkPlotFile();
    List<Pair> pairs = new ArrayList<>();
    List<Optional<ProcessHandle>> servers = serverProcesses();
    for (int i = 0; i < servers.size(); i++) {
      List<Pair> working = pairsThatReach(hosts.all().get(i), servers.get(i));
      if (working.isEmpty()) {
        return HostOption.UNREACHABLE;
      }
      pairs.addAll(working);
    }

    List<Result> results = new ArrayList<>();
    try {
      runTrials(pairs, results);
    } catch (UnreachableException e) {
      err().println("a server stopped answering: " + e.getMessage());
      report(results);
      return HostOption.UNREACHABLE;
    }
    boolean clean = results.stream().allMatch(result -> result.problems().isEmpty());
    return report(results) && clean ? ExitCode.OK : ExitCode.SOFTWARE;
  }

  /** Now, rather than after a long run. */
  private void checkPlotFile() {
    if (plotFile == null) {
      return;
    }
    if (!plotFile.toString().endsWith(".svg")) {
      throw mistake("--plot writes SVG, so name a file that ends in .svg, not " + plotFile);
    }
    Path folder = plotFile.toAbsolutePath().getParent();
    if (folder == null || !Files.isDirectory(folder) || !Files.isWritable(folder)) {
      throw mistake("--plot: " + folder + " is not a folder that can be written to");
    }
  }

  /** One for each host. */
  private List<Optional<ProcessHandle>> serverProcesses() {
    if (serverPids.isEmpty()) {
      return hosts.all().stream().map(host -> Optional.<ProcessHandle>empty()).toList();
    }
    if (serverPids.size() != hosts.all().size()) {
      throw mistake("give one --server-pid for each --host, in the same order");
    }
    return serverPids.stream().map(pid -> Optional.of(process(pid))).toList();
  }

  private ProcessHandle process(long pid) {
    return ProcessHandle.of(pid)
        .orElseThrow(() -> mistake("--server-pid: no process on this machine has the id " + pid));
  }

  /** Ramjet's client needs a Ramjet server, so a comparison may have pairs that cannot run. */
  private List<Pair> pairsThatReach(String host, Optional<ProcessHandle> server) {
    List<Pair> pairs = new ArrayList<>();
    for (ClientKind client : clients) {
      try {
        client.connect(options.target(host, hosts.security()), 1).close();
        pairs.add(new Pair(client, host, server));
      } catch (UnreachableException e) {
        err().println("the " + client + " client cannot use " + host + ": " + e.getMessage());
      }
    }
    return pairs;
  }

  private void runTrials(List<Pair> pairs, List<Result> results)
      throws UnreachableException, InterruptedException {
    try (var progress = new ProgressLine(err(), isTerminal())) {
      var benchmark = new Benchmark(options.settings(), progress);
      for (WorkloadKind kind : workloads) {
        for (Pair pair : pairs) {
          var target = options.target(pair.host(), hosts.security());
          results.add(
              benchmark.run(
                  new Trial(options.workload(kind), pair.client(), target, pair.server())));
        }
      }
    }
  }

  @SuppressWarnings("SystemConsoleNull") // Since JDK 25 it is null again without a terminal.
  private static boolean isTerminal() {
    Console console = System.console();
    return console != null && console.isTerminal();
  }

  /** Returns whether all of it could be written. */
  private boolean report(List<Result> results) {
    PrintWriter out = spec.commandLine().getOut();
    PrintWriter forPeople = json.isWanted() ? err() : out;
    forPeople.append(options.summary()).append('\n').append(Table.of(results)).flush();
    if (json.isWanted()) {
      out.append(Json.of(options.toMap(), results)).flush();
    }
    try {
      if (plotFile != null) {
        Files.writeString(plotFile, LatencyPlot.of(options.summary(), results));
      }
      return true;
    } catch (IOException e) {
      err().println("cannot write the plot: " + e.getMessage());
      return false;
    }
  }

  private PrintWriter err() {
    return spec.commandLine().getErr();
  }

  private ParameterException mistake(String message) {
    return new ParameterException(spec.commandLine(), message);
  }
}
