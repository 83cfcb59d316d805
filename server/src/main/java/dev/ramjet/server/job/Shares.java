package dev.ramjet.server.job;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.ramjet.protocol.Partitions;
import dev.ramjet.server.membership.Alone;
import dev.ramjet.server.membership.Membership;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * Gives each partition of a background job to exactly one node.
 *
 * <p>A client sends a job to every node that it knows, and each gets it at another moment. If each
 * simply took the partitions that it leads, one that changed hands in between would be done twice
 * or never. So a node claims them in the catalog. Once it has done its own, it claims whatever is
 * left, which also covers a node that the job never reached.
 *
 * <p>The whole cluster changes the catalog only a few times a second. So a node has one claim under
 * way, and its next takes all the bids that have come meanwhile.
 */
public final class Shares {
  private final Membership membership;
  private final boolean isAlone;
  private final Map<Claim.Bid, CompletableFuture<BitSet>> waiting = new HashMap<>();
  private boolean isClaiming;

  public Shares(Membership membership) {
    this.membership = membership;
    isAlone = membership instanceof Alone;
  }

  /** Those of a node's own partitions that no other node has claimed. */
  public CompletableFuture<BitSet> claimOwn(JobStatus job, BitSet own) {
    return isAlone ? completedFuture(Partitions.all()) : add(new Claim.Bid(job.id(), own, true));
  }

  public CompletableFuture<BitSet> claimRest(JobStatus job) {
    return isAlone || Claim.isAllTaken(job.id(), membership.map().catalog())
        ? completedFuture(new BitSet())
        : add(new Claim.Bid(job.id(), Partitions.all(), false));
  }

  synchronized CompletableFuture<BitSet> add(Claim.Bid bid) {
    CompletableFuture<BitSet> share = new CompletableFuture<>();
    waiting.put(bid, share);
    if (!isClaiming) {
      claimWaiting();
    }
    return share;
  }

  private synchronized void claimWaiting() {
    isClaiming = !waiting.isEmpty();
    if (isClaiming) {
      Map<Claim.Bid, CompletableFuture<BitSet>> shares = Map.copyOf(waiting);
      waiting.clear();
      make(new Claim(membership.nodeId(), List.copyOf(shares.keySet())), shares);
    }
  }

  /**
   * A try that timed out may have counted, and then no other node does those partitions. So it goes
   * on for as long as the map changes, which shows that it only waits for its turn.
   */
  @SuppressWarnings("FutureReturnValueIgnored") // Both outcomes are handled.
  private void make(Claim claim, Map<Claim.Bid, CompletableFuture<BitSet>> shares) {
    int mapVersion = membership.map().version();
    membership
        .amend(claim::amend)
        .whenComplete((_, failure) -> {
          if (failure == null) {
            shares.forEach((bid, share) -> share.complete(claim.wonBy(bid)));
            claimWaiting();
          } else if (membership.map().version() > mapVersion) {
            make(claim, shares);
          } else {
            shares.values().forEach(share -> share.completeExceptionally(failure));
            claimWaiting();
          }
        });
  }
}
