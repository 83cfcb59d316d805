/**
 * A load generator that is light enough to keep a server's core busy from one core of its own,
 * which no full client is. It has one thread, allocates nothing for a call on a key, and checks
 * every answer. Read {@link dev.ramjet.benchmarks.wire.WireLoad} first.
 */
@NullMarked
package dev.ramjet.benchmarks.wire;

import org.jspecify.annotations.NullMarked;
