package dev.ramjet.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.ramjet.protocol.IndexRange;
import org.jspecify.annotations.Nullable;

/**
 * Some records of a set, to scan or to run a {@linkplain Jobs job} on: all of them, or those that
 * an {@link Index} finds. It is immutable.
 */
public final class Query {
  final String namespace;
  final String set;
  final @Nullable IndexRange range;

  Query(String namespace, String set, @Nullable IndexRange range) {
    this.namespace = requireNonNull(namespace, "namespace");
    this.set = set;
    this.range = range;
    Checks.setName(set);
  }

  /** Every record of a set, or of the namespace if the set's name is empty. It needs no index. */
  public static Query all(String namespace, String set) {
    return new Query(namespace, set, null);
  }

  /** A new cursor before its first record, for {@link RamjetClient#scan(ScanCursor)}. */
  public ScanCursor start() {
    return new ScanCursor(this);
  }

  @Override
  public String toString() {
    String place = Checks.printable(namespace) + "/" + Checks.printable(set);
    return range == null
        ? place
        : place + " by bin " + Checks.quote(new String(range.bin(), UTF_8));
  }
}
