package dev.ramjet.cli;

import dev.ramjet.cli.support.Words;
import dev.ramjet.client.Index;
import dev.ramjet.client.Indexes;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What the tools print of an index.
 *
 * @param holds value, list-items, map-keys, map-values or stored-key
 * @param entries in all copies
 */
record IndexRow(
    String namespace,
    String name,
    String set,
    String holds,
    String bin,
    List<String> path,
    String type,
    int percentBuilt,
    long entries) {
  static final List<String> TITLES =
      List.of("NAMESPACE", "NAME", "SET", "HOLDS", "BIN", "TYPE", "STATE", "ENTRIES");

  static IndexRow of(Index<?> index, Indexes.Status status) {
    String holds = index.source().name().toLowerCase(Locale.ROOT).replace('_', '-');
    return new IndexRow(
        index.namespace(),
        index.name(),
        index.set(),
        holds,
        index.bin(),
        index.path(),
        index.type(),
        status.percentBuilt(),
        status.entries());
  }

  List<String> cells() {
    String place = Stream.concat(Stream.of(bin), path.stream()).collect(Collectors.joining(" "));
    return List.of(
        namespace,
        name,
        set.isEmpty() ? "(all)" : set,
        holds,
        place,
        type,
        state(),
        Words.number(entries));
  }

  String describe() {
    return "Index %s of %s is %s.".formatted(Words.quote(name), namespace, state());
  }

  private String state() {
    return percentBuilt == 100 ? "ready" : percentBuilt + "% built";
  }
}
