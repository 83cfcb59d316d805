package dev.ramjet.cli;

import dev.ramjet.server.testing.Await;
import dev.ramjet.server.testing.InBothIndexModes;
import dev.ramjet.server.testing.IndexSetup;
import dev.ramjet.server.testing.Scrape;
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
    server.start("threads = 2\n[namespace.test]\ndevices = [{ path = 'a.dat', size = '32MiB' }]");
    Writers writers = new Writers(server);
    Random random = new Random(1);

    writers.writeUntil(4000, this::killOnceTheCleanerWorks);
    server.start();
    writers.verify();

    writers.writeUntil(1000, server::kill);
    killWhileStarting(random);
    server.start();
    writers.verify();

    writers.writeUntil(1000, server::stop);
    server.start();
    writers.verify();
  }

  private void killOnceTheCleanerWorks() {
    Await.until("it cleans", () -> Scrape.of(server).sum("cleaner_copied_bytes_total") > 0);
    server.kill();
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
}
