package dev.ramjet.server.client;

import static java.util.Objects.requireNonNull;

import dev.ramjet.protocol.Envelope;
import dev.ramjet.protocol.Frame;
import dev.ramjet.protocol.MessageHeader;
import dev.ramjet.protocol.Refusal;
import dev.ramjet.protocol.Reply;
import dev.ramjet.protocol.ResultCode;
import dev.ramjet.server.command.Account;
import dev.ramjet.server.command.Replies;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import org.jspecify.annotations.Nullable;

/** Gathers a connection's replies of one turn into few buffers, and hands them to its socket. */
final class Outbox implements Replies {
  private static final int NO_FRAME = -1;
  private static final int CHUNK_BYTES = 64 << 10;

  private final Channel channel;
  private final Account account;
  private final ReplyDeflater deflater;
  private @Nullable ByteBuf chunk;

  /** The plain frame that further parts of a batch's or scan's reply may join. */
  private int openFrame = NO_FRAME;

  private boolean compressesOpenFrame;
  private int expectedBytes;
  private boolean unflushed;
  private boolean usesEnvelopes;
  private long requestId;
  private boolean compresses;

  Outbox(Channel channel, Account account, ReplyDeflater deflater) {
    this.deflater = deflater;
    this.channel = channel;
    this.account = account;
  }

  boolean usesEnvelopes() {
    return usesEnvelopes;
  }

  void switchToEnvelopes() {
    usesEnvelopes = true;
  }

  /** A closed socket takes anything, so that its calls can end. */
  boolean hasRoom() {
    return channel.isWritable() || !channel.isActive();
  }

  /** Says which request the next writes answer. Only plain frames are ever compressed. */
  Replies answering(long id, boolean asksForCompression) {
    compresses = asksForCompression;
    requestId = id;
    return this;
  }

  @Override
  public void writeFrame(int type, ByteBuf body, @Nullable Refusal refusal) {
    if (usesEnvelopes) {
      writeEnvelope(type, body, /* more= */ false, refusal);
    } else {
      endOpenFrame();
      ByteBuf out = roomFor(body.writerIndex());
      int frame = Frame.begin(out);
      out.writeBytes(body, 0, body.writerIndex());
      Frame.finish(out, frame, type);
      if (compresses && type == Frame.TYPE_MESSAGE) {
        deflater.compress(out, frame);
      }
    }
    handOverIfFull();
  }

  @Override
  public void writePart(ByteBuf messages, @Nullable Refusal refusal) {
    if (usesEnvelopes) {
      writeEnvelope(Frame.TYPE_MESSAGE, messages, /* more= */ true, refusal);
    } else if (messages.isReadable()) {
      inOpenFrame(messages.writerIndex()).writeBytes(messages, 0, messages.writerIndex());
    }
    handOverIfFull();
  }

  @Override
  public void writeLast(@Nullable Refusal refusal) {
    ResultCode result = refusal == null ? ResultCode.OK : refusal.code();
    if (usesEnvelopes) {
      ByteBuf out = roomFor(MessageHeader.BYTES);
      int frame =
          Envelope.begin(out, requestId, Frame.TYPE_MESSAGE, /* more= */ false, reasonOf(refusal));
      Reply.writeLast(out, result);
      Envelope.finish(out, frame);
    } else {
      Reply.writeLast(inOpenFrame(MessageHeader.BYTES), result);
      endOpenFrame();
    }
    handOverIfFull();
  }

  private void writeEnvelope(int type, ByteBuf body, boolean more, @Nullable Refusal refusal) {
    ByteBuf out = roomFor(body.writerIndex());
    int frame = Envelope.begin(out, requestId, type, more, reasonOf(refusal));
    out.writeBytes(body, 0, body.writerIndex());
    Envelope.finish(out, frame);
  }

  /** "Not found" is common, and says it all. */
  private static String reasonOf(@Nullable Refusal refusal) {
    return refusal == null || refusal.code() == ResultCode.KEY_NOT_FOUND ? "" : refusal.reason();
  }

  private ByteBuf inOpenFrame(int bytes) {
    ByteBuf out = roomFor(bytes);
    if (openFrame == NO_FRAME) {
      openFrame = Frame.begin(out);
      compressesOpenFrame = compresses;
    }
    return out;
  }

  private void endOpenFrame() {
    if (openFrame != NO_FRAME) {
      Frame.finish(requireNonNull(chunk), openFrame, Frame.TYPE_MESSAGE);
      if (compressesOpenFrame) {
        deflater.compress(requireNonNull(chunk), openFrame);
      }
      openFrame = NO_FRAME;
    }
  }

  private ByteBuf roomFor(int bodyBytes) {
    int bytes = Envelope.HEADER_BYTES + bodyBytes;
    if (chunk == null) {
      chunk = channel.alloc().directBuffer(Math.max(bytes, expectedBytes));
    }
    return chunk.ensureWritable(bytes);
  }

  private void handOverIfFull() {
    if (chunk != null && chunk.writerIndex() >= CHUNK_BYTES) {
      handOver();
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A failed write closes the channel.
  private void handOver() {
    if (chunk == null) {
      return;
    }
    endOpenFrame();
    ByteBuf full = chunk;
    int bytes = full.writerIndex();
    chunk = null;
    expectedBytes = Math.min(bytes, CHUNK_BYTES);
    unflushed = true;
    if (!channel.isActive()) {
      full.release();
    } else if (bytes < CHUNK_BYTES) {
      channel.write(full, channel.voidPromise());
    } else {
      account.charge(bytes);
      channel.write(full).addListener(written -> account.charge(-bytes));
    }
  }

  void flush() {
    handOver();
    if (unflushed) {
      unflushed = false;
      channel.flush();
    }
  }
}
