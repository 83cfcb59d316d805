package dev.ramjet.cli;

import dev.ramjet.cli.records.RecordJson;
import dev.ramjet.cli.records.RecordTables;
import dev.ramjet.cli.support.CheckedLines;
import dev.ramjet.client.StoredRecord;
import java.io.PrintWriter;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** {@code --bins} and {@code --limit}, for each command that lists records, and the listing. */
final class ListingOptions {
  @Option(
      names = "--bins",
      paramLabel = "BIN",
      split = ",",
      description = "Only these, and only the records that have one of them.")
  private List<String> bins = List.of();

  @Option(
      names = "--limit",
      paramLabel = "N",
      converter = Converters.Positive.class,
      description = "Stop after so many records.")
  private @Nullable Integer limit;

  long limit() {
    return limit == null ? Long.MAX_VALUE : limit;
  }

  /** Options that read the wanted bins. */
  <T> T narrow(T options, BiFunction<T, String[], T> withBins, Tool tool) {
    return bins.isEmpty()
        ? options
        : tool.typed("--bins", () -> withBins.apply(options, bins.toArray(String[]::new)));
  }

  /** Closes the stream. */
  void print(Stream<StoredRecord> all, JsonOption json, PrintWriter out) {
    try (all;
        CheckedLines lines = new CheckedLines(out)) {
      Stream<StoredRecord> records = all.limit(limit());
      if (json.isWanted()) {
        records.map(RecordJson::format).forEach(lines);
      } else {
        RecordTables.printMany(records, lines);
      }
    }
  }
}
