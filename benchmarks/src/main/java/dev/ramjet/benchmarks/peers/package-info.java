/**
 * Ramjet beside Aerospike, Valkey, Memcached and fio, as real processes on this machine. Read
 * {@link dev.ramjet.benchmarks.peers.Matrix} for what is measured, and {@link
 * dev.ramjet.benchmarks.peers.Contest} for how.
 */
@NullMarked
package dev.ramjet.benchmarks.peers;

import org.jspecify.annotations.NullMarked;
