package dev.ramjet.server.client;

import dev.ramjet.protocol.Envelope;
import dev.ramjet.protocol.Frame;
import dev.ramjet.protocol.MessageHeader;
import dev.ramjet.server.command.Dispatcher;
import io.netty.buffer.ByteBuf;

/**
 * Cuts a connection's bytes into frames, plain, compressed or in envelopes, and dispatches them.
 * The {@link Connection} decides when there is room for another.
 */
final class FrameReader {
  /** No client sends more, so a longer claim is not a request that went wrong but garbage. */
  private static final long MOST_SKIPPED_BYTES = 128 << 20;

  private static final String NOT_THE_PROTOCOL = "it sent bytes that are not Aerospike's protocol";

  private final Connection connection;
  private final Outbox outbox;
  private final Dispatcher dispatcher;
  private final RequestInflater inflater;

  private long requestId;
  private boolean asksForCompression;
  private long bytesToSkip;
  private int skippedType;
  private boolean awaitsBytes = true;

  FrameReader(Connection connection, Outbox outbox, Dispatcher dispatcher) {
    this.connection = connection;
    this.outbox = outbox;
    this.dispatcher = dispatcher;
    inflater = new RequestInflater(connection.account());
  }

  /** Of the request that is being started, which for a batch may take many turns. */
  long requestId() {
    return requestId;
  }

  boolean asksForCompression() {
    return asksForCompression;
  }

  void beginTurn() {
    awaitsBytes = false;
  }

  /** Whether it ran out of bytes in this turn. */
  boolean awaitsBytes() {
    return awaitsBytes;
  }

  /** Takes the next frame, or what has come of one that is being skipped. Returns the work done. */
  int next(ByteBuf bytes) {
    if (bytesToSkip > 0) {
      skip(bytes);
      return 0;
    }
    int headerBytes = outbox.usesEnvelopes() ? Envelope.HEADER_BYTES : Frame.HEADER_BYTES;
    if (connection.isClosed() || bytes.readableBytes() < Frame.HEADER_BYTES) {
      awaitsBytes = true;
      return 0;
    }
    int frame = bytes.readerIndex();
    int type = Frame.type(bytes, frame);
    if (!Frame.hasKnownVersion(bytes, frame)) {
      connection.drop(NOT_THE_PROTOCOL);
    } else if (!outbox.usesEnvelopes()) {
      return startBody(bytes, headerBytes, type, Frame.bodyLength(bytes, frame));
    } else if (type != Envelope.FRAME_TYPE) {
      connection.drop("it sent a plain frame after switching to envelopes");
    } else if (bytes.readableBytes() < headerBytes) {
      awaitsBytes = true;
    } else if (!Envelope.isRequest(bytes, frame)) {
      connection.drop("it sent a malformed envelope");
    } else {
      requestId = Envelope.id(bytes, frame);
      return startBody(
          bytes, headerBytes, Envelope.bodyType(bytes, frame), Envelope.bodyLength(bytes, frame));
    }
    return 0;
  }

  private int startBody(ByteBuf bytes, int headerBytes, int type, long length) {
    int mostBytes = dispatcher.mostBodyBytes(type);
    if (mostBytes < 0 || length > MOST_SKIPPED_BYTES) {
      connection.drop(NOT_THE_PROTOCOL);
    } else if (length > mostBytes) {
      bytes.skipBytes(headerBytes);
      bytesToSkip = length;
      skippedType = type;
    } else if (bytes.readableBytes() - headerBytes < length) {
      awaitsBytes = true;
    } else if (type == Frame.TYPE_COMPRESSED_MESSAGE) {
      return inflate(bytes, bytes.readerIndex() + headerBytes, (int) length);
    } else {
      int body = bytes.readerIndex() + headerBytes;
      bytes.readerIndex(body + (int) length);
      return dispatch(type, bytes, body, (int) length);
    }
    return 0;
  }

  /** The frame stays in the inbox until the last step. */
  private int inflate(ByteBuf bytes, int body, int length) {
    int work = RequestInflater.STEP_BYTES;
    int mostBytes = dispatcher.mostBodyBytes(Frame.TYPE_MESSAGE);
    switch (inflater.step(bytes.slice(body, length), mostBytes)) {
      case GOING_ON -> {
        connection.wake();
        return work;
      }
      case NEEDS_MEMORY -> {
        return Connection.WORK_BYTES_A_TURN;
      }
      case DONE -> {
        ByteBuf frame = inflater.frame();
        int messageBytes = frame.writerIndex() - Frame.HEADER_BYTES;
        work = dispatch(Frame.TYPE_MESSAGE, frame, Frame.HEADER_BYTES, messageBytes);
      }
      case TOO_LONG -> dispatcher.onSkippedFrame(Frame.TYPE_MESSAGE);
      case MALFORMED -> dispatcher.onMalformedCompression();
    }
    inflater.clear();
    bytes.readerIndex(body + length);
    return work;
  }

  private int dispatch(int type, ByteBuf bytes, int body, int length) {
    asksForCompression =
        type == Frame.TYPE_MESSAGE && MessageHeader.asksForCompression(bytes, body, length);
    return dispatcher.onFrame(type, bytes, body, length);
  }

  private void skip(ByteBuf bytes) {
    int count = (int) Math.min(bytesToSkip, bytes.readableBytes());
    bytes.skipBytes(count);
    bytesToSkip -= count;
    awaitsBytes = bytesToSkip > 0;
    if (!awaitsBytes) {
      dispatcher.onSkippedFrame(skippedType);
    }
  }

  /** Lets go of a frame that is half inflated. */
  void clear() {
    inflater.clear();
  }
}
