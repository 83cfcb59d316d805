package dev.ramjet.storage;

import dev.ramjet.storage.compression.Compression;
import dev.ramjet.storage.format.Geometry;
import dev.ramjet.storage.index.IndexMemory;
import dev.ramjet.storage.index.IndexShape;
import org.jspecify.annotations.Nullable;

/**
 * The settings of one namespace's store.
 *
 * @param clustered whether the node is in a cluster, which then gives the epochs and the time
 * @param evicts whether to delete the least wanted records when full, rather than refuse writes
 * @param acceptLoss whether to open although damage hides which keys were lost
 * @param geometry the segment size for blank devices; null to choose it from their capacity
 */
public record StoreOptions(
    String namespace,
    String nodeId,
    boolean clustered,
    int shardCount,
    IndexMemory indexMemory,
    long cacheBytes,
    Compression compression,
    boolean evicts,
    boolean acceptLoss,
    IndexShape indexShape,
    @Nullable Geometry geometry) {

  StoreOptions withOneShard() {
    return new StoreOptions(
        namespace,
        nodeId,
        clustered,
        1,
        indexMemory,
        0,
        compression,
        false,
        acceptLoss,
        indexShape,
        geometry);
  }
}
