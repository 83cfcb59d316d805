/**
 * Works out the nodes that a load needs, with the arithmetic that storage itself uses and the
 * figures of {@link dev.ramjet.cli.plan.Measured}. Read {@link dev.ramjet.cli.plan.Plan} first. No
 * I/O.
 */
@NullMarked
package dev.ramjet.cli.plan;

import org.jspecify.annotations.NullMarked;
