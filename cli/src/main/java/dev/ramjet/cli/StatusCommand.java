package dev.ramjet.cli;

import com.google.gson.Gson;
import dev.ramjet.cli.support.TextTable;
import dev.ramjet.cluster.map.Member;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code ramjet status}: who holds what, what is degraded, and why. */
@Command(
    name = "status",
    description = "Show the nodes, what each holds, and whatever is wrong.",
    exitCodeListHeading = "%nExit status:%n",
    exitCodeList = {"0:healthy", "1:it has a problem", "2:a bad command line", "3:no node answers"},
    footer = {"  ramjet status", "  ramjet status --host 10.0.0.2:3000 --json"})
final class StatusCommand implements Callable<Integer> {
  @SuppressWarnings("NullAway.Init") // picocli sets it.
  @Spec
  private CommandSpec spec;

  @Mixin private HostOption hosts = new HostOption();
  @Mixin private JsonOption json = new JsonOption();

  @Override
  public Integer call() {
    try {
      ClusterStatus status = ClusterStatus.gather(hosts.plain(), hosts.all());
      PrintWriter out = spec.commandLine().getOut();
      out.println(json.isWanted() ? new Gson().toJson(status) : describe(status));
      return status.problems().isEmpty() ? ExitCode.OK : ExitCode.SOFTWARE;
    } catch (IOException e) {
      spec.commandLine().getErr().println(e.getMessage());
      return HostOption.UNREACHABLE;
    }
  }

  private static String describe(ClusterStatus status) {
    List<String> lines = new ArrayList<>();
    lines.add(
        "Cluster %s %s"
            .formatted(
                status.cluster(),
                status.problems().isEmpty() ? "is healthy." : "needs attention:"));
    status.problems().forEach(problem -> lines.add("  - " + problem));
    lines.add("");
    lines.addAll(
        table(
            List.of(
                "NODE",
                "ADDRESS",
                "RACK",
                "STATE",
                "VOTER",
                "PRIMARIES",
                "COPIES",
                "ARRIVING",
                "LEAVING"),
            status.nodes().stream()
                .map(node ->
                    List.of(
                        node.id(),
                        node.address(),
                        node.rack(),
                        Member.describe(node.health(), node.role()),
                        node.voter() ? "yes" : "no",
                        node.primaries(),
                        node.copies(),
                        node.awaited(),
                        node.leaving()))));
    lines.add("");
    lines.addAll(
        table(
            List.of(
                "NAMESPACE",
                "CONSISTENCY",
                "FACTOR",
                "RECORD COPIES",
                "EVICTED",
                "PARTITIONS",
                "UNAVAILABLE",
                "SHORT OF COPIES"),
            status.namespaces().stream()
                .map(each ->
                    List.of(
                        each.name(),
                        each.strong() ? "strong" : "available",
                        each.copies(),
                        each.records(),
                        each.evicts() ? each.evicted() : "-",
                        each.partitions(),
                        each.unavailable(),
                        each.shortOfCopies()))));
    return String.join("\n", lines);
  }

  private static List<String> table(List<String> titles, Stream<? extends List<?>> body) {
    List<String> lines = new ArrayList<>();
    TextTable.print(titles, body, lines::add);
    return lines;
  }
}
