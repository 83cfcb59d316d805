package dev.ramjet.client;

import java.net.InetSocketAddress;
import java.util.SortedSet;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link Scan} or an {@link Errand} needs of a cluster: who serves a partition, and a way to
 * ask that node.
 */
interface ScanSource {

  boolean lacks(String namespace);

  SortedSet<String> namespaces();

  default String describeNoSuchNamespace() {
    return "there is no such namespace; the cluster has " + String.join(", ", namespaces());
  }

  /** Null if no node in reach is the partition's primary. */
  @Nullable InetSocketAddress ownerOf(String namespace, int partition);

  String describeUnreachable(int partition);

  /** A failure to reach the node shows when the replies are taken. */
  ScanReplies ask(InetSocketAddress node, int bodyType, byte[] message);

  default boolean isClosed() {
    return false;
  }

  default void onEnd(
      String namespace,
      @Nullable String node,
      long startNanos,
      int attempts,
      @Nullable RamjetException error) {}
}
