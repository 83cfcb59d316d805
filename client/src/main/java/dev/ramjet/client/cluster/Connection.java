package dev.ramjet.client.cluster;

import dev.ramjet.client.cluster.Call.Failure;
import dev.ramjet.protocol.Envelope;
import dev.ramjet.protocol.Frame;
import dev.ramjet.protocol.Info;
import dev.ramjet.protocol.NodeView;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * A socket to one shard, and the calls that share it. All the calls that arrive during one turn of
 * its thread leave in one write.
 *
 * <p>A call is written only when the socket has room. So against a node that has stopped reading,
 * calls stay here, where they can time out, free their memory, and be known not to have been sent.
 */
final class Connection extends ByteToMessageDecoder {
  /** Who hears of a connection's life, on its thread. */
  interface Owner {
    void onPush(NodeView view);

    /** Takes back a call that is safe to send again. */
    void onUndelivered(Call call);

    void onClosed(Connection connection);
  }

  private static final int CHUNK_BYTES = 64 << 10;
  private static final int FEWEST_WORTH_A_WRITE = 16;
  private static final int MOST_BODY_BYTES = 128 << 20;
  private static final long PROBE_AFTER_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final long DEAD_AFTER_NANOS = TimeUnit.SECONDS.toNanos(3);

  private final Channel channel;
  private final String node;
  private final Owner owner;
  private final Inbox inbox = new Inbox();
  private final ArrayDeque<Call> unsent = new ArrayDeque<>();
  private final CallsInFlight inFlight = new CallsInFlight();
  private final Alarm alarm;
  private final Runnable flush = this::flush;
  private final Consumer<Call> queue = this::queue;
  private int usualChunkBytes;
  private long usedNanos = System.nanoTime();
  private long heardNanos = usedNanos;
  private boolean timedOutSinceHeard;
  private String whyClosed = "the node closed the connection";

  /**
   * @param node how errors name the other end
   */
  Connection(Channel channel, String node, Owner owner) {
    this.channel = channel;
    this.node = node;
    this.owner = owner;
    alarm = new Alarm(channel.eventLoop(), this::expire);
  }

  // On any thread

  /** Returns false, and leaves the call with the caller, if the connection has closed. */
  boolean send(Call call) {
    call.node = node;
    Inbox.Receipt receipt = inbox.offer(call);
    if (receipt == Inbox.Receipt.FIRST) {
      run(flush);
    }
    return receipt != Inbox.Receipt.CLOSED;
  }

  /** Closes it if it is dead, or has carried no call for so long. */
  void check(long mostIdleNanos) {
    run(() -> checkAt(System.nanoTime(), mostIdleNanos));
  }

  /** Gives up those of these calls that are safe to send elsewhere: all but writes already sent. */
  void recall(Predicate<Call> isMisplaced) {
    run(() -> handBack(isMisplaced));
  }

  /** Asks on its own thread, so that a stale answer never overrules a fresh one. */
  void setReading(BooleanSupplier wanted) {
    run(() -> channel.config().setAutoRead(wanted.getAsBoolean()));
  }

  void close() {
    run(() -> closeBecause("the client closed the connection"));
  }

  private void run(Runnable task) {
    IoThreads.run(channel.eventLoop(), task);
  }

  // On its own thread

  private void flush() {
    inbox.drainTo(queue);
    usedNanos = System.nanoTime();
    write(usedNanos);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A failed write closes the channel.
  private void write(long nowNanos) {
    while (canWrite()) {
      ByteBuf out = channel.alloc().directBuffer(usualChunkBytes);
      do {
        append(unsent.remove(), out, nowNanos);
      } while (out.writerIndex() < CHUNK_BYTES && !unsent.isEmpty() && inFlight.hasRoom());
      usualChunkBytes = Math.min(CHUNK_BYTES, Math.max(out.writerIndex(), usualChunkBytes / 2));
      channel.writeAndFlush(out, channel.voidPromise());
    }
  }

  private boolean canWrite() {
    return !unsent.isEmpty() && inFlight.hasRoom() && channel.isWritable();
  }

  private void append(Call call, ByteBuf out, long nowNanos) {
    if (call.isAbandoned()) {
      call.onFailure(Failure.ABANDONED, false);
    } else if (call.isExpiredAt(nowNanos)) {
      call.onFailure(Failure.TIMED_OUT, false);
    } else {
      inFlight.add(call);
      call.attempts++;
      int frame = Envelope.begin(out, call.id, call.bodyType(), /* more= */ false, "");
      call.writeBody(out);
      Envelope.finish(out, frame);
    }
  }

  @Override
  protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> unused) {
    heardNanos = System.nanoTime();
    timedOutSinceHeard = false;
    int untilHalf = Math.max(FEWEST_WORTH_A_WRITE, inFlight.size() / 2);
    while (in.readableBytes() >= Envelope.HEADER_BYTES) {
      int frame = in.readerIndex();
      long length = Envelope.bodyLength(in, frame);
      int body = frame + Envelope.bytesBeforeBody(in, frame);
      boolean valid = Envelope.isValid(in, frame) && length <= MOST_BODY_BYTES;
      if (valid && body + length > in.writerIndex()) {
        return;
      }
      if (!valid || !deliver(in, frame, body, (int) length)) {
        in.skipBytes(in.readableBytes());
        closeBecause("the node sent a malformed reply");
        return;
      }
      in.readerIndex(body + (int) length);
      if (--untilHalf == 0) {
        // Send what callbacks have started. Otherwise calls that once travelled together would stay
        // together, and the node and this thread would take turns at being idle.
        flush();
      }
    }
  }

  /** Returns whether the envelope made sense. */
  private boolean deliver(ByteBuf in, int frame, int body, int length) {
    long id = Envelope.id(in, frame);
    if (id == Envelope.PUSH_ID) {
      if (Envelope.bodyType(in, frame) == Frame.TYPE_INFO) {
        NodeView.parse(Info.answers(in, body, length)).ifPresent(owner::onPush);
      }
      return true;
    }
    Call call = inFlight.find(id);
    if (call == null) {
      return true; // It has timed out.
    }
    Call.Verdict verdict = call.onReply(in, body, length, Envelope.reason(in, frame));
    if (verdict == Call.Verdict.MALFORMED
        || (verdict == Call.Verdict.MORE_TO_COME && !Envelope.hasMore(in, frame))) {
      return false;
    }
    if (verdict == Call.Verdict.TRY_AGAIN) {
      inFlight.remove(id);
      owner.onUndelivered(call);
    } else if (!Envelope.hasMore(in, frame)) {
      inFlight.remove(id);
    }
    return true;
  }

  @Override
  public void channelReadComplete(ChannelHandlerContext context) throws Exception {
    super.channelReadComplete(context);
    resumeWriting();
  }

  @Override
  public void channelWritabilityChanged(ChannelHandlerContext context) {
    resumeWriting();
  }

  private void resumeWriting() {
    if (canWrite()) {
      run(flush);
    }
  }

  private void expire() {
    long nowNanos = System.nanoTime();
    List<Call> unanswered = inFlight.removeIf(call -> isOverdue(call, nowNanos));
    List<Call> neverSent = removeUnsentIf(call -> isOverdue(call, nowNanos));
    timedOutSinceHeard |= !unanswered.isEmpty();
    unanswered.forEach(call -> call.onFailure(Failure.TIMED_OUT, true));
    for (Call call : neverSent) {
      call.noteSetback("the node was not keeping up");
      call.onFailure(Failure.TIMED_OUT, false);
    }
    resumeWriting();
  }

  private List<Call> removeUnsentIf(Predicate<Call> test) {
    List<Call> removed = new ArrayList<>();
    for (int left = unsent.size(); left > 0; left--) {
      Call call = unsent.remove();
      (test.test(call) ? removed : unsent).add(call);
    }
    return removed;
  }

  private void handBack(Predicate<Call> isMisplaced) {
    inbox.drainTo(queue);
    inFlight
        .removeIf(call -> call.isRepeatable() && isMisplaced.test(call))
        .forEach(owner::onUndelivered);
    removeUnsentIf(isMisplaced).forEach(owner::onUndelivered);
    resumeWriting();
  }

  /** Sets the alarm for a call that is not. */
  private boolean isOverdue(Call call, long nowNanos) {
    if (call.isExpiredAt(nowNanos)) {
      return true;
    }
    alarm.ringBy(call.deadlineNanos);
    return false;
  }

  /** Silence alone proves nothing while every call is still within its time. */
  private void checkAt(long nowNanos, long mostIdleNanos) {
    boolean idle = inFlight.size() == 0 && unsent.isEmpty();
    if (timedOutSinceHeard && nowNanos - heardNanos >= DEAD_AFTER_NANOS) {
      closeBecause("the node fell silent");
    } else if (idle && nowNanos - usedNanos >= mostIdleNanos) {
      closeBecause("the connection was idle");
    } else if (idle && nowNanos - heardNanos >= PROBE_AFTER_NANOS) {
      queue(new Probe(nowNanos + DEAD_AFTER_NANOS - PROBE_AFTER_NANOS));
      write(nowNanos);
    }
  }

  private void queue(Call call) {
    unsent.add(call);
    alarm.ringBy(call.deadlineNanos);
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    closeBecause(Dialer.describe(cause));
  }

  @SuppressWarnings("FutureReturnValueIgnored")
  private void closeBecause(String reason) {
    if (channel.isOpen()) {
      whyClosed = reason;
      channel.close();
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) throws Exception {
    super.channelInactive(context);
    inbox.closeAndDrainTo(unsent::add);
    alarm.cancel();
    owner.onClosed(this);
    for (Call call : inFlight.removeIf(any -> true)) {
      call.noteSetback(whyClosed);
      if (call.isRepeatable()) {
        owner.onUndelivered(call);
      } else {
        call.onFailure(Failure.CONNECTION_LOST, true);
      }
    }
    while (!unsent.isEmpty()) {
      Call call = unsent.remove();
      call.noteSetback(whyClosed);
      if (!(call instanceof Probe)) {
        owner.onUndelivered(call);
      }
    }
  }
}
