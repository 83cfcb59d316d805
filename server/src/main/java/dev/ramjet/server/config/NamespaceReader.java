package dev.ramjet.server.config;

import dev.ramjet.storage.compression.Compression;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Reads the {@code [namespace.NAME]} tables. */
final class NamespaceReader {
  private static final String DEFAULT_NAME = "test";

  // Aerospike's clients have room for no more than these.
  private static final int MAX_NAMESPACES = 32;
  private static final int MAX_NAME_LENGTH = 31;

  private static final int MAX_REPLICATION_FACTOR = 256;

  private final Path dataDir;
  private final boolean clustered;
  private final MemoryPlan memory;
  private final DeviceReader devices;

  // Names become file names, and some file systems ignore case.
  private final Map<String, String> namesTaken = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  private NamespaceReader(Path dataDir, MemoryPlan memory, boolean clustered) {
    this.clustered = clustered;
    this.dataDir = dataDir;
    this.memory = memory;
    this.devices = new DeviceReader(dataDir);
  }

  static List<NamespaceConfig> readAll(
      Section top, Path dataDir, long memoryBytes, boolean clustered) {
    Map<String, Section> tables = top.namedTables("namespace", TableKind.NAMESPACE);
    if (tables.isEmpty()) {
      tables = Map.of(DEFAULT_NAME, top.blank());
    }
    var reader =
        new NamespaceReader(dataDir, new MemoryPlan(tables.values(), memoryBytes), clustered);
    var namespaces = new ArrayList<NamespaceConfig>();
    tables.forEach((name, table) -> {
      if (name.length() <= MAX_NAME_LENGTH && name.matches("[\\w-]+")) {
        namespaces.add(reader.read(name, table));
      } else {
        table.rejectTable(
            "expected a name of 1 to %d ASCII letters, digits, '_' or '-'"
                .formatted(MAX_NAME_LENGTH));
      }
    });
    return namespaces;
  }

  private NamespaceConfig read(String name, Section table) {
    String twin = namesTaken.putIfAbsent(name, name);
    if (twin != null) {
      table.rejectTable("differs from namespace " + twin + " only by case; rename one of them");
    } else if (namesTaken.size() == MAX_NAMESPACES + 1) {
      table.rejectTable("a node holds at most " + MAX_NAMESPACES + " namespaces");
    }
    int copies =
        table
            .get("replication-factor", Values.integer(1, MAX_REPLICATION_FACTOR))
            .orElse(clustered ? 2 : 1);
    if (copies > 1 && !clustered) {
      table.reject(
          "replication-factor", "a single node keeps 1 copy; list seeds under [cluster] for more");
    }
    return new NamespaceConfig(
        name,
        copies,
        table.get("min-copies", Values.integer(1, copies)).orElse(copies < 3 ? 1 : 2),
        table
            .get("consistency", Values.oneOf(List.of("strong", "available")))
            .map(word -> Consistency.valueOf(word.toUpperCase(Locale.ROOT)))
            .orElse(Consistency.STRONG),
        memory.indexOf(table),
        memory.indexBytesFor(table),
        memory.bytesFor(table, MemoryPlan.Use.CACHE),
        table
            .get("when-full", Values.oneOf(List.of("refuse", "evict")))
            .equals(Optional.of("evict")),
        table.get("default-ttl", Ttls::parseSeconds).orElse(0),
        table
            .get("compression", Values.oneOf(List.of("none", "lz4", "zstd")))
            .map(word -> Compression.valueOf(word.toUpperCase(Locale.ROOT)))
            .orElse(Compression.NONE),
        table
            .get("index-dir", Values.pathFrom(dataDir))
            .orElse(dataDir.resolve("index"))
            .resolve(name),
        devices.read(name, table));
  }
}
