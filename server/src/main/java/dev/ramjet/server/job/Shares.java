package dev.ramjet.server.job;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.ramjet.server.membership.Alone;
import dev.ramjet.server.membership.Membership;
import java.util.BitSet;
import java.util.concurrent.CompletableFuture;

/**
 * Gives each partition of a background job to exactly one node.
 *
 * <p>A client sends a job to every node that it knows, and each gets it at another moment. If each
 * simply took the partitions that it leads, one that changed hands in between would be done twice
 * or never. So a node claims them in the catalog. Once it has done its own, it claims whatever is
 * left, which also covers a node that the job never reached.
 */
public record Shares(Membership membership) {
  /** Those of a node's own partitions that no other node has claimed. */
  public CompletableFuture<BitSet> claimOwn(JobStatus job, BitSet own) {
    return membership instanceof Alone
        ? completedFuture(Claim.allPartitions())
        : make(new Claim(job.id(), membership.nodeId(), own, true));
  }

  public CompletableFuture<BitSet> claimRest(JobStatus job) {
    return membership instanceof Alone
        ? completedFuture(new BitSet())
        : make(new Claim(job.id(), membership.nodeId(), Claim.allPartitions(), false));
  }

  private CompletableFuture<BitSet> make(Claim claim) {
    return membership.amend(claim::amend).thenApply(_ -> claim.won());
  }
}
