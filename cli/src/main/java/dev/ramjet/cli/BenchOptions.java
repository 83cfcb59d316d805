package dev.ramjet.cli;

import dev.ramjet.bench.Settings;
import dev.ramjet.bench.driver.Target;
import dev.ramjet.bench.workload.Distribution;
import dev.ramjet.bench.workload.Workload;
import dev.ramjet.bench.workload.WorkloadKind;
import dev.ramjet.client.Key;
import dev.ramjet.client.SecurityOptions;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The options that are the same for every trial of {@code ramjet bench}. */
final class BenchOptions {
  private static final int MOST_CONCURRENCY = 100_000;
  private static final long MOST_VALUE_BYTES = 64 << 20;
  private static final Duration LONGEST = Duration.ofDays(30);

  /** Of each value in flight: the lane's, and the client's as it encodes and decodes. */
  private static final int COPIES_IN_FLIGHT = 4;

  @Option(names = "--namespace", paramLabel = "NAME", description = "Default: ${DEFAULT-VALUE}.")
  private String namespace = "test";

  @Option(
      names = "--set",
      paramLabel = "NAME",
      description = "Its records are overwritten. Default: ${DEFAULT-VALUE}.")
  private String set = "bench";

  @Option(
      names = "--keys",
      paramLabel = "N",
      description = "How many records. Default: ${DEFAULT-VALUE}.")
  private int keys = 100_000;

  @Option(
      names = "--size",
      paramLabel = "BYTES",
      converter = Converters.Size.class,
      description = "Of each value, such as 100 or 4KiB. Default: ${DEFAULT-VALUE}.")
  private long valueBytes = 500;

  @Option(
      names = "--distribution",
      paramLabel = "NAME",
      description = "Of the keys: uniform (the default) or zipfian.")
  private Distribution distribution = Distribution.UNIFORM;

  @Option(
      names = "--reads",
      paramLabel = "PERCENT",
      description = "The share of reads in mixed. Default: ${DEFAULT-VALUE}.")
  private int readPercent = 50;

  @Option(
      names = "--concurrency",
      paramLabel = "N",
      description = "The most calls in flight. Default: ${DEFAULT-VALUE}.")
  private int concurrency = 64;

  @Option(
      names = "--rate",
      paramLabel = "N",
      description =
          "Calls a second, each timed from when it was due. Default: as fast as answers come.")
  private @Nullable Integer rate;

  @Option(
      names = "--warmup",
      paramLabel = "TIME",
      converter = Converters.Time.class,
      description = "Unmeasured load before each trial but load. Default: 10s.")
  private Duration warmUp = Duration.ofSeconds(10);

  @Option(
      names = "--duration",
      paramLabel = "TIME",
      converter = Converters.Time.class,
      description = "How long to measure each trial but load. Default: 10s.")
  private Duration duration = Duration.ofSeconds(10);

  /** Throws if an option is out of range. */
  void check(CommandLine command) {
    try {
      checkRange("--keys", keys, 1, Integer.MAX_VALUE);
      checkRange("--size", valueBytes, 1, MOST_VALUE_BYTES);
      checkRange("--reads", readPercent, 0, 100);
      checkRange("--concurrency", concurrency, 1, MOST_CONCURRENCY);
      checkRange("--rate", rate == null ? 1 : rate, 1, Integer.MAX_VALUE);
      checkTime("--warmup", warmUp, Duration.ZERO);
      checkTime("--duration", duration, Duration.ofMillis(1));
      checkMemory();
      Key.of(namespace, set, 0);
    } catch (IllegalArgumentException e) {
      throw new ParameterException(command, e.getMessage(), e);
    }
  }

  private static void checkRange(String option, long value, long least, long most) {
    if (value < least || value > most) {
      throw new IllegalArgumentException(
          "%s must be from %d to %d, not %d".formatted(option, least, most, value));
    }
  }

  private static void checkTime(String option, Duration time, Duration least) {
    if (time.compareTo(least) < 0 || time.compareTo(LONGEST) > 0) {
      throw new IllegalArgumentException(
          "%s must be from %ss to %dh".formatted(option, seconds(least), LONGEST.toHours()));
    }
  }

  private void checkMemory() {
    long neededBytes = valueBytes * concurrency * COPIES_IN_FLIGHT;
    long heapBytes = Runtime.getRuntime().maxMemory();
    if (neededBytes > heapBytes) {
      throw new IllegalArgumentException(
          ("the values in flight need %dMiB and the heap has %dMiB; lower --size or --concurrency,"
                  + " or set -Xmx in RAMJET_JAVA_OPTS")
              .formatted(neededBytes >> 20, heapBytes >> 20));
    }
  }

  Settings settings() {
    OptionalInt callsPerSecond = rate == null ? OptionalInt.empty() : OptionalInt.of(rate);
    return new Settings((int) valueBytes, concurrency, callsPerSecond, warmUp, duration);
  }

  Target target(String host, SecurityOptions security) {
    return new Target(host, security, namespace, set);
  }

  Workload workload(WorkloadKind kind) {
    return kind.create(keys, distribution, readPercent);
  }

  String summary() {
    return String.format(
        Locale.ROOT,
        "%,d keys of %,d bytes, %s, up to %,d calls in flight, %s",
        keys,
        valueBytes,
        distribution,
        concurrency,
        rate == null ? "closed loop" : String.format(Locale.ROOT, "%,d calls/s", rate));
  }

  Map<String, @Nullable Object> toMap() {
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    values.put("namespace", namespace);
    values.put("set", set);
    values.put("keys", keys);
    values.put("valueBytes", valueBytes);
    values.put("distribution", distribution.toString());
    values.put("readPercent", readPercent);
    values.put("concurrency", concurrency);
    values.put("rate", rate);
    values.put("warmupSeconds", seconds(warmUp));
    values.put("durationSeconds", seconds(duration));
    return values;
  }

  private static double seconds(Duration time) {
    return time.toMillis() / 1e3;
  }
}
