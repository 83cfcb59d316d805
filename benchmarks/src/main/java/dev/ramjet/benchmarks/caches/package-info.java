/**
 * Ramjet as a cache beside Memcached's extstore, as real processes on this machine. Read {@link
 * dev.ramjet.benchmarks.caches.CacheComparison} first.
 */
@NullMarked
package dev.ramjet.benchmarks.caches;

import org.jspecify.annotations.NullMarked;
