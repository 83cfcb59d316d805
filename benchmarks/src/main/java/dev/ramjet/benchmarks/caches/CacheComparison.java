package dev.ramjet.benchmarks.caches;

import static java.util.Objects.requireNonNull;

import dev.ramjet.bench.Benchmark;
import dev.ramjet.bench.Result;
import dev.ramjet.bench.Settings;
import dev.ramjet.bench.Trial;
import dev.ramjet.bench.driver.UnreachableException;
import dev.ramjet.bench.workload.CacheAside;
import dev.ramjet.bench.workload.Distribution;
import dev.ramjet.bench.workload.Load;
import dev.ramjet.bench.workload.Mix;
import dev.ramjet.bench.workload.Operation;
import dev.ramjet.bench.workload.Workload;
import dev.ramjet.benchmarks.servers.Site;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import org.HdrHistogram.Histogram;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Takes each figure on a new process of each cache in turn. */
@Command(
    name = "compare-caches",
    showDefaultValues = true,
    description = "Compares Ramjet as a cache with Memcached's extstore, on one core and one disk.")
public final class CacheComparison implements Callable<Integer> {
  /** What each process takes with no items: the JVM and its buffers, or the write buffers. */
  private static final int RAMJET_FIXED_MIB = 160;

  private static final int MEMCACHED_FIXED_MIB = 32;

  private static final int HITS_VALUE_BYTES = 8 << 10;
  private static final int HITS_KEYS = 500_000;
  private static final int HITS_DEVICE_MIB = 512;
  private static final int HITS_ITEM_MEMORY_MIB = 32;

  /** The caches. */
  enum Cache {
    RAMJET,
    MEMCACHED
  }

  /** The figures. */
  enum Figure {
    SMALL,
    LARGE,
    HITS
  }

  @Parameters(paramLabel = "FIGURE", description = "Any of ${COMPLETION-CANDIDATES}.")
  private List<Figure> figures = List.of(Figure.values());

  @Option(names = "--cache", split = ",", description = "Any of ${COMPLETION-CANDIDATES}.")
  private List<Cache> caches = List.of(Cache.values());

  @Mixin private Site site = new Site();

  @Option(names = "--memory", description = "The RAM of each process, in MiB.")
  private int memoryMib = 256;

  @Option(names = "--data", description = "The values that are loaded, in MiB.")
  private int dataMib = 1024;

  @Option(names = "--seconds", description = "The length of each measurement.")
  private int seconds = 3;

  @Option(names = "--warm-up", description = "In seconds. The JIT shares the server's core.")
  private int warmUpSeconds = 10;

  @Option(names = "--concurrency", description = "The calls in flight.")
  private int concurrency = 256;

  @Option(names = "--memcached-io-threads", description = "Its ext_threads.")
  private int ioThreads = 16;

  @Option(names = "--memcached-connections", description = "What its calls are spread over.")
  private int connections = 16;

  @Option(names = "--memcached-page-cache", description = "Lets it keep its file in RAM.")
  boolean keepsPageCache;

  @Option(names = "--help", usageHelp = true, description = "Shows this text.")
  boolean help;

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new CacheComparison())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .execute(arguments));
  }

  @Override
  public Integer call() throws Exception {
    for (Figure figure : figures) {
      for (Cache cache : caches) {
        switch (figure) {
          case SMALL -> measureSpeed(cache, 1 << 10);
          case LARGE -> measureSpeed(cache, 8 << 10);
          case HITS -> measureHits(cache);
        }
      }
    }
    return 0;
  }

  private CacheServer serverOf(Cache cache, int itemMemoryMib, int deviceMib)
      throws IOException, InterruptedException {
    var terms = new CacheServer.Terms(site, itemMemoryMib, deviceMib);
    return switch (cache) {
      case RAMJET -> new RamjetServer(terms);
      case MEMCACHED ->
          new MemcachedServer(
              terms, new MemcachedServer.Tuning(ioThreads, connections, keepsPageCache));
    };
  }

  /** Uniform keys, all of which fit the device. */
  private void measureSpeed(Cache cache, int valueBytes)
      throws IOException, InterruptedException, UnreachableException {
    int keys = (int) (((long) dataMib << 20) / valueBytes);
    int fixedMib = cache == Cache.RAMJET ? RAMJET_FIXED_MIB : MEMCACHED_FIXED_MIB;
    try (CacheServer server = serverOf(cache, memoryMib - fixedMib, 2 * dataMib)) {
      if (cache == Cache.MEMCACHED) {
        // It moves 1 MiB a second to where headers go, and until then drops what it put on flash.
        run(server, new Load(keys), 1, seconds);
      }
      run(server, new Load(keys), valueBytes, seconds);
      run(server, uniform(keys, 90), valueBytes, warmUpSeconds);
      for (int readPercent : List.of(100, 90)) {
        CacheAside workload = uniform(keys, readPercent);
        Result result = run(server, workload, valueBytes, seconds);
        Histogram reads = readsOf(result);
        System.out.printf(
            "%s, %d B, %d%% writes: %.0f gets/s, p50 %.1f ms, p99 %.1f ms, %.1f%% misses, %.1f µs of CPU a call%n",
            server.client(),
            valueBytes,
            100 - readPercent,
            result.perSecond(reads.getTotalCount()),
            reads.getValueAtPercentile(50) / 1e6,
            reads.getValueAtPercentile(99) / 1e6,
            100.0 * workload.misses() / reads.getTotalCount(),
            result.serverCpuMicrosPerCall().orElseThrow());
      }
      System.out.printf(
          "%s, %d B: %d MiB resident, %.1f B of RAM for each item on flash%n",
          server.client(), valueBytes, server.residentMib(), server.ramBytesAnItem());
    }
  }

  private static CacheAside uniform(int keys, int readPercent) {
    return new CacheAside(
        new Mix("uniform", keys, Distribution.UNIFORM, readPercent), OptionalLong.empty());
  }

  /** Zipfian keys, an eighth of which fit the device. Both caches get the same number of reads. */
  private void measureHits(Cache cache)
      throws IOException, InterruptedException, UnreachableException {
    try (CacheServer server = serverOf(cache, HITS_ITEM_MEMORY_MIB, HITS_DEVICE_MIB)) {
      Mix reads = new Mix("zipfian", HITS_KEYS, Distribution.ZIPFIAN, 100);
      run(server, new CacheAside(reads, OptionalLong.of(HITS_KEYS)), HITS_VALUE_BYTES, seconds);
      CacheAside workload = new CacheAside(reads, OptionalLong.of(HITS_KEYS / 2));
      Result result = run(server, workload, HITS_VALUE_BYTES, seconds);
      long count = readsOf(result).getTotalCount();
      System.out.printf(
          "%s, Zipfian: %.1f%% hits, at %.0f gets/s%n",
          server.client(), 100 - 100.0 * workload.misses() / count, result.perSecond(count));
    }
  }

  private static Histogram readsOf(Result result) {
    return requireNonNull(result.latencyNanos().get(Operation.READ));
  }

  private Result run(CacheServer server, Workload workload, int valueBytes, int mostSeconds)
      throws InterruptedException, UnreachableException {
    Settings settings =
        new Settings(
            valueBytes,
            concurrency,
            OptionalInt.empty(),
            Duration.ZERO,
            Duration.ofSeconds(mostSeconds));
    Trial trial =
        new Trial(workload, server.client(), server.target(), Optional.of(server.process()));
    Result result = new Benchmark(settings, (_, _, _, _) -> {}).run(trial);
    if (!result.problems().isEmpty()) {
      throw new IllegalStateException(trial.label() + ": " + result.problems());
    }
    return result;
  }
}
