package dev.ramjet.cluster.control;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ramjet.cluster.map.Profile;
import dev.ramjet.storage.support.NamespaceClock;
import java.util.List;
import org.junit.jupiter.api.Test;

class ClusterTimeTest {
  private static final long NOW_SECONDS = 600_000_000;

  private final Reports reports = new Reports(() -> 0);

  private void hear(String id, long run, long aheadSeconds) {
    Profile node =
        new Profile(id, run, new Profile.Addresses(id, id, id), 0, 1, null, List.of(), false);
    long wallMillis = NamespaceClock.EPOCH_UNIX_MILLIS + 1000 * (NOW_SECONDS + aheadSeconds);
    reports.add(
        new Message.Report(
            node, "test", 1, true, 0, Message.Condition.SERVING, wallMillis, 0, List.of()),
        _ -> {});
  }

  @Test
  void aNewLeaderCountsAWrongClockOnceThoughItsNodeHasJustRestarted() {
    hear("right", 1, 0);
    hear("wrong", 2, 3600);
    hear("wrong", 3, 3600);

    assertThat(new ClusterTime(reports, () -> 0, NOW_SECONDS - 1).nowSeconds())
        .isEqualTo(NOW_SECONDS);
  }
}
