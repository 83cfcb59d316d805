package dev.ramjet.server.client;

import dev.ramjet.protocol.Frame;
import dev.ramjet.server.command.Account;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/**
 * Turns a connection's {@linkplain Frame#TYPE_COMPRESSED_MESSAGE compressed frame} into the plain
 * one. A few kilobytes can hold the largest message, so it goes a step at a time, and takes memory
 * as a plain message would while it arrived.
 */
final class RequestInflater {
  static final int STEP_BYTES = 64 << 10;

  enum Step {
    GOING_ON,
    /** The account will wake the connection. */
    NEEDS_MEMORY,
    DONE,
    TOO_LONG,
    MALFORMED
  }

  private final Account account;
  private @Nullable Inflater zlib;
  private ByteBuf plain = Unpooled.EMPTY_BUFFER;

  RequestInflater(Account account) {
    this.account = account;
  }

  /** Takes the whole body of the same frame each time, until {@link #clear}. */
  Step step(ByteBuf body, int mostMessageBytes) {
    if (body.readableBytes() < Long.BYTES || body.getLong(0) < Frame.HEADER_BYTES) {
      return Step.MALFORMED;
    }
    long claimedBytes = body.getLong(0);
    if (claimedBytes - Frame.HEADER_BYTES > mostMessageBytes) {
      return Step.TOO_LONG;
    }
    if (!plain.isWritable()) {
      if (zlib != null && !account.mayGrow()) {
        return Step.NEEDS_MEMORY;
      }
      grow((int) claimedBytes + 1); // The spare byte shows a stream that is longer than its claim.
    }
    if (zlib == null) {
      zlib = new Inflater();
    }
    try {
      return inflate(zlib, body.skipBytes(Long.BYTES), claimedBytes);
    } catch (DataFormatException _) {
      return Step.MALFORMED;
    }
  }

  private void grow(int mostBytes) {
    int capacity = Math.min(mostBytes, Math.max(STEP_BYTES, 2 * plain.capacity()));
    hold(ByteBufAllocator.DEFAULT.directBuffer(capacity).writeBytes(plain));
  }

  private Step inflate(Inflater stream, ByteBuf data, long claimedBytes)
      throws DataFormatException {
    long readBefore = stream.getBytesRead();
    int left = data.skipBytes((int) readBefore).readableBytes();
    stream.setInput(data.nioBuffer(data.readerIndex(), Math.min(left, STEP_BYTES)));
    int room = Math.min(plain.writableBytes(), STEP_BYTES);
    int made = stream.inflate(plain.nioBuffer(plain.writerIndex(), room));
    plain.writerIndex(plain.writerIndex() + made);
    long taken = stream.getBytesRead() - readBefore;
    if (stream.finished()) {
      return taken == left && plain.writerIndex() == claimedBytes && isOneMessageFrame()
          ? Step.DONE
          : Step.MALFORMED;
    }
    return made + taken == 0 || plain.writerIndex() > claimedBytes ? Step.MALFORMED : Step.GOING_ON;
  }

  private boolean isOneMessageFrame() {
    return Frame.hasKnownVersion(plain, 0)
        && Frame.type(plain, 0) == Frame.TYPE_MESSAGE
        && Frame.bodyLength(plain, 0) == plain.writerIndex() - Frame.HEADER_BYTES;
  }

  /** The plain frame, from offset zero to the writer index, once it is done. */
  ByteBuf frame() {
    return plain;
  }

  void clear() {
    CloseHelper.close(zlib);
    zlib = null;
    hold(Unpooled.EMPTY_BUFFER);
  }

  private void hold(ByteBuf next) {
    account.charge(-plain.capacity());
    plain.release();
    plain = next;
    account.charge(next.capacity());
  }
}
