/**
 * Lists, maps, filters and secondary indexes under load, through the stock client, so that any
 * server of the protocol can be measured. Read {@link dev.ramjet.benchmarks.model.ModelComparison}
 * first.
 */
@NullMarked
package dev.ramjet.benchmarks.model;

import org.jspecify.annotations.NullMarked;
