package dev.ramjet.server.metrics;

import dev.ramjet.storage.access.Stall;

/** Why a node makes clients wait. */
public enum PacingCause implements Labelled {
  DEVICE("the device is not keeping up"),
  CLEANER("the cleaner is not freeing space fast enough"),
  FILE_GROWTH("a file is being lengthened"),
  INDEX_MERGE("the flash index is being merged"),
  SECONDARY_INDEX("the secondary indexes are not keeping up"),
  EVICTION("eviction is not making room fast enough"),
  REPLICATION("another copy is not keeping up"),
  HANDOVER("partitions are changing hands"),
  BACKUP("a backup has paused writes to take its last changes"),
  FORWARDING("requests that were passed on to their primary are not answered"),
  BUFFER_MEMORY("the memory for large requests and replies is used up"),
  PIPELINE("a connection has as many requests in flight as it may"),
  SLOW_CLIENT("a client is not reading its replies");

  private final String explanation;

  PacingCause(String explanation) {
    this.explanation = explanation;
  }

  static PacingCause of(Stall stall) {
    return switch (stall) {
      case DEVICE -> DEVICE;
      case CLEANER -> CLEANER;
      case FILE_GROWTH -> FILE_GROWTH;
      case INDEX_MERGE -> INDEX_MERGE;
      case SECONDARY_INDEX -> SECONDARY_INDEX;
      case EVICTION -> EVICTION;
    };
  }

  public String explanation() {
    return explanation;
  }

  /** Whether it slows only the connection that brought it about, as any long batch or scan may. */
  public boolean isClientsOwn() {
    return this == PIPELINE || this == SLOW_CLIENT;
  }

  /** Whether it holds connections back, whichever namespaces they use. */
  public boolean isOfConnections() {
    return this == BUFFER_MEMORY || isClientsOwn();
  }
}
