package dev.ramjet.cli.plan;

/**
 * What a node has, or needs.
 *
 * @param diskBytes for its devices and its index files together
 */
public record Hardware(long diskBytes, long ramBytes, long cores) {}
