package dev.ramjet.benchmarks.soak;

import dev.ramjet.benchmarks.servers.LocalNodes;
import dev.ramjet.benchmarks.servers.Site;
import dev.ramjet.benchmarks.soak.Judge.Finding;
import dev.ramjet.client.RamjetClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** Fills a node, keeps it as busy as it can be, and judges whether it stayed right and steady. */
@Command(
    name = "soak",
    showDefaultValues = true,
    description = "Runs a checked load on a node that is 75%% full. Exits with 1 on any miss.")
public final class Soak implements Callable<Integer> {
  private static final int SMALLEST_DEVICE_MIB = 64;

  /** Where the node keeps its primary index. */
  enum IndexPlace {
    RAM,
    FLASH
  }

  @Mixin private Site site = new Site();

  @Option(names = "--index", description = "One of ${COMPLETION-CANDIDATES}.")
  private IndexPlace index = IndexPlace.RAM;

  @Option(names = "--minutes", description = "How long it runs after the load.")
  private int minutes = 45;

  @Option(names = "--device-mib", description = "The device's size. The cache is 1/32 of it.")
  private int deviceMib = 2048;

  @Option(names = "--sample-seconds", description = "The time between samples, and between scans.")
  private int sampleSeconds = 60;

  @Option(
      names = "--plot",
      description = "The SVG file to write; docs/soak-INDEX.svg if not given.")
  private @Nullable Path plot;

  @Option(names = "--help", usageHelp = true, description = "Shows this text.")
  boolean help;

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new Soak()).setCaseInsensitiveEnumValuesAllowed(true).execute(arguments));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    String mode = index.name().toLowerCase(Locale.ROOT);
    Path file = (plot == null ? Path.of("docs", "soak-" + mode + ".svg") : plot).toAbsolutePath();
    require(minutes > 0 && sampleSeconds > 0, "--minutes and --sample-seconds must be above 0");
    require(
        deviceMib >= SMALLEST_DEVICE_MIB, "--device-mib must be at least " + SMALLEST_DEVICE_MIB);
    require(
        file.getParent() != null && Files.isDirectory(file.getParent()),
        file + " is in no folder; choose another with --plot");
    String namespace =
        """
        index = '%s'
        cache = '%dMiB'
        devices = [{ path = 'test.dat', size = '%dMiB' }]
        """
            .formatted(mode, deviceMib / 32, deviceMib);
    List<Sample> samples = new ArrayList<>();
    List<Finding> findings = new ArrayList<>();
    try (var node = new LocalNodes(site, site.port(), new LocalNodes.Shape(0, 1, namespace));
        var client = RamjetClient.connect(Site.HOST + ":" + site.port())) {
      findings.add(run(node, client, samples));
    }
    findings.addAll(Judge.of(samples));
    findings.forEach(System.out::println);
    String title = "Soak: index = \"%s\", %,d MiB device, one core".formatted(mode, deviceMib);
    System.out.println("wrote " + Files.writeString(file, SoakPlot.of(title, samples)));
    return findings.stream().allMatch(Finding::holds) ? 0 : 1;
  }

  private void require(boolean condition, String message) {
    if (!condition) {
      throw new ParameterException(new CommandLine(this), message);
    }
  }

  private Finding run(LocalNodes node, RamjetClient client, List<Sample> samples)
      throws IOException, InterruptedException {
    int keyCount = keysThatFill(node, client);
    long startNanos = System.nanoTime();
    var expected =
        new Expected(
            keyCount, () -> (int) TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - startNanos));
    try (Crew crew = new Crew(new Traffic(client, expected), keyCount)) {
      System.out.printf("loading %,d keys%n", keyCount);
      crew.load();
      System.out.println(Sample.HEADING);
      Duration period = Duration.ofSeconds(sampleSeconds);
      Sampler sampler = new Sampler(node, crew);
      crew.start(period);
      long dueNanos = System.nanoTime() + period.toNanos();
      while (samples.size() < 60L * minutes / sampleSeconds && crew.runsUntil(dueNanos)) {
        samples.add(sampler.next());
        System.out.println(samples.getLast().row());
        dueNanos += period.toNanos();
      }
      return crew.finish()
          .map(failure -> Finding.of(false, "it stopped at %s", failure))
          .orElse(Finding.of(true, "no call failed, and every answer was right"));
    }
  }

  /** Stores one record, to learn what it takes on the device. */
  private static int keysThatFill(LocalNodes node, RamjetClient client)
      throws InterruptedException {
    client.put(Traffic.keyOf(0), Traffic.binsOf(new Version(0, 0)));
    while (node.total(Sampler.USED_BYTES) == 0) {
      Thread.sleep(10);
    }
    double records = Judge.DEVICE_SHARE / Sampler.deviceShare(node);
    client.delete(Traffic.keyOf(0));
    return Math.toIntExact(Math.round(records / Version.LIVE_SHARE));
  }
}
