package dev.ramjet.cli;

import dev.ramjet.cli.support.ExitStatus;
import dev.ramjet.client.RamjetClient;
import dev.ramjet.client.ScanCursor;
import dev.ramjet.client.ScanOptions;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code ramjet scan}: the records of a set or a namespace, a line each. */
@Command(
    name = "scan",
    description = "List records, in no useful order.",
    exitCodeList = {Statuses.DONE, Statuses.FAILED, Statuses.BAD_INPUT, Statuses.UNREACHABLE},
    footer = {
      "  ramjet scan test users --limit 10",
      "  ramjet scan test --bins name,visits",
      "  ramjet scan test users --json | jq .bins.name"
    })
final class ScanCommand extends ScanTool {
  @Mixin private final ListingOptions listing = new ListingOptions();

  @Override
  public Integer call() {
    ScanCursor start = start();
    ScanOptions options = listing.narrow(pace.scanOptions(), ScanOptions::withBins, this);
    try (RamjetClient client = hosts.connect()) {
      listing.print(client.scan(start, options), json, out());
    }
    return ExitStatus.OK;
  }
}
