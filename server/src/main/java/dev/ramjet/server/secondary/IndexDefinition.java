package dev.ramjet.server.secondary;

import com.google.gson.Gson;
import dev.ramjet.cluster.map.Catalog;
import dev.ramjet.server.record.ValuePath;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An index, as the catalog has it.
 *
 * @param id random, so that an index is never taken for an earlier one of the same name
 * @param set empty for the whole namespace
 * @param path null for the stored keys of an ordered set
 */
public record IndexDefinition(
    String namespace, String name, long id, String set, @Nullable ValuePath path) {
  private static final Gson GSON = new Gson();

  public static List<IndexDefinition> allOf(Catalog catalog, String namespace) {
    return catalog.under(keyOf(namespace, "")).values().stream()
        .map(IndexDefinition::parse)
        .toList();
  }

  public static Optional<IndexDefinition> named(Catalog catalog, String namespace, String name) {
    return catalog.get(keyOf(namespace, name)).map(IndexDefinition::parse);
  }

  public static String keyOf(String namespace, String name) {
    return "index/" + namespace + "/" + name;
  }

  private static IndexDefinition parse(String json) {
    return GSON.fromJson(json, IndexDefinition.class);
  }

  public Catalog.Amendment addTo(Catalog catalog) {
    return catalog.put(keyOf(namespace, name), GSON.toJson(this));
  }

  /** Whether it can answer a query of a set, or of the namespace. */
  public boolean serves(String ofSet, @Nullable ValuePath ofPath) {
    return Objects.equals(path, ofPath) && (set.isEmpty() || set.equals(ofSet));
  }
}
