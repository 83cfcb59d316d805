package dev.ramjet.server.secondary;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ramjet.cluster.map.ClusterMap;
import dev.ramjet.protocol.Request;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The indexes that the latest catalog defines for one namespace. One shard's thread only. */
final class Definitions {
  private final String namespace;
  private final Supplier<ClusterMap> map;

  private int revision = -1;
  private @Nullable List<IndexDefinition> latest;
  private Set<String> orderedSets = Set.of();

  Definitions(String namespace, Supplier<ClusterMap> map) {
    this.namespace = namespace;
    this.map = map;
  }

  /** Null while the node has no map. */
  @Nullable List<IndexDefinition> latest() {
    read();
    return latest;
  }

  /** Whether the set that a request names is ordered. */
  boolean isOrdered(Request request) {
    read();
    return !orderedSets.isEmpty()
        && orderedSets.contains(
            request.buffer().toString(request.setOffset(), request.setLength(), UTF_8));
  }

  private void read() {
    ClusterMap now = map.get();
    if (now.version() > 0 && revision != now.catalog().revision()) {
      revision = now.catalog().revision();
      latest = IndexDefinition.allOf(now.catalog(), namespace);
      orderedSets =
          latest.stream()
              .filter(each -> each.path() == null)
              .map(IndexDefinition::set)
              .collect(Collectors.toSet());
    }
  }
}
