/**
 * What operators can see of scans, queries and background jobs, and how they stop one. Any thread.
 */
@NullMarked
package dev.ramjet.server.job;

import org.jspecify.annotations.NullMarked;
