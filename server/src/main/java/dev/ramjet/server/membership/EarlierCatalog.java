package dev.ramjet.server.membership;

import dev.ramjet.cluster.map.Catalog;
import dev.ramjet.cluster.map.Profile;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What a node defined while it was alone. It becomes the cluster's if the node's records do, or if
 * the cluster has defined nothing. An empty node that joins later brings no users of its own.
 */
public final class EarlierCatalog {
  private static final Logger LOG = LoggerFactory.getLogger(EarlierCatalog.class);

  private final CatalogFile file;
  private final Catalog earlier;
  private final boolean bringsRecords;

  public EarlierCatalog(CatalogFile file, Catalog earlier, Profile node) {
    this.file = file;
    this.earlier = earlier;
    bringsRecords = node.stores().stream().anyMatch(Profile.Store::holdsRecords);
  }

  /** Tries until the cluster has decided, or the node stops. */
  @SuppressWarnings("FutureReturnValueIgnored") // A failure is tried again.
  public void bringTo(Membership cluster, Executor blocking) {
    if (earlier.revision() > 0) {
      cluster
          .amend(this::amendmentOf)
          .whenCompleteAsync(
              (_, failure) -> {
                if (failure == null) {
                  forget();
                } else {
                  bringTo(cluster, blocking);
                }
              },
              blocking);
    }
  }

  private Catalog.Amendment amendmentOf(Catalog agreed) {
    boolean counts = bringsRecords || agreed.revision() == 0;
    return new Catalog.Amendment(
        agreed.revision(), counts ? earlier.entries() : Map.of(), List.of());
  }

  private void forget() {
    try {
      file.delete();
    } catch (IOException e) {
      LOG.error("the cluster keeps the catalog now; delete this node's own: {}", e.toString());
    }
  }
}
