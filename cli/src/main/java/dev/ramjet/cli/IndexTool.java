package dev.ramjet.cli;

import dev.ramjet.cli.support.ExitStatus;
import dev.ramjet.cli.support.Failure;
import dev.ramjet.cli.support.Words;
import dev.ramjet.client.Index;
import dev.ramjet.client.Indexes;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** A command that starts with {@code NAMESPACE INDEX}. */
abstract class IndexTool extends Tool {
  @Parameters(index = "0", paramLabel = "NAMESPACE", description = "Such as test.")
  private String namespace = "";

  @Parameters(
      index = "1",
      paramLabel = "INDEX",
      description = "Its name, as ramjet index list shows it.")
  private String name = "";

  @Mixin final HostOption hosts = new HostOption();
  @Mixin final JsonOption json = new JsonOption();

  final Index<Object> findIn(Indexes indexes) {
    List<Index<Object>> all = indexes.list(namespace);
    String known =
        all.stream().map(index -> Words.quote(index.name())).collect(Collectors.joining(", "));
    return all.stream()
        .filter(index -> index.name().equals(name))
        .findAny()
        .orElseThrow(() ->
            new Failure(
                ExitStatus.BAD_INPUT,
                "namespace %s has no index %s; it has %s"
                    .formatted(namespace, Words.quote(name), all.isEmpty() ? "none" : known)));
  }
}
