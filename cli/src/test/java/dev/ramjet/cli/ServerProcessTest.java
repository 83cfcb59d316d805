package dev.ramjet.cli;

import static dev.ramjet.server.testing.Records.keys;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ramjet.server.testing.Await;
import dev.ramjet.server.testing.Frames;
import dev.ramjet.server.testing.Records;
import dev.ramjet.server.testing.Scrape;
import dev.ramjet.server.testing.TestCluster;
import dev.ramjet.server.testing.TestNode;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** How {@code ramjet server} starts, refuses to start, and lives within its limits. */
class ServerProcessTest {
  @AutoClose final ServerProcess server = new ServerProcess();
  @AutoClose final TestCluster cluster = new TestCluster();

  @ParameterizedTest
  @MethodSource("dev.ramjet.cli.ExampleConfigsTest#examples")
  void anExampleStartsAndSigtermStopsItCleanly(Path example) throws IOException {
    server.launchWith(
        Files.readString(example)
            .replaceAll("(?m)^(listen|fabric|control|http) =.*", "")
            .replaceFirst("(?m)^\\[node]", "[node]\nlisten = '127.0.0.1:0'"));
    server.awaitReady();
    assertThat(server.httpGet("/ready").status()).isEqualTo(200);

    server.stop();

    assertThat(server.log().getLast()).endsWith("stopping");
  }

  @Test
  void aPortInUseExitsWithOne() throws IOException {
    try (var taken = new ServerSocket(0, 1, InetAddress.ofLiteral("127.0.0.1"))) {
      String address = "127.0.0.1:" + taken.getLocalPort();

      server.launchWith("[node]\nlisten = '127.0.0.1:0'\nhttp = '" + address + "'");

      assertExit(server, 1, "cannot listen on " + address);
    }
  }

  @Test
  void aBadFileExitsWithTwoBeforeTouchingData() throws IOException {
    server.launchWith("[node]\nthreads = 0");

    assertExit(server, 2, "node.toml:2: node.threads");
    assertThat(server.dataDir()).doesNotExist();
  }

  @Test
  void aSecondProcessCannotUseTheFilesOfTheFirst() {
    try (TestNode first = new TestNode()) {
      first.start();
      Records records = new Records(first);
      records.put(keys("s", 100), 100);

      server.configure("data-dir = '" + first.dataDir() + "'");
      server.launch();

      assertExit(server, 1, first.dataDir().resolve("test.dat") + ": another process is using it");
      records.verify();
    }
  }

  @Test
  void connectionsPastTheLimitOfOpenFilesAreTurnedAwayAndHarmNobody() throws Exception {
    server.limitOpenFiles(256);
    server.usePorts(cluster.controlPort(1));
    cluster.start(0);
    cluster.start(2);
    server.start(cluster.settings(1));
    Await.until("it is ready", () -> server.httpGet("/ready?replicated").status() == 200);
    Records records = new Records(server);
    records.put(keys("s", 100), 100);
    records.verifyContents();
    long limit = server.figure("statistics", "client_connections_limit");
    long room = limit - server.figure("statistics", "client_connections");
    assertThat(limit).isBetween(20L, 150L);
    assertThat(server.log()).anyMatch(line -> line.contains("connection limit: " + limit));
    int logLines = server.log().size();

    for (int i = 0; i < 999; i++) {
      server.connect();
    }

    assertThat(server.connect().isClosedByNode()).isTrue();
    assertThat(server.figure("statistics", "client_connections_refused")).isEqualTo(1000 - room);
    records.churn(16 << 20);
    records.verifyContents();
    assertThat(server.httpGet("/ready").status()).isEqualTo(200);
    assertThat(Scrape.of(server).sum("connections_refused_total")).isEqualTo(1000.0 - room);
    assertThat(server.log().size() - logLines).isBetween(1, 7);
    Await.until("it idles, as a busy loop never would", this::isIdle);

    server.disconnectRawClients();
    Await.until("they have gone", () -> server.figure("statistics", "client_connections") < 10);
    assertThat(server.connect().send(Frames.info("status")).readInfo()).contains("ok");
  }

  private boolean isIdle() {
    Duration before = server.cpuTime();
    LockSupport.parkNanos(Duration.ofMillis(400).toNanos());
    return server.cpuTime().minus(before).toMillis() < 40;
  }

  private static void assertExit(ServerProcess process, int status, String message) {
    assertThat(process.awaitExitStatus()).isEqualTo(status);
    assertThat(process.log())
        .anyMatch(line -> line.contains(message))
        .noneMatch(line -> line.startsWith("\tat "));
  }
}
