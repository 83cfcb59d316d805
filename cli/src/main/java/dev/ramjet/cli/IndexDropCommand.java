package dev.ramjet.cli;

import dev.ramjet.cli.support.ExitStatus;
import dev.ramjet.cli.support.Words;
import dev.ramjet.client.Index;
import dev.ramjet.client.Indexes;
import picocli.CommandLine.Command;

/** {@code ramjet index drop}: removes an index. */
@Command(
    name = "drop",
    description = "Remove an index, or a set's order. The records stay.",
    exitCodeList = {
      Statuses.DONE,
      Statuses.FAILED,
      Statuses.BAD_INPUT + ", or no such index",
      Statuses.UNREACHABLE,
      Statuses.IN_DOUBT
    },
    footer = "  ramjet index drop test by-age")
final class IndexDropCommand extends IndexTool {
  private record Outcome(String dropped) {}

  @Override
  public Integer call() {
    Indexes indexes = hosts.plain().indexes();
    Index<?> index = findIn(indexes);
    indexes.drop(index.namespace(), index.name());
    if (json.isWanted()) {
      printJson(new Outcome(index.name()));
    } else {
      out().println(Words.printable("Dropped " + index + "."));
    }
    return ExitStatus.OK;
  }
}
