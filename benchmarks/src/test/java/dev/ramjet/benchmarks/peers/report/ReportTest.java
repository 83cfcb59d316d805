package dev.ramjet.benchmarks.peers.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
  @TempDir Path folder;

  /** Every figure of a turn is its one number. */
  private static List<Sample> turns(double... figures) {
    return DoubleStream.of(figures)
        .mapToObj(
            x -> new Sample(x, new Sample.Cost(x, x, 0), new Sample.Latency(x, x, x), 0, 0, 0))
        .toList();
  }

  private static Verdict verdict(Target target, double ours, double theirs) {
    return new Comparison("Peer", target, turns(ours), turns(theirs)).verdict();
  }

  private static CellResult result(String name, double rate) {
    Comparison comparison = new Comparison("Peer", Target.rate(2), turns(rate), turns(100));
    return new CellResult(name, "title", "", Map.of(), List.of(comparison), List.of());
  }

  private Report open() throws IOException {
    return new Report(
        folder, List.of(CellResult.empty("get", "title"), CellResult.empty("scan", "title")));
  }

  private String page() throws IOException {
    return Files.readString(folder.resolve(Report.PAGE));
  }

  @Test
  void aRateMustReachItsTargetAndATimeMustStayWithinIt() {
    assertThat(verdict(Target.rate(2), 200, 100)).isEqualTo(Verdict.MET);
    assertThat(verdict(Target.rate(2), 199, 100)).isEqualTo(Verdict.MISSED);
    assertThat(verdict(Target.time(Measure.P99, 0.5), 50, 100)).isEqualTo(Verdict.MET);
    assertThat(verdict(Target.time(Measure.P99, 0.5), 51, 100)).isEqualTo(Verdict.MISSED);
    assertThat(verdict(Target.notSlowerBut("a flush"), 99, 100)).isEqualTo(Verdict.BY_DESIGN);
    assertThat(verdict(Target.notSlowerBut("a flush"), 100, 100)).isEqualTo(Verdict.MET);
    assertThat(verdict(Target.NONE, 1, 100)).isEqualTo(Verdict.NO_TARGET);
  }

  @Test
  void ratiosAreOfTurnsThatWereTakenTogether() {
    var comparison = new Comparison("Peer", Target.NONE, turns(10, 40, 90), turns(10, 10, 30));
    assertThat(comparison.ratio()).isEqualTo(new Spread(3, 1, 4));
    assertThat(Spread.of(turns(9, 1, 2, 4), Sample::perSecond).median()).isEqualTo(3);
  }

  @Test
  void aLaterRunChangesOnlyItsOwnCellAndOnlyBetweenTheMarkers() throws IOException {
    String before = "# Mine, $1 \\ 100%\r\n" + Report.BEGIN;
    String after = Report.END + "\r\nMine too\n";
    Files.writeString(folder.resolve(Report.PAGE), before + "stale" + after);
    Report first = open();
    first.add(result("scan", 150));
    first.add(result("get", 111));

    Report second = open();
    second.add(result("get", 250));
    second.add(CellResult.empty("scan", "title"));

    assertThat(page())
        .startsWith(before)
        .endsWith(after)
        .doesNotContain("stale", "111")
        .containsSubsequence(
            "| `get`: title | 250 (250-250) | 250 | Peer | 100 (100-100) | 100 | 2.5 (2.5-2.5) | ≥ 2 | met |",
            "`scan`: title | 150",
            "**missed**");
    assertThat(second.summary()).isEqualTo("1 targets met, 1 missed: scan / Peer");
  }

  @Test
  void aFailureKeepsTheEarlierFiguresAndSaysSo() throws IOException {
    open().add(result("get", 250));
    open().addFailure("get", "it said " + Report.END);
    assertThat(page()).contains("| 250 ", "- `get`: its last run failed: it said");
    assertThat(page()).containsOnlyOnce(Report.END);

    open().add(result("get", 300));
    assertThat(page()).doesNotContain("failed");
  }

  @Test
  void filesThatCannotBeUpdatedAreRefusedAtOnce() throws IOException {
    Files.writeString(folder.resolve(Report.PAGE), Report.BEGIN + "\nMine");
    assertThatThrownBy(this::open).hasMessageContaining("must have");
    for (String results : List.of("", "{\"formatVersion\": 2}", "{\"formatVersion\": 1, \"ce")) {
      Files.writeString(folder.resolve(Report.RESULTS), results);
      assertThatThrownBy(this::open).hasMessageContaining("move it away");
    }
  }
}
