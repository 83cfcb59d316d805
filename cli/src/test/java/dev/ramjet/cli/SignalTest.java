package dev.ramjet.cli;

import static dev.ramjet.server.testing.Records.keys;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ramjet.server.testing.Await;
import dev.ramjet.server.testing.InBothIndexModes;
import dev.ramjet.server.testing.IndexSetup;
import dev.ramjet.server.testing.Records;
import dev.ramjet.server.testing.Writers;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What a real process keeps when a signal ends it in the middle of its work. */
@InBothIndexModes
class SignalTest {
  @AutoClose final ServerProcess server = new ServerProcess();

  SignalTest(IndexSetup index) {
    server.use(index);
  }

  @Test
  void everyAcknowledgedWriteOutlastsKillsAndAStopAndNoOtherIsTorn() {
    // Small enough that the cleaner is at work.
    server.start("threads = 2\n[namespace.test]\ndevices = [{ path = 'a.dat', size = '32MiB' }]");
    Writers writers = new Writers(server);
    Random random = new Random(1);

    for (int round = 0; round < 5; round++) {
      writers.writeUntil(1000 + random.nextInt(2000), round == 4 ? server::stop : server::kill);
      if (round == 2) {
        killWhileStarting(random);
      }

      server.start();
      writers.verify();
    }
  }

  /** The line comes just before recovery. {@code PowerCutTest} strikes at a chosen write of it. */
  private void killWhileStarting(Random random) {
    int lines = server.log().size();
    server.launch();
    Await.until(
        "it starts",
        () -> server.log().stream().skip(lines).anyMatch(line -> line.contains("shards")));
    LockSupport.parkNanos(Duration.ofMillis(random.nextInt(200)).toNanos());
    server.kill();
  }

  @Test
  void aTruncationAndTheWritesJustAfterItOutlastAKill() {
    server.start();
    Records records = new Records(server);
    records.put(keys("a", 5000), 100);
    records.put(keys("b", 5000), 100);

    records.truncate("a");
    records.put(keys("a", 5000, 5010), 100);
    server.killAndRestart();

    records.verify();
    assertThat(server.figure("sets/test/a", "objects")).isEqualTo(10);
  }
}
