package dev.ramjet.benchmarks.peers.report;

import static java.util.Objects.requireNonNull;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonParseException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A folder's file of results, and the page and plots that are made from it. Each new result is
 * written at once, and replaces only its own cell's.
 */
public final class Report {
  static final String BEGIN = "<!-- benchmarks/compare-peers writes from here -->";
  static final String END = "<!-- benchmarks/compare-peers writes up to here -->";
  static final String PAGE = "performance.md";
  static final String RESULTS = "performance.json";

  private static final int FORMAT_VERSION = 1;
  private static final Gson GSON = new GsonBuilder().disableHtmlEscaping().create();

  private record Stored(int formatVersion, List<CellResult> cells) {}

  private final Path folder;
  private final Map<String, CellResult> cells = new LinkedHashMap<>();

  /**
   * Fails now, and not after the first measurement, if the folder's files cannot be used.
   *
   * @param all an empty result for each cell that there is, in the order of the page
   */
  public Report(Path folder, List<CellResult> all) throws IOException {
    this.folder = Files.createDirectories(folder);
    all.forEach(cell -> cells.put(cell.name(), cell));
    read(folder.resolve(RESULTS)).forEach(cell -> cells.replace(cell.name(), cell));
    pageWith("");
  }

  private static List<CellResult> read(Path file) throws IOException {
    if (!Files.exists(file)) {
      return List.of();
    }
    String cure = "; move it away to start afresh";
    try {
      Stored stored = GSON.fromJson(Files.readString(file), Stored.class);
      if (stored == null || stored.formatVersion() != FORMAT_VERSION) {
        throw new IOException(file + " holds no results of format " + FORMAT_VERSION + cure);
      }
      return stored.cells();
    } catch (JsonParseException e) {
      throw new IOException(file + " is damaged" + cure, e);
    }
  }

  /** A run that had no peer for the cell does not displace one that had. */
  public void add(CellResult result) throws IOException {
    cells.merge(
        result.name(),
        result,
        (earlier, later) ->
            later.comparisons().isEmpty() && !earlier.comparisons().isEmpty() ? earlier : later);
    write();
  }

  public void addFailure(String name, String cause) throws IOException {
    add(requireNonNull(cells.get(name)).failed(cause));
  }

  /** Such as {@code 30 targets met, 2 missed: get, scan}. */
  public String summary() {
    long met = rows().filter(row -> row.comparison().verdict() == Verdict.MET).count();
    List<String> missed =
        rows().filter(row -> row.comparison().verdict() == Verdict.MISSED).map(Row::label).toList();
    return "%d targets met, %d missed%s"
        .formatted(met, missed.size(), missed.isEmpty() ? "" : ": " + String.join("; ", missed));
  }

  private Stream<Row> rows() {
    return cells.values().stream()
        .flatMap(cell -> cell.comparisons().stream().map(each -> new Row(cell, each)));
  }

  public void write() throws IOException {
    List<CellResult> all = List.copyOf(cells.values());
    List<Row> rates = rows().filter(Row::isRate).toList();
    List<Row> times = rows().filter(row -> !row.isRate()).toList();
    replace(RESULTS, GSON.toJson(new Stored(FORMAT_VERSION, all)) + "\n");
    replace(
        Tables.RATES_PLOT, RatioPlot.of("Ramjet's rate over its peer's: more is better", rates));
    replace(
        Tables.TIMES_PLOT, RatioPlot.of("Ramjet's time over its peer's: less is better", times));
    replace(PAGE, pageWith(Tables.of(all, rates, times)));
  }

  /** A page with no markers gains them at its end. */
  private String pageWith(String tables) throws IOException {
    Path file = folder.resolve(PAGE);
    String page = Files.exists(file) ? Files.readString(file) : "";
    String section = BEGIN + "\n\n" + tables.strip() + "\n\n" + END;
    int begin = page.indexOf(BEGIN);
    int end = page.indexOf(END);
    if (begin < 0 && end < 0) {
      return page + "\n" + section + "\n";
    }
    if (begin < 0 || end < begin || page.lastIndexOf(BEGIN) != begin) {
      throw new IOException(file + " must have " + BEGIN + " once, and " + END + " after it");
    }
    return page.substring(0, begin) + section + page.substring(end + END.length());
  }

  private void replace(String name, String text) throws IOException {
    Path draft = Files.writeString(folder.resolve(name + ".new"), text);
    Files.move(draft, folder.resolve(name), StandardCopyOption.ATOMIC_MOVE);
  }
}
