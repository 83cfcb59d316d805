/**
 * The results of the comparison with peers: their file, their verdicts, and the page and plots made
 * from them. It starts and measures nothing. Read {@link dev.ramjet.benchmarks.peers.report.Report}
 * first.
 */
@NullMarked
package dev.ramjet.benchmarks.peers.report;

import org.jspecify.annotations.NullMarked;
