package dev.ramjet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import dev.ramjet.client.BatchEntry;
import dev.ramjet.client.BatchResult;
import dev.ramjet.client.Bins;
import dev.ramjet.client.ClientOptions;
import dev.ramjet.client.Job;
import dev.ramjet.client.Key;
import dev.ramjet.client.Query;
import dev.ramjet.client.RamjetClient;
import dev.ramjet.client.ScanOptions;
import dev.ramjet.client.WriteOptions;
import dev.ramjet.server.testing.Await;
import dev.ramjet.server.testing.TestNode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** index, query and jobs, and how indexes travel with backups and imports. */
class IndexToolsTest {
  private static final int USERS = 450;

  @AutoClose private static final TestNode NODE = new TestNode();
  @AutoClose private static RamjetClient client;

  @BeforeAll
  static void start() {
    NODE.start("threads = 1");
    client =
        RamjetClient.connect(
            ClientOptions.seeds(ToolRun.addressOf(NODE)).withTimeout(Await.DEADLINE));
    client
        .batch(IntStream.range(0, USERS).mapToObj(IndexToolsTest::user).toList())
        .forEach(BatchResult::record);
    run("index create test users by-age --bin age --type integer").succeeded();
    run("index create test users by-zip --bin homes --type string --at index=0 --at key=zip")
        .succeeded();
    run("index create test users by-tag --bin tags --type string --of items").succeeded();
    run("index create test users in-order --ordered").succeeded();
  }

  private static BatchEntry user(int i) {
    Bins bins =
        Bins.of("age", i, "homes", List.of(Map.of("zip", "1" + i)), "tags", List.of("t" + i));
    return BatchEntry.put(Key.of("test", "users", i), bins, WriteOptions.defaults().storingKey());
  }

  private static ToolRun run(String line, Object... more) {
    return ToolRun.on(NODE, line, more);
  }

  private static List<Integer> keysFrom(TestNode node, String query) {
    return ToolRun.on(node, "query test " + query + " --json")
        .succeeded()
        .lines()
        .map(line -> JsonParser.parseString(line).getAsJsonObject().get("key").getAsInt())
        .toList();
  }

  private static void assertAnswersQueries(TestNode node) {
    assertThat(keysFrom(node, "by-age --from 3 --to 5")).containsExactlyInAnyOrder(3, 4, 5);
    assertThat(keysFrom(node, "by-zip --equals 17")).containsExactly(7);
    assertThat(keysFrom(node, "by-tag --equals t9")).containsExactly(9);
    assertThat(keysFrom(node, "in-order")).isEqualTo(IntStream.range(0, USERS).boxed().toList());
  }

  @Test
  void queriesFindValuesRangesAndKeys() {
    assertAnswersQueries(NODE);
    assertThat(keysFrom(NODE, "by-age --from 448")).containsExactlyInAnyOrder(448, 449);
    assertThat(keysFrom(NODE, "by-age --limit 3")).hasSize(3);
    assertThat(keysFrom(NODE, "in-order --from 8 --to 10")).containsExactly(8, 9, 10);
    assertThat(run("query test in-order --from 8 --limit 1 --bins age").succeeded().lines().skip(1))
        .singleElement()
        .asString()
        .matches("users +8 .* age=8");
  }

  @Test
  void listShowsEachIndexUntilItIsDropped() {
    run("put test events a x=1").succeeded();
    run("put test events b x=1 --no-key").succeeded();
    assertThat(run("index create test events log --ordered").expect(0))
        .contains("Index \"log\" of test is ready.", "leaves out 1 record without a stored key");
    assertThat(run("index list").succeeded().replaceAll(" +", " ").lines())
        .contains(
            "test by-zip users value homes index=0 key=\"zip\" string ready 450",
            "test log events stored-key ready 1");

    run("index drop test log").succeeded();

    assertThat(run("index list test --json").succeeded())
        .contains("\"name\":\"by-tag\",\"set\":\"users\",\"holds\":\"list-items\"")
        .doesNotContain("events");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          index create test users x --bin age                        | 2 | --bin and --type
          index create test users x --ordered --bin age              | 2 | --ordered alone
          index create test users x --bin a --type string --at zip   | 2 | key=KEY or index=N
          index create test users x;set=y --ordered                  | 2 | holds ;
          index create tset users x --ordered                        | 2 | the cluster has test
          index create test users by-age --bin other --type integer  | 1 | drop it first
          index drop test by-aeg                                     | 2 | it has "by-age"
          query test by-age --equals old                             | 2 | holds the type integer
          query test by-age --from 5 --to 3                          | 2 | ends before it begins
          query test by-tag --from a                                 | 2 | give --equals
          jobs --cancel 12                                           | 1 | no job 12 is running
          """)
  void mistakeNamesItsCure(String line, int status, String words) {
    assertThat(run(line).expect(status)).contains(words);
  }

  @Test
  void jobsAreListedAndCancelled() {
    Job job =
        client
            .jobs()
            .touch(
                Query.all("test", "users"),
                Duration.ofDays(1),
                ScanOptions.defaults().withRecordsPerSecond(2));
    assertThat(run("jobs").succeeded()).containsPattern(job.id() + " +test +users +write +running");

    run("jobs --cancel", job.id()).succeeded();

    Await.until(
        "it has stopped", () -> run("jobs --json").succeeded().contains("\"state\":\"CANCELLED\""));
  }

  @Test
  void restoreAndImportBringTheIndexes(@TempDir Path folder) {
    run("backup", folder).succeeded();
    try (TestNode copy = new TestNode()) {
      copy.start("threads = 1");
      ToolRun.on(copy, "index create test users by-age --bin other --type string").succeeded();
      assertThat(ToolRun.on(copy, "restore", folder).expect(1))
          .contains("\"by-age\" of test differs", "--replace");

      ToolRun.on(copy, "restore --replace", folder).succeeded();
      assertAnswersQueries(copy);

      ToolRun.on(copy, "index drop test by-zip").succeeded();
      ToolRun.on(copy, "index drop test in-order").succeeded();
      assertThat(ToolRun.on(copy, "import --replace --from", ToolRun.addressOf(NODE)).succeeded())
          .contains("by-tag, by-zip, in-order");
      assertAnswersQueries(copy);
    }
  }
}
