package dev.ramjet.client;

import dev.ramjet.client.cluster.Feed;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.SortedSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Scans through plain frames, on the consumer's thread. No map is pushed, so it asks afresh. */
final class PlainScanSource implements ScanSource {
  private static final long MAP_LIFE_NANOS = Duration.ofSeconds(1).toNanos();

  /** A node that falls silent in the middle of a frame is asked again. */
  private static final Duration FRAME_TIMEOUT = Duration.ofSeconds(20);

  private List<InetSocketAddress> known;
  private PlainMap map;
  private long askedNanos = System.nanoTime();

  PlainScanSource(List<InetSocketAddress> seeds, PlainMap map) {
    known = seeds;
    this.map = map;
  }

  private PlainMap map() {
    if (System.nanoTime() - askedNanos > MAP_LIFE_NANOS) {
      known =
          Stream.concat(known.stream(), map.addressesById().values().stream()).distinct().toList();
      map = new PlainMap(known, map.security());
      askedNanos = System.nanoTime();
    }
    return map;
  }

  @Override
  public boolean lacks(String namespace) {
    return map().problems().isEmpty() && !map.namespaces().contains(namespace);
  }

  @Override
  public SortedSet<String> namespaces() {
    return map.namespaces();
  }

  @Override
  public @Nullable InetSocketAddress ownerOf(String namespace, int partition) {
    return map().ownerOf(namespace, partition);
  }

  @Override
  public String describeUnreachable(int partition) {
    String why = map.problems();
    return "no node in reach serves partition " + partition + (why.isEmpty() ? "" : "; " + why);
  }

  @Override
  public ScanReplies ask(InetSocketAddress node, int bodyType, byte[] message) {
    PlainSocket socket = new PlainSocket(map.security());
    return new ScanReplies() {
      @Override
      public String node() {
        return PlainSocket.nameOf(node);
      }

      @Override
      public Feed.@Nullable Part take(long timeoutNanos) throws IOException, InterruptedException {
        if (Thread.interrupted()) {
          throw new InterruptedException();
        }
        if (!socket.isConnected()) {
          socket.connect(node);
          socket.send(bodyType, Ops.view(message));
        }
        return socket.awaitArrival(timeoutNanos)
            ? new Feed.Part(socket.receive(bodyType, FRAME_TIMEOUT), "the node refused")
            : null;
      }

      @Override
      public void close() {
        try {
          socket.close();
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }
    };
  }
}
