package dev.ramjet.cluster.stream;

/** What a backup says of its space with each ack. */
public enum Room {
  LEFT,

  /**
   * A cache's writers wait for room, and its devices have been at work since the last ack. A frame
   * may take long to be flushed whole, but the backup is not stuck.
   */
  BEING_MADE,

  /** Writes must add no data. */
  FULL,

  /** Writes that added no data have grown here, as they compressed less. Only deletes may come. */
  OVERRUN
}
