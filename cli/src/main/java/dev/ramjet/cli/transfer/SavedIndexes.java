package dev.ramjet.cli.transfer;

import dev.ramjet.cli.archive.Manifest;
import dev.ramjet.cli.support.ExitStatus;
import dev.ramjet.cli.support.Failure;
import dev.ramjet.cli.support.Words;
import dev.ramjet.client.Index;
import dev.ramjet.client.Indexes;
import dev.ramjet.client.RamjetException;
import java.util.List;

/** The indexes and ordered sets of a backup. Only their definitions are kept. */
final class SavedIndexes {
  private final Indexes cluster;
  private final List<Index<Object>> saved;

  SavedIndexes(Indexes cluster, Manifest manifest) {
    this.cluster = cluster;
    saved = manifest.indexes().stream().map(Index::restore).toList();
  }

  /** The manifest, with the indexes that its namespaces have now. */
  static Manifest addTo(Manifest manifest, Nodes nodes) {
    Indexes cluster = nodes.indexes();
    try {
      return manifest.withIndexes(
          manifest.namespaces().stream()
              .flatMap(space -> cluster.list(space.name()).stream())
              .map(Index::save)
              .toList());
    } catch (RamjetException e) {
      throw Failure.of(e);
    }
  }

  void requireFreeNames() {
    List<Index<Object>> inTheWay = inTheWay();
    if (!inTheWay.isEmpty()) {
      throw new Failure(
          ExitStatus.FAILED,
          Words.printable(
              "%s differs from the backup's of that name; drop it, or add --replace"
                  .formatted(inTheWay.getFirst())));
    }
  }

  /**
   * Before any record is deleted or written: a refusal then costs none, and no restore ends without
   * them.
   */
  void create() {
    inTheWay().forEach(index -> cluster.drop(index.namespace(), index.name()));
    saved.forEach(cluster::create);
  }

  private List<Index<Object>> inTheWay() {
    return saved.stream()
        .map(Index::namespace)
        .distinct()
        .flatMap(namespace -> cluster.list(namespace).stream())
        .filter(there ->
            !saved.contains(there)
                && saved.stream()
                    .anyMatch(index ->
                        index.namespace().equals(there.namespace())
                            && index.name().equals(there.name())))
        .toList();
  }
}
