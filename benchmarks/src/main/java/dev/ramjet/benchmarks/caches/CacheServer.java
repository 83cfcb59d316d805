package dev.ramjet.benchmarks.caches;

import static java.util.Objects.requireNonNull;

import dev.ramjet.bench.driver.Connector;
import dev.ramjet.bench.driver.Target;
import dev.ramjet.client.SecurityOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.agrona.IoUtil;
import org.jspecify.annotations.Nullable;

/** A cache's process, with its files in a temporary folder. */
abstract class CacheServer implements AutoCloseable {
  static final String HOST = "127.0.0.1";

  private static final Duration PATIENCE = Duration.ofMinutes(1);

  /**
   * Where a cache runs, and what it may use.
   *
   * @param itemMemoryMib for all that grows with its items: index, headers and values in RAM
   */
  record Terms(Path parent, int port, String cpus, int itemMemoryMib, int deviceMib) {}

  final Terms terms;
  final Path folder;
  private @Nullable Process process;

  CacheServer(Terms terms) throws IOException {
    this.terms = terms;
    folder = Files.createTempDirectory(terms.parent(), "compare-caches").toAbsolutePath();
  }

  /** Returns once it serves. */
  abstract void start() throws IOException, InterruptedException;

  abstract Connector client();

  /** The RAM that each item takes when its value is on the device, by the server's own figures. */
  abstract double ramBytesAnItem() throws IOException;

  /** Starts a command, and waits for it to print or do whatever a check looks for. */
  final void launch(List<String> command, BooleanSupplier isReady)
      throws IOException, InterruptedException {
    Path log = folder.resolve("log");
    List<String> pinned = new ArrayList<>(List.of("taskset", "-c", terms.cpus()));
    pinned.addAll(command);
    process =
        new ProcessBuilder(pinned).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    for (Instant end = Instant.now().plus(PATIENCE); !isReady.getAsBoolean(); Thread.sleep(100)) {
      if (!process.isAlive() || Instant.now().isAfter(end)) {
        throw new IOException(command.getFirst() + " does not start:\n" + Files.readString(log));
      }
    }
  }

  final Target target() {
    return new Target(HOST + ":" + terms.port(), SecurityOptions.none(), "test", "");
  }

  final ProcessHandle process() {
    return requireNonNull(process).toHandle();
  }

  final long residentMib() throws IOException {
    return Files.readAllLines(Path.of("/proc/" + process().pid() + "/status")).stream()
            .filter(line -> line.startsWith("VmRSS:"))
            .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
            .sum()
        >> 10;
  }

  @Override
  public void close() {
    if (process != null) {
      process.destroyForcibly().onExit().join();
    }
    IoUtil.delete(folder.toFile(), false);
  }
}
