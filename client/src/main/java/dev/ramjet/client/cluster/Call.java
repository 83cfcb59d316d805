package dev.ramjet.client.cluster;

import dev.ramjet.protocol.Frame;
import io.netty.buffer.ByteBuf;
import org.jspecify.annotations.Nullable;

/**
 * A request on its way. It has one holder at a time, the router or a connection, and the last of
 * them ends it: with a reply that {@link #onReply} accepts, or with {@link #onFailure}.
 */
public abstract class Call {
  /** What a call makes of a reply. */
  public enum Verdict {
    ACCEPTED,
    /** It is a part, and the reply is malformed unless another follows. */
    MORE_TO_COME,
    /** The node did not act on it, and may if it is asked again. */
    TRY_AGAIN,
    /** Nothing more on this connection can be trusted. */
    MALFORMED
  }

  /** Why a call ends with no answer. */
  public enum Failure {
    TIMED_OUT,
    CONNECTION_LOST,
    NO_SUCH_NAMESPACE,
    CLIENT_CLOSED,
    ABANDONED
  }

  final String namespace;
  final int partition;
  final long deadlineNanos;

  /** Links the calls in a connection's inbox. */
  @Nullable Call next;

  /** Until when the router holds it back. */
  long dueNanos;

  long id;
  int attempts;
  @Nullable String node;
  private @Nullable String setback;

  protected Call(String namespace, int partition, long deadlineNanos) {
    this.namespace = namespace;
    this.partition = partition;
    this.deadlineNanos = deadlineNanos;
  }

  protected int bodyType() {
    return Frame.TYPE_MESSAGE;
  }

  protected abstract void writeBody(ByteBuf out);

  /** Whether it may be sent again when nobody knows if the first one arrived. */
  protected abstract boolean isRepeatable();

  /** Whether a copy other than the primary may answer it. */
  protected boolean acceptsAnyCopy() {
    return false;
  }

  /** Whether nobody waits for it any more, so that it need not be sent. */
  protected boolean isAbandoned() {
    return false;
  }

  /**
   * Reads one envelope's body, which is valid only until this returns.
   *
   * @param reason the node's words for a refusal, or empty
   */
  protected abstract Verdict onReply(ByteBuf buffer, int offset, int length, String reason);

  /**
   * Ends it with no answer.
   *
   * @param unanswered whether a node may have received it, and acted on it
   */
  protected abstract void onFailure(Failure failure, boolean unanswered);

  /** How many times it has been sent. */
  protected final int attempts() {
    return attempts;
  }

  /** The node that it was last meant for. */
  protected final @Nullable String node() {
    return node;
  }

  /** What last kept it from an answer. */
  protected final @Nullable String setback() {
    return setback;
  }

  protected final void noteSetback(String what) {
    setback = what;
  }

  final boolean isExpiredAt(long nowNanos) {
    return nowNanos - deadlineNanos >= 0;
  }
}
