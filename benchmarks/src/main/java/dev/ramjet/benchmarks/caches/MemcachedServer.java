package dev.ramjet.benchmarks.caches;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import dev.ramjet.bench.driver.Connector;
import dev.ramjet.bench.driver.Memcached;
import dev.ramjet.benchmarks.PageCache;
import dev.ramjet.benchmarks.servers.Daemon;
import dev.ramjet.benchmarks.servers.Site;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Memcached with extstore, which reads and writes through the page cache. Left alone, it would keep
 * its whole file in RAM that it does not count, so that file is dropped from the page cache twenty
 * times a second. It is charged neither for that work nor for the pages that gather in between.
 */
final class MemcachedServer extends CacheServer {
  private static final long DROP_MILLIS = 50;
  private static final String FILE = "extstore";

  /**
   * The settings that are worth trying again on another machine.
   *
   * @param keepsPageCache true to let it have its file in RAM
   */
  record Tuning(int ioThreads, int connections, boolean keepsPageCache) {}

  private final Tuning tuning;
  private final ScheduledExecutorService dropper = Executors.newSingleThreadScheduledExecutor();
  private final Daemon daemon;
  private final @Nullable Future<?> dropping;

  MemcachedServer(Terms terms, Tuning tuning) throws IOException, InterruptedException {
    super(terms);
    this.tuning = tuning;
    daemon = new Daemon(terms.site(), port, folder -> command(terms, folder.resolve(FILE)));
    Path file = daemon.folder().resolve(FILE);
    dropping =
        tuning.keepsPageCache()
            ? null
            : dropper.scheduleWithFixedDelay(
                () -> PageCache.drop(file), 0, DROP_MILLIS, TimeUnit.MILLISECONDS);
  }

  /** Without CAS, and with chunks of 72 bytes, an item on flash takes the least RAM that it can. */
  private List<String> command(Terms terms, Path file) {
    String options =
        "ext_page_size=16,ext_wbuf_size=4,ext_path=%s:%dM,ext_threads=%d,ext_max_sleep=2000,slab_automove_freeratio=0.1"
            .formatted(file, terms.deviceMib(), tuning.ioThreads());
    return Daemon.memcached(port, terms.itemMemoryMib(), "-n", "24", "-o", options);
  }

  @Override
  ProcessHandle process() {
    return daemon.process();
  }

  private Map<String, String> stats(String kind) throws IOException {
    try (Socket socket = new Socket(InetAddress.ofLiteral(Site.HOST), port)) {
      socket.getOutputStream().write(("stats " + kind + "\r\n").getBytes(US_ASCII));
      return new BufferedReader(new InputStreamReader(socket.getInputStream(), US_ASCII))
          .lines()
          .takeWhile(line -> line.startsWith("STAT "))
          .map(line -> line.split(" ", 3))
          .collect(Collectors.toMap(words -> words[1], words -> words[2]));
    }
  }

  @Override
  Connector client() {
    return new Memcached(tuning.connections());
  }

  /** The smallest chunks hold the headers of the items on flash. */
  @Override
  double ramBytesAnItem() throws IOException {
    Map<String, String> general = stats("");
    return Double.parseDouble(requireNonNull(stats("slabs").get("1:chunk_size")))
        + Double.parseDouble(requireNonNull(general.get("hash_bytes")))
            / Double.parseDouble(requireNonNull(general.get("curr_items")));
  }

  @Override
  public void close() {
    Throwable failure = dropping != null && dropping.isDone() ? dropping.exceptionNow() : null;
    dropper.close();
    daemon.close();
    if (failure != null) {
      throw new IllegalStateException("Memcached had the page cache after all", failure);
    }
  }
}
