package dev.ramjet.client;

import static java.util.Objects.requireNonNull;

import dev.ramjet.protocol.MessageFlags;
import dev.ramjet.protocol.Ttl;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** How to write. Each method returns a new value, so options are safe to keep and to share. */
public final class WriteOptions {
  private static final int ANY_GENERATION = -1;
  private static final WriteOptions DEFAULTS =
      new WriteOptions(
          null, WriteMode.UPSERT, Ttl.NAMESPACE_DEFAULT, ANY_GENERATION, false, null, 0);

  final @Nullable Duration timeout;
  final WriteMode mode;
  final int ttl;
  private final int generation;
  final boolean storesKey;
  final @Nullable Condition filter;
  final int priorityFlag;

  private WriteOptions(
      @Nullable Duration timeout,
      WriteMode mode,
      int ttl,
      int generation,
      boolean storesKey,
      @Nullable Condition filter,
      int priorityFlag) {
    this.priorityFlag = priorityFlag;
    this.timeout = timeout;
    this.mode = mode;
    this.ttl = ttl;
    this.generation = generation;
    this.storesKey = storesKey;
    this.filter = filter;
  }

  /** An upsert with the namespace's default TTL, within the client's timeout. */
  public static WriteOptions defaults() {
    return DEFAULTS;
  }

  /** The time for the whole call, with its waiting and its retries. */
  public WriteOptions withTimeout(Duration timeout) {
    return new WriteOptions(
        Checks.timeout(timeout), mode, ttl, generation, storesKey, filter, priorityFlag);
  }

  /** What to do about the record that is there, or is not. */
  public WriteOptions withMode(WriteMode mode) {
    return new WriteOptions(
        timeout, requireNonNull(mode), ttl, generation, storesKey, filter, priorityFlag);
  }

  /** The record expires this long after the write: up to ten years, rounded up to a second. */
  public WriteOptions withTtl(Duration ttl) {
    if (ttl.isNegative()
        || ttl.isZero()
        || ttl.compareTo(Duration.ofSeconds(Ttl.MAX_SECONDS)) > 0) {
      throw new IllegalArgumentException(
          "a TTL must be above zero and at most 3650 days, not " + ttl + "; see neverExpiring()");
    }
    return withWireTtl((int) ttl.minusNanos(1).toSeconds() + 1);
  }

  /** The record never expires, whatever the namespace's default. */
  public WriteOptions neverExpiring() {
    return withWireTtl(Ttl.NEVER_EXPIRE);
  }

  /** The record expires when it would have without this write. */
  public WriteOptions keepingExpiry() {
    return withWireTtl(Ttl.KEEP_EXPIRY);
  }

  private WriteOptions withWireTtl(int seconds) {
    return new WriteOptions(timeout, mode, seconds, generation, storesKey, filter, priorityFlag);
  }

  /**
   * The write fails with {@link ErrorCode#GENERATION_MISMATCH} unless the record has this
   * generation. An absent record has generation 0.
   */
  public WriteOptions ifGeneration(int expected) {
    if (expected < 0) {
      throw new IllegalArgumentException("a generation is 0 or more, not " + expected);
    }
    return new WriteOptions(timeout, mode, ttl, expected, storesKey, filter, priorityFlag);
  }

  /** Stores the user's key with the record, so that scans return it. */
  public WriteOptions storingKey() {
    return new WriteOptions(timeout, mode, ttl, generation, true, filter, priorityFlag);
  }

  /**
   * If there is a record, and the condition is false or unknown for it, the call fails with {@link
   * ErrorCode#FILTERED_OUT}. A write that finds no record creates one, whatever its filter, unless
   * it is {@link WriteMode#UPDATE_ONLY}.
   */
  public WriteOptions withFilter(Condition condition) {
    return new WriteOptions(
        timeout, mode, ttl, generation, storesKey, requireNonNull(condition), priorityFlag);
  }

  /** On a busy node the call gives way to others, as a scan does. They may overtake it. */
  public WriteOptions withBatchPriority() {
    return new WriteOptions(
        timeout, mode, ttl, generation, storesKey, filter, MessageFlags.BATCH_PRIORITY);
  }

  int flags() {
    return mode.flags
        | priorityFlag
        | (generation == ANY_GENERATION ? 0 : MessageFlags.GENERATION_EQUAL);
  }

  int expectedGeneration() {
    return Math.max(generation, 0);
  }
}
