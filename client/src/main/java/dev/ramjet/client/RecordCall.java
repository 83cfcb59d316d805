package dev.ramjet.client;

import dev.ramjet.client.cluster.Call;
import dev.ramjet.protocol.ReplyView;
import dev.ramjet.protocol.ResultCode;
import io.netty.buffer.ByteBuf;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** One {@link Command}, from its start to its future's end. It decides what may be tried again. */
final class RecordCall<T> extends Call implements Task<T> {
  /** A node refuses a larger message, and takes one of twice the size for garbage. */
  private static final int MOST_OPS_BYTES = 64 << 20;

  private final Session session;
  private final Command command;
  private final Meaning<T> meaning;
  private final Deadline deadline;
  private final ClientFuture<T> future = new ClientFuture<>();

  /** The future of the batch or update that this is a part of. */
  private final @Nullable Future<?> whole;

  private long pauseNanos;

  /** A batch's keys share the batch's place among the pending calls. */
  private boolean needsPlace;

  RecordCall(
      Session session,
      Command command,
      Meaning<T> meaning,
      Deadline deadline,
      @Nullable Future<?> whole,
      boolean needsPlace) {
    super(command.key().namespace(), command.key().partition(), deadline.endNanos());
    this.session = session;
    this.command = command;
    this.meaning = meaning;
    this.deadline = deadline;
    this.whole = whole;
    this.needsPlace = needsPlace;
  }

  /** Makes it wait before it is sent, for a reason that a timeout will give. */
  RecordCall<T> after(long nanos, String reason) {
    pauseNanos = nanos;
    noteSetback(reason);
    return this;
  }

  @Override
  public CompletableFuture<T> start() {
    ErrorCode refusal = needsPlace ? session.enter() : null;
    if (refusal != null) {
      return refuse(refusal);
    }
    if (command.ops().length() > MOST_OPS_BYTES) {
      fail(ErrorCode.RECORD_TOO_BIG, "it is " + command.ops().length() + " bytes", false);
    } else if (pauseNanos == 0) {
      session.cluster.send(this);
    } else {
      session.cluster.sendAfter(this, pauseNanos);
    }
    return future;
  }

  /** Ends a call that the session gave no place. */
  CompletableFuture<T> refuse(ErrorCode code) {
    needsPlace = false;
    fail(code, session.explain(code), false);
    return future;
  }

  @Override
  public RamjetException interruption(boolean begun) {
    return command.failure(null, ErrorCode.INTERRUPTED, "the thread was interrupted", begun);
  }

  @Override
  protected void writeBody(ByteBuf out) {
    command.writeTo(out);
  }

  @Override
  protected boolean isRepeatable() {
    return !command.writes();
  }

  @Override
  protected boolean acceptsAnyCopy() {
    return command.acceptsAnyCopy();
  }

  @Override
  protected boolean isAbandoned() {
    return future.isDone() || (whole != null && whole.isDone());
  }

  @Override
  protected Verdict onReply(ByteBuf buffer, int offset, int length, String reason) {
    ReplyView reply = new ReplyView();
    if (!reply.parse(buffer, offset, offset + length)) {
      return Verdict.MALFORMED;
    }
    int result = reply.result();
    if (result != ResultCode.OK.code()) {
      return onRefusal(result, reason);
    }
    T value;
    try {
      value = meaning.ofSuccess().apply(new StoredRecord(command.key(), reply, command.answered()));
    } catch (RamjetException lacksWhatWasAsked) {
      return Verdict.MALFORMED;
    } catch (ClassCastException ofAnotherType) {
      end(null);
      future.completeExceptionally(ofAnotherType);
      return Verdict.ACCEPTED;
    }
    succeed(value);
    return Verdict.ACCEPTED;
  }

  private Verdict onRefusal(int result, String reason) {
    T answer = meaning.ofRefusal(result);
    if (answer != null) {
      succeed(answer);
      return Verdict.ACCEPTED;
    }
    ErrorCode code = ErrorCode.ofResult(result);
    String why = ErrorCode.describe(result, reason);
    boolean nodeGaveUp = code == ErrorCode.TIMEOUT;
    if (ErrorCode.isPassing(result) || (nodeGaveUp && isRepeatable())) {
      noteSetback(why);
      return Verdict.TRY_AGAIN;
    }
    fail(code, why, nodeGaveUp);
    return Verdict.ACCEPTED;
  }

  @Override
  protected void onFailure(Failure failure, boolean unanswered) {
    Mishap mishap = Mishap.of(failure, unanswered, setback(), deadline, session);
    fail(mishap.code(), mishap.why(), unanswered);
  }

  private void succeed(T value) {
    end(null);
    future.complete(value);
  }

  private void fail(ErrorCode code, String why, boolean unanswered) {
    RamjetException error = command.failure(node(), code, why, unanswered);
    end(error);
    future.completeExceptionally(error);
  }

  private void end(@Nullable RamjetException error) {
    if (needsPlace) {
      session.leave();
    }
    session.observe(
        command.name(),
        command.key().namespace(),
        node(),
        deadline.startNanos(),
        attempts(),
        error);
  }
}
