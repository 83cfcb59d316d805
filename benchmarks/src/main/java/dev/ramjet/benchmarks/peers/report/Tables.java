package dev.ramjet.benchmarks.peers.report;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The Markdown that stands between the page's markers. */
final class Tables {
  static final String RATES_PLOT = "performance-rates.svg";
  static final String TIMES_PLOT = "performance-times.svg";

  private Tables() {}

  static String of(List<CellResult> cells, List<Row> rates, List<Row> times) {
    return """
    A figure is the median of the turns, with their range. CPU is the server's, in µs for each record.
    † marks a rate at which the load's core was over 90%% busy, so the server may be faster still.

    ![Ramjet's rates over its peers'](%s)

    | records a second | Ramjet | CPU | beside | its rate | CPU | ratio | target | verdict |
    |---|---|---|---|---|---|---|---|---|
    %s
    ![Ramjet's times over its peers'](%s)

    | µs | Ramjet | CPU | beside | its time | CPU | ratio | target | verdict |
    |---|---|---|---|---|---|---|---|---|
    %s
    | server | settings |
    |---|---|
    %s
    %s\
    """
        .formatted(
            RATES_PLOT, linesOf(rates), TIMES_PLOT, linesOf(times), settings(cells), notes(cells));
  }

  private static String linesOf(List<Row> rows) {
    return rows.stream().map(Tables::lineOf).collect(Collectors.joining());
  }

  private static String lineOf(Row row) {
    String title = "`" + row.cell().name() + "`: " + row.cell().title() + row.measureSuffix();
    return line(
        Stream.concat(Stream.of(title), row.comparison().columns().stream())
            .toArray(String[]::new));
  }

  private static String settings(List<CellResult> cells) {
    return cells.stream()
        .flatMap(cell -> cell.settings().entrySet().stream())
        .map(server -> line(server.getKey(), server.getValue()))
        .distinct()
        .sorted()
        .collect(Collectors.joining());
  }

  /** Cells that have the same note share its line. */
  private static String notes(List<CellResult> cells) {
    Map<String, List<String>> namesByNote = new LinkedHashMap<>();
    for (CellResult cell : cells) {
      for (String note : cell.notes()) {
        namesByNote.computeIfAbsent(note, _ -> new ArrayList<>()).add("`" + cell.name() + "`");
      }
    }
    return namesByNote.entrySet().stream()
        .map(note -> "- " + String.join(", ", note.getValue()) + ": " + plain(note.getKey()) + "\n")
        .collect(Collectors.joining());
  }

  private static String line(String... columns) {
    return Stream.of(columns).map(Tables::plain).collect(Collectors.joining(" | ", "| ", " |\n"));
  }

  /** What a server said must end neither a row nor the tables. */
  private static String plain(String text) {
    return text.replaceAll("\\s+", " ").replace("|", "\\|").replace("<", "&lt;");
  }
}
