package dev.ramjet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ramjet.server.testing.Await;
import dev.ramjet.server.testing.TestCluster;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ClusterToolsTest {
  @AutoClose private final TestCluster cluster = new TestCluster();

  private StringWriter output = new StringWriter();

  private int run(String... args) {
    output = new StringWriter();
    PrintWriter writer = new PrintWriter(output, true);
    String host = "--host=127.0.0.1:" + cluster.node(0).clientAddress().getPort();
    return Ramjet.commandLine(args)
        .setOut(writer)
        .setErr(writer)
        .execute(Stream.concat(Stream.of(args), Stream.of(host)).toArray(String[]::new));
  }

  @Test
  void statusSaysWhatIsWrongAndNodeDrainsUnlessTooFewWouldBeLeft() {
    cluster.start();
    Await.until("it is healthy", () -> run("status") == 0);
    assertThat(output.toString())
        .contains("is healthy")
        .containsPattern("n2 +127.0.0.1:\\d+ +0 +up +yes +136\\d +273\\d");

    assertThat(run("node", "drain", "n2")).isZero();
    run("status");
    assertThat(output.toString()).containsPattern("n2 .* up and drained +yes +0 +0");
    assertThat(run("node", "remove", "n1")).isEqualTo(1);
    assertThat(output.toString()).contains("refused: namespace test has 2 copies");

    cluster.node(1).clock().advance(Duration.ofHours(1));
    cluster.node(2).kill();
    Await.until(
        "it names both",
        () ->
            run("status") == 1
                && output.toString().contains("node n2 is down")
                && output.toString().contains("node n1: its clock is 3"));

    int unused = cluster.controlPort(2);
    cluster.node(1).stop();
    cluster.node(1).start("advertise = '127.0.0.1:" + unused + "'\n" + cluster.settings(1));
    Await.until(
        "it names the address",
        () ->
            run("status") == 1
                && output.toString().matches("(?s).*node n1[^\n]*127.0.0.1:" + unused + ".*"));

    cluster.node(0).kill();
    assertThat(run("status")).isEqualTo(HostOption.UNREACHABLE);
  }
}
