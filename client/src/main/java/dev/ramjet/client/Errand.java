package dev.ramjet.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ramjet.client.cluster.Feed;
import dev.ramjet.protocol.Frame;
import dev.ramjet.protocol.Info;
import dev.ramjet.protocol.Partitions;
import dev.ramjet.protocol.ReplyView;
import dev.ramjet.protocol.ResultCode;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedSet;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One call that has to reach particular nodes, such as each that runs a job. Each question has a
 * connection of its own, so one that takes long holds up no other call. It blocks its thread.
 */
final class Errand {
  private static final long MOST_POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  private final ScanSource source;
  private final String subject;
  private final Deadline deadline;
  private @Nullable String node;
  private int pauses;

  /** Whether a change may have reached a node. */
  private boolean inDoubt;

  /**
   * @param subject what an error calls it
   */
  Errand(ScanSource source, String subject, Duration timeout) {
    ClientFuture.checkMayBlock();
    this.source = source;
    this.subject = subject;
    deadline = new Deadline(System.nanoTime(), Checks.timeout(timeout));
  }

  /** Waits until each partition of a namespace has a primary in reach, and returns those nodes. */
  List<InetSocketAddress> primariesOf(String namespace) {
    while (true) {
      List<@Nullable InetSocketAddress> owners = ownersOf(namespace);
      int orphan = owners.indexOf(null);
      if (orphan < 0) {
        return owners.stream().distinct().map(Objects::requireNonNull).toList();
      }
      pause(source.describeUnreachable(orphan));
    }
  }

  private List<@Nullable InetSocketAddress> ownersOf(String namespace) {
    if (source.lacks(namespace)) {
      throw fail(ErrorCode.NO_SUCH_NAMESPACE, source.describeNoSuchNamespace());
    }
    List<@Nullable InetSocketAddress> owners = new ArrayList<>();
    for (int partition = 0; partition < Partitions.COUNT; partition++) {
      owners.add(source.ownerOf(namespace, partition));
    }
    return owners;
  }

  /** Waits until a node is in reach, and returns the cluster's namespaces. */
  SortedSet<String> namespaces() {
    while (true) {
      SortedSet<String> names = source.namespaces();
      if (!names.isEmpty()) {
        return names;
      }
      pause(source.describeUnreachable(0));
    }
  }

  /**
   * Gives a command that does no harm if it is repeated to nodes of a namespace, until one answers.
   */
  String askAny(String namespace, String command, boolean changes) {
    String setback = null;
    for (int tries = 0; ; tries++) {
      List<InetSocketAddress> nodes =
          ownersOf(namespace).stream()
              .filter(Objects::nonNull)
              .distinct()
              .map(Objects::requireNonNull)
              .toList();
      try {
        if (!nodes.isEmpty()) {
          boolean wasInDoubt = inDoubt;
          inDoubt = changes;
          String answer = info(nodes.get(tries % nodes.size()), command);
          Optional<InfoText.Refused> refusal = InfoText.Refused.in(answer);
          if (refusal.filter(no -> no.code() == ErrorCode.TIMEOUT).isEmpty()) {
            inDoubt = wasInDoubt;
            return accepted(answer);
          }
          setback = refusal.orElseThrow().why();
        }
      } catch (IOException e) {
        setback = e.getMessage();
      }
      pause(setback == null ? source.describeUnreachable(0) : setback);
    }
  }

  /** One node's answer. Empty if the node says that it has no such thing. */
  Optional<String> ask(InetSocketAddress address, String command, ResultCode absent) {
    try {
      String answer = info(address, command);
      boolean isAbsent =
          InfoText.Refused.in(answer).filter(no -> no.result() == absent.code()).isPresent();
      return isAbsent ? Optional.empty() : Optional.of(accepted(answer));
    } catch (IOException e) {
      throw fail(ErrorCode.CONNECTION, String.valueOf(e.getMessage()));
    }
  }

  private String accepted(String answer) {
    InfoText.Refused refusal = InfoText.Refused.in(answer).orElse(null);
    if (refusal != null) {
      throw fail(refusal.code(), ErrorCode.describe(refusal.result(), refusal.why()));
    }
    return answer;
  }

  private String info(InetSocketAddress address, String command) throws IOException {
    ByteBuf out = Ops.newBuffer(0);
    Info.writeCommand(out, command);
    Feed.Part reply = exchange(address, Frame.TYPE_INFO, ByteBufUtil.getBytes(out));
    return InfoText.answerIn(new String(reply.messages(), UTF_8));
  }

  /**
   * Sends each node a write, once. After the first has it, any failure leaves the whole in doubt.
   */
  void order(List<InetSocketAddress> nodes, byte[] message) {
    for (InetSocketAddress address : nodes) {
      boolean wasInDoubt = inDoubt;
      inDoubt = true;
      try {
        Feed.Part part = exchange(address, Frame.TYPE_MESSAGE, message);
        ReplyView reply = new ReplyView();
        if (!reply.parse(Ops.view(part.messages()), 0, part.messages().length)) {
          throw fail(ErrorCode.SERVER_ERROR, "the node sent a malformed reply");
        } else if (reply.result() != ResultCode.OK.code()) {
          inDoubt = wasInDoubt || reply.result() == ResultCode.TIMEOUT.code();
          throw fail(
              ErrorCode.ofResult(reply.result()),
              ErrorCode.describe(reply.result(), part.reason()));
        }
      } catch (IOException e) {
        throw fail(ErrorCode.CONNECTION, String.valueOf(e.getMessage()));
      }
    }
  }

  private Feed.Part exchange(InetSocketAddress address, int bodyType, byte[] body)
      throws IOException {
    checkOpen();
    ScanReplies replies = source.ask(address, bodyType, body);
    try {
      Feed.Part part = replies.take(deadline.nanosLeft());
      node = replies.node();
      if (part == null) {
        throw fail(ErrorCode.TIMEOUT, deadline.describeMissed("the node did not answer"));
      }
      return part;
    } catch (InterruptedException e) {
      throw interrupted();
    } finally {
      node = replies.node();
      replies.close();
    }
  }

  /** Waits a little longer each time, and fails for this reason if the time has run out. */
  void pause(String setback) {
    checkOpen();
    long nanos = Math.min(MOST_POLL_NANOS, TimeUnit.MILLISECONDS.toNanos(10) * ++pauses);
    if (deadline.nanosLeft() <= nanos) {
      throw fail(ErrorCode.TIMEOUT, deadline.describeMissed(setback));
    }
    try {
      TimeUnit.NANOSECONDS.sleep(nanos);
    } catch (InterruptedException e) {
      throw interrupted();
    }
  }

  private void checkOpen() {
    if (source.isClosed()) {
      throw fail(ErrorCode.CLIENT_CLOSED, Mishap.CLOSED.why());
    }
  }

  private RamjetException interrupted() {
    Thread.currentThread().interrupt();
    return fail(ErrorCode.INTERRUPTED, "the thread was interrupted");
  }

  RamjetException fail(ErrorCode code, String why) {
    return RamjetException.of(subject, null, node, code, why, inDoubt);
  }
}
