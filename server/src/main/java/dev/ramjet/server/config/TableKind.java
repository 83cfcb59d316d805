package dev.ramjet.server.config;

import static java.util.Comparator.comparingInt;

import java.util.List;
import java.util.Locale;
import java.util.function.ToIntFunction;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** The tables of a config file, and the keys that each may hold. */
enum TableKind {
  TOP("the top level", "node cluster tls users namespace"),
  NODE(
      "[node]",
      "id listen fabric control http jmx advertise data-dir rack trusted-network threads witness"),
  CLUSTER("[cluster]", "name seeds"),
  TLS("[tls]", "certificate key ca name"),
  USERS("[users]", "admin-password-file reset-admin"),
  NAMESPACE(
      "[namespace.NAME]",
      "replication-factor min-copies consistency index index-memory index-dir cache default-ttl compression"
          + " when-full devices"),
  DEVICE("an entry of devices", "path size");

  private final String title;
  private final String spaceSeparatedKeys;

  TableKind(String title, String spaceSeparatedKeys) {
    this.title = title;
    this.spaceSeparatedKeys = spaceSeparatedKeys;
  }

  List<String> keys() {
    return List.of(spaceSeparatedKeys.split(" "));
  }

  /** What the writer of a key that this table does not have may have meant. */
  String adviceOn(String unknownKey) {
    for (TableKind other : values()) {
      if (other.keys().contains(unknownKey)) {
        return "this key belongs in " + other.title + ", not in " + title;
      }
    }
    String typed = unknownKey.toLowerCase(Locale.ROOT);
    ToIntFunction<String> edits = key -> LevenshteinDistance.getDefaultInstance().apply(typed, key);
    return keys().stream()
        .filter(key -> edits.applyAsInt(key) <= Math.max(2, key.length() / 3))
        .min(comparingInt(edits))
        .map(nearest -> "unknown key; did you mean " + nearest + "?")
        .orElse("unknown key; " + title + " takes " + String.join(", ", keys()));
  }
}
