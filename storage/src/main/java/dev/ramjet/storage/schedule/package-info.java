/**
 * Shares one shard's CPU time and device queue among requests, batch work and housekeeping. Read
 * {@link dev.ramjet.storage.schedule.Scheduler} first. That shard's thread only. It knows nothing
 * of the work itself.
 */
@NullMarked
package dev.ramjet.storage.schedule;

import org.jspecify.annotations.NullMarked;
