package dev.ramjet.cli.plan;

import dev.ramjet.storage.index.IndexMode;

/**
 * What a cluster must hold and serve.
 *
 * @param valueBytes of all of a record's bins together
 * @param writeShare of the requests, from 0 to 1
 * @param fill the share of the devices that current records may take
 */
public record Load(
    long records,
    int valueBytes,
    int bins,
    int copies,
    long requestsASecond,
    double writeShare,
    IndexMode index,
    double fill) {
  static final int SET_NAME_BYTES = 8;

  private static final int BODY_HEADER_BYTES = 3;

  /** A header of eight bytes, and a name of six. */
  private static final int BIN_OVERHEAD_BYTES = 14;

  /** What storage is given of a record. */
  int bodyBytes() {
    return BODY_HEADER_BYTES + bins * BIN_OVERHEAD_BYTES + valueBytes;
  }
}
