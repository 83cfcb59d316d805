package dev.ramjet.benchmarks.caches;

import dev.ramjet.bench.driver.Connector;
import dev.ramjet.bench.driver.Target;
import dev.ramjet.benchmarks.servers.Site;
import dev.ramjet.client.SecurityOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A cache's process, which serves from when it is made until it is closed. */
abstract class CacheServer implements AutoCloseable {
  /**
   * Where a cache runs, and what it may use.
   *
   * @param itemMemoryMib for all that grows with its items: index, headers and values in RAM
   */
  record Terms(Site site, int itemMemoryMib, int deviceMib) {}

  final int port;

  CacheServer(Terms terms) {
    port = terms.site().port();
  }

  abstract Connector client();

  abstract ProcessHandle process();

  /** The RAM that each item takes when its value is on the device, by the server's own figures. */
  abstract double ramBytesAnItem() throws IOException;

  final Target target() {
    return new Target(Site.HOST + ":" + port, SecurityOptions.none(), "test", "");
  }

  final long residentMib() throws IOException {
    return Files.readAllLines(Path.of("/proc/" + process().pid() + "/status")).stream()
            .filter(line -> line.startsWith("VmRSS:"))
            .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
            .sum()
        >> 10;
  }

  @Override
  public abstract void close();
}
