package dev.ramjet.cluster.map;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/**
 * What operators have defined for the whole cluster, such as indexes. The control plane agrees on
 * the text and does not read it.
 *
 * @param revision rises with every change
 * @param entries by a key of the form {@code kind/name}
 */
public record Catalog(int revision, NavigableMap<String, String> entries) {
  public static final Catalog EMPTY = new Catalog(0, Collections.emptyNavigableMap());

  /** A change, which counts only if the catalog is still the one that it was made from. */
  public record Amendment(int baseRevision, Map<String, String> puts, List<String> removals) {}

  public Optional<String> get(String key) {
    return Optional.ofNullable(entries.get(key));
  }

  /** The entries whose keys start with a prefix. */
  public NavigableMap<String, String> under(String prefix) {
    return Collections.unmodifiableNavigableMap(
        entries.subMap(prefix, true, prefix + Character.MAX_VALUE, false));
  }

  public Amendment put(String key, String value) {
    return new Amendment(revision, Map.of(key, value), List.of());
  }

  public Amendment remove(String key) {
    return new Amendment(revision, Map.of(), List.of(key));
  }

  /** Whether the amendment would change nothing. */
  public boolean reflects(Amendment amendment) {
    return entries.entrySet().containsAll(amendment.puts().entrySet())
        && amendment.removals().stream().noneMatch(entries::containsKey);
  }

  /** Empty if the amendment was made from another revision. */
  public Optional<Catalog> amended(Amendment amendment, int nextRevision) {
    if (reflects(amendment)) {
      return Optional.of(this);
    }
    NavigableMap<String, String> next = new TreeMap<>(entries);
    amendment.removals().forEach(next::remove);
    next.putAll(amendment.puts());
    return Optional.of(new Catalog(nextRevision, next))
        .filter(_ -> amendment.baseRevision() == revision);
  }
}
