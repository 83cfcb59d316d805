/**
 * A long, checked load on one real node. Read {@link dev.ramjet.benchmarks.soak.Soak} first. {@code
 * Expected} knows what each answer must be, and {@code Judge} what a steady node looks like.
 */
@NullMarked
package dev.ramjet.benchmarks.soak;

import org.jspecify.annotations.NullMarked;
