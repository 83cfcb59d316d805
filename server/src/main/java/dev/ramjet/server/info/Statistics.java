package dev.ramjet.server.info;

import dev.ramjet.server.config.Consistency;
import dev.ramjet.server.config.NamespaceConfig;
import dev.ramjet.server.monitor.Totals;
import dev.ramjet.server.namespace.Namespace;
import dev.ramjet.server.shard.Shards;
import dev.ramjet.storage.ShardStats;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;

/** Reports a namespace's figures, added up over its shards. */
record Statistics(Namespace namespace, Totals totals) {
  static CompletableFuture<Statistics> gather(Namespace namespace, Shards shards) {
    return Totals.gather(namespace, shards).thenApply(totals -> new Statistics(namespace, totals));
  }

  long records() {
    return totals.of(ShardStats::records);
  }

  String ofNamespace() {
    NamespaceConfig config = namespace.config();
    Map<String, Object> values = new LinkedHashMap<>();
    values.put("objects", records());
    values.put("master_objects", totals.primaryRecords());
    values.put("replication-factor", config.copies());
    values.put("effective_replication_factor", config.copies());
    values.put("strong-consistency", config.consistency() == Consistency.STRONG);
    values.put("when-full", config.evicts() ? "evict" : "refuse");
    values.put("evicted_objects", namespace.store().evictedRecords());
    values.put("default-ttl", config.defaultTtlSeconds());
    values.put("nsup-period", 1); // The name by which tools ask how often expired records leave.
    values.put(
        "current_time", totals.nowMillis() / 1000); // Seconds since 2010, as expiry counts them.
    values.put("stop_writes", namespace.store().failure() != null);
    values.put("data_total_bytes", namespace.store().totalBytes());
    values.put("data_used_bytes", totals.of(ShardStats::liveBytes));
    values.put("index-type", config.index());
    values.put("index_used_bytes", totals.ofIndex(ShardStats.Index::memoryBytes));
    values.put("index_reads", totals.ofIndex(ShardStats.Index::reads));
    values.put("index_read_bytes", totals.ofIndex(ShardStats.Index::readBytes));
    values.put("index_write_bytes", totals.ofIndex(ShardStats.Index::writtenBytes));
    totals.indexKeysLeft().ifPresent(keys -> values.put("index_space_keys_left", keys));
    values.put("client_write_bytes", totals.of(ShardStats::clientBytes));
    values.put("device_write_bytes", totals.of(ShardStats::writtenBytes));
    values.put("device_reads", totals.of(ShardStats::deviceReads));
    values.put("cache_hits", totals.of(ShardStats::cacheHits));
    values.put("damaged_reads", totals.of(ShardStats::damagedReads));
    values.put("waiting_writes", totals.of(ShardStats::stalledWriters));
    values.put("catch_up_bytes", totals.catchUpBytes());
    values.put("mended_records", totals.mendedRecords());
    return join(values);
  }

  static String join(Map<String, Object> values) {
    return values.entrySet().stream()
        .map(value -> value.getKey() + "=" + value.getValue())
        .collect(Collectors.joining(";"));
  }

  /** An entry for each set that has records and that the filter picks by name. */
  String ofSets(BiPredicate<String, String> wanted) {
    StringBuilder entries = new StringBuilder();
    totals
        .recordsBySet()
        .forEach((set, count) -> {
          String name = set.toString();
          if (!name.isEmpty() && wanted.test(namespace.config().name(), name)) {
            entries.append(
                "ns=%s:set=%s:objects=%s;"
                    .formatted(namespace.config().name(), InfoCommand.escape(name), count));
          }
        });
    return entries.toString();
  }
}
