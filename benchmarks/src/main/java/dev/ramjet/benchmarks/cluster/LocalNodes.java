package dev.ramjet.benchmarks.cluster;

import static java.util.Objects.requireNonNull;

import com.aerospike.client.Info;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.agrona.IoUtil;

/** Server processes with one shard each, in a temporary folder. The first are the seeds. */
final class LocalNodes implements AutoCloseable {
  static final String HOST = "127.0.0.1";
  static final int SEEDS = 3;

  private static final int PORTS_A_NODE = 10;
  private static final int CONTROL_OFFSET = 2;
  private static final int HTTP_OFFSET = 3;
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final List<String> launcher;
  private final Path folder;
  private final int firstPort;
  private final int seedCount;
  private final String cache;
  private final Map<Integer, Process> processes = new TreeMap<>();

  /**
   * @param seedCount 0 for a node that is in no cluster
   */
  LocalNodes(List<String> launcher, Path parent, int firstPort, int seedCount, String cache)
      throws IOException, InterruptedException {
    this.launcher = launcher;
    this.firstPort = firstPort;
    this.seedCount = seedCount;
    this.cache = cache;
    folder = Files.createTempDirectory(parent, "measure-cluster");
    for (int node = 0; node < Math.max(1, seedCount); node++) {
      start(node);
    }
    awaitAll(seedCount == 1 ? "/ready" : "/ready?replicated");
  }

  int port(int node) {
    return firstPort + PORTS_A_NODE * node;
  }

  void start(int node) throws IOException {
    start(node, List.of());
  }

  void startAtLowestPriority(int node) throws IOException {
    start(node, List.of("nice", "-n", "19"));
  }

  private void start(int node, List<String> wrapper) throws IOException {
    String seeds =
        IntStream.range(0, seedCount)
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
            threads = 1
            [cluster]
            seeds = [%4$s]
            [namespace.test]
            cache = '%5$s'
            """
                .formatted(node, HOST, port(node), seeds, cache));
    List<String> command = new ArrayList<>(wrapper);
    command.addAll(launcher);
    Collections.addAll(command, "server", "--config", config.toString());
    processes.put(
        node,
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(
                ProcessBuilder.Redirect.appendTo(folder.resolve(node + ".log").toFile()))
            .start());
  }

  /** Such as {@code KILL}. */
  void signal(int node, String signal) throws IOException, InterruptedException {
    new ProcessBuilder("kill", "-" + signal, Long.toString(process(node).pid())).start().waitFor();
  }

  /** Stops a node, and deletes its files. */
  void erase(int node) throws InterruptedException {
    process(node).destroy();
    awaitExit(node);
    processes.remove(node);
    IoUtil.delete(folder.resolve("n" + node).toFile(), false);
  }

  void awaitExit(int node) throws InterruptedException {
    process(node).waitFor();
  }

  private Process process(int node) {
    return requireNonNull(processes.get(node));
  }

  /** Waits until every node answers 200 at a path. */
  void awaitAll(String path) throws IOException, InterruptedException {
    Instant deadline = Instant.now().plus(PATIENCE);
    for (int node : processes.keySet()) {
      while (!answers(node, path)) {
        if (Instant.now().isAfter(deadline) || !process(node).isAlive()) {
          throw new IOException(
              "node %d is not ready:%n%s"
                  .formatted(node, Files.readString(folder.resolve(node + ".log"))));
        }
        Thread.sleep(100);
      }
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
  String mapVersion() {
    return Info.request(HOST, port(0), "peers-generation");
  }

  /** One figure of the namespace, added up over the nodes. */
  long total(String figure) {
    return processes.keySet().stream().mapToLong(node -> figure(node, figure)).sum();
  }

  long figure(int node, String figure) {
    return Stream.of(Info.request(HOST, port(node), "namespace/test").split(";", 0))
        .filter(pair -> pair.startsWith(figure + "="))
        .mapToLong(pair -> Long.parseLong(pair.substring(figure.length() + 1)))
        .sum();
  }

  Duration cpuTime() {
    return processes.values().stream()
        .map(process -> process.info().totalCpuDuration().orElseThrow())
        .reduce(Duration.ZERO, Duration::plus);
  }

  @Override
  public void close() {
    processes.values().forEach(process -> process.destroyForcibly().onExit().join());
    IoUtil.delete(folder.toFile(), false);
  }
}
