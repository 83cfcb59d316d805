package dev.ramjet.cluster.map;

import java.util.BitSet;

/** One shard of one node, and the partitions that it is the primary of. The set must not change. */
public record Place(Member primary, BitSet partitions) {
  public Place only(BitSet some) {
    BitSet both = (BitSet) partitions.clone();
    both.and(some);
    return new Place(primary, both);
  }
}
