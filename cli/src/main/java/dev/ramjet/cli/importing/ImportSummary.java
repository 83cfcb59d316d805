package dev.ramjet.cli.importing;

import dev.ramjet.cli.support.Words;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What an import did, and what to do about the rest, for people. */
public final class ImportSummary {
  private final List<String> lines = new ArrayList<>();

  private ImportSummary() {}

  public static String of(
      Loader.Tally records, Comparison.@Nullable Tally verification, List<String> indexes) {
    ImportSummary summary = new ImportSummary();
    summary.lines.add("Wrote " + Words.count(records.written(), "record") + ".");
    summary.add(records.alreadyThere(), "there already, and the same");
    summary.add(records.expired(), "expired, and left out");
    summary.add(records.conflicts(), "there already and different; --replace overwrites them");
    summary.add(records.refused(), "refused");
    if (verification != null) {
      summary.add(verification);
    }
    if (!indexes.isEmpty()) {
      summary.lines.add(
          Words.printable(
              "Indexes, which ramjet index list shows being built: " + String.join(", ", indexes)));
    }
    return String.join("\n", summary.lines);
  }

  private void add(Comparison.Tally compared) {
    String equal = Words.count(compared.equal(), "record");
    lines.add(
        compared.isExact()
            ? "Verified: the copy equals its source, in " + equal + "."
            : "The copy differs from its source, though not in " + equal + ".");
    add(compared.pruned(), "only in the copy, and deleted");
    add(compared.different(), "different");
    add(compared.missing(), "missing from the copy");
    add(compared.extra(), "only in the copy; --prune deletes them");
    if (!compared.isExact()) {
      lines.add(
          "If the source is still being written, stop its writers and run this again with --replace --prune.");
    }
  }

  private void add(long records, String what) {
    if (records > 0) {
      lines.add("  " + Words.number(records) + " " + what);
    }
  }
}
