package dev.ramjet.server.metrics;

import dev.ramjet.storage.access.Wait;
import java.util.List;

/** Where a request's time goes. */
public enum Stage implements Labelled {
  /** Running on a shard, or in line for one, for its key or for its connection. */
  QUEUE,
  DEVICE,
  /** Waiting for room in the log or the index. */
  ROOM,
  REPLICATION,
  /** Held back because a copy has fallen behind. */
  BACKLOG,
  /** Held back while its partition changes hands. */
  HANDOVER,
  /** Held back while {@code ramjet backup} takes its last changes, after which it is labelled. */
  WRITE_PAUSE,
  /** On the primary that it was passed on to, or on the way. */
  FORWARDING;

  static final List<Stage> ALL = List.of(values());

  public static Stage of(Wait wait) {
    return switch (wait) {
      case TURN -> QUEUE;
      case DEVICE -> DEVICE;
      case ROOM -> ROOM;
      case COPIES -> REPLICATION;
      case BACKLOG -> BACKLOG;
      case HANDOVER -> HANDOVER;
      case WRITE_PAUSE -> WRITE_PAUSE;
    };
  }

  @Override
  public String label() {
    return this == WRITE_PAUSE ? "backup" : Labelled.super.label();
  }
}
