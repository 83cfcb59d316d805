package dev.ramjet.cli;

import dev.ramjet.cli.plan.Hardware;
import dev.ramjet.cli.plan.Load;
import dev.ramjet.cli.plan.NodeShare;
import dev.ramjet.cli.plan.Plan;
import dev.ramjet.cli.plan.Quantities;
import dev.ramjet.cli.support.ExitStatus;
import dev.ramjet.cli.support.Failure;
import dev.ramjet.cli.support.TextTable;
import dev.ramjet.cli.support.Words;
import dev.ramjet.server.config.Sizes;
import dev.ramjet.storage.index.IndexMode;
import java.util.List;
import java.util.Locale;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * {@code ramjet plan}. A quantity may be two words, so that {@code --size 500 B} needs no quotes.
 */
@Command(
    name = "plan",
    description = "Work out the nodes, RAM and disks that a load needs.",
    exitCodeList = {"0:the nodes can carry the load", "1:they cannot", "2:a bad command line"},
    footer = {
      "  ramjet plan --records 2B --size 500B --rate 200k",
      "  ramjet plan --records 2T --size 500B --rate 7.5M --disk 50TB --index flash"
    })
final class PlanCommand extends Tool {
  private static final int MOST_VALUE_BYTES = 8 << 20;
  private static final int MOST_COPIES = 256;

  /** Below this no sum overflows. */
  private static final double MOST_BYTES = 1e17;

  private static final long MOST_COUNT = 1_000_000_000_000_000L;

  @Option(
      names = "--records",
      paramLabel = "COUNT",
      arity = "1..2",
      hideParamSyntax = true,
      required = true,
      description = "How many records, such as 500M or 2B.")
  private List<String> records = List.of();

  @Option(
      names = "--size",
      paramLabel = "SIZE",
      arity = "1..2",
      hideParamSyntax = true,
      required = true,
      description = "The values of a record's bins together, such as 500B or 8KiB.")
  private List<String> size = List.of();

  @Option(
      names = "--rate",
      paramLabel = "COUNT",
      arity = "1..2",
      hideParamSyntax = true,
      description = "Requests a second, none of them cached. Default: 0.")
  private List<String> rate = List.of("0");

  @Option(
      names = "--writes",
      paramLabel = "PERCENT",
      arity = "1..2",
      hideParamSyntax = true,
      description = "How many of those are writes. Default: 20%%.")
  private List<String> writes = List.of("20%");

  @Option(
      names = "--copies",
      paramLabel = "N",
      converter = Converters.Positive.class,
      description = "The replication factor. Default: 2.")
  private int copies = 2;

  @Option(
      names = "--bins",
      paramLabel = "N",
      converter = Converters.Positive.class,
      description = "Bins in a record. Default: 1.")
  private int bins = 1;

  @Option(
      names = "--index",
      paramLabel = "ram|flash",
      description = "Where the index is. Default: ram.")
  private IndexMode index = IndexMode.RAM;

  @Option(
      names = "--fill",
      paramLabel = "PERCENT",
      arity = "1..2",
      hideParamSyntax = true,
      description = "How full the devices may get; fuller ones wear faster. Default: 60%%.")
  private List<String> fill = List.of("60%");

  @Option(
      names = "--disk",
      paramLabel = "SIZE",
      arity = "1..2",
      hideParamSyntax = true,
      description = "A node's SSDs together, as they are sold. Default: 4TB.")
  private List<String> disk = List.of("4TB");

  @Option(
      names = "--ram",
      paramLabel = "SIZE",
      arity = "1..2",
      hideParamSyntax = true,
      description = "A node's memory. Default: 128GiB.")
  private List<String> ram = List.of("128GiB");

  @Option(
      names = "--cores",
      paramLabel = "N",
      converter = Converters.Positive.class,
      description = "A node's cores. Default: 16.")
  private int cores = 16;

  @Option(
      names = "--nodes",
      paramLabel = "N",
      converter = Converters.Positive.class,
      description = "Plan for so many nodes. Default: the fewest that will do.")
  private @Nullable Integer nodes;

  @Mixin private final JsonOption json = new JsonOption();

  @Override
  public Integer call() {
    Load load = load();
    Hardware hardware =
        new Hardware(
            read("--disk", disk, Quantities::diskBytes, 1, Long.MAX_VALUE),
            read("--ram", ram, Sizes::parseBytes, 1 << 20, Long.MAX_VALUE),
            cores);
    Plan plan =
        nodes == null
            ? Plan.fewestNodes(load, hardware)
            : Plan.of(load, hardware, (int) within("--nodes", nodes, copies, Plan.MOST_NODES));
    if (json.isWanted()) {
      printJson(plan);
    } else {
      print(plan);
    }
    if (!plan.lacks().isEmpty()) {
      throw new Failure(
          ExitStatus.FAILED,
          "These nodes have too little for this load; raise %s%s%s"
              .formatted(
                  names(plan.lacks(), "--"),
                  plan.nodes() < Plan.MOST_NODES ? ", or --nodes" : "",
                  index == IndexMode.RAM && plan.lacks().contains(Plan.Resource.RAM)
                      ? ", or use --index flash"
                      : ""));
    }
    return ExitStatus.OK;
  }

  private Load load() {
    Load load =
        new Load(
            read("--records", records, Quantities::count, 1, MOST_COUNT),
            (int) read("--size", size, Sizes::parseBytes, 1, MOST_VALUE_BYTES),
            (int) within("--bins", bins, 1, Short.MAX_VALUE),
            (int) within("--copies", copies, 1, MOST_COPIES),
            read("--rate", rate, Quantities::count, 0, MOST_COUNT),
            share("--writes", writes, 0, 100),
            index,
            share("--fill", fill, 10, 90));
    if ((double) load.records() * (load.valueBytes() + 16.0 * bins) > MOST_BYTES) {
      throw mistake(
          "--records and --size make over 100 PB, which no one cluster holds; check their units");
    }
    return load;
  }

  private long read(
      String option, List<String> words, ToLongFunction<String> parser, long least, long most) {
    String text = String.join(" ", words);
    return within(
        option,
        typed(option + " " + Words.quote(text), () -> parser.applyAsLong(text)),
        least,
        most);
  }

  private long within(String option, long value, long least, long most) {
    if (value < least || value > most) {
      throw mistake(
          "%s is %s; give at %s %s"
              .formatted(
                  option,
                  Words.number(value),
                  value < least ? "least" : "most",
                  Words.number(value < least ? least : most)));
    }
    return value;
  }

  private double share(String option, List<String> words, int leastPercent, int mostPercent) {
    String text = String.join(" ", words);
    double share = typed(option + " " + Words.quote(text), () -> Quantities.share(text));
    if (share < leastPercent / 100.0 || share > mostPercent / 100.0) {
      throw mistake(
          "%s is %s; give %d%% to %d%%".formatted(option, text, leastPercent, mostPercent));
    }
    return share;
  }

  private void print(Plan plan) {
    NodeShare node = plan.node();
    Hardware has = plan.hardware();
    out()
        .printf(
            "%s for %s of %s in %s, at %s a second.%n",
            Words.count(plan.nodes(), "node"),
            Words.count(plan.load().records(), "record"),
            Words.size(plan.load().valueBytes()),
            copies == 1 ? "1 copy" : copies + " copies",
            Words.count(plan.load().requestsASecond(), "request"));
    if (plan.lacks().isEmpty() && !plan.limitedBy().isEmpty()) {
      out().println("Fewer would run out of " + names(plan.limitedBy(), "") + ".");
    }
    out()
        .printf(
            "%s holds %s.%n%n",
            copies > 1 ? "With one node lost, each other" : "Each",
            Words.count(node.records(), "record"));
    TextTable.print(
        List.of("A NODE", "NEEDS", "HAS", "FOR"),
        Stream.of(
            List.of(
                "disk",
                Words.size(node.needs().diskBytes()),
                Words.size(has.diskBytes()),
                "%s of devices that hold %s, and %s of index files"
                    .formatted(
                        Words.size(node.deviceBytes()),
                        Words.size(node.recordBytes()),
                        Words.size(node.indexFileBytes()))),
            List.of(
                "RAM",
                Words.size(node.needs().ramBytes()),
                Words.size(has.ramBytes()),
                "an index of %s, the heap and buffers".formatted(Words.size(node.indexBytes()))),
            List.of("cores", node.needs().cores(), has.cores(), "requests, with room to spare")),
        out()::println);
    out()
        .printf(
            Locale.ROOT,
            "%nA node writes %s a day, which is %.2f times its disk, and restarts in about %s.%n",
            Words.size(node.writtenBytesADay()),
            (double) node.writtenBytesADay() / has.diskBytes(),
            node.restartSeconds() < 120
                ? Words.count(node.restartSeconds(), "second")
                : Words.count(node.restartSeconds() / 60, "minute"));
    if (node.indexMemoryBytes() > 0) {
      out()
          .printf(
              Locale.ROOT,
              "Set index-memory to at least \"%dMiB\".%n",
              Math.ceilDiv(node.indexMemoryBytes(), 1 << 20));
    }
  }

  private static String names(List<Plan.Resource> resources, String prefix) {
    return resources.stream()
        .map(resource -> prefix + resource.name().toLowerCase(Locale.ROOT))
        .collect(Collectors.joining(" and "));
  }
}
