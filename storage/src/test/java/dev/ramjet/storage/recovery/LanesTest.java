package dev.ramjet.storage.recovery;

import static dev.ramjet.storage.log.ShardLog.ownerOf;
import static java.util.stream.IntStream.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LanesTest {
  @ParameterizedTest
  @CsvSource({"1, 1, 1", "16, 16, 16", "12, 8, 4", "3, 2, 1", "48, 48, 32", "96, 48, 32"})
  void noTwoLanesShareAShardOrAFile(int shards, int files, int expectedLanes) {
    try (Lanes lanes = new Lanes(shards, files, Runnable::run)) {
      assertThat(lanes.count()).isEqualTo(expectedLanes);
      assertThat(range(0, 4096).map(lanes::of).distinct()).hasSize(expectedLanes);
      assertThat(range(0, 4096))
          .allMatch(partition -> lanes.of(partition) == lanes.of(ownerOf(partition, shards)))
          .allMatch(partition -> lanes.of(partition) == lanes.of(ownerOf(partition, files)));
    }
  }

  @Test
  void aLanesFailureIsThrownAsItIsOnceTheOthersHaveEnded() {
    var failure = new StoreOpenException("no room");
    var hasEnded = new AtomicBoolean();
    SideBySide.Work work =
        lane -> {
          if (lane == 0) {
            throw failure;
          }
          LockSupport.parkNanos(50_000_000);
          hasEnded.set(true);
        };

    try (Lanes lanes = new Lanes(2, 2, task -> new Thread(task).start())) {
      assertThatThrownBy(() -> lanes.run(work)).isSameAs(failure);
    }
    assertThat(hasEnded).isTrue();
  }
}
