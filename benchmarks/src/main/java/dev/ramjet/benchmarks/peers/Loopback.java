package dev.ramjet.benchmarks.peers;

import dev.ramjet.benchmarks.servers.Site;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.HdrHistogram.Histogram;

/** Times a message to a thread on the servers' core and back, with blocking sockets. */
final class Loopback {
  private Loopback() {}

  static Histogram roundTripNanos(Site site, int messageBytes, Duration time)
      throws IOException, InterruptedException {
    Histogram nanos = new Histogram(3);
    try (ServerSocketChannel listener = ServerSocketChannel.open().bind(Site.address(0));
        SocketChannel near = SocketChannel.open(listener.getLocalAddress())) {
      SocketChannel far = listener.accept();
      FutureTask<Boolean> echo = new FutureTask<>(() -> echo(far, site, messageBytes));
      Thread.ofPlatform().start(echo);
      ByteBuffer message = ByteBuffer.allocateDirect(messageBytes);
      exchange(near, message); // It waits until the thread is pinned.
      for (long end = System.nanoTime() + time.toNanos(); System.nanoTime() - end < 0; ) {
        long startNanos = System.nanoTime();
        exchange(near, message);
        nanos.recordValue(System.nanoTime() - startNanos);
      }
      near.shutdownOutput();
      echo.get();
    } catch (ExecutionException e) {
      throw new IOException(e);
    }
    return nanos;
  }

  private static void exchange(SocketChannel socket, ByteBuffer message) throws IOException {
    socket.write(message.clear());
    if (!receive(socket, message)) {
      throw new IOException("the thread that echoes has ended");
    }
  }

  private static boolean echo(SocketChannel socket, Site site, int messageBytes)
      throws IOException {
    try (socket) {
      Processes.pinThisThread(site.cpus());
      ByteBuffer message = ByteBuffer.allocateDirect(messageBytes);
      while (receive(socket, message)) {
        socket.write(message.flip());
      }
      return true;
    }
  }

  private static boolean receive(SocketChannel socket, ByteBuffer message) throws IOException {
    for (message.clear(); message.hasRemaining(); ) {
      if (socket.read(message) < 0) {
        return false;
      }
    }
    return true;
  }
}
