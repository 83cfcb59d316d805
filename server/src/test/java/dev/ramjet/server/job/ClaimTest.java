package dev.ramjet.server.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ramjet.cluster.map.Catalog;
import java.util.BitSet;
import org.junit.jupiter.api.Test;

class ClaimTest {
  private Catalog catalog = Catalog.EMPTY;

  private static BitSet range(int from, int to) {
    BitSet partitions = new BitSet();
    partitions.set(from, to);
    return partitions;
  }

  private BitSet make(Claim claim) {
    catalog = catalog.amended(claim.amend(catalog), catalog.revision() + 1).orElseThrow();
    return claim.won();
  }

  @Test
  void nodesWhoseMapsDifferShareEveryPartitionOnce() {
    assertThat(make(new Claim(1, "a", range(0, 2000), true))).isEqualTo(range(0, 2000));
    assertThat(make(new Claim(1, "b", range(1000, 3000), true))).isEqualTo(range(2000, 3000));
    assertThat(make(new Claim(1, "a", range(0, 4096), false))).isEqualTo(range(3000, 4096));
    assertThat(make(new Claim(1, "c", range(3000, 4096), true)).isEmpty()).isTrue();
  }

  @Test
  void ofTwoEqualClaimsAtOnceOnlyOneCounts() {
    Catalog.Amendment late = new Claim(1, "b", range(0, 10), true).amend(catalog);
    make(new Claim(1, "a", range(0, 10), true));

    assertThat(catalog.amended(late, 9)).isEmpty();
  }

  @Test
  void aClaimWhoseAnswerWasLostKeepsWhatItWon() {
    Claim repeated = new Claim(1, "a", range(0, 10), true);
    make(repeated);
    make(new Claim(1, "b", range(10, 20), true));

    assertThat(make(repeated)).isEqualTo(range(0, 10));
  }

  @Test
  void aJobThatOutlastsItsEntryTakesNothingMore() {
    for (int job = 1; job <= Claim.MOST_JOBS + 1; job++) {
      make(new Claim(job, "a", range(0, 10), true));
    }

    assertThat(catalog.under("job/")).hasSize(Claim.MOST_JOBS);
    assertThat(make(new Claim(1, "a", range(0, 4096), false)).isEmpty()).isTrue();
    assertThat(make(new Claim(2, "a", range(0, 4096), false))).isEqualTo(range(10, 4096));
  }
}
