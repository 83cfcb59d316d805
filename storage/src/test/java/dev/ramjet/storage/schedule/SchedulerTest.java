package dev.ramjet.storage.schedule;

import static dev.ramjet.storage.schedule.Priority.BATCH;
import static dev.ramjet.storage.schedule.Priority.HOUSEKEEPING;
import static dev.ramjet.storage.schedule.Priority.INTERACTIVE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Shares are counted in steps and slots, on a clock that only the work moves. */
class SchedulerTest {
  private static final long REQUEST_NANOS = 10_000;

  private long nanos;
  private final Scheduler scheduler = new Scheduler(() -> nanos, (_, _) -> {});

  /** A job that always has more to do. */
  private final class Glutton {
    final Job job;
    long steps;

    Glutton(Priority priority, long stepNanos) {
      job =
          scheduler.newJob(
              priority,
              () -> {
                nanos += stepNanos;
                return ++steps > 0;
              });
    }
  }

  private void runTurns(int turns, int requestsATurn, Glutton... gluttons) {
    for (int turn = 0; turn < turns; turn++) {
      for (int request = 0; request < requestsATurn; request++) {
        scheduler.noteRequest();
        nanos += REQUEST_NANOS;
      }
      Stream.of(gluttons).forEach(glutton -> glutton.job.run());
    }
  }

  @Test
  void underFullLoadClassesGetTheirWeightsHoweverManyJobsTheyHaveAndHoweverLongTheSteps() {
    Glutton quick = new Glutton(BATCH, 10_000);
    Glutton slow = new Glutton(BATCH, 500_000);
    Glutton cleaner = new Glutton(HOUSEKEEPING, 10_000);
    runTurns(1000, 80, quick, slow, cleaner);

    long requestNanos = 1000 * 80 * REQUEST_NANOS;
    assertThat(scheduler.spentNanos(BATCH)).isCloseTo(requestNanos / 8, withinPercentage(2));
    assertThat(scheduler.spentNanos(HOUSEKEEPING)).isCloseTo(requestNanos / 4, withinPercentage(2));
    assertThat(quick.steps).isCloseTo(50 * slow.steps, withinPercentage(3));
  }

  @Test
  void aRequestUnderLightLoadWaitsForASliverAndAnIdleShardGivesWholeTurns() {
    Glutton scan = new Glutton(BATCH, 8_000);
    nanos += Duration.ofMillis(5).toNanos();
    runTurns(100, 1, scan);
    assertThat(scan.steps).isEqualTo(100 * 4);
    assertThat(scan.job.portion(256)).isEqualTo(32);

    runTurns(400, 0, scan);
    scan.steps = 0;
    runTurns(100, 0, scan);
    assertThat(scan.steps).isEqualTo(100 * 125);
    assertThat(scan.job.portion(256)).isEqualTo(256);
  }

  @Test
  void housekeepingThatRequestsWouldWaitForGetsAsMuchAsThey() {
    Glutton cleaner = new Glutton(HOUSEKEEPING, REQUEST_NANOS);
    cleaner.job.setPressing(true);
    runTurns(100, 80, new Glutton(HOUSEKEEPING, REQUEST_NANOS), cleaner);
    assertThat(cleaner.steps).isEqualTo(100 * 80);
  }

  @Test
  void aJobThatWasChargedALongPauseIsSoonBack() {
    Glutton scan = new Glutton(BATCH, Duration.ofSeconds(1).toNanos());
    runTurns(12, 80, scan);
    assertThat(scan.steps).isEqualTo(2);
  }

  /** Reads that have been admitted, and that end when the test says. */
  private final class Reads {
    final ArrayDeque<DeviceGate.Entrant> inFlight = new ArrayDeque<>();
    final DeviceGate gate;

    Reads(Priority priority, int count, int lengthBytes) {
      gate = scheduler.gateOf(priority);
      for (int i = 0; i < count; i++) {
        gate.enter(
            new DeviceGate.Entrant() {
              @Override
              public int lengthBytes() {
                return lengthBytes;
              }

              @Override
              public void onAdmitted() {
                inFlight.add(this);
              }
            });
      }
    }

    void end(int count) {
      IntStream.range(0, count).forEach(_ -> gate.leave(inFlight.remove()));
    }
  }

  @Test
  void underFullLoadAJobPaysForItsReadsThoughItsStepsAreShort() {
    Glutton scan = new Glutton(BATCH, 50_000);

    for (int turn = 0; turn < 1000; turn++) {
      long before = scan.steps;
      runTurns(1, 80, scan);
      for (long read = 32 * before; read < 32 * scan.steps; read++) {
        new Reads(BATCH, 1, 1000).end(1);
      }
    }

    assertThat(scheduler.gateOf(BATCH).admitted()).isBetween(80_000L / 16, 80_000L / 8);
  }

  @Test
  void theDeviceQueueIsAScansUntilRequestsComeAndIsThenSharedByWeight() {
    Reads scan = new Reads(BATCH, 1000, 1000);
    assertThat(scan.inFlight).hasSize(256);

    scheduler.noteRequest();
    scan.end(256);
    assertThat(scan.inFlight).hasSize(2);

    assertThat(new Reads(INTERACTIVE, 400, 1000).inFlight).hasSize(400);
    scan.end(1);
    assertThat(scan.inFlight).hasSize(50);
    assertThat(new Reads(HOUSEKEEPING, 100, 96 << 10).inFlight).hasSize(25);
  }
}
