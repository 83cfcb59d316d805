package dev.ramjet.client;

/**
 * Changes how a write inside a bin goes about it. A flag that does not apply where it is given
 * throws {@link IllegalArgumentException}.
 */
public enum WriteFlag {
  /** The map's key, or else the bin, must not exist yet. Not for lists. */
  CREATE_ONLY,
  /** The map's key, or else the bin, must exist. Not for lists. */
  UPDATE_ONLY,
  /** A list takes no item that it has already, and a sort drops repeats. */
  UNIQUE,
  /** A list is not padded with nulls to reach an index past its end. */
  BOUNDED,
  /** A write that another flag turns away does nothing, and the call goes on. */
  NO_FAIL,
  /** With {@link #NO_FAIL}: the items, entries or bits that are not turned away are written. */
  PARTIAL,
  /** Arithmetic on bits stops at the lowest or highest number, instead of failing. */
  SATURATE,
  /** Arithmetic on bits wraps around, instead of failing. */
  WRAP,
  /** A resize of bytes must not shorten them. */
  GROW_ONLY,
  /** A resize of bytes must not lengthen them. */
  SHRINK_ONLY,
  /** A merge may cost a sketch precision, if the others have less. */
  ALLOW_FOLD,
  /** An expression that has no value leaves its bin as it is, and the call goes on. */
  SKIP_UNKNOWN
}
