package dev.ramjet.cli.transfer;

import static java.util.Objects.requireNonNull;

import dev.ramjet.cli.support.ExitStatus;
import dev.ramjet.cli.support.Failure;
import dev.ramjet.client.PlainClient;
import dev.ramjet.protocol.Frame;
import dev.ramjet.protocol.Refusal;
import dev.ramjet.server.transfer.TransferCodec;
import dev.ramjet.server.transfer.TransferRequest;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.EOFException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.SocketChannel;
import java.nio.channels.WritableByteChannel;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLSocket;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/** A connection to a node's client port, for one thread at a time. Replies come in order. */
final class Link implements AutoCloseable {
  /** Longer than a node waits for its other copies. */
  private static final Duration SILENCE_TIMEOUT = Duration.ofSeconds(30);

  /** So that a slow node is not taken for a silent one. */
  private static final int MOST_WRITE_BYTES = 1 << 20;

  private final String address;
  private final ByteBuf buffer = Unpooled.directBuffer();
  private final PlainClient client;
  private @Nullable SocketChannel socket;
  private @Nullable ReadableByteChannel in;
  private @Nullable WritableByteChannel out;
  private boolean broken;

  /** It connects when it is first used. */
  Link(PlainClient client, String address) {
    this.client = client;
    this.address = address;
  }

  String address() {
    return address;
  }

  boolean isBroken() {
    return broken;
  }

  /** The answer is valid until the link is used again. */
  ByteBuf ask(TransferRequest request) throws Setback {
    send(request);
    return receive();
  }

  void send(TransferRequest request) throws Setback {
    int frame = Frame.begin(buffer.clear());
    TransferCodec.write(buffer, request);
    Frame.finish(buffer, frame, TransferCodec.FRAME_TYPE);
    try {
      if (socket == null) {
        connect();
      }
      while (buffer.isReadable()) {
        ByteBuffer part =
            buffer.nioBuffer(
                buffer.readerIndex(), Math.min(buffer.readableBytes(), MOST_WRITE_BYTES));
        buffer.skipBytes(unlessSilent(() -> requireNonNull(out).write(part)));
      }
    } catch (IOException e) {
      throw breakOff(e);
    }
  }

  /** Returns the next answer, which is valid until the link is used again. */
  ByteBuf receive() throws Setback {
    try {
      fill(Frame.HEADER_BYTES);
      if (!Frame.hasKnownVersion(buffer, 0)
          || Frame.type(buffer, 0) != TransferCodec.FRAME_TYPE
          || Frame.bodyLength(buffer, 0) > TransferCodec.MAX_FRAME_BYTES) {
        throw new IOException("it is not a client port of Ramjet");
      }
      fill((int) Frame.bodyLength(buffer, 0));
    } catch (IOException e) {
      throw breakOff(e);
    }
    Refusal refusal = TransferCodec.readRefusal(buffer);
    if (refusal == null) {
      return buffer;
    }
    String message = "the node at " + address + " refused: " + refusal.reason();
    switch (refusal.code()) {
      case PARTITION_UNAVAILABLE, TIMEOUT -> throw new Setback(message);
      case NOT_AUTHENTICATED -> throw new Failure(ExitStatus.UNREACHABLE, message);
      default -> throw new Failure(ExitStatus.FAILED, message);
    }
  }

  private void connect() throws IOException {
    Socket opened;
    try {
      opened = client.openSocket(address);
    } catch (SocketTimeoutException _) {
      throw new ConnectException("it cannot be reached");
    }
    opened.setSoTimeout(0);
    socket = opened.getChannel();
    boolean isPlain = !(opened instanceof SSLSocket);
    in = isPlain ? socket : Channels.newChannel(opened.getInputStream());
    out = isPlain ? socket : Channels.newChannel(opened.getOutputStream());
  }

  private void fill(int length) throws IOException {
    ByteBuffer room = buffer.clear().ensureWritable(length).nioBuffer(0, length);
    while (room.hasRemaining()) {
      if (unlessSilent(() -> requireNonNull(in).read(room)) < 0) {
        throw new EOFException("it hung up");
      }
    }
    buffer.writerIndex(length);
  }

  private interface Transfer {
    int run() throws IOException;
  }

  /** A blocking write has no timeout of its own, so the socket is closed under it. */
  @SuppressWarnings("FutureReturnValueIgnored")
  private int unlessSilent(Transfer transfer) throws IOException {
    CompletableFuture<Void> alarm =
        new CompletableFuture<Void>().orTimeout(SILENCE_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
    alarm.exceptionally(_ -> {
      CloseHelper.quietClose(socket);
      return null;
    });
    try {
      return transfer.run();
    } catch (IOException e) {
      throw alarm.isDone() ? new SocketTimeoutException("it is silent") : e;
    } finally {
      alarm.complete(null);
    }
  }

  private Setback breakOff(IOException cause) {
    broken = true;
    CloseHelper.quietClose(socket);
    if (Thread.currentThread().isInterrupted()) {
      throw Patience.interrupted();
    }
    return new Setback(
        "no answer from %s (%s)".formatted(address, Failure.describe(cause)),
        cause instanceof SocketTimeoutException);
  }

  @Override
  public void close() {
    CloseHelper.quietClose(socket);
    buffer.release();
  }
}
