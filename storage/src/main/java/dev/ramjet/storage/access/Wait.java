package dev.ramjet.storage.access;

/** What an {@link Operation} waits for. From {@link #COPIES} on they are replication's to tell. */
public enum Wait {
  /** An earlier operation on the same key, which is itself waiting. */
  TURN,
  /** A read or a flush. */
  DEVICE,
  /** Room in the log or the index. {@link Stall} says what holds that up. */
  ROOM,
  /** The other copies, to flush what it wrote or to confirm what it read. */
  COPIES,
  /** A copy that has fallen so far behind that no more is sent to it. */
  BACKLOG,
  /** Its partition, which is changing hands. */
  HANDOVER,
  /** The end of the pause in which {@code ramjet backup} takes its last changes. */
  WRITE_PAUSE
}
