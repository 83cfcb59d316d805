package dev.ramjet.cli;

import dev.ramjet.cli.records.TypedText;
import dev.ramjet.cli.support.ExitStatus;
import dev.ramjet.cli.support.Progress;
import dev.ramjet.cli.support.Words;
import dev.ramjet.client.Element;
import dev.ramjet.client.Exp;
import dev.ramjet.client.Index;
import dev.ramjet.client.Indexes;
import dev.ramjet.client.ListBin;
import dev.ramjet.client.MapBin;
import dev.ramjet.client.ScanCursor;
import dev.ramjet.client.ScanOptions;
import dev.ramjet.client.StoredRecord;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ramjet index create}: defines an index, and follows its building. */
@Command(
    name = "create",
    description = {
      "Create an index, or declare a set ordered, and wait until it is built.",
      "The nodes go on with it if the tool is ended, and the same command can be run again."
    },
    exitCodeList = {
      Statuses.DONE,
      Statuses.FAILED,
      Statuses.BAD_INPUT,
      Statuses.UNREACHABLE,
      Statuses.IN_DOUBT
    },
    footer = {
      "  ramjet index create test users by-age --bin age --type integer",
      "  ramjet index create test users by-tag --bin tags --type string --of items",
      "  ramjet index create test users by-zip --bin home --type string --at key=zip",
      "  ramjet index create test events in-order --ordered"
    })
final class IndexCreateCommand extends Tool {
  private static final Duration POLL = Duration.ofMillis(100);
  private static final Pattern STEP =
      Pattern.compile("key=(.*)|index=(-?\\d{1,18})", Pattern.DOTALL);

  private enum Type {
    INTEGER(Long.class),
    STRING(String.class),
    BYTES(byte[].class);

    final Class<?> ofClient;

    Type(Class<?> ofClient) {
      this.ofClient = ofClient;
    }
  }

  private enum Part {
    ITEMS,
    KEYS,
    VALUES
  }

  /** A bin, or a value inside one, which the next step takes for a list or a map. */
  private record Place(String bin, @Nullable Element<?, ?> element) {
    <V> ListBin<V> list(Class<V> type) {
      return element == null ? ListBin.of(bin, type) : element.list(type);
    }

    <K, V> MapBin<K, V> map(Class<K> keyType, Class<V> valueType) {
      return element == null ? MapBin.of(bin, keyType, valueType) : element.map(keyType, valueType);
    }
  }

  @Parameters(index = "0", paramLabel = "NAMESPACE", description = "Such as test.")
  private String namespace = "";

  @Parameters(index = "1", paramLabel = "SET", description = "'' for every set.")
  private String set = "";

  @Parameters(index = "2", paramLabel = "NAME", description = "What to call the index.")
  private String name = "";

  @Option(names = "--bin", paramLabel = "BIN", description = "The bin whose values it holds.")
  private @Nullable String bin;

  @Option(
      names = "--type",
      paramLabel = "TYPE",
      description = "integer, string or bytes. Values of other types are left out.")
  private @Nullable Type type;

  @Option(
      names = "--of",
      paramLabel = "PART",
      description = "items of a list, or keys or values of a map. Default: the value itself.")
  private @Nullable Part part;

  @Option(
      names = "--at",
      paramLabel = "STEP",
      description = "key=KEY goes into a map, and index=N into a list. Repeat it to go deeper.")
  private List<String> steps = List.of();

  @Option(names = "--ordered", description = "Order the set by its stored keys, in place of a bin.")
  private boolean ordersSet;

  @Option(names = "--no-wait", description = "End once it is defined.")
  private boolean endsAtOnce;

  @Mixin private final HostOption hosts = new HostOption();
  @Mixin private final JsonOption json = new JsonOption();

  @Override
  public Integer call() throws InterruptedException {
    Index<?> index = typed("the index", this::definition);
    Indexes indexes = hosts.plain().indexes();
    indexes.create(index);
    IndexRow row = IndexRow.of(index, endsAtOnce ? indexes.status(index) : follow(indexes, index));
    if (json.isWanted()) {
      printJson(row);
    } else {
      out().println(row.describe());
    }
    if (ordersSet && !endsAtOnce) {
      warnOfRecordsWithoutKeys();
    }
    return ExitStatus.OK;
  }

  private Index<?> definition() {
    Index.Draft draft = Index.named(namespace, set, name);
    if (ordersSet && bin == null && type == null && part == null && steps.isEmpty()) {
      return draft.onStoredKey();
    } else if (ordersSet || bin == null || type == null) {
      throw mistake("give either --bin and --type, or --ordered alone");
    }
    Class<?> values = type.ofClient;
    Place place = new Place(bin, null);
    for (String step : steps) {
      place = new Place(bin, follow(place, step, values));
    }
    return switch (part) {
      case null ->
          place.element == null ? draft.onBin(bin, values) : draft.onElement(place.element);
      case ITEMS -> draft.onItems(place.list(values));
      case KEYS -> draft.onKeys(place.map(values, Object.class));
      case VALUES -> draft.onValues(place.map(Object.class, values));
    };
  }

  private Element<?, ?> follow(Place place, String step, Class<?> values) {
    Matcher parts = STEP.matcher(step);
    if (!parts.matches()) {
      throw mistake("--at takes key=KEY or index=N, unlike " + Words.quote(step));
    }
    return parts.group(1) == null
        ? place.list(values).byIndex(Long.parseLong(parts.group(2)))
        : place.map(Object.class, values).byKey(TypedText.plainKey(parts.group(1)));
  }

  private Indexes.Status follow(Indexes indexes, Index<?> index) throws InterruptedException {
    try (Progress progress = Progress.ofPercent(err(), "building")) {
      for (int shown = 0; ; Thread.sleep(POLL)) {
        Indexes.Status status = indexes.status(index);
        if (status.isReady()) {
          return status;
        }
        progress.advance(status.percentBuilt() - shown);
        shown = status.percentBuilt();
      }
    }
  }

  private void warnOfRecordsWithoutKeys() {
    ScanOptions keyless = ScanOptions.defaults().withBins().withFilter(Exp.hasStoredKey().not());
    try (Stream<StoredRecord> records =
        hosts.plain().scan(ScanCursor.start(namespace, set), keyless)) {
      long count = records.count();
      if (count > 0) {
        err()
            .println(
                "The order leaves out %s without a stored key. Write each again, with its key."
                    .formatted(Words.count(count, "record")));
      }
    }
  }
}
