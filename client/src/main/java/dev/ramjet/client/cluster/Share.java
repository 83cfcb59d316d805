package dev.ramjet.client.cluster;

import dev.ramjet.protocol.Partitions;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** The partitions of a namespace to ask one node for. Immutable. */
public final class Share {
  /** With no map, a call waits for whoever will serve one partition, and asks that node for all. */
  static final List<Share> OF_UNKNOWN_NODES = of(new Node[Partitions.COUNT]);

  private final BitSet partitions;
  private final double fraction;

  /** Those that lead a call to the node. */
  private final int[] served;

  private Share(BitSet served, BitSet further) {
    this.served = (served.isEmpty() ? further : served).stream().toArray();
    partitions = (BitSet) served.clone();
    partitions.or(further);
    fraction = (double) partitions.cardinality() / Partitions.COUNT;
  }

  /**
   * Divides all partitions among their primaries. Those that have none in reach go to the first
   * node, which fetches them or says that it cannot.
   */
  static List<Share> of(@Nullable Node[] owners) {
    Map<Node, BitSet> byNode = new LinkedHashMap<>();
    BitSet orphans = new BitSet();
    for (int partition = 0; partition < owners.length; partition++) {
      Node owner = owners[partition];
      (owner == null ? orphans : byNode.computeIfAbsent(owner, first -> new BitSet()))
          .set(partition);
    }
    List<Share> shares = new ArrayList<>();
    byNode
        .values()
        .forEach(
            served -> shares.add(new Share(served, shares.isEmpty() ? orphans : new BitSet())));
    return shares.isEmpty() ? List.of(new Share(new BitSet(), orphans)) : List.copyOf(shares);
  }

  /** The caller must not change them. */
  public BitSet partitions() {
    return partitions;
  }

  /** Of all partitions. */
  public double fraction() {
    return fraction;
  }

  /** One to route a call by. It is random, so that the node's shards share the work. */
  public int anyPartition() {
    return served[ThreadLocalRandom.current().nextInt(served.length)];
  }
}
