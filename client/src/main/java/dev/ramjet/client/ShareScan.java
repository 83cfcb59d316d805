package dev.ramjet.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ramjet.client.cluster.Call;
import dev.ramjet.client.cluster.Share;
import dev.ramjet.protocol.Digest;
import dev.ramjet.protocol.KeyRange;
import dev.ramjet.protocol.MessageFlags;
import dev.ramjet.protocol.ReplyView;
import dev.ramjet.protocol.ResultCode;
import dev.ramjet.protocol.ScanWriter;
import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * What one round of an {@link OrderedScan} asks of one node, and the records that came. Any node
 * can answer it, so it is rerouted like a read of one of its partitions.
 */
final class ShareScan extends Call {
  private final Session session;
  private final OrderedSet<?> range;
  private final Share share;
  private final int limit;
  private final ReadOptions options;
  private final Deadline deadline;
  private final Future<?> whole;
  private final Runnable onEnd;

  private final List<StoredRecord> records = new ArrayList<>();
  private int taken;
  private byte @Nullable [] nextKey;
  private @Nullable String passingRefusal;
  private @Nullable Mishap mishap;

  /**
   * @param setback why the round before it fell short
   */
  ShareScan(
      Session session,
      OrderedSet<?> range,
      Share share,
      int limit,
      ReadOptions options,
      Deadline deadline,
      Future<?> whole,
      @Nullable String setback,
      Runnable onEnd) {
    super(range.namespace, share.anyPartition(), deadline.endNanos());
    this.session = session;
    this.range = range;
    this.share = share;
    this.limit = limit;
    this.options = options;
    this.deadline = deadline;
    this.whole = whole;
    this.onEnd = onEnd;
    if (setback != null) {
      noteSetback(setback);
    }
  }

  @Override
  protected void writeBody(ByteBuf out) {
    records.clear(); // A lost connection may have brought a part of them.
    ScanWriter.reading(
            out,
            range.namespace.getBytes(UTF_8),
            range.set.getBytes(UTF_8),
            options.flags & MessageFlags.NO_BIN_DATA)
        .keys(new KeyRange(share.partitions(), range.from, range.includesFrom, range.below))
        .limit(limit)
        .filter(options.packedFilter())
        .finish(options.bins.count());
    options.bins.writeTo(out);
  }

  @Override
  protected boolean isRepeatable() {
    return true;
  }

  @Override
  protected boolean isAbandoned() {
    return whole.isDone();
  }

  @Override
  protected Verdict onReply(ByteBuf buffer, int offset, int length, String reason) {
    ReplyView message = new ReplyView();
    for (int at = offset; at < offset + length; at = message.end()) {
      if (!message.parse(buffer, at, offset + length)) {
        return Verdict.MALFORMED;
      }
      Digest digest = message.digest();
      if (digest == null) {
        end(message.result(), reason);
        return Verdict.ACCEPTED;
      }
      Key key = Key.ofScanned(range.namespace, message, digest);
      if (!key.hasUserKey()) {
        return Verdict.MALFORMED;
      }
      records.add(new StoredRecord(key.alwaysStored(), message, List.of()));
    }
    return Verdict.MORE_TO_COME;
  }

  private void end(int result, String reason) {
    if (ErrorCode.isPassingForAScan(result)) {
      passingRefusal = ErrorCode.describe(result, reason);
    } else if (result != ResultCode.OK.code()) {
      mishap = new Mishap(ErrorCode.ofResult(result), ErrorCode.describe(result, reason));
    }
    onEnd.run();
  }

  @Override
  protected void onFailure(Failure failure, boolean unanswered) {
    mishap = Mishap.of(failure, unanswered, setback(), deadline, session);
    onEnd.run();
  }

  // Once it has ended

  @Nullable String lastNode() {
    return node();
  }

  /** Why the whole scan fails. */
  @Nullable Mishap mishap() {
    return mishap;
  }

  /** Why it ended early, if asking again may help. */
  @Nullable String passingRefusal() {
    return passingRefusal;
  }

  /** Whether the range has nothing more in these partitions than what came. */
  boolean isExhausted() {
    return passingRefusal == null && records.size() < limit;
  }

  boolean hasNext() {
    return taken < records.size();
  }

  StoredRecord next() {
    nextKey = null;
    return records.get(taken++);
  }

  boolean isBefore(ShareScan other) {
    return Arrays.compareUnsigned(nextKey(), other.nextKey()) < 0;
  }

  private byte[] nextKey() {
    if (nextKey == null) {
      nextKey = KeyRange.sortable(records.get(taken).key().typedUserKey());
    }
    return nextKey;
  }
}
