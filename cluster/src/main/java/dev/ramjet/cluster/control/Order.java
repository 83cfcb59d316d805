package dev.ramjet.cluster.control;

import dev.ramjet.cluster.map.Catalog;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an operator tells the cluster. Giving one twice does no harm.
 *
 * @param node the member that it is about; none for {@code REVIVE} and {@code AMEND}
 * @param acceptedLosses the members whose writes may be given up
 */
public record Order(
    Kind kind, String node, List<String> acceptedLosses, Catalog.@Nullable Amendment amendment) {
  public Order(Kind kind, String node, List<String> acceptedLosses) {
    this(kind, node, acceptedLosses, null);
  }

  public static Order to(Catalog.Amendment amendment) {
    return new Order(Kind.AMEND, "", List.of(), amendment);
  }

  /** What to do. */
  public enum Kind {
    /** Move its copies to other members. */
    DRAIN,
    /** The same, and then forget it. */
    REMOVE,
    /** Take back either of those. */
    RESUME,
    /** Serve the partitions whose in-sync copies are all lost, from whatever is left. */
    REVIVE,
    /** Change the catalog. */
    AMEND
  }
}
