package dev.ramjet.benchmarks.servers;

import static dev.ramjet.benchmarks.servers.Site.HOST;
import static java.util.Objects.requireNonNull;

import com.aerospike.client.Info;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.agrona.IoUtil;

/** Ramjet's processes, with their files in a temporary folder. The first are the seeds. */
public final class LocalNodes implements AutoCloseable {
  public static final int SEEDS = 3;

  private static final int PORTS_A_NODE = 10;
  private static final int CONTROL_OFFSET = 2;
  private static final int HTTP_OFFSET = 3;

  /**
   * How the nodes are configured.
   *
   * @param seedCount 0 for a node that is in no cluster
   * @param namespace the lines of the table {@code [namespace.test]}
   */
  public record Shape(int seedCount, int shards, String namespace) {}

  private final Site site;
  private final Path folder;
  private final int firstPort;
  private final Shape shape;
  private final Map<Integer, ServerProcess> processes = new TreeMap<>();

  /** Returns once they serve. Each node's port is 10 above the last one's. */
  public LocalNodes(Site site, int firstPort, Shape shape)
      throws IOException, InterruptedException {
    this.site = site;
    this.firstPort = firstPort;
    this.shape = shape;
    folder = site.newFolder();
    try {
      for (int node = 0; node < Math.max(1, shape.seedCount()); node++) {
        start(node);
      }
      awaitAll(shape.seedCount() == 1 ? "/ready" : "/ready?replicated");
    } catch (IOException | InterruptedException e) {
      close();
      throw e;
    }
  }

  public int port(int node) {
    return firstPort + PORTS_A_NODE * node;
  }

  public void start(int node) throws IOException {
    start(node, site.pinned(List.of()));
  }

  /** Starts it on this process's CPUs, at the lowest priority. */
  public void startBesideLoad(int node) throws IOException {
    start(node, List.of("nice", "-n", "19"));
  }

  private void start(int node, List<String> wrapper) throws IOException {
    String seeds =
        IntStream.range(0, shape.seedCount())
            .mapToObj(seed -> "'" + HOST + ":" + (port(seed) + CONTROL_OFFSET) + "'")
            .collect(Collectors.joining(", "));
    Path config =
        Files.writeString(
            folder.resolve(node + ".toml"),
            """
            [node]
            id = 'n%1$d'
            listen = '%2$s:%3$d'
            data-dir = 'n%1$d'
            threads = %4$d
            [cluster]
            seeds = [%5$s]
            [namespace.test]
            %6$s
            """
                .formatted(node, HOST, port(node), shape.shards(), seeds, shape.namespace()));
    List<String> command = new ArrayList<>(wrapper);
    Collections.addAll(
        command, site.launcher().toString(), "server", "--config", config.toString());
    processes.put(node, new ServerProcess(command, port(node), folder.resolve(node + ".log")));
  }

  /** Such as {@code KILL}. */
  public void signal(int node, String signal) throws IOException, InterruptedException {
    String pid = Long.toString(process(node).handle().pid());
    new ProcessBuilder("kill", "-" + signal, pid).start().waitFor();
  }

  /** Stops a node, and deletes its files. */
  public void erase(int node) throws InterruptedException {
    process(node).handle().destroy();
    awaitExit(node);
    processes.remove(node);
    IoUtil.delete(folder.resolve("n" + node).toFile(), false);
  }

  public void awaitExit(int node) throws InterruptedException {
    process(node).awaitExit();
  }

  private ServerProcess process(int node) {
    return requireNonNull(processes.get(node));
  }

  /** Waits until every node answers 200 at a path. */
  public void awaitAll(String path) throws IOException, InterruptedException {
    for (int node : processes.keySet()) {
      process(node).await(() -> answers(node, path));
    }
  }

  private boolean answers(int node, String path) {
    try {
      URI.create("http://" + HOST + ":" + (port(node) + HTTP_OFFSET) + path)
          .toURL()
          .openStream()
          .close();
      return true;
    } catch (IOException _) {
      return false;
    }
  }

  /** It changes with every new map. */
  public String mapVersion() {
    return Info.request(HOST, port(0), "peers-generation");
  }

  /** One figure of the namespace, added up over the nodes. */
  public long total(String figure) {
    return processes.keySet().stream().mapToLong(node -> figure(node, figure)).sum();
  }

  public long figure(int node, String figure) {
    return Stream.of(Info.request(HOST, port(node), "namespace/test").split(";", 0))
        .filter(pair -> pair.startsWith(figure + "="))
        .mapToLong(pair -> Long.parseLong(pair.substring(figure.length() + 1)))
        .sum();
  }

  /** In the order of their ports. */
  public List<ProcessHandle> processes() {
    return processes.values().stream().map(ServerProcess::handle).toList();
  }

  @Override
  public void close() {
    processes.values().forEach(ServerProcess::close);
    IoUtil.delete(folder.toFile(), false);
  }
}
