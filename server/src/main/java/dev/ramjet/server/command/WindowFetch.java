package dev.ramjet.server.command;

import dev.ramjet.cluster.Replicator;
import dev.ramjet.protocol.Refusal;
import dev.ramjet.protocol.ResultCode;
import dev.ramjet.protocol.ScanRequest;
import dev.ramjet.server.namespace.Namespace;
import dev.ramjet.server.record.CurrentRecord;
import dev.ramjet.server.record.ScanResultWriter;
import dev.ramjet.server.secondary.ShardIndexes;
import dev.ramjet.storage.access.Outcome;
import dev.ramjet.storage.format.Digest;
import dev.ramjet.storage.format.StoredRecord;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One attempt at a {@link ScanWindow}, on the shard that owns its partitions. A {@link Stretch}
 * finds the records. This turns them into messages, has damaged ones mended, and lets nothing go
 * until it is committed.
 */
final class WindowFetch {
  private static final int MOST_RECORDS = 256;
  private static final int USUAL_BYTES = 128 << 10;
  private static final Refusal DAMAGED_RECORD =
      new Refusal(ResultCode.SERVER_ERROR, "a damaged record was left out of the scan");

  private final ScanWindow window;
  private final Workbench owner;
  private final Namespace namespace;
  private final Consumer<ScanWindow.Result> then;
  private final boolean mayMend;
  private final long moment;
  private final long nowMillis;
  private final ScanResultWriter results;
  private final ArrayDeque<Digest> damaged = new ArrayDeque<>();
  private ByteBuf messages = Unpooled.EMPTY_BUFFER;
  private int records;

  WindowFetch(
      ScanWindow window,
      Workbench owner,
      Namespace namespace,
      boolean mayMend,
      Consumer<ScanWindow.Result> then) {
    this.window = window;
    this.owner = owner;
    this.namespace = namespace;
    this.mayMend = mayMend;
    this.then = then;
    moment = replicator().moment();
    nowMillis = replicator().store().nowMillis();
    results = new ScanResultWriter(window.request(), owner.evaluator());
  }

  void start() {
    if (replicator().store().isServing()) {
      window.stretch().fetch(this);
    } else {
      giveUp(null);
    }
  }

  ScanRequest request() {
    return window.request();
  }

  int mostRecords() {
    return Math.min(
        Math.min(window.mostRecords(), MOST_RECORDS), ScanResultWriter.mostRecords(request()));
  }

  Replicator replicator() {
    return namespace.on(owner.shard());
  }

  void runAsBatch(Runnable step) {
    owner.shard().runAsBatch(step);
  }

  ShardIndexes indexes() {
    return namespace.indexesOn(owner.shard());
  }

  CurrentRecord view(@Nullable StoredRecord record) {
    return owner.view(record);
  }

  /** Appends a record's message, unless the request leaves it out. */
  void add(Digest key, CurrentRecord record, OptionalLong indexValue) {
    if (messages.capacity() == 0) {
      messages = ByteBufAllocator.DEFAULT.directBuffer(USUAL_BYTES);
    }

    switch (results.write(
        key.first(), key.second(), key.third(), record, indexValue, nowMillis, messages)) {
      case LEFT_OUT -> {}
      case DAMAGED -> damaged.add(new Digest().set(key));
      case WRITTEN -> records++;
    }
  }

  /** Of the messages so far. */
  int bytes() {
    return messages.writerIndex();
  }

  /** Keeps so many spans of the messages, each a start and an end, in the order given. */
  void arrange(int[] spans, int count) {
    int inPlace = 0;
    records = 0;
    for (int i = 0; i < 2 * count; i += 2) {
      records += spans[i] < spans[i + 1] ? 1 : 0;
      inPlace = spans[i] == inPlace ? spans[i + 1] : spans[i] < spans[i + 1] ? -1 : inPlace;
    }
    if (inPlace != bytes()) {
      ByteBuf arrived = messages;
      messages = ByteBufAllocator.DEFAULT.directBuffer(arrived.writerIndex());
      for (int i = 0; i < 2 * count; i += 2) {
        messages.writeBytes(arrived, spans[i], spans[i + 1] - spans[i]);
      }
      arrived.release();
    }
  }

  /** Ends it with no progress, to be tried again. Given no reason, the partitions have moved. */
  void giveUp(@Nullable Refusal reason) {
    messages.release();
    then.accept(ScanWindow.Result.stuck(reason));
  }

  /**
   * @param read the partitions that it has looked into
   */
  void end(Outcome outcome, BitSet read, byte[] progress) {
    if (!damaged.isEmpty() && mayMend) {
      messages.release();
      mendAndStartAgain();
      return;
    }
    // The other records are still sent, and the error at the scan's end says that they are not all.
    Refusal unread = damaged.isEmpty() ? Outcomes.refusalOf(outcome) : DAMAGED_RECORD;
    Refusal failure = unread != null ? unread : results.failure();
    replicator()
        .vouch(
            read,
            moment,
            vouched -> {
              if (outcome == Outcome.STOPPED) {
                giveUp(null);
              } else if (vouched.equals(read)) {
                then.accept(new ScanWindow.Result(messages, records, progress, read, failure));
              } else {
                messages.release();
                then.accept(ScanWindow.Result.stuckBut(vouched));
              }
            });
  }

  private void mendAndStartAgain() {
    if (damaged.isEmpty()) {
      new WindowFetch(window, owner, namespace, false, then).start();
    } else {
      replicator().mend(damaged.remove(), this::mendAndStartAgain);
    }
  }
}
