package dev.ramjet.cli;

import dev.ramjet.cli.records.TypedText;
import dev.ramjet.cli.support.ExitStatus;
import dev.ramjet.client.Index;
import dev.ramjet.client.OrderedSet;
import dev.ramjet.client.Query;
import dev.ramjet.client.RamjetClient;
import dev.ramjet.client.ReadOptions;
import dev.ramjet.client.ScanOptions;
import dev.ramjet.client.StoredRecord;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code ramjet query}: the records that an index finds, or a range of an ordered set. */
@Command(
    name = "query",
    description = {
      "List the records that an index finds, in no useful order; or a range of an ordered set, in the order of its keys.",
      "Values are typed as for put, and both ends of a range are included."
    },
    exitCodeList = {
      Statuses.DONE,
      Statuses.FAILED,
      Statuses.BAD_INPUT + ", or no such index",
      Statuses.UNREACHABLE
    },
    footer = {
      "  ramjet query test by-city --equals London",
      "  ramjet query test by-age --from 18 --to 30 --bins name",
      "  ramjet query test in-order --from 2027-01 --limit 10 --json"
    })
final class QueryCommand extends IndexTool {
  private static final int RECORDS_A_PAGE = 200;

  @Option(names = "--equals", paramLabel = "VALUE", description = "The one value, or key, to find.")
  private @Nullable String only;

  @Option(
      names = "--from",
      paramLabel = "VALUE",
      description = "The lowest integer, or the first key.")
  private @Nullable String from;

  @Option(
      names = "--to",
      paramLabel = "VALUE",
      description = "The highest integer, or the last key.")
  private @Nullable String to;

  @Mixin private final ListingOptions listing = new ListingOptions();

  @Override
  public Integer call() {
    if (only != null) {
      if (from != null || to != null) {
        throw mistake("give either --equals, or --from and --to");
      }
      from = only;
      to = only;
    }
    try (RamjetClient client = hosts.connect()) {
      Index<Object> index = findIn(client.indexes());
      listing.print(
          index.source() == Index.Source.STORED_KEY ? inOrder(client, index) : found(client, index),
          json,
          out());
    }
    return ExitStatus.OK;
  }

  private Stream<StoredRecord> found(RamjetClient client, Index<Object> index) {
    Query query = typed("VALUE", () -> queryOf(index));
    return client.scan(
        query.start(), listing.narrow(ScanOptions.defaults(), ScanOptions::withBins, this));
  }

  private Query queryOf(Index<Object> index) {
    boolean hasStrings = index.type().equals("string");
    if (only != null) {
      // An index of strings holds no integer, so its digits need no quotes.
      Object value = TypedText.plainKey(only);
      return index.equalTo(hasStrings && value instanceof Long ? only : value);
    } else if (!index.type().equals("integer")) {
      throw mistake("an index of the type " + index.type() + " has no ranges; give --equals");
    }
    return index.between(
        from == null ? Long.MIN_VALUE : TypedText.plainKey(from),
        to == null ? Long.MAX_VALUE : TypedText.plainKey(to));
  }

  private Stream<StoredRecord> inOrder(RamjetClient client, Index<?> index) {
    OrderedSet<Object> range =
        typed("VALUE", () -> rangeOf(OrderedSet.of(index.namespace(), index.set(), Object.class)));
    ReadOptions options = listing.narrow(ReadOptions.defaults(), ReadOptions::withBins, this);
    int size = (int) Math.min(RECORDS_A_PAGE, listing.limit());
    return Stream.iterate(
            client.scan(range, size, options),
            page -> !page.isEmpty(),
            page ->
                page.size() < size
                    ? List.of()
                    : client.scan(range.afterRecord(page.getLast()), size, options))
        .flatMap(List::stream);
  }

  private OrderedSet<Object> rangeOf(OrderedSet<Object> whole) {
    OrderedSet<Object> tail = from == null ? whole : whole.from(TypedText.key(from));
    return to == null ? tail : tail.to(TypedText.key(to));
  }
}
