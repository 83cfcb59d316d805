package dev.ramjet.server.secondary;

/**
 * An index on one shard, or on several together.
 *
 * @param recordsRead by its build so far
 */
public record IndexFigures(long entries, long bytes, long recordsRead, boolean isReady) {
  static final IndexFigures NOT_BEGUN = new IndexFigures(0, 0, 0, false);

  public IndexFigures plus(IndexFigures other) {
    return new IndexFigures(
        entries + other.entries,
        bytes + other.bytes,
        recordsRead + other.recordsRead,
        isReady && other.isReady);
  }
}
