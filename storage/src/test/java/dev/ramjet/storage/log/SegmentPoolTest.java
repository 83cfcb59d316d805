package dev.ramjet.storage.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ramjet.storage.device.Device;
import dev.ramjet.storage.device.FakeDisk;
import dev.ramjet.storage.format.Geometry;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Who gets the next free segment, when writers have none and shards 2 and then 0 wait. */
class SegmentPoolTest {
  private static final int SHARDS = 3;

  private final SpacePlan plan = new SpacePlan(new Geometry(32 << 10), SHARDS);
  private final Device device =
      new FakeDisk(new Random(1)).newDevice("device", plan.geometry().positionOf(40));
  private final AtomicInteger wakings = new AtomicInteger();
  private final SegmentPool pool =
      new SegmentPool(plan, 1, 1, List.of(device), wakings::incrementAndGet);

  @BeforeEach
  void runOut() {
    free(plan.floor(Purpose.WRITE));
    pool.setWaiting(2, true);
    pool.setWaiting(0, true);
  }

  private void free(int segments) {
    pool.addFree(pool.discover(0, segments));
  }

  private IntStream shardsThatMayWrite() {
    return IntStream.range(0, SHARDS).filter(shard -> pool.hasFree(shard, 1, Purpose.WRITE));
  }

  @Test
  void shardsThatKeepWaitingTakeTurns() {
    for (int next : List.of(2, 0, 2, 0)) {
      assertThat(shardsThatMayWrite()).isEmpty();
      free(1);
      pool.setWaiting(next, true); // Each says so at every poll, which must not cost its place.

      assertThat(shardsThatMayWrite()).containsExactly(next);
      assertThat(pool.reserve(next, 1, Purpose.WRITE)).isTrue();
      pool.setWaiting(next, true);
    }
  }

  @Test
  void nobodyWaitsForItsTurnOnceThereIsASegmentForEachShardAhead() {
    free(2);
    assertThat(shardsThatMayWrite()).containsExactly(0, 2);
    free(1);
    assertThat(shardsThatMayWrite()).containsExactly(0, 1, 2);
  }

  @Test
  void aShardThatStopsWaitingPassesItsTurnOnAndWakesTheOthers() {
    free(1);
    wakings.set(0);

    pool.setWaiting(2, false);

    assertThat(shardsThatMayWrite()).containsExactly(0);
    assertThat(wakings).hasPositiveValue();
  }

  @Test
  void deletesAndTheCleanerWaitForNoTurn() {
    int spare = plan.floor(Purpose.WRITE) - plan.floor(Purpose.DELETE);

    assertThat(pool.reserve(1, spare, Purpose.DELETE)).isTrue();
    assertThat(pool.reserve(1, plan.floor(Purpose.DELETE), Purpose.COPY)).isTrue();
  }
}
