package dev.ramjet.benchmarks.peers;

import dev.ramjet.benchmarks.servers.Daemon;
import dev.ramjet.benchmarks.servers.Site;
import dev.ramjet.benchmarks.wire.Call;
import dev.ramjet.benchmarks.wire.Dataset;
import dev.ramjet.benchmarks.wire.Dialect;
import dev.ramjet.benchmarks.wire.Endpoint;
import dev.ramjet.benchmarks.wire.TextDialect;
import dev.ramjet.benchmarks.wire.WireLoad;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Valkey, Redis or Memcached. */
final class TextRig implements Rig {
  private static final int MEMCACHED_MIB = 4096;

  private final Daemon daemon;
  private final Endpoint endpoint;
  private final Function<Dataset, Dialect> dialects;
  private final String settings;
  private @Nullable Dataset loaded;

  private TextRig(
      Site site,
      int port,
      Function<Path, List<String>> command,
      Function<Dataset, Dialect> dialects,
      String settings)
      throws IOException, InterruptedException {
    this.dialects = dialects;
    this.settings = settings;
    endpoint = Endpoint.forAllKeys(Site.address(port));
    daemon = new Daemon(site, port, command);
  }

  /** If it flushes, it is spared the rewriting of its log. */
  static Rig valkey(Site site, int port, String program, boolean flushes)
      throws IOException, InterruptedException {
    String options =
        flushes
            ? "--appendonly yes --appendfsync always --auto-aof-rewrite-percentage 0"
            : "--appendonly no";
    return new TextRig(
        site,
        port,
        folder ->
            Stream.of(
                    List.of(program, "--bind", Site.HOST, "--port", Integer.toString(port)),
                    List.of("--dir", folder.toString(), "--save", ""),
                    List.of(options.split(" ", 0)))
                .flatMap(List::stream)
                .toList(),
        TextDialect::resp,
        program + " " + Processes.versionOf(program) + ": `--save '' " + options + "`");
  }

  static Rig memcached(Site site, int port) throws IOException, InterruptedException {
    List<String> command = Daemon.memcached(port, MEMCACHED_MIB);
    String options = String.join(" ", command.subList(command.indexOf("-t"), command.size()));
    return new TextRig(
        site,
        port,
        _ -> command,
        TextDialect::memcached,
        Processes.versionOf("memcached") + ": `" + options + "`, through `mg` and `ms`");
  }

  @Override
  public String settings() {
    return settings;
  }

  @Override
  public List<ProcessHandle> processes() {
    return List.of(daemon.process());
  }

  @Override
  public Contender enter(Traffic traffic, Side.Route route, Meter meter) throws IOException {
    Dialect dialect = dialects.apply(traffic.dataset());
    if (!traffic.dataset().equals(loaded)) {
      WireContender.pass(traffic.dataset(), Call.REPLACE, dialect, endpoint);
      loaded = traffic.dataset();
    }
    var load = new WireLoad(dialect, List.of(endpoint), traffic.connections(), traffic.depth());
    return new WireContender(traffic, load, meter);
  }

  @Override
  public void close() {
    daemon.close();
  }
}
