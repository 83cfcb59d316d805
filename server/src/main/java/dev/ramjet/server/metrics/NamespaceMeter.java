package dev.ramjet.server.metrics;

import dev.ramjet.protocol.ResultCode;
import dev.ramjet.server.namespace.Namespace;
import dev.ramjet.server.shard.Shard;
import dev.ramjet.storage.access.Stall;
import java.util.Arrays;
import java.util.function.Consumer;

/** What one shard counts of one namespace. That shard's thread only. */
@SuppressWarnings("EnumOrdinal")
public final class NamespaceMeter {
  private final Namespace namespace;
  private final Shard shard;
  private final PacedTime paced;
  private final RequestCounts[] byKind = new RequestCounts[RequestKind.values().length];
  private final Waiting waiting = new Waiting();
  private long scannedRecords;

  NamespaceMeter(Namespace namespace, Shard shard, PacedTime paced) {
    this.namespace = namespace;
    this.shard = shard;
    this.paced = paced;
    Arrays.setAll(byKind, _ -> new RequestCounts());
  }

  Namespace namespace() {
    return namespace;
  }

  long nowNanos() {
    return shard.clock().nowNanos();
  }

  Waiting waiting() {
    return waiting;
  }

  void count(RequestKind kind, ResultCode result, Stopwatch watch) {
    watch.stop(nowNanos());
    byKind[kind.ordinal()].count(result, watch);
  }

  public void countScan(ResultCode result, Stopwatch watch) {
    count(RequestKind.SCAN, result, watch);
  }

  public void countScanned(int records) {
    scannedRecords += records;
  }

  /** Takes whatever paces clients now to have done so since the last tick. */
  void tick(long lastTickNanos, long nowNanos) {
    forEachCause(cause -> paced.add(cause, lastTickNanos, nowNanos));
    waiting.tick();
  }

  /**
   * Every write waits for a device and for its copies. That is pacing once it takes a whole tick.
   */
  private void forEachCause(Consumer<PacingCause> action) {
    Stall stall = namespace.on(shard).store().stall();
    if (stall != null) {
      action.accept(PacingCause.of(stall));
    }
    if (waiting.hasOverdueIn(Stage.DEVICE)) {
      action.accept(PacingCause.DEVICE);
    }
    if (waiting.hasOverdueIn(Stage.REPLICATION) || waiting.hasAnyIn(Stage.BACKLOG)) {
      action.accept(PacingCause.REPLICATION);
    }
    if (waiting.hasAnyIn(Stage.HANDOVER)) {
      action.accept(PacingCause.HANDOVER);
    }
    if (waiting.hasAnyIn(Stage.WRITE_PAUSE)) {
      action.accept(PacingCause.BACKUP);
    }
    if (waiting.hasOverdueIn(Stage.FORWARDING)) {
      action.accept(PacingCause.FORWARDING);
    }
  }

  /** A copy, for any thread. */
  public RequestCounts counts(RequestKind kind) {
    return byKind[kind.ordinal()].copy();
  }

  public long scannedRecords() {
    return scannedRecords;
  }
}
