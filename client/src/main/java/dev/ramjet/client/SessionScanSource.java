package dev.ramjet.client;

import dev.ramjet.client.cluster.Feed;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.SortedSet;
import org.jspecify.annotations.Nullable;

/** Scans with a {@link RamjetClient}'s map, I/O threads and observer. */
record SessionScanSource(Session session) implements ScanSource {
  private record FeedReplies(Feed feed) implements ScanReplies {
    @Override
    public String node() {
      return feed.node();
    }

    @Override
    public Feed.@Nullable Part take(long timeoutNanos) throws IOException, InterruptedException {
      return feed.take(timeoutNanos);
    }

    @Override
    public void close() {
      feed.close();
    }
  }

  @Override
  public boolean lacks(String namespace) {
    return session.cluster.lacks(namespace);
  }

  @Override
  public SortedSet<String> namespaces() {
    return session.cluster.namespaces();
  }

  @Override
  public @Nullable InetSocketAddress ownerOf(String namespace, int partition) {
    return session.cluster.ownerOf(namespace, partition);
  }

  @Override
  public String describeUnreachable(int partition) {
    return session.cluster.describeUnreachable(partition);
  }

  @Override
  public ScanReplies ask(InetSocketAddress node, int bodyType, byte[] message) {
    return new FeedReplies(session.cluster.openFeed(node, bodyType, message));
  }

  @Override
  public boolean isClosed() {
    return session.cluster.isClosed();
  }

  @Override
  public void onEnd(
      String namespace,
      @Nullable String node,
      long startNanos,
      int attempts,
      @Nullable RamjetException error) {
    session.observe("scan", namespace, node, startNanos, attempts, error);
  }
}
