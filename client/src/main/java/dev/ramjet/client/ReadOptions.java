package dev.ramjet.client;

import static dev.ramjet.protocol.MessageFlags.BATCH_PRIORITY;
import static dev.ramjet.protocol.MessageFlags.GET_ALL;
import static dev.ramjet.protocol.MessageFlags.NO_BIN_DATA;
import static java.util.Objects.requireNonNull;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** How to read. Each method returns a new value, so options are safe to keep and to share. */
public final class ReadOptions {
  private static final ReadOptions DEFAULTS =
      new ReadOptions(null, GET_ALL, Ops.NONE, ReadConsistency.LATEST, null);

  final @Nullable Duration timeout;
  final int flags;
  final Ops bins;
  final ReadConsistency consistency;
  final @Nullable Condition filter;

  private ReadOptions(
      @Nullable Duration timeout,
      int flags,
      Ops bins,
      ReadConsistency consistency,
      @Nullable Condition filter) {
    this.timeout = timeout;
    this.flags = flags;
    this.bins = bins;
    this.consistency = consistency;
    this.filter = filter;
  }

  /** Every bin of the latest version, within the client's timeout. */
  public static ReadOptions defaults() {
    return DEFAULTS;
  }

  /** The time for the whole call, with its waiting and its retries. */
  public ReadOptions withTimeout(Duration timeout) {
    return new ReadOptions(Checks.timeout(timeout), flags, bins, consistency, filter);
  }

  /** Reads only these bins. With none, it reads only the generation and the expiry. */
  public ReadOptions withBins(String... names) {
    return new ReadOptions(
        timeout,
        (flags & BATCH_PRIORITY) | (names.length == 0 ? NO_BIN_DATA : 0),
        Ops.readsOf(names).checkCount(),
        consistency,
        filter);
  }

  /** Asks for more than the latest version by the nodes' clocks, or makes do with less. */
  public ReadOptions withConsistency(ReadConsistency consistency) {
    return new ReadOptions(timeout, flags, bins, requireNonNull(consistency), filter);
  }

  /**
   * A record for which the condition is false or unknown fails with {@link ErrorCode#FILTERED_OUT}.
   * A scan leaves it out.
   */
  public ReadOptions withFilter(Condition condition) {
    return new ReadOptions(timeout, flags, bins, consistency, requireNonNull(condition));
  }

  /** On a busy node the call gives way to others, as a scan does. They may overtake it. */
  public ReadOptions withBatchPriority() {
    return new ReadOptions(timeout, flags | BATCH_PRIORITY, bins, consistency, filter);
  }

  /** No bytes if there is no filter. */
  byte[] packedFilter() {
    return filter == null ? new byte[0] : filter.form.bytes();
  }
}
