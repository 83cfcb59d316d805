package dev.ramjet.server.command;

import static dev.ramjet.storage.support.Invariant.invariant;
import static java.util.Objects.requireNonNull;

import dev.ramjet.protocol.AdminMessage;
import dev.ramjet.protocol.BatchCursor;
import dev.ramjet.protocol.Frame;
import dev.ramjet.protocol.Info;
import dev.ramjet.protocol.NodeView;
import dev.ramjet.protocol.Refusal;
import dev.ramjet.protocol.Request;
import dev.ramjet.protocol.ResultCode;
import dev.ramjet.server.relay.Relays;
import dev.ramjet.server.transfer.TransferCodec;
import dev.ramjet.server.users.Session;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Turns one connection's frames into calls, and starts them. A batch becomes a call for each row,
 * made as the connection has room for them, so a batch of any length holds little memory.
 */
public final class Dispatcher {
  /** Room for a batch of several of the largest records. */
  public static final int MAX_MESSAGE_BYTES = 64 << 20;

  private static final int MAX_OTHER_FRAME_BYTES = 16 << 10;

  private static final Refusal TOO_LONG =
      new Refusal(ResultCode.RECORD_TOO_BIG, "it is longer than 64 MiB; split the batch");
  private static final Refusal BADLY_COMPRESSED =
      Refusal.invalid("it does not inflate to one message of the size that it gives");

  private final Caller caller;
  private final Workbench home;
  private final Consumer<Call> queue;
  private final BatchCursor rows = new BatchCursor();

  /** What the batch's rows point into, until the last has been made. */
  private @Nullable Runnable releaseBatch;

  /**
   * @param queue takes each call in the order of the requests
   */
  public Dispatcher(Caller caller, Consumer<Call> queue) {
    this.caller = caller;
    this.queue = queue;
    home = caller.home();
  }

  /** The longest body of a frame that is worth receiving, or -1 if its type is not one of ours. */
  public int mostBodyBytes(int frameType) {
    int mostBytes = mostBodyBytesOfUser(frameType);
    return caller.session().isAdmitted() ? mostBytes : Math.min(mostBytes, MAX_OTHER_FRAME_BYTES);
  }

  private int mostBodyBytesOfUser(int frameType) {
    return switch (frameType) {
      case Relays.TYPE_SCAN_WINDOW, Relays.TYPE_TRUNCATION, Relays.TYPE_PING ->
          caller.isPeer() ? MAX_MESSAGE_BYTES : -1;
      case Frame.TYPE_MESSAGE, Frame.TYPE_COMPRESSED_MESSAGE -> MAX_MESSAGE_BYTES;
      case TransferCodec.FRAME_TYPE -> TransferCodec.MAX_FRAME_BYTES;
      case Frame.TYPE_INFO, Frame.TYPE_ADMIN -> MAX_OTHER_FRAME_BYTES;
      default -> -1;
    };
  }

  /** Starts a frame's request, copying what it needs. Returns how much work that was, in bytes. */
  public int onFrame(int type, ByteBuf buffer, int offset, int length) {

    switch (type) {
      case Frame.TYPE_MESSAGE -> onMessage(buffer, offset, length);
      case Frame.TYPE_INFO ->
          queue.accept(new InfoCall(caller, Info.commands(buffer, offset, length)));
      case Frame.TYPE_ADMIN -> queue.accept(new AdminCall(caller, buffer.slice(offset, length)));
      case TransferCodec.FRAME_TYPE ->
          queue.accept(new TransferCall(caller, buffer.slice(offset, length)));
      default -> {
        invariant(caller.isPeer(), "a client's frame has a type that only nodes send");
        queue.accept(new PeerCall(caller, type, buffer.slice(offset, length)));
      }
    }
    return length;
  }

  /** A call that tells the client who holds which partitions at the time that it is advanced. */
  public Call newPush() {
    return new InfoCall(caller, NodeView.COMMANDS);
  }

  /** Answers a frame whose body was not kept. */
  public void onSkippedFrame(int type) {
    ByteBuf body = Unpooled.buffer();
    switch (type) {
      case Frame.TYPE_MESSAGE, Frame.TYPE_COMPRESSED_MESSAGE ->
          refuse(caller.session().isAdmitted() ? TOO_LONG : Session.NOT_SIGNED_IN);
      case TransferCodec.FRAME_TYPE -> {
        TransferCodec.write(body, Refusal.invalid("the request is over 16 MiB"));
        answer(type, body);
      }
      case Frame.TYPE_ADMIN -> {
        AdminMessage.reply(ResultCode.BAD_FIELD).write(body);
        answer(type, body);
      }
      default -> {
        Info.writeAnswer(body, "", Info.error(ResultCode.PARAMETER, "the request is over 16 KiB"));
        answer(type, body);
      }
    }
  }

  public void onMalformedCompression() {
    refuse(BADLY_COMPRESSED);
  }

  private void onMessage(ByteBuf buffer, int offset, int length) {
    if (!caller.session().isAdmitted()) {
      refuse(Session.NOT_SIGNED_IN);
      return;
    }
    RecordCall call = home.takeCall();
    Refusal refusal = call.parse(caller, buffer, offset, length);
    Request request = call.request();
    if (refusal == null && request.kind() != Request.Kind.BATCH) {
      refusal = caller.session().admit(request);
    }
    if (refusal == null && request.kind() != Request.Kind.RECORD) {
      refusal = home.evaluator().checkFilter(request);
    }
    switch (request.kind()) {
      case RECORD -> {
        call.start(caller, refusal);
        queue.accept(call);
      }
      case BATCH -> {
        refusal = refusal != null ? refusal : rows.open(request);
        if (refusal == null) {
          releaseBatch = call::discard;
        } else {
          refuse(refusal);
          call.discard();
        }
      }
      case SCAN -> {
        refusal = refusal != null ? refusal : Scans.start(caller, request, queue);
        if (refusal != null) {
          refuse(refusal);
        }
        call.discard();
      }
    }
  }

  public boolean isInBatch() {
    return releaseBatch != null;
  }

  /** Starts the batch's next row, or ends the batch. Returns how much work that was, in bytes. */
  public int continueBatch() {
    if (rows.hasNext() && !caller.isClosed()) {
      RecordCall call = home.takeCall();
      Refusal refusal = rows.next(call.request());
      call.start(caller, refusal != null ? refusal : caller.session().admit(call.request()));
      queue.accept(call);
      return call.request().opsBytes();
    }
    Runnable release = requireNonNull(releaseBatch);
    releaseBatch = null;
    queue.accept(out -> {
      out.writeLast(null);
      release.run();
      return true;
    });
    return 0;
  }

  /** A last message ends a batch or a scan, and reads as a plain result to any other request. */
  private void refuse(Refusal refusal) {
    home.reject(refusal);
    queue.accept(out -> {
      out.writeLast(refusal);
      return true;
    });
  }

  private void answer(int type, ByteBuf body) {
    queue.accept(out -> {
      out.writeFrame(type, body, null);
      return true;
    });
  }
}
