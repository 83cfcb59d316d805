package dev.ramjet.benchmarks.wire;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.EOFException;
import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.stream.Stream;

/** A socket, its buffers, and the ring of calls that await their answers on it. */
final class Connection implements AutoCloseable {
  private static final int FIRST_BUFFER_BYTES = 2048;

  final Endpoint endpoint;
  final ByteBuf in = Unpooled.directBuffer(FIRST_BUFFER_BYTES);
  final ByteBuf out = Unpooled.directBuffer(FIRST_BUFFER_BYTES);

  private final SocketChannel socket;
  private final SelectionKey registration;
  private final Exchange[] ring;
  private int oldest;
  private int inFlight;

  Connection(Endpoint endpoint, int depth, Selector selector) throws IOException {
    this.endpoint = endpoint;
    ring = Stream.generate(Exchange::new).limit(depth).toArray(Exchange[]::new);
    socket = SocketChannel.open(endpoint.address());
    socket.setOption(StandardSocketOptions.TCP_NODELAY, true).configureBlocking(false);
    registration = socket.register(selector, SelectionKey.OP_READ, this);
  }

  boolean hasRoom() {
    return inFlight < ring.length;
  }

  boolean isWaiting() {
    return inFlight > 0;
  }

  Exchange add() {
    return ring[(oldest + inFlight++) % ring.length];
  }

  Exchange oldest() {
    return ring[oldest];
  }

  void removeOldest() {
    oldest = (oldest + 1) % ring.length;
    inFlight--;
  }

  /** Reads once. A buffer that filled last time doubles, so it settles at what the load needs. */
  void receive() throws IOException {
    if (!in.isWritable()) {
      in.capacity(2 * in.capacity());
    }
    in.discardReadBytes();
    if (in.writeBytes(socket, in.writableBytes()) < 0) {
      throw new EOFException(endpoint.address() + " closed a connection");
    }
  }

  void send() throws IOException {
    if (out.isReadable()) {
      out.readBytes(socket, out.readableBytes());
      out.discardSomeReadBytes();
      registration.interestOps(
          SelectionKey.OP_READ | (out.isReadable() ? SelectionKey.OP_WRITE : 0));
    }
  }

  @Override
  public void close() throws IOException {
    in.release();
    out.release();
    socket.close();
  }
}
