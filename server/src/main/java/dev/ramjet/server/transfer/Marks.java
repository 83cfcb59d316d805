package dev.ramjet.server.transfer;

import dev.ramjet.protocol.Partitions;
import dev.ramjet.storage.format.Stamp;
import java.util.BitSet;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * For some partitions of a namespace, the stamp up to which a copy holds their history. A copy that
 * holds nothing is at {@link Stamp#NONE}. Immutable.
 *
 * @param groups the partitions at each stamp; none is in two groups
 */
public record Marks(SortedMap<Stamp, BitSet> groups) {
  /** Of every partition. */
  public static final Marks NOTHING = of(Partitions.all(), Stamp.NONE);

  private static Marks of(BitSet partitions, Stamp stamp) {
    return new Marks(new TreeMap<>(Map.of(stamp, partitions)));
  }

  public BitSet partitions() {
    BitSet all = new BitSet();
    groups.values().forEach(all::or);
    return all;
  }

  /** The marks of these partitions alone. */
  public Marks of(BitSet partitions) {
    return map(group -> group.and(partitions));
  }

  /** The same, but for these partitions, which are at this stamp. */
  public Marks with(BitSet partitions, Stamp stamp) {
    Marks next = map(group -> group.andNot(partitions));
    if (!partitions.isEmpty()) {
      next.groups.computeIfAbsent(stamp, _ -> new BitSet()).or(partitions);
    }
    return next;
  }

  private Marks map(Consumer<BitSet> change) {
    SortedMap<Stamp, BitSet> changed = new TreeMap<>();
    groups.forEach((stamp, group) -> changed.put(stamp, (BitSet) group.clone()));
    changed.values().forEach(change);
    changed.values().removeIf(BitSet::isEmpty);
    return new Marks(changed);
  }
}
