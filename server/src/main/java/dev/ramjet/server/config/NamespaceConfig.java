package dev.ramjet.server.config;

import dev.ramjet.storage.compression.Compression;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;

/**
 * The settings of one namespace. Its memory limits are for all shards together.
 *
 * @param minCopies how many must be in sync for a write to be accepted
 * @param indexMemoryBytes empty for a flash index whose memory follows its keys
 * @param cacheBytes 0 for no record cache
 * @param evicts whether it makes room when it is full, rather than refuse writes
 * @param defaultTtlSeconds 0 if records never expire by default
 * @param indexDir the folder of this namespace's index files, shared with no other namespace
 * @param devices at least one
 */
public record NamespaceConfig(
    String name,
    int copies,
    int minCopies,
    Consistency consistency,
    IndexPlace index,
    OptionalLong indexMemoryBytes,
    long cacheBytes,
    boolean evicts,
    int defaultTtlSeconds,
    Compression compression,
    Path indexDir,
    List<DeviceConfig> devices) {

  public NamespaceConfig {
    devices = List.copyOf(devices);
  }
}
