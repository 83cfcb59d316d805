package dev.ramjet.server.secondary;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ramjet.protocol.IndexRange;
import dev.ramjet.protocol.ValueType;
import dev.ramjet.server.model.value.Workspace;
import dev.ramjet.server.record.ValueFinder;
import dev.ramjet.server.record.ValuePath;
import dev.ramjet.storage.format.Label;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One index on one shard. That shard's thread only. */
public final class Index {
  private final IndexDefinition definition;
  private final byte[] set;
  private final @Nullable ValueFinder finder;

  /** The table that queries use, or will once it is whole. */
  Table table;

  /** A fresh table that is being built to take its place. */
  @Nullable Table successor;

  Index(IndexDefinition definition, Workspace space, Table table) {
    this.definition = definition;
    this.table = table;
    set = definition.set().getBytes(UTF_8);
    finder = definition.path() == null ? null : new ValueFinder(space, definition.path());
  }

  IndexDefinition definition() {
    return definition;
  }

  /** No bytes for every set. */
  byte[] set() {
    return set;
  }

  /** Null if it indexes keys. */
  @Nullable ValueFinder finder() {
    return finder;
  }

  /** Whether a record can have several values in one range. */
  boolean linksNumbers() {
    ValuePath path = definition.path();
    return path != null
        && path.type() == ValueType.INTEGER
        && path.source() != IndexRange.Source.VALUE;
  }

  boolean covers(Label label) {
    return label.isIn(set);
  }

  public boolean isReady() {
    return table.isWhole();
  }

  Stream<Table> tables() {
    return Stream.concat(Stream.of(table), Stream.ofNullable(successor));
  }
}
