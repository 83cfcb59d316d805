package dev.ramjet.cli.plan;

import dev.ramjet.protocol.Partitions;
import dev.ramjet.storage.format.Geometry;
import dev.ramjet.storage.format.Superblock;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A cluster for a load. With more than one copy, the nodes that are left when one is lost must
 * carry it all.
 *
 * @param limitedBy what fewer nodes would run out of
 * @param lacks what these nodes have too little of
 */
public record Plan(
    Load load,
    Hardware hardware,
    int nodes,
    List<Resource> limitedBy,
    List<Resource> lacks,
    NodeShare node) {
  /** With more, some node would be the primary of no partition. */
  public static final int MOST_NODES = Partitions.COUNT;

  /** What a node can run out of. */
  public enum Resource {
    DISK,
    RAM,
    CORES
  }

  /** The fewest nodes that lack nothing or, if no count will do, the most there can be. */
  public static Plan fewestNodes(Load load, Hardware hardware) {
    int nodes =
        IntStream.range(load.copies(), MOST_NODES)
            .filter(count -> lacksOf(load, hardware, count).isEmpty())
            .findFirst()
            .orElse(MOST_NODES);
    return of(load, hardware, nodes);
  }

  public static Plan of(Load load, Hardware hardware, int nodes) {
    return new Plan(
        load,
        hardware,
        nodes,
        nodes > load.copies() ? lacksOf(load, hardware, nodes - 1) : List.of(),
        lacksOf(load, hardware, nodes),
        shareOf(load, hardware, nodes));
  }

  private static NodeShare shareOf(Load load, Hardware hardware, int nodes) {
    return NodeShare.of(load, load.copies() > 1 ? nodes - 1 : nodes, hardware.cores());
  }

  private static List<Resource> lacksOf(Load load, Hardware hardware, int nodes) {
    NodeShare node = shareOf(load, hardware, nodes);
    List<Resource> lacks = new ArrayList<>();
    if (node.needs().diskBytes() > hardware.diskBytes()
        || node.deviceBytes() > Geometry.MAX_ADDRESS) {
      lacks.add(Resource.DISK);
    }
    if (node.needs().ramBytes() > hardware.ramBytes()) {
      lacks.add(Resource.RAM);
    }
    if (node.needs().cores() > Math.min(hardware.cores(), Superblock.MAX_SHARDS)) {
      lacks.add(Resource.CORES);
    }
    return lacks;
  }
}
