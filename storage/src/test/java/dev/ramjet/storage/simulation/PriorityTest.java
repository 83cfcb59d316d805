package dev.ramjet.storage.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ramjet.storage.ShardStats;
import dev.ramjet.storage.StoreShard;
import dev.ramjet.storage.access.Change;
import dev.ramjet.storage.access.Operation;
import dev.ramjet.storage.access.Outcome;
import dev.ramjet.storage.access.Scan;
import dev.ramjet.storage.format.Digest;
import dev.ramjet.storage.format.StoredRecord;
import dev.ramjet.storage.index.IndexShape;
import dev.ramjet.storage.schedule.DeviceGate;
import dev.ramjet.storage.schedule.Priority;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A real store's scans and housekeeping beside requests, counted in reads of the device. */
class PriorityTest {
  private static final int KEYS = 600;
  private static final int GETS_IN_FLIGHT = 64;

  @AutoClose private final Machine machine = new Machine(new Random(1));
  private final Client client = new Client(machine);
  private long gets;
  private boolean loaded;

  @BeforeEach
  void load() throws IOException {
    machine.shape = new IndexShape(2, 64, 38);
    machine.addDevice(18);
    machine.start();
    client.putAll(IntStream.range(0, KEYS), _ -> "v".repeat(300));
  }

  /** Keeps one get in flight. */
  private void keepGetting() {
    machine
        .call(0)
        .execute(
            new Operation() {
              private final Digest key = Client.digest((int) (gets++ % KEYS));

              @Override
              public Digest key() {
                return key;
              }

              @Override
              public void decide(StoredRecord current, Change change) {}

              @Override
              public void finish(Outcome outcome) {
                if (loaded) {
                  keepGetting();
                }
              }
            });
  }

  private void startGets() {
    loaded = true;
    IntStream.range(0, GETS_IN_FLIGHT).forEach(_ -> keepGetting());
  }

  private long readsOf(Priority priority) {
    return machine.call(0).scheduler().gateOf(priority).admitted();
  }

  @Test
  void aScanBesideGetsFinishesOnAboutAnEighthOfTheirReads() {
    startGets();
    assertThat(client.scan()).hasSize(KEYS);
    assertThat(readsOf(Priority.BATCH)).isEqualTo(KEYS);
    assertThat(gets).isBetween(6L * KEYS, 16L * KEYS);
  }

  @Test
  void aScanOfAnIdleStoreFillsTheDevicesQueueAtOnce() {
    for (int tick = 0; tick < 100; tick++) {
      machine.tick();
      machine.runUntilIdle();
    }
    machine.call(0).scan(null, List.of(new Scan.Start(0, null))).next(KEYS, null);
    assertThat(readsOf(Priority.BATCH)).isEqualTo(256);
  }

  @Test
  void aReadThatWaitsBehindAnotherNamespacesIsNoSignOfAHungDevice() {
    StoreShard shard = machine.call(0);
    DeviceGate.Entrant backlog =
        new DeviceGate.Entrant() {
          @Override
          public int lengthBytes() {
            return 64 << 20;
          }

          @Override
          public void onAdmitted() {}
        };
    shard.scheduler().gateOf(Priority.BATCH).enter(backlog);
    shard.scan(null, List.of(new Scan.Start(0, null))).next(1, null);
    assertThat(shard.readProgress().oldestRead()).isZero();

    keepGetting();
    long get = shard.readProgress().oldestRead();
    assertThat(get).isPositive();

    shard.scheduler().gateOf(Priority.BATCH).leave(backlog);
    assertThat(shard.readProgress().oldestRead()).isPositive().isLessThan(get);
  }

  @Test
  void theCleanerKeepsUpWithWritersWhileGetsNeverPause() {
    startGets();
    for (int first = 0; first < 2 * KEYS; first += 100) {
      client.putAll(
          IntStream.range(first, first + 100).map(i -> i * 7 % KEYS), _ -> "w".repeat(300));
    }
    assertThat(machine.total(ShardStats::copiedBytes)).isPositive();
  }
}
