/**
 * Starts, pins and meters the server processes of a measurement, on Linux. Read {@link
 * dev.ramjet.benchmarks.servers.LocalNodes} first.
 */
@NullMarked
package dev.ramjet.benchmarks.servers;

import org.jspecify.annotations.NullMarked;
