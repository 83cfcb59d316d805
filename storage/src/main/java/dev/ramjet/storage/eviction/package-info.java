/**
 * Makes room in a namespace that is a cache, by deleting its least wanted records. Read {@link
 * dev.ramjet.storage.eviction.Evictor} first. All but {@link dev.ramjet.storage.eviction.Crowding}
 * belongs to one shard's thread. It changes the log only through ordinary deletes.
 */
@NullMarked
package dev.ramjet.storage.eviction;

import org.jspecify.annotations.NullMarked;
