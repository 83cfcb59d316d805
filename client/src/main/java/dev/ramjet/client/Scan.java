package dev.ramjet.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ramjet.client.cluster.Cluster;
import dev.ramjet.client.cluster.Feed;
import dev.ramjet.protocol.Digest;
import dev.ramjet.protocol.Frame;
import dev.ramjet.protocol.MessageFlags;
import dev.ramjet.protocol.Partitions;
import dev.ramjet.protocol.ReplyView;
import dev.ramjet.protocol.ResultCode;
import dev.ramjet.protocol.ScanRequest;
import dev.ramjet.protocol.ScanWriter;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Spliterator;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * The source of a scan's stream. It runs on the consumer's thread, and asks one node at a time for
 * those of the cursor's partitions that the node serves. After a lost connection or a moved
 * partition it asks again from the cursor, so no record is missed or repeated.
 */
final class Scan implements Spliterator<StoredRecord> {
  /** How often a wait for a silent node looks up to see whether it is still the one to ask. */
  private static final long GLANCE_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  private final ScanSource source;
  private final ScanCursor cursor;
  private final ScanOptions options;
  private final ReplyView message = new ReplyView();
  private final long startNanos = System.nanoTime();

  /** Any thread may close the stream. */
  private final AtomicBoolean ended = new AtomicBoolean();

  private volatile @Nullable ScanReplies feed;

  /** The partitions that are done if the feed reaches its end. */
  private final BitSet asked = new BitSet();

  private ByteBuf messages = Unpooled.EMPTY_BUFFER;
  private String reason = "";
  private @Nullable String node;
  private @Nullable String setback;

  /** The time to get from a first setback to the next record. */
  private @Nullable Deadline recovery;

  private @Nullable InetSocketAddress chosen;

  /** That of the record that was read last. */
  private long indexValue;

  private int setbacks;
  private int attempts;

  private Scan(ScanSource source, ScanCursor cursor, ScanOptions options) {
    this.source = source;
    this.cursor = cursor;
    this.options = options;
  }

  static Stream<StoredRecord> stream(ScanSource source, ScanCursor cursor, ScanOptions options) {
    Scan scan = new Scan(source, cursor, options);
    return StreamSupport.stream(scan, /* parallel= */ false).onClose(() -> scan.end(null));
  }

  @Override
  public boolean tryAdvance(Consumer<? super StoredRecord> action) {
    StoredRecord record;
    try {
      record = next();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw fail(ErrorCode.INTERRUPTED, "the thread was interrupted");
    }
    if (record == null) {
      return false;
    }
    action.accept(record);
    cursor.pass(record.key().parts(), indexValue);
    return true;
  }

  private @Nullable StoredRecord next() throws InterruptedException {
    Deadline silence = null;
    while (!ended.get()) {
      if (messages.isReadable()) {
        StoredRecord record = readMessage();
        if (record != null) {
          return record;
        }
      } else if (cursor.isDone()) {
        end(null);
      } else {
        silence = silence == null ? newDeadline() : silence;
        silence = fetch(silence) ? null : silence;
      }
    }
    if (cursor.isDone()) {
      return null;
    }
    // Ending quietly would pass a part off as the whole.
    throw fail(ErrorCode.INTERRUPTED, "its stream has been closed, or has failed");
  }

  /** Returns whether a node was heard from. One that has found nothing yet sends an empty part. */
  private boolean fetch(Deadline silence) throws InterruptedException {
    ClientFuture.checkMayBlock();
    if (source.isClosed()) {
      throw fail(ErrorCode.CLIENT_CLOSED, Mishap.CLOSED.why());
    }
    ScanReplies open = feed;
    Deadline deadline = open == null && recovery != null ? recovery : silence;
    if (deadline.nanosLeft() <= 0) {
      throw fail(ErrorCode.TIMEOUT, deadline.describeMissed(setback));
    }
    if (open == null) {
      TimeUnit.NANOSECONDS.sleep(Math.min(Cluster.pauseNanos(setbacks), deadline.nanosLeft()));
      askNextNode();
      return false;
    }
    try {
      Feed.Part part = open.take(Math.min(GLANCE_NANOS, deadline.nanosLeft()));
      if (part != null) {
        messages = Ops.view(part.messages());
        reason = part.reason();
        return true;
      } else if (asked.stream().anyMatch(this::hasMoved)) {
        startOver("its partitions moved");
      }
    } catch (IOException e) {
      startOver(String.valueOf(e.getMessage()));
    } finally {
      node = open.node();
    }
    return false;
  }

  private boolean hasMoved(int partition) {
    InetSocketAddress owner = source.ownerOf(cursor.query().namespace, partition);
    return owner != null && !owner.equals(chosen);
  }

  private void askNextNode() {
    String namespace = cursor.query().namespace;
    if (source.lacks(namespace)) {
      throw fail(ErrorCode.NO_SUCH_NAMESPACE, source.describeNoSuchNamespace());
    }
    List<ScanRequest.Partition> remaining = cursor.remaining();
    List<ScanRequest.Partition> served = new ArrayList<>();
    chosen = null;
    for (ScanRequest.Partition partition : remaining) {
      InetSocketAddress owner = source.ownerOf(namespace, partition.id());
      chosen = chosen == null ? owner : chosen;
      if (owner != null && owner.equals(chosen)) {
        served.add(partition);
      }
    }
    if (chosen == null) {
      startOver(source.describeUnreachable(remaining.get(0).id()));
      return;
    }
    asked.clear();
    served.forEach(partition -> asked.set(partition.id()));
    attempts++;
    feed = source.ask(chosen, Frame.TYPE_MESSAGE, request(served));
  }

  private byte[] request(List<ScanRequest.Partition> partitions) {
    ByteBuf out = Ops.newBuffer(0);
    Ops bins = options.selection.bins;
    ScanWriter.reading(
            out,
            cursor.query().namespace.getBytes(UTF_8),
            cursor.query().set.getBytes(UTF_8),
            options.selection.flags & MessageFlags.NO_BIN_DATA)
        .where(cursor.query().range)
        .filter(options.selection.packedFilter())
        .rate(options.recordsPerSecond)
        .partitions(partitions)
        .finish(bins.count());
    bins.writeTo(out);
    return ByteBufUtil.getBytes(out);
  }

  /** Null if the message is not a record. */
  private @Nullable StoredRecord readMessage() {
    if (!message.parse(messages, messages.readerIndex(), messages.writerIndex())) {
      throw fail(ErrorCode.SERVER_ERROR, "the node sent a malformed reply");
    }
    messages.readerIndex(message.end());
    int result = message.result();
    Digest digest = message.digest();
    if (digest != null) {
      setbacks = 0;
      setback = null;
      recovery = null;
      indexValue = message.indexValue();
      return new StoredRecord(
          Key.ofScanned(cursor.query().namespace, message, digest), message, List.of());
    }
    if (message.has(MessageFlags.PARTITION_DONE)) {
      if (result != ResultCode.OK.code()) {
        asked.clear(Partitions.of(message.generation()));
        noteSetback("partition " + message.generation() + " is unavailable");
      }
    } else if (result == ResultCode.OK.code()) {
      cursor.finish(asked);
      closeFeed();
    } else if (ErrorCode.isPassingForAScan(result)) {
      startOver(ErrorCode.describe(result, reason));
    } else {
      throw fail(ErrorCode.ofResult(result), ErrorCode.describe(result, reason));
    }
    return null;
  }

  private void startOver(String why) {
    noteSetback(why);
    messages = Unpooled.EMPTY_BUFFER;
    closeFeed();
  }

  private void noteSetback(String why) {
    setback = why;
    setbacks++;
    recovery = recovery == null ? newDeadline() : recovery;
  }

  private Deadline newDeadline() {
    return new Deadline(System.nanoTime(), options.timeout);
  }

  private void closeFeed() {
    ScanReplies open = feed;
    feed = null;
    if (open != null) {
      open.close();
    }
  }

  private RamjetException fail(ErrorCode code, String why) {
    RamjetException error =
        RamjetException.of("scan of " + cursor.query(), null, node, code, why, false);
    end(error);
    return error;
  }

  private void end(@Nullable RamjetException error) {
    boolean first = !ended.getAndSet(true);
    closeFeed();
    if (first) {
      source.onEnd(cursor.query().namespace, node, startNanos, attempts, error);
    }
  }

  /** The cursor needs the records of a partition to be handed on in order. */
  @Override
  public @Nullable Spliterator<StoredRecord> trySplit() {
    return null;
  }

  @Override
  public long estimateSize() {
    return Long.MAX_VALUE;
  }

  @Override
  public int characteristics() {
    return NONNULL;
  }
}
