package dev.ramjet.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ramjet.server.testing.TestNode;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(120)
class YcsbCommandTest {
  private static final TestNode NODE = new TestNode();

  private record Outcome(int status, String output) {}

  @BeforeAll
  static void start() {
    NODE.start("threads = 1");
  }

  @AfterAll
  static void close() {
    NODE.close();
  }

  @Test
  void loadsAndRunsWithYcsbsOptionsAndOutput(@TempDir Path folder) throws Exception {
    Path file =
        Files.writeString(
            folder.resolve("mine"), "recordcount=30\noperationcount=7\ndataintegrity=true");

    Outcome load = inItsOwnProcess("load c -threads 3 -P " + file);
    assertThat(load.output()).contains("[INSERT], Return=OK, 30");
    assertThat(load.status()).isZero();

    Outcome run = inItsOwnProcess("run c -p operationcount=50 -target 1000 -P " + file);
    assertThat(run.output()).contains("[OVERALL], Throughput", "[VERIFY], Return=OK, 50");
    assertThat(run.status()).isZero();

    Outcome scans = inItsOwnProcess("run e -threads 2 -p operationcount=20 -P " + file);
    assertThat(scans.output()).contains("[SCAN], Return=OK");
    assertThat(scans.status()).isZero();
  }

  @Test
  void exitsWithOneIfAnOperationIsNotOk() throws Exception {
    Outcome run = inItsOwnProcess("run e --client stock -p table=other");

    assertThat(run.output()).contains("[INSERT], Return=OK", "[SCAN], Return=NOT_IMPLEMENTED");
    assertThat(run.status()).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          run g                              | 2 | WORKLOAD
          run a -threads 0                   | 2 | -threads must be 1 or more
          run a -P absent                    | 2 | cannot read properties from absent
          run a -p fieldcount=ten            | 2 | fieldcount=ten: expected a number
          run a -p requestdistribution=odd   | 2 | requestdistribution=odd
          run a -p workload=Absent           | 2 | workload=Absent: there is no such class
          run a -p exporter=java.lang.String | 2 | of another kind
          run a -p exportfile=absent/report  | 2 | cannot write absent/report
          run a -p recordcount=-5            | 2 | recordcount must be 0 or more
          run a -p measurementtype=histogram -p histogram.buckets=q | 2 | histogram.buckets=q: expected a number
          run a -p db=other                  | 2 | --client
          run a -p ramjet.timeout=soon       | 2 | milliseconds
          run a -p ramjet.namespace=absent   | 3 | absent
          """)
  void aMistakeIsExplainedBeforeYcsbStarts(String arguments, int status, String message) {
    var err = new StringWriter();
    String[] words = words(arguments).toArray(String[]::new);

    assertThat(Ramjet.commandLine().setErr(new PrintWriter(err)).execute(words)).isEqualTo(status);
    assertThat(err.toString()).contains(message);
  }

  private static List<String> words(String arguments) {
    String host = TestNode.HOST + ":" + NODE.clientAddress().getPort();
    return List.of(("ycsb --host " + host + " " + arguments).split(" ", -1));
  }

  /** YCSB ends the process that it runs in. */
  private static Outcome inItsOwnProcess(String arguments) throws Exception {
    List<String> command = new ArrayList<>(ServerProcess.RAMJET);
    command.addAll(words(arguments + " -p ramjet.timeout=60000"));
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new Outcome(process.waitFor(), output);
  }
}
