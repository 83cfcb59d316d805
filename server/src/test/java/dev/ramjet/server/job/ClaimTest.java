package dev.ramjet.server.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ramjet.cluster.map.Catalog;
import java.util.BitSet;
import java.util.List;
import org.junit.jupiter.api.Test;

class ClaimTest {
  private Catalog catalog = Catalog.EMPTY;

  private static BitSet range(int from, int to) {
    BitSet partitions = new BitSet();
    partitions.set(from, to);
    return partitions;
  }

  private record Try(Claim claim, Claim.Bid bid) {
    Try(long job, String node, BitSet wanted, boolean mayBegin) {
      this(node, new Claim.Bid(job, wanted, mayBegin));
    }

    Try(String node, Claim.Bid bid) {
      this(new Claim(node, List.of(bid)), bid);
    }
  }

  private BitSet make(Try one) {
    catalog = catalog.amended(one.claim().amend(catalog), catalog.revision() + 1).orElseThrow();
    return one.claim().wonBy(one.bid());
  }

  @Test
  void nodesWhoseMapsDifferShareEveryPartitionOnce() {
    assertThat(make(new Try(1, "a", range(0, 2000), true))).isEqualTo(range(0, 2000));
    assertThat(make(new Try(1, "b", range(1000, 3000), true))).isEqualTo(range(2000, 3000));
    assertThat(make(new Try(1, "a", range(0, 4096), false))).isEqualTo(range(3000, 4096));
    assertThat(make(new Try(1, "c", range(3000, 4096), true)).isEmpty()).isTrue();
  }

  @Test
  void ofTwoEqualClaimsAtOnceOnlyOneCounts() {
    Catalog.Amendment late = new Try(1, "b", range(0, 10), true).claim().amend(catalog);
    make(new Try(1, "a", range(0, 10), true));

    assertThat(catalog.amended(late, 9)).isEmpty();
  }

  @Test
  void aClaimWhoseAnswerWasLostKeepsWhatItWon() {
    Try repeated = new Try(1, "a", range(0, 10), true);
    make(repeated);
    make(new Try(1, "b", range(10, 20), true));

    assertThat(make(repeated)).isEqualTo(range(0, 10));
  }

  @Test
  void aJobThatOutlastsItsEntryTakesNothingMore() {
    for (int job = 1; job <= Claim.MOST_JOBS + 1; job++) {
      make(new Try(job, "a", range(0, 10), true));
    }

    assertThat(catalog.under("job/")).hasSize(Claim.MOST_JOBS);
    assertThat(make(new Try(1, "a", range(0, 4096), false)).isEmpty()).isTrue();
    assertThat(make(new Try(2, "a", range(0, 4096), false))).isEqualTo(range(10, 4096));
  }
}
