package dev.ramjet.server.transfer;

import static java.util.Objects.requireNonNull;

import dev.ramjet.cluster.stream.Version;
import dev.ramjet.protocol.Partitions;
import dev.ramjet.storage.StoreShard;
import dev.ramjet.storage.access.ExportSink;
import dev.ramjet.storage.access.LogExport;
import dev.ramjet.storage.access.LogWalk;
import dev.ramjet.storage.access.Outcome;
import dev.ramjet.storage.format.Digest;
import dev.ramjet.storage.format.Label;
import dev.ramjet.storage.format.Stamp;
import dev.ramjet.storage.format.StoredRecord;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.agrona.CloseHelper;
import org.agrona.DirectBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Answers one export, on its lane's shard.
 *
 * <p>The log shows writes that may yet be undone, and hides the versions that they replace. So a
 * partition is kept only if the lane has been its primary throughout and can vouch for it at the
 * end. It is stale if the log may lack a delete that came after its mark, as for a replica that has
 * been away for too long.
 */
public final class Exporter implements ExportSink {
  /** Takes each reply, and releases it. */
  public interface Listener {
    /** Unless it is the last, {@link Exporter#next} or {@link Exporter#close} must follow. */
    void onReply(ByteBuf reply, boolean isLast);
  }

  private static final int USUAL_REPLY_BYTES = 3 << 19;

  private final Primacy primacy;
  private final StoreShard store;
  private final TransferRequest.Export request;
  private final Listener listener;
  private final Consumer<Outcome> onFailure;
  private final Version scratch = new Version();
  private final BitSet stale = new BitSet();
  private final List<Digest> lost = new ArrayList<>();

  /** Of the partitions that are kept. */
  private final @Nullable Stamp[] marks = new Stamp[Partitions.COUNT];

  private Cursor cursor;
  private @Nullable LogExport export;
  private boolean mustGiveWay;
  private ByteBuf records = Unpooled.EMPTY_BUFFER;
  private ByteBuf deletes = Unpooled.EMPTY_BUFFER;
  private int recordCount;

  /**
   * @param onFailure hears why it has ended before its last reply
   */
  public Exporter(
      Primacy primacy,
      TransferRequest.Export request,
      Listener listener,
      Consumer<Outcome> onFailure) {
    this.onFailure = onFailure;
    this.primacy = primacy;
    this.request = request;
    this.listener = listener;
    store = primacy.replicator().store();
    if (request.pause().isPositive()) {
      primacy.replicator().pauseWrites(request.pause());
    }
    cursor =
        Objects.requireNonNullElse(
            request.resumes(), new Cursor(store.stamps().now(), LogWalk.Position.START));
    request
        .after()
        .groups()
        .forEach((mark, group) -> group.stream().forEach(partition -> marks[partition] = mark));
  }

  /** Starts on the next reply. */
  public void next() {
    records = TransferCodec.beginBatch(ByteBufAllocator.DEFAULT.directBuffer(USUAL_REPLY_BYTES));
    deletes = ByteBufAllocator.DEFAULT.directBuffer();
    recordCount = 0;
    lost.clear();
    if (export == null) {
      review(this::begin);
    } else {
      export.next();
    }
  }

  private void begin() {
    Optional<Stamp> earliest = Arrays.stream(marks).filter(Objects::nonNull).reduce(Stamp::earlier);
    if (earliest.isEmpty()) {
      reply(true);
    } else {
      export =
          store.export(
              earliest.get(), cursor.upTo(), request.deletesOnly(), cursor.position(), this);
      export.next();
    }
  }

  /** Gives up the partitions that it cannot vouch for, and those that are stale. */
  private void review(Runnable then) {
    primacy.vouch(
        kept(),
        cursor.upTo(),
        served -> {
          Stamp floor = store.floor();
          for (int partition = 0; partition < marks.length; partition++) {
            Stamp mark = marks[partition];
            if (mark == null || !served.get(partition)) {
              marks[partition] = null;
            } else if (hasRecords(partition)
                && (floor.isAfter(mark) || !primacy.descendsFrom(partition, mark))) {
              giveUpAsStale(partition);
            }
          }
          then.run();
        });
  }

  private void giveUpAsStale(int partition) {
    marks[partition] = null;
    stale.set(partition);
  }

  private BitSet kept() {
    BitSet kept = new BitSet(marks.length);
    for (int partition = 0; partition < marks.length; partition++) {
      kept.set(partition, marks[partition] != null);
    }
    return kept;
  }

  /** Whether the tool's copy may have something to delete. */
  private boolean hasRecords(int partition) {
    return marks[partition] != null && !Stamp.NONE.equals(marks[partition]);
  }

  private static int partitionOf(Digest key) {
    return key.partition(Partitions.COUNT);
  }

  @Override
  public boolean wants(Label label) {
    Stamp mark = marks[partitionOf(label.digest())];
    return mark != null
        && label.isAfter(mark)
        && (!request.deletesOnly() || label.kind().deletes());
  }

  @Override
  public void onRecord(StoredRecord current) {
    scratch.of(current, current.body()).write(records);
    recordCount++;
  }

  @Override
  public void onDelete(Digest key) {
    if (hasRecords(partitionOf(key))) {
      scratch.ofTombstone(key, Stamp.NONE).write(deletes);
    }
  }

  @Override
  public void onTruncation(Label label) {
    int partition = partitionOf(label.digest());
    if (hasRecords(partition) && label.has(Label.DROP)) {
      giveUpAsStale(partition); // This copy was made whole later, so it lacks the deletes before.
    } else if (hasRecords(partition)) {
      DirectBuffer set = label.has(Label.ALL_SETS) ? null : label.set();
      scratch.ofTruncation(partition, set, Stamp.NONE).write(deletes);
    }
  }

  @Override
  public void mend(Digest key, Runnable then) {
    primacy.replicator().mend(key, then);
  }

  @Override
  public void onLost(Digest key, Outcome outcome) {
    // This node is about to give way to a copy that can read it, so the tool should ask again.
    mustGiveWay |= outcome == Outcome.UNREADABLE && primacy.hasOtherCopy(partitionOf(key));
    lost.add(key);
    onDelete(key); // An older version must not stand in for it.
  }

  @Override
  public void onBatchEnd(Outcome outcome, boolean finished) {
    cursor = new Cursor(cursor.upTo(), requireNonNull(export).position());
    if (outcome != Outcome.OK || mustGiveWay) {
      records.release();
      deletes.release();
      close();
      boolean othersMayServe =
          mustGiveWay
              || (outcome == Outcome.UNREADABLE && kept().stream().anyMatch(primacy::hasOtherCopy));
      onFailure.accept(othersMayServe ? Outcome.STOPPED : outcome);
    } else if (finished) {
      review(() -> reply(true));
    } else {
      reply(false);
    }
  }

  private void reply(boolean isLast) {
    ByteBuf reply =
        TransferCodec.finish(
            new Batch(records, recordCount, deletes, lost, kept(), stale, cursor, isLast));
    deletes.release();
    if (isLast) {
      close();
    }
    listener.onReply(reply, isLast);
  }

  /** Ends it between two replies. */
  public void close() {
    CloseHelper.close(export);
  }
}
