package dev.ramjet.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ramjet.client.cluster.Call;
import dev.ramjet.protocol.Frame;
import dev.ramjet.protocol.Info;
import io.netty.buffer.ByteBuf;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Empties a set or a namespace. Any node does that for the whole cluster. Like a write it is never
 * sent twice, since the second would also delete what was written in between.
 */
final class Truncation extends Call implements Task<Boolean> {

  private final Session session;
  private final String namespace;
  private final String subject;
  private final String command;
  private final Deadline deadline;
  private final ClientFuture<Boolean> future = new ClientFuture<>();

  /** A null set stands for all. */
  private Truncation(Session session, String namespace, @Nullable String set, Deadline deadline) {
    super(namespace, /* partition= */ 0, deadline.endNanos());
    this.session = session;
    this.namespace = namespace;
    this.deadline = deadline;
    subject = "truncation of " + Checks.printable(set == null ? namespace : namespace + "/" + set);
    command =
        set == null
            ? "truncate-namespace:namespace=" + namespace
            : "truncate:namespace=" + namespace + ";set=" + set;
  }

  static Truncation ofSet(Session session, String namespace, String set, Duration timeout) {
    if (Checks.setName(set).length == 0 || set.contains(";") || set.contains("\n")) {
      throw new IllegalArgumentException(
          "the protocol cannot name a set to truncate that is empty or holds ; or a line break,"
              + " such as %s; scan it and delete its records".formatted(Checks.quote(set)));
    }
    return new Truncation(session, namespace, set, session.deadline(Checks.timeout(timeout)));
  }

  /** The name needs no check: a call is sent only if the cluster has just such a namespace. */
  static Truncation ofNamespace(Session session, String namespace, Duration timeout) {
    return new Truncation(session, namespace, null, session.deadline(Checks.timeout(timeout)));
  }

  @Override
  public CompletableFuture<Boolean> start() {
    session.cluster.send(this);
    return future;
  }

  @Override
  public RamjetException interruption(boolean begun) {
    return RamjetException.of(
        subject, null, null, ErrorCode.INTERRUPTED, "the thread was interrupted", begun);
  }

  @Override
  protected int bodyType() {
    return Frame.TYPE_INFO;
  }

  @Override
  protected void writeBody(ByteBuf out) {
    Info.writeCommand(out, command);
  }

  @Override
  protected boolean isRepeatable() {
    return false;
  }

  @Override
  protected boolean isAbandoned() {
    return future.isDone();
  }

  @Override
  protected Verdict onReply(ByteBuf buffer, int offset, int length, String reason) {
    String answer = InfoText.answerIn(buffer.toString(offset, length, UTF_8));
    InfoText.Refused refusal = InfoText.Refused.in(answer).orElse(null);
    if (answer.equals("ok")) {
      end(null);
    } else if (refusal != null) {
      fail(refusal.code(), refusal.why(), refusal.code() == ErrorCode.TIMEOUT);
    } else {
      return Verdict.MALFORMED;
    }
    return Verdict.ACCEPTED;
  }

  @Override
  protected void onFailure(Failure failure, boolean unanswered) {
    Mishap mishap = Mishap.of(failure, unanswered, setback(), deadline, session);
    fail(mishap.code(), mishap.why(), unanswered);
  }

  private void fail(ErrorCode code, String why, boolean inDoubt) {
    end(RamjetException.of(subject, null, node(), code, why, inDoubt));
  }

  private void end(@Nullable RamjetException error) {
    session.observe("truncate", namespace, node(), deadline.startNanos(), attempts(), error);
    if (error == null) {
      future.complete(true);
    } else {
      future.completeExceptionally(error);
    }
  }
}
