package dev.ramjet.benchmarks.soak;

import dev.ramjet.benchmarks.servers.LocalNodes;
import dev.ramjet.benchmarks.servers.Usage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;

/** Takes the figures of the load, the node and the machine since it was last asked. Linux only. */
final class Sampler {
  static final String USED_BYTES = "data_used_bytes";

  /** The first line of {@code /proc/stat} counts every tick once in its first eight columns. */
  private static final int STEAL_COLUMN = 7;

  private final LocalNodes node;
  private final Crew crew;
  private final Path process;
  private final long startNanos;
  private Usage lastUsage;
  private long[] lastTicks;

  Sampler(LocalNodes node, Crew crew) throws IOException {
    this.node = node;
    this.crew = crew;
    process = Path.of("/proc", Long.toString(node.processes().getFirst().pid()));
    lastUsage = Usage.of(node.processes());
    lastTicks = machineTicks();
    startNanos = lastUsage.wallNanos();
  }

  Sample next() throws IOException {
    Histogram latencyNanos = crew.takeLatencyNanos();
    Usage usage = Usage.of(node.processes());
    Usage used = usage.since(lastUsage);
    long[] ticks = machineTicks();
    double stolenShare =
        (double) (ticks[STEAL_COLUMN] - lastTicks[STEAL_COLUMN])
            / (LongStream.of(ticks).sum() - LongStream.of(lastTicks).sum());
    lastUsage = usage;
    lastTicks = ticks;
    return new Sample(
        (usage.wallNanos() - startNanos) / 60e9,
        1e9 * (double) latencyNanos.getTotalCount() / (double) used.wallNanos(),
        (double) latencyNanos.getValueAtPercentile(99) / 1e6,
        (double) numbersAfter("VmRSS:", process.resolve("status"), 1)[0] / 1024,
        descriptors(),
        deviceShare(node),
        crew.scansDone(),
        used.cores(),
        stolenShare);
  }

  static double deviceShare(LocalNodes node) {
    return (double) node.total(USED_BYTES) / (double) node.total("data_total_bytes");
  }

  private long descriptors() throws IOException {
    try (Stream<Path> open = Files.list(process.resolve("fd"))) {
      return open.count();
    }
  }

  private static long[] machineTicks() throws IOException {
    return numbersAfter("cpu ", Path.of("/proc/stat"), STEAL_COLUMN + 1);
  }

  private static long[] numbersAfter(String label, Path file, int count) throws IOException {
    return Files.readAllLines(file).stream()
        .filter(line -> line.startsWith(label))
        .flatMap(line -> Stream.of(line.split("\\s+", 0)).skip(1).limit(count))
        .mapToLong(Long::parseLong)
        .toArray();
  }
}
