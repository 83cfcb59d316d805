package dev.ramjet.cli.plan;

import dev.ramjet.storage.index.IndexMode;

/**
 * What one core does, from docs/performance.md: records of 500 B that are not cached, and one
 * request at a time on each connection.
 *
 * @param writesASecond of one copy
 * @param keysLoadedASecond by a restart on one core; it uses more, but the disk may be the limit
 */
record Measured(double readsASecond, double writesASecond, double keysLoadedASecond) {
  private static final Measured RAM_INDEX = new Measured(45_000, 40_000, 3_000_000);
  private static final Measured FLASH_INDEX = new Measured(25_000, 17_000, 5_500_000);
  private static final int RECORD_BYTES = 500;
  private static final double SECONDS_A_FURTHER_BYTE = 2e-9;
  private static final double EMPTY_START_SECONDS = 3;

  static Measured of(IndexMode index) {
    return index == IndexMode.FLASH ? FLASH_INDEX : RAM_INDEX;
  }

  double busyCores(double reads, double writes, int recordBytes) {
    return reads / readsASecond
        + writes / writesASecond
        + (reads + writes) * Math.max(0, recordBytes - RECORD_BYTES) * SECONDS_A_FURTHER_BYTE;
  }

  long restartSeconds(long keys) {
    return Math.round(EMPTY_START_SECONDS + keys / keysLoadedASecond);
  }
}
