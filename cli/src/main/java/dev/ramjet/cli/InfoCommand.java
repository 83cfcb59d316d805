package dev.ramjet.cli;

import dev.ramjet.cli.support.ExitStatus;
import dev.ramjet.cli.support.NamespaceFigures;
import dev.ramjet.cli.support.TextTable;
import dev.ramjet.cli.support.Words;
import dev.ramjet.client.RamjetException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ramjet info}: what the cluster holds, or a node's answers to info commands. */
@Command(
    name = "info",
    description = "Show namespaces and sets, or ask a node an info command.",
    exitCodeList = {
      Statuses.DONE,
      "1:an answer is an error",
      Statuses.BAD_INPUT,
      Statuses.UNREACHABLE
    },
    footer = {
      "  ramjet info                               namespaces and sets",
      "  ramjet info namespace/test --all-nodes",
      "  ramjet info statistics --json | jq .values.objects"
    })
final class InfoCommand extends Tool {
  private static final Duration TIMEOUT = Duration.ofSeconds(20);
  private static final Pattern PAIRS = Pattern.compile("(?:[^=;]++=[^=;]*+(?:;|$))++");

  /**
   * One node's answer.
   *
   * @param values its parts, if it is a list of {@code name=value}
   */
  private record Answer(
      String node, String command, String answer, @Nullable Map<String, String> values) {}

  private record Overview(
      String namespace,
      long records,
      long usedBytes,
      long totalBytes,
      long indexBytes,
      Map<String, Long> sets) {}

  @Parameters(paramLabel = "COMMAND", description = "Such as statistics, namespace/NAME or sets.")
  private List<String> commands = List.of();

  @Option(names = "--all-nodes", description = "Ask every node, not only the one at --host.")
  private boolean asksAll;

  @Mixin private final HostOption hosts = new HostOption();
  @Mixin private final JsonOption json = new JsonOption();

  @Override
  public Integer call() {
    if (commands.isEmpty()) {
      printOverview(NamespaceFigures.of(hosts.plain()));
      return ExitStatus.OK;
    }
    Collection<String> nodes = asksAll ? hosts.plain().nodes().values() : hosts.all();
    int status = ExitStatus.OK;
    for (String node : nodes) {
      for (String command : commands) {
        status = Math.max(status, ask(node, command, nodes.size() * commands.size() > 1));
      }
    }
    return status;
  }

  private int ask(String node, String command, boolean isOneOfMany) {
    try {
      String text = typed("COMMAND", () -> hosts.plain().info(node, command, TIMEOUT));
      print(
          new Answer(
              node,
              command,
              text,
              PAIRS.matcher(text).matches() ? NamespaceFigures.pairsOf(text, ";") : null),
          isOneOfMany);
      return text.startsWith("ERROR:") ? ExitStatus.FAILED : ExitStatus.OK;
    } catch (RamjetException e) {
      err().println(e.getMessage());
      return ExitStatus.UNREACHABLE;
    }
  }

  private void print(Answer answer, boolean isOneOfMany) {
    if (json.isWanted()) {
      printJson(answer);
      return;
    }
    if (isOneOfMany) {
      out().println("== " + answer.node() + " " + answer.command());
    }
    if (answer.values() != null) {
      TextTable.print(List.of("NAME", "VALUE"), rowsOf(answer.values()), out()::println);
    } else {
      Stream.of(answer.answer().split(answer.answer().startsWith("ERROR:") ? "\n" : ";", 0))
          .map(Words::printable)
          .forEach(out()::println);
    }
  }

  private static Stream<List<String>> rowsOf(Map<String, String> values) {
    return values.entrySet().stream().map(value -> List.of(value.getKey(), value.getValue()));
  }

  private void printOverview(List<NamespaceFigures> namespaces) {
    if (json.isWanted()) {
      namespaces.forEach(each ->
          printJson(
              new Overview(
                  each.namespace(),
                  each.records(),
                  each.usedBytes(),
                  each.totalBytes(),
                  each.indexBytes(),
                  each.recordsBySet())));
      return;
    }
    TextTable.print(
        List.of("NAMESPACE", "RECORDS", "USED", "DEVICES", "INDEX"),
        namespaces.stream()
            .map(each ->
                List.of(
                    each.namespace(),
                    Words.number(each.records()),
                    Words.size(each.usedBytes()),
                    Words.size(each.totalBytes()),
                    Words.size(each.indexBytes()))),
        out()::println);
    out().println();
    TextTable.print(
        List.of("NAMESPACE", "SET", "RECORDS"),
        namespaces.stream()
            .flatMap(each ->
                each.recordsBySet().entrySet().stream()
                    .map(set ->
                        List.of(each.namespace(), set.getKey(), Words.number(set.getValue())))),
        out()::println);
  }
}
