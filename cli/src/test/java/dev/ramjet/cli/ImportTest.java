package dev.ramjet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.aerospike.client.Bin;
import com.aerospike.client.Key;
import com.aerospike.client.Value;
import com.aerospike.client.policy.WritePolicy;
import com.google.gson.Gson;
import dev.ramjet.cli.support.ExitStatus;
import dev.ramjet.server.testing.TestNode;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.output.BrokenWriter;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** export and import, from files and from another node. Each case has a set of its own. */
class ImportTest {
  @AutoClose private static final TestNode SOURCE = new TestNode();
  @AutoClose private static final TestNode TARGET = new TestNode();

  @TempDir Path folder;

  /** A record that never expires must not take the target's default. */
  @BeforeAll
  static void start() {
    SOURCE.start("threads = 1");
    TARGET.start(
        "threads = 1\n[namespace.test]\ndefault-ttl = '1d'\n[namespace.other]\n[namespace.empty]");
  }

  private static void writeEveryKind(String set) {
    WritePolicy storing = new WritePolicy();
    storing.sendKey = true;
    var client = SOURCE.client();
    client.put(
        storing,
        new Key("test", set, "text"),
        new Bin("s", "é\n😀"),
        new Bin("d", 2.0),
        new Bin("i", Long.MIN_VALUE),
        new Bin("t", true));
    client.put(
        storing,
        new Key("test", set, new byte[] {1}),
        new Bin("", new byte[0]),
        new Bin("$map", Value.getAsGeoJSON("{\"type\":\"Point\"}")));
    client.put(
        null,
        new Key("test", set, "unstored"),
        new Bin("m", new TreeMap<>(Map.of(1L, List.of(1.5, "a"), 2L, Map.of("$bytes", 1)))));
    client.put(
        storing,
        new Key("test", new Key("test", set, "own digest").digest, set, Value.get("label")),
        new Bin("a", 1));
    client.put(storing, new Key("test", set, "large"), new Bin("b", new byte[3 << 20]));
    storing.expiration = 5000;
    client.put(storing, new Key("test", set, 7), new Bin("a", 1));
  }

  /** As the stock client sees them, with expiry in hours from now. */
  private static Map<String, String> contentsOf(TestNode node, String namespace, String set) {
    Map<String, String> records = new ConcurrentHashMap<>();
    node.client()
        .scanAll(
            null,
            namespace,
            set,
            (key, record) ->
                records.put(
                    HexFormat.of().formatHex(key.digest),
                    "%s %s %d"
                        .formatted(
                            key.userKey,
                            new Gson().toJson(new TreeMap<>(record.bins)).hashCode(),
                            Math.floorDiv(record.getTimeToLive() + 1800, 3600))));
    return records;
  }

  private static ToolRun copy(String set, Object... more) {
    return ToolRun.on(TARGET, "import --from " + ToolRun.addressOf(SOURCE) + " --set " + set, more);
  }

  private Path fileOf(String set, String... rests) throws IOException {
    return Files.write(
        folder.resolve("in.jsonl"),
        Stream.of(rests)
            .map(rest ->
                "{\"namespace\":\"test\",\"set\":\"" + set + "\"," + rest.replace('\'', '"') + "}")
            .toList());
  }

  @Test
  void anExportImportsAsTheSameRecords() {
    writeEveryKind("file");
    Path file = folder.resolve("all.jsonl");

    assertThat(ToolRun.on(SOURCE, "export test file -o", file).succeeded()).contains("6 records");
    ToolRun.on(TARGET, "import", file).succeeded();

    assertThat(contentsOf(TARGET, "test", "file"))
        .hasSize(6)
        .isEqualTo(contentsOf(SOURCE, "test", "file"));
    assertThat(copy("file").succeeded()).contains("6 there already", "Verified");
    assertThat(folder.toFile().list()).containsExactly("all.jsonl");
  }

  @Test
  void exportKeepsAFileThatIsThereUnlessItHasAWholeNewOne() throws IOException {
    Path file = Files.writeString(folder.resolve("old"), "precious");

    ToolRun.on(SOURCE, "export test none -o", file).expect(ExitStatus.BAD_INPUT);
    ToolRun.on(SOURCE, "export absent --replace -o", file).expect(ExitStatus.BAD_INPUT);
    assertThat(file).hasContent("precious");

    ToolRun.on(SOURCE, "export test none --replace -o", file).succeeded();
    assertThat(file).isEmptyFile();
    assertThat(folder.toFile().list()).containsExactly("old");
  }

  @Test
  void anExportThatCannotBeWrittenFails() {
    ToolRun.on(SOURCE, "put test broken 1 a=1").succeeded();

    int status =
        Ramjet.commandLine()
            .setOut(new PrintWriter(new BrokenWriter()))
            .setErr(new PrintWriter(Writer.nullWriter()))
            .execute("export", "test", "broken", "--host", ToolRun.addressOf(SOURCE));

    assertThat(status).isEqualTo(ExitStatus.FAILED);
  }

  @Test
  void aFileWithBadLinesNamesThemAllAndChangesNothing() throws IOException {
    Path file =
        fileOf(
            "bad",
            "'key':1,'bins':{'a':1}",
            "'key':2",
            "'key':3,'bins':{'a':1}",
            "'key':4,'expires':'2999-01-01T00:00:00Z','bins':{'a':1}");

    assertThat(ToolRun.on(TARGET, "import", file).expect(ExitStatus.BAD_INPUT))
        .contains(file + ":2: a record needs", file + ":4: \"expires\"", "2 bad lines");
    assertThat(contentsOf(TARGET, "test", "bad")).isEmpty();
  }

  @Test
  void aPipeIsReadOnceAndUpToItsFirstBadLine() throws Exception {
    Path file = fileOf("piped", "'key':1,'bins':{'a':1}", "'key':2", "'key':3,'bins':{'a':1}");
    Path pipe = folder.resolve("pipe");
    new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor();
    Process writer = new ProcessBuilder("cp", file.toString(), pipe.toString()).start();

    assertThat(ToolRun.on(TARGET, "import", pipe).expect(ExitStatus.BAD_INPUT))
        .contains(pipe + ":2: ", "after writing 1 record");
    assertThat(contentsOf(TARGET, "test", "piped")).hasSize(1);
    assertThat(writer.waitFor()).isZero();
  }

  @Test
  void aRecordThatIsThereIsKeptUnlessReplacingIsAskedFor() throws IOException {
    ToolRun.on(TARGET, "put test kept 2 mine=1").succeeded();
    Path file =
        fileOf(
            "kept",
            "'key':1,'bins':{'a':1}",
            "'key':2,'bins':{'a':2}",
            "'key':3,'expires':'2020-01-01 00:00:00+01:00','bins':{'a':3}");
    Key second = new Key("test", "kept", 2);

    assertThat(ToolRun.on(TARGET, "import --json", file).expect(ExitStatus.FAILED))
        .contains(
            "\"written\":1,\"alreadyThere\":0,\"expired\":1,\"conflicts\":1",
            file + ":2: test/kept/2 is there");
    assertThat(TARGET.client().get(null, second).bins).isEqualTo(Map.of("mine", 1L));

    ToolRun.on(TARGET, "import --replace", file).succeeded();
    assertThat(TARGET.client().get(null, second).bins).isEqualTo(Map.of("a", 2L));
    assertThat(TARGET.client().get(null, second).getTimeToLive()).isBetween(86_000, 86_401);
  }

  @Test
  void theLastOfAKeysLinesReplacesTheOthers() throws IOException {
    String[] lines =
        IntStream.range(0, 30)
            .mapToObj(i -> "'key':%d,'bins':{'a':%d}".formatted(i % 3, i))
            .toArray(String[]::new);

    assertThat(ToolRun.on(TARGET, "import --replace", fileOf("repeated", lines)).succeeded())
        .contains("Wrote 30 records");

    assertThat(IntStream.range(0, 3))
        .map(key -> TARGET.client().get(null, new Key("test", "repeated", key)).getInt("a"))
        .containsExactly(27, 28, 29);
  }

  @Test
  void anEmptySetNameDoesNotPruneEverySet() {
    ToolRun.on(SOURCE, "put test theirs 1 a=1").succeeded();
    ToolRun.on(TARGET, "put test ours 1 a=1").succeeded();

    assertThat(copy("", "--prune").expect(ExitStatus.BAD_INPUT)).contains("--set is empty");

    ToolRun.on(TARGET, "get test ours 1").succeeded();
  }

  @Test
  void aCopyKeepsDigestsSetsKeysAndExpiryUnderAnotherNamespacesName() {
    writeEveryKind("copy");

    assertThat(copy("copy", "--from-namespace=test", "--namespace=other").succeeded())
        .contains("Wrote 6 records", "Verified");

    assertThat(contentsOf(TARGET, "other", "copy"))
        .hasSize(6)
        .isEqualTo(contentsOf(SOURCE, "test", "copy"));
  }

  @Test
  void verificationNamesEachDifferenceAndASecondRunSettlesThem() {
    Stream.of("same", "bins", "type", "expiry", "deleted")
        .forEach(key -> ToolRun.on(SOURCE, "put test drift " + key + " a=0").succeeded());
    ToolRun.on(SOURCE, "put test drift key a=0 --no-key").succeeded();
    copy("drift").succeeded();
    Stream.of(
            "put test drift bins b=1",
            "put test drift type a=0.0",
            "put test drift expiry a=0 --ttl 1h",
            "put test drift key a=0",
            "delete test drift deleted")
        .forEach(line -> ToolRun.on(SOURCE, line).succeeded());

    assertThat(copy("drift").expect(ExitStatus.FAILED))
        .contains(
            "\"bins\" differs in its bins",
            "\"type\" differs in its bins",
            "\"expiry\" differs in its expiry",
            "\"key\" differs in its stored key",
            "\"deleted\" is only in the copy")
        .doesNotContain("\"same\"", "Verified");

    assertThat(copy("drift", "--replace", "--prune").succeeded()).contains("Verified");
    assertThat(contentsOf(TARGET, "test", "drift"))
        .hasSize(5)
        .isEqualTo(contentsOf(SOURCE, "test", "drift"));
  }

  /** Its digest is taken in the target by a record of another set, which is not to be harmed. */
  @Test
  void aRecordThatTheTargetRefusesIsMissingFromTheCopy() {
    Key key = new Key("test", "refused", 1);
    SOURCE.client().put(null, key, new Bin("a", 1));
    TARGET.client().put(null, new Key("test", key.digest, "squatter", null), new Bin("b", 2));

    assertThat(copy("refused", "--replace").expect(ExitStatus.FAILED))
        .contains("1 refused", "1 missing from the copy");
  }

  @Test
  void aTargetWhoseClockIsFarAheadIsRefused() {
    try (TestNode ahead = new TestNode()) {
      ahead.clock().advance(Duration.ofDays(1));
      ahead.start("threads = 1");

      assertThat(
              ToolRun.on(ahead, "import --from " + ToolRun.addressOf(SOURCE))
                  .expect(ExitStatus.FAILED))
          .contains("the source's clock says");
    }
  }

  @Test
  void aClusterIsNotCopiedOntoItselfNorPrunedToMatchNothing() {
    assertThat(
            ToolRun.on(SOURCE, "import --from " + ToolRun.addressOf(SOURCE))
                .expect(ExitStatus.BAD_INPUT))
        .contains("the same cluster");
    assertThat(copy("mistyped", "--prune").expect(ExitStatus.BAD_INPUT))
        .contains("no records in a set");

    ToolRun.on(SOURCE, "put test unpruned 1 a=1").succeeded();
    ToolRun.on(
            SOURCE,
            "import --from-namespace empty --namespace test --prune --from "
                + ToolRun.addressOf(TARGET))
        .expect(ExitStatus.BAD_INPUT);
    ToolRun.on(SOURCE, "get test unpruned 1").succeeded();
  }
}
