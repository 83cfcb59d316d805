/**
 * Secondary indexes, and the order of ordered sets. Read {@link
 * dev.ramjet.server.secondary.ShardIndexes} first.
 *
 * <p>Each shard indexes the records that it stores. An {@code Indexer} thread beside it owns the
 * LMDB file, whose page faults would block a shard; the rest runs on the shard.
 */
@NullMarked
package dev.ramjet.server.secondary;

import org.jspecify.annotations.NullMarked;
