package dev.ramjet.cli;

import picocli.CommandLine.Command;

/** {@code ramjet index}: only holds its subcommands. */
@Command(
    name = "index",
    description = "Create, list and drop secondary indexes, and declare sets ordered.",
    subcommands = {IndexCreateCommand.class, IndexListCommand.class, IndexDropCommand.class},
    exitCodeList = {
      Statuses.DONE,
      Statuses.FAILED,
      Statuses.BAD_INPUT,
      Statuses.UNREACHABLE,
      Statuses.IN_DOUBT
    },
    footer = {
      "  ramjet index create test users by-age --bin age --type integer",
      "  ramjet index create test events in-order --ordered",
      "  ramjet index list",
      "  ramjet index drop test by-age"
    })
final class IndexCommand {}
