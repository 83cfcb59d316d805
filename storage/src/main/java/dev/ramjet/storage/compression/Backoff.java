package dev.ramjet.storage.compression;

import java.util.Arrays;

/**
 * Spares a shard the trouble of bodies that do not compress. After a long run of those, it tries
 * only one now and then, until one does. Each power of two of size has a run of its own, so that
 * small tokens do not cost large documents their compression.
 */
final class Backoff {
  private static final int PATIENCE = 64;
  private static final int ONE_TRY_IN = 127;

  /** For each size, the bodies since the last that compressed. */
  private final long[] runs = new long[Integer.SIZE];

  boolean admitsTry(int bodyBytes) {
    long run = runs[sizeOf(bodyBytes)]++;
    return run < PATIENCE || run % ONE_TRY_IN == 0;
  }

  void onCompressed(int bodyBytes) {
    runs[sizeOf(bodyBytes)] = 0;
  }

  void reset() {
    Arrays.fill(runs, 0);
  }

  private static int sizeOf(int bodyBytes) {
    return Integer.numberOfLeadingZeros(bodyBytes);
  }
}
