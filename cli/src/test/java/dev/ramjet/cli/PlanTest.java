package dev.ramjet.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.aerospike.client.BatchRecord;
import com.aerospike.client.BatchWrite;
import com.aerospike.client.Bin;
import com.aerospike.client.Key;
import com.aerospike.client.Operation;
import com.google.gson.Gson;
import dev.ramjet.cli.plan.NodeShare;
import dev.ramjet.cli.plan.Plan;
import dev.ramjet.cli.support.ExitStatus;
import dev.ramjet.cli.support.NamespaceFigures;
import dev.ramjet.server.testing.TestNode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code ramjet plan} says, and that a real node agrees. */
class PlanTest {
  private static final int RECORDS = Integer.getInteger("planRecords", 30_000);
  private static final String PETABYTE =
      "--records 2T --size 500 B --rate 7.5M --disk 50TB --index flash";

  private static ToolRun run(String line) {
    return ToolRun.of(("plan " + line).split(" ", -1));
  }

  private static Plan plan(String line) {
    return new Gson().fromJson(run(line + " --json").succeeded(), Plan.class);
  }

  /** The node gets the share of one in 256, so that its few keys fill their partitions' pages. */
  @Test
  void aRealNodeTakesWhatWasPlannedWithinATenth() throws IOException {
    String cluster = "--records " + 256L * RECORDS + " --nodes 256 --copies 1 --cores 1";
    NodeShare inRam = plan(cluster + " --size 500").node();
    NodeShare onFlash = plan(cluster + " --size 60 --bins 3 --index flash").node();
    try (TestNode node = new TestNode()) {
      node.start(
          """
          threads = 1
          [namespace.ram]
          [namespace.flash]
          index = 'flash'
          """);
      load(node, "ram", inRam, 1, 500);
      load(node, "flash", onFlash, 3, 20);

      assertThat(inRam.recordBytes())
          .isCloseTo(figure(node, "ram", "data_used_bytes"), withinPercentage(10));
      assertThat(onFlash.recordBytes())
          .isCloseTo(figure(node, "flash", "data_used_bytes"), withinPercentage(10));
      assertThat(inRam.indexBytes())
          .isCloseTo(figure(node, "ram", "index_used_bytes"), withinPercentage(10));
      assertThat(onFlash.indexBytes()).isGreaterThan(figure(node, "flash", "index_used_bytes"));
      node.stop();
      assertThat(inRam.recordBytes())
          .isCloseTo(writtenBytes(node.dataDir().resolve("ram.dat")), withinPercentage(10));
      try (Stream<Path> files = Files.list(node.dataDir().resolve("index/flash"))) {
        assertThat(onFlash.indexFileBytes())
            .isCloseTo(files.mapToLong(file -> file.toFile().length()).sum(), withinPercentage(10));
      }
    }
  }

  private static void load(
      TestNode node, String namespace, NodeShare share, int bins, int binBytes) {
    Random random = new Random(1);
    Operation[] puts = new Operation[bins];
    byte[] value = new byte[binBytes];
    random.nextBytes(value);
    Arrays.setAll(puts, bin -> Operation.put(new Bin("field" + bin, value)));
    List<BatchRecord> batch = new ArrayList<>();
    for (int record = 1; record <= share.records(); record++) {
      byte[] digest = new byte[20];
      random.nextBytes(digest);
      digest[0] = (byte) (record % share.partitions());
      digest[1] = 0;
      batch.add(new BatchWrite(new Key(namespace, digest, "profiles", null), puts));
      if (batch.size() == 5000 || record == share.records()) {
        assertThat(node.client().operate(null, batch)).isTrue();
        batch.clear();
      }
    }
  }

  private static long figure(TestNode node, String namespace, String name) {
    return Long.parseLong(
        NamespaceFigures.pairsOf(node.info("namespace/" + namespace), ";").get(name));
  }

  /** The blocks that are not zeroes, which owes nothing to the node's own accounts. */
  private static long writtenBytes(Path device) throws IOException {
    byte[] zeroes = new byte[4096];
    long bytes = 0;
    try (InputStream in = Files.newInputStream(device)) {
      for (long left = Files.size(device); left > 0; left -= zeroes.length) {
        bytes += Arrays.equals(in.readNBytes(zeroes.length), zeroes) ? 0 : zeroes.length;
      }
    }
    return bytes;
  }

  @Test
  void itFindsTheFewestNodesThatOutlastTheLossOfOne() {
    Plan plan = plan(PETABYTE);

    assertThat(plan.limitedBy()).containsExactly(Plan.Resource.DISK);
    assertThat(plan.node().records() * (plan.nodes() - 1))
        .isGreaterThanOrEqualTo(4_000_000_000_000L);
    assertThat(run(PETABYTE).succeeded())
        .startsWith(plan.nodes() + " nodes for 2,000,000,000,000 records of 500 B in 2 copies");
    assertThat(run(PETABYTE + " --nodes " + (plan.nodes() - 1)).expect(ExitStatus.FAILED))
        .contains("raise --disk, or --nodes");
  }

  @Test
  void whateverRunsOutFirstDecides() {
    assertThat(plan("--records 100B --size 50").limitedBy()).containsExactly(Plan.Resource.RAM);
    assertThat(plan("--records 1M --size 50 --rate 5M").limitedBy())
        .containsExactly(Plan.Resource.CORES);
    assertThat(plan("--records 1 --size 8MiB --copies 3").nodes()).isEqualTo(3);
    assertThat(run("--records 100T --size 50").expect(ExitStatus.FAILED))
        .contains("--ram, or use --index flash");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--records 2,000,000,000 --size 1024 --rate 7500k --disk 4000gb",
        "--records 2 billion --size 1 kb --rate 7.5 M --disk 4 TB --writes 20 %",
        "--records=2e9 --size=1KiB --rate=7_500_000 --index RAM"
      })
  void aQuantityMeansTheSameHoweverItIsTyped(String line) {
    assertThat(plan(line)).isEqualTo(plan("--records 2B --size 1024B --rate 7.5M"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--size 500 | --records",
        "--records 7,5M --size 500 | expected a count such as",
        "--records 1.5 --size 500 | expected a whole number",
        "--records 0 --size 500 | --records is 0; give at least 1",
        "--records 900T --size 1MiB | check their units",
        "--records 1M --size 9MiB | give at most 8,388,608",
        "--records 1M --size big | expected a size such as",
        "--records 1M --size 500 --writes 0.5 | with its sign",
        "--records 1M --size 500 --fill 95% | give 10% to 90%",
        "--records 1M --size 500 --disk 50 | such as 960GB",
        "--records 1M --size 500 --nodes 1 | --nodes is 1; give at least 2"
      })
  void badInputNamesItsCauseAndCure(String line, String message) {
    assertThat(run(line).expect(ExitStatus.BAD_INPUT)).contains(message);
  }
}
