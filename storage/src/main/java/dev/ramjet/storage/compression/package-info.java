/**
 * Compresses bodies on their way into the log, and makes them plain on their way out. Nothing
 * outside storage sees a compressed body, so a node's dictionaries are its own and need no
 * agreement with another. Read {@link dev.ramjet.storage.compression.Codec} first. Each shard has
 * one; training runs off the shards. No clock.
 */
@NullMarked
package dev.ramjet.storage.compression;

import org.jspecify.annotations.NullMarked;
