package dev.ramjet.server.monitor;

import dev.ramjet.server.config.IndexPlace;
import dev.ramjet.server.config.NamespaceConfig;
import dev.ramjet.server.namespace.Namespace;
import dev.ramjet.storage.ShardStats;
import dev.ramjet.storage.Space;
import java.nio.file.Path;
import java.util.function.ObjDoubleConsumer;

/** Adds one namespace's devices, index and capacity to samples. */
@SuppressWarnings("LongDoubleConversion") // Every metric is a double.
final class StorageSampler {
  /** An entry in each of a flash index's two files, and its share of their pages. */
  private static final int FLASH_BYTES_A_KEY = 33;

  private final Namespace namespace;
  private final NamespaceConfig config;
  private final Forecast deviceForecast = new Forecast();
  private final Forecast indexForecast = new Forecast();

  StorageSampler(Namespace namespace) {
    this.namespace = namespace;
    config = namespace.config();
  }

  Namespace namespace() {
    return namespace;
  }

  void addTo(Sample sample, Totals totals) {
    ObjDoubleConsumer<Metric> out = (metric, value) -> sample.put(metric, value, config.name());
    out.accept(Metric.NAMESPACE_STOPPED, namespace.store().failure() == null ? 0 : 1);
    addCapacity(out, totals, sample.uptimeSeconds());
    addTraffic(out, totals);
  }

  private void addCapacity(ObjDoubleConsumer<Metric> out, Totals totals, double nowSeconds) {
    Space space = namespace.store().space(freeBytesAt(config.devices().getFirst().path()));
    long usedBytes = totals.of(ShardStats::liveBytes);
    long records = totals.of(ShardStats::records);
    long mostKeys = mostKeys(space, totals, records);
    long indexBytes = totals.ofIndex(ShardStats.Index::memoryBytes);
    out.accept(Metric.RECORDS, records);
    out.accept(Metric.PRIMARY_RECORDS, totals.primaryRecords());
    out.accept(Metric.DEVICE_USED_BYTES, usedBytes);
    out.accept(Metric.DEVICE_CAPACITY_BYTES, space.capacityBytes());
    out.accept(Metric.DEVICE_FREE_BYTES, space.freeBytes());
    out.accept(Metric.CLEANER_DEBT_BYTES, space.cleanerDebtBytes());
    out.accept(Metric.INDEX_CAPACITY_KEYS, mostKeys);
    out.accept(Metric.INDEX_MEMORY_BYTES, indexBytes);
    out.accept(Metric.INDEX_MEMORY_PER_KEY_BYTES, ratio(indexBytes, records));
    out.accept(
        Metric.FULLNESS_RATIO,
        Math.max(fullness(usedBytes, space.capacityBytes()), fullness(records, mostKeys)));
    out.accept(Metric.EVICTS, config.evicts() ? 1 : 0);
    out.accept(Metric.EVICTED_RECORDS_TOTAL, namespace.store().evictedRecords());
    out.accept(
        Metric.UNTIL_FULL_SECONDS,
        config.evicts()
            ? Double.POSITIVE_INFINITY
            : Math.min(
                deviceForecast.secondsUntilFull(nowSeconds, usedBytes, space.capacityBytes()),
                indexForecast.secondsUntilFull(nowSeconds, records, mostKeys)));
  }

  private long mostKeys(Space space, Totals totals, long records) {
    if (config.index() != IndexPlace.FLASH) {
      return space.mostKeys();
    }
    long keysLeft =
        totals.indexKeysLeft().orElseGet(() -> freeBytesAt(config.indexDir()) / FLASH_BYTES_A_KEY);
    return Math.min(space.mostKeys(), records + keysLeft);
  }

  private void addTraffic(ObjDoubleConsumer<Metric> out, Totals totals) {
    long storedBytes = totals.of(ShardStats::clientBytes);
    long logBytes = totals.of(ShardStats::writtenBytes);
    long indexBytes = totals.ofIndex(ShardStats.Index::writtenBytes);
    out.accept(Metric.STORED_BYTES_TOTAL, storedBytes);
    out.accept(Metric.COMPRESSION_SAVED_BYTES_TOTAL, totals.of(ShardStats::savedBytes));
    out.accept(Metric.COMPRESSION_DICTIONARIES, namespace.store().dictionaries());
    out.accept(Metric.DEVICE_WRITTEN_BYTES_TOTAL, logBytes);
    out.accept(Metric.INDEX_WRITTEN_BYTES_TOTAL, indexBytes);
    out.accept(Metric.WRITE_AMPLIFICATION_RATIO, ratio(logBytes + indexBytes, storedBytes));
    out.accept(Metric.CLEANER_COPIED_BYTES_TOTAL, totals.of(ShardStats::copiedBytes));
    out.accept(Metric.WAITING_WRITES, totals.of(ShardStats::stalledWriters));
    out.accept(Metric.DEVICE_READS_TOTAL, totals.of(ShardStats::deviceReads));
    out.accept(Metric.CACHE_HITS_TOTAL, totals.of(ShardStats::cacheHits));
    out.accept(Metric.INDEX_READS_TOTAL, totals.ofIndex(ShardStats.Index::reads));
    out.accept(Metric.INDEX_READ_BYTES_TOTAL, totals.ofIndex(ShardStats.Index::readBytes));
    out.accept(Metric.DAMAGED_READS_TOTAL, totals.of(ShardStats::damagedReads));
    out.accept(Metric.MENDED_RECORDS_TOTAL, totals.mendedRecords());
    out.accept(Metric.CATCH_UP_BYTES_TOTAL, totals.catchUpBytes());
  }

  private static long freeBytesAt(Path path) {
    return path.toFile().getUsableSpace();
  }

  private static double fullness(long used, long capacity) {
    return used >= capacity ? 1 : (double) used / capacity;
  }

  private static double ratio(long part, long whole) {
    return whole == 0 ? Double.NaN : (double) part / whole;
  }
}
