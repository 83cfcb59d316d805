package dev.ramjet.benchmarks.engines;

import static dev.ramjet.storage.support.NativeBuffer.BLOCK_BYTES;

import dev.ramjet.benchmarks.servers.Usage;
import dev.ramjet.storage.index.IndexMode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.agrona.IoUtil;
import org.rocksdb.RocksDBException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Loads each engine with the same records, and times its gets and its updates. */
@Command(
    name = "compare-engines",
    showDefaultValues = true,
    description = "Compares Ramjet's storage engine with RocksDB and LMDB, on 500-byte records.")
public final class EngineComparison implements Callable<Integer> {
  /** The engines. */
  enum Kind {
    RAMJET_RAM,
    RAMJET_FLASH,
    ROCKSDB,
    LMDB
  }

  @Parameters(paramLabel = "ENGINE", description = "Any of ${COMPLETION-CANDIDATES}.")
  private List<Kind> kinds = List.of(Kind.values());

  @Option(names = "--dir", description = "A folder on the disk to measure; it is left as it was.")
  private Path parent = Path.of(".");

  @Option(names = "--records", description = "How many each engine holds.")
  private int recordCount = 2_000_000;

  @Option(names = "--memory", description = "MiB for each engine's index, cache and memtables.")
  private int memoryMebibytes = 64;

  @Option(names = "--seconds", description = "For each figure, after a third as long to warm up.")
  private int seconds = 15;

  @Option(names = "--help", usageHelp = true, description = "Shows this text.")
  boolean help;

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new EngineComparison())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .execute(arguments));
  }

  @Override
  public Integer call() throws IOException, RocksDBException {
    System.out.printf(
        "%-13s %-7s %9s %10s %10s %13s%n",
        "engine", "work", "ops/s", "CPU us/op", "read B/op", "written B/op");
    for (Kind kind : kinds) {
      Path folder = Files.createTempDirectory(parent, "compare-engines");
      try (Engine engine = load(kind, folder)) {
        for (Engine.Work work : Engine.Work.values()) {
          measure(engine, work, Duration.ofSeconds(seconds).dividedBy(3));
          String figures = measure(engine, work, Duration.ofSeconds(seconds));
          System.out.printf("%-13s %-7s %s%n", kind, work, figures);
        }
      } finally {
        IoUtil.delete(folder.toFile(), false);
      }
    }
    return 0;
  }

  private long memoryBytes() {
    return (long) memoryMebibytes << 20;
  }

  private Engine load(Kind kind, Path folder) throws IOException, RocksDBException {
    Records records = new Records(recordCount);
    return switch (kind) {
      case RAMJET_RAM -> new RamjetEngine(folder, records, memoryBytes(), IndexMode.RAM);
      case RAMJET_FLASH -> new RamjetEngine(folder, records, memoryBytes(), IndexMode.FLASH);
      case ROCKSDB -> new RocksDbEngine(folder, records, memoryBytes());
      case LMDB -> new LmdbEngine(folder, records, memoryBytes());
    };
  }

  /** A round has an operation for each page that the memory could hold. */
  private String measure(Engine engine, Engine.Work work, Duration time) throws IOException {
    int round =
        Math.toIntExact(
            Math.ceilDiv(memoryBytes() / BLOCK_BYTES, Engine.IN_FLIGHT) * Engine.IN_FLIGHT);
    Usage used = Usage.NONE;
    double operations = 0;
    do {
      engine.trimMemory();
      Usage before = Usage.ofThisProcess();
      engine.run(work, round);
      used = used.plus(before, Usage.ofThisProcess());
      operations += round;
    } while (used.wallNanos() < time.toNanos());
    return "%9.0f %10.1f %10.0f %13.0f"
        .formatted(
            operations * 1e9 / used.wallNanos(),
            used.cpuNanos() / operations / 1000,
            used.readBytes() / operations,
            used.writtenBytes() / operations);
  }
}
