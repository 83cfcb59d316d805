package dev.ramjet.benchmarks.soak;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;
import java.util.SplittableRandom;

/**
 * The nth write of a key. Its value and its fate follow from those two numbers. Since a fate does
 * not depend on the one before, the share of keys that have a record stays the same.
 */
record Version(int key, int number) {
  static final int VALUE_BYTES = 500;

  /** The lasting versions, and the fifth or so of the expiring ones that are still there. */
  static final double LIVE_SHARE = 0.94;

  private static final int DELETED_PERCENT = 2;
  private static final int EXPIRING_PERCENT = 5;
  private static final int SHORTEST_TTL_SECONDS = 5;
  private static final int LONGEST_TTL_SECONDS = 60;

  enum Fate {
    LASTS,
    EXPIRES,
    DELETES
  }

  /** Empty unless the value is some version, whole. */
  static Optional<Version> of(byte[] value) {
    if (value.length != VALUE_BYTES) {
      return Optional.empty();
    }
    ByteBuffer start = ByteBuffer.wrap(value);
    return Optional.of(new Version(start.getInt(), start.getInt()))
        .filter(version -> Arrays.equals(version.value(), value));
  }

  /** The key, the number, and noise that does not compress. */
  byte[] value() {
    byte[] value = new byte[VALUE_BYTES];
    random().nextBytes(value);
    ByteBuffer.wrap(value).putInt(key).putInt(number);
    return value;
  }

  Fate fate() {
    int percentile = random().nextInt(100);
    if (percentile < DELETED_PERCENT) {
      return Fate.DELETES;
    }
    return percentile < DELETED_PERCENT + EXPIRING_PERCENT ? Fate.EXPIRES : Fate.LASTS;
  }

  int ttlSeconds() {
    return random().split().nextInt(SHORTEST_TTL_SECONDS, LONGEST_TTL_SECONDS + 1);
  }

  private SplittableRandom random() {
    return new SplittableRandom((long) key << Integer.SIZE | number);
  }
}
