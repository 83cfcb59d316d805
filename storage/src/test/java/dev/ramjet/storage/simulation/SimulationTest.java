package dev.ramjet.storage.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ramjet.storage.Seeds;
import dev.ramjet.storage.ShardStats;
import dev.ramjet.storage.access.Outcome;
import dev.ramjet.storage.compression.Compression;
import dev.ramjet.storage.device.FakeDevice;
import dev.ramjet.storage.device.FakeDisk;
import dev.ramjet.storage.format.Checksums;
import dev.ramjet.storage.index.IndexMemory;
import dev.ramjet.storage.index.IndexMode;
import dev.ramjet.storage.index.IndexShape;
import dev.ramjet.storage.recovery.StoreOpenException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs the real engine on a misbehaving disk against a plain twin. Each seed picks its own
 * proportions and mix of work, then lives through several runs, each ended by a stop, a kill, a
 * failed write or a power cut. {@code -Dseeds=100000} makes it a soak.
 */
@Execution(ExecutionMode.CONCURRENT)
class SimulationTest {
  private static final int RUNS = 6;

  private Random random;
  private Machine machine;
  private Traffic traffic;
  private int keyCount;
  private int usualBodyBytes;
  private int mostInFlight;
  private boolean compresses;

  /** Chances in a thousand. */
  private int deletes;

  private int expiring;
  private int large;
  private int truncations;

  static LongStream seeds() {
    return Seeds.upTo(60);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void noAnswerContradictsTheTwin(long seed) throws IOException {
    random = new Random(Checksums.mix(seed));
    try (Machine simulated = new Machine(random)) {
      machine = simulated;
      machine.evicts = seed % 4 == 3;
      chooseProportions();
      for (int run = 0; run < RUNS; run++) {
        start();
        if (random.nextBoolean()) {
          traffic.checkEverything();
        }
        work(random.nextInt(oneOf(30, 1500, 1500)));
        end();
        assertThat(InspectionTest.inspect(machine).isSound())
            .as("the devices pass an inspection")
            .isTrue();
      }
      start();
      traffic.checkEverything();
      checkThatAllSpaceComesBack();
      assertThat(
              machine.evicts
                  ? traffic.count(Outcome.DEVICE_FULL) + traffic.count(Outcome.INDEX_FULL)
                  : 0)
          .as("writes that a cache refused")
          .isZero();
    } catch (AssertionError | RuntimeException | IOException e) {
      throw new AssertionError("repeat with -Dseed=" + seed, e);
    }
  }

  static LongStream fewerSeeds() {
    return Seeds.upTo(8);
  }

  @ParameterizedTest
  @MethodSource("fewerSeeds")
  void norWhileTheCompressionChangesWithEachStart(long seed) throws IOException {
    compresses = true;
    noAnswerContradictsTheTwin(seed);
  }

  private void chooseProportions() {
    machine.shape = new IndexShape(oneOf(1, 4, 8), oneOf(2, 4, 16), oneOf(3, 5, 8, 38));
    int deviceCount = oneOf(1, 1, 2, 3);
    for (int i = 0; i < deviceCount; i++) {
      boolean grows = deviceCount == 1 && random.nextInt(4) == 0;
      machine.addDevice(grows ? 0 : Math.ceilDiv(oneOf(36, 48, 80), deviceCount));
    }
    keyCount = oneOf(5, 60, 200, 500);
    usualBodyBytes = oneOf(40, 600, 3000, 8000) * (machine.evicts ? 3 : 1);
    mostInFlight = oneOf(1, 8, 40, 200);
    deletes = oneOf(0, 50, 300);
    expiring = oneOf(0, 50, 400);
    large = oneOf(0, 0, 5, 50);
    truncations = oneOf(0, 0, 2, 10);
    machine.indexMemory = anyIndexMemory();
    traffic = new Traffic(machine, random, keyCount);
  }

  private IndexMemory anyIndexMemory() {
    return random.nextBoolean()
        ? new IndexMemory(IndexMode.RAM, oneOf(1 << 20, 1 << 20, 1 << 20, 6 << 10))
        : new IndexMemory(IndexMode.FLASH, oneOf(1 << 10, 4 << 10, 300 << 10, 0));
  }

  private void start() throws IOException {
    if (compresses) {
      machine.compression = anyOf(List.of(Compression.values()));
    }
    if (random.nextInt(6) == 0) {
      machine.indexMemory = anyIndexMemory();
    }
    if (random.nextInt(3) == 0) {
      machine.shardCount = oneOf(1, 2, 3);
      machine.cacheBytes = oneOf(0, 300 << 10);
    }
    while (true) {
      machine.disk.cutPowerAfter(random.nextInt(4) == 0 ? random.nextInt(8) : -1);
      try {
        machine.start();
        machine.disk.cutPowerAfter(-1);
        return;
      } catch (StoreOpenException e) {
        assertThat(e).hasMessageContaining("too full for " + machine.shardCount + " threads");
        machine.shardCount--;
      } catch (FakeDisk.PowerCut e) {
        machine.cutPower();
      }
    }
  }

  private void work(int operations) {
    for (int sent = 0; sent < operations; sent++) {
      machine.await("room for a request", () -> traffic.inFlight() < mostInFlight);
      sendOne();
      for (int steps = oneOf(0, 0, 1, 5); steps > 0; steps--) {
        machine.step();
      }
      if (random.nextInt(40) == 0) {
        machine.pass(Duration.ofMillis(random.nextInt(700)));
        machine.tick();
      }
      if (random.nextInt(500) == 0) {
        machine.indexFolder.setRoomBytes(random.nextBoolean() ? 0 : Long.MAX_VALUE);
      }
      if (random.nextInt(1000) == 0) {
        anyOf(machine.devices).failReads(1);
      }
    }
  }

  private void sendOne() {
    int key = random.nextInt(random.nextInt(4) == 0 ? Math.min(3, keyCount) : keyCount);
    if (chance(truncations)) {
      traffic.truncate(chance(200) ? null : anyOf(Traffic.SETS), chance(300));
    } else if (chance(5)) {
      traffic.scan(random.nextInt(machine.shape.partitionCount()));
    } else if (chance(250)) {
      traffic.get(key);
    } else if (chance(deletes)) {
      traffic.delete(key);
    } else {
      int bodyBytes = Long.BYTES + random.nextInt(chance(large) ? 90_000 : usualBodyBytes);
      traffic.put(key, bodyBytes, chance(expiring) ? oneOf(1, 2, 5, 20, 1_000_000) : 0);
    }
  }

  private void end() {
    switch (random.nextInt(8)) {
      case 0 -> machine.stop();
      case 1 -> machine.kill();
      case 2 -> {
        anyOf(machine.devices).failWrites(1);
        work(50);
        machine.kill();
      }
      case 3 -> {
        FakeDevice indexFile = anyOf(machine.indexFolder.files());
        indexFile.failWrites(random.nextInt(2));
        indexFile.failReads(random.nextInt(2));
        work(200);
        machine.cutPower();
      }
      default -> machine.cutPower();
    }
    traffic.abandon();
    machine.disk.heal();
    machine.indexFolder.setRoomBytes(Long.MAX_VALUE);
    switch (random.nextInt(12)) {
      case 0 -> machine.indexFolder.deleteAll();
      case 1 -> anyOf(machine.indexFolder.files()).flipAnyBit();
      case 2 -> machine.stepWallClock(Duration.ofSeconds(-random.nextInt(100)));
      case 3 -> machine.pass(Duration.ofSeconds(random.nextInt(10)));
      default -> {}
    }
  }

  /** Whatever has happened, an emptied store takes half of its size again, several times over. */
  private void checkThatAllSpaceComesBack() {
    traffic.truncate(null, false);
    traffic.checkEverything();
    assertThat(machine.total(ShardStats::liveBytes)).isZero();
    int refused = traffic.count(Outcome.DEVICE_FULL);
    for (int i = 0; i < 300; i++) {
      traffic.put(i % Math.min(keyCount, 30), 8000, 0);
      traffic.drain();
    }
    assertThat(traffic.count(Outcome.DEVICE_FULL)).as("refused writes").isEqualTo(refused);
  }

  private boolean chance(int inAThousand) {
    return random.nextInt(1000) < inAThousand;
  }

  private int oneOf(int... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private <T> T anyOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
