package dev.ramjet.storage.access;

/** What keeps writers waiting for room. */
public enum Stall {
  /** One batch is being flushed, and the next is full. */
  DEVICE,
  /** No segment is free until the cleaner has emptied one. */
  CLEANER,
  /** A data or index file is being lengthened. */
  FILE_GROWTH,
  /** A flash index's table of changes is full until it has been merged. */
  INDEX_MERGE,
  /** The secondary indexes have too many changes waiting. */
  SECONDARY_INDEX,
  /** The devices or the index are full until records have been evicted. */
  EVICTION
}
