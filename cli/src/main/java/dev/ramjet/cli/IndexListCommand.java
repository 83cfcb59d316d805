package dev.ramjet.cli;

import dev.ramjet.cli.support.ExitStatus;
import dev.ramjet.cli.support.NamespaceFigures;
import dev.ramjet.cli.support.TextTable;
import dev.ramjet.client.Indexes;
import dev.ramjet.client.PlainClient;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code ramjet index list}: the indexes and ordered sets, and how far each is built. */
@Command(
    name = "list",
    description = "List the indexes and ordered sets, and how far each is built.",
    exitCodeList = {Statuses.DONE, Statuses.BAD_INPUT, Statuses.UNREACHABLE},
    footer = {"  ramjet index list", "  ramjet index list test --json"})
final class IndexListCommand extends Tool {
  @Parameters(arity = "0..1", paramLabel = "NAMESPACE", description = "Default: every one.")
  private @Nullable String namespace;

  @Mixin private final HostOption hosts = new HostOption();
  @Mixin private final JsonOption json = new JsonOption();

  @Override
  public Integer call() {
    PlainClient cluster = hosts.plain();
    Indexes indexes = cluster.indexes();
    Stream<String> namespaces =
        namespace != null
            ? Stream.of(namespace)
            : NamespaceFigures.of(cluster).stream().map(NamespaceFigures::namespace);
    List<IndexRow> rows =
        namespaces
            .flatMap(name -> indexes.list(name).stream())
            .map(index -> IndexRow.of(index, indexes.status(index)))
            .toList();
    if (json.isWanted()) {
      rows.forEach(this::printJson);
    } else {
      TextTable.print(IndexRow.TITLES, rows.stream().map(IndexRow::cells), out()::println);
    }
    return ExitStatus.OK;
  }
}
