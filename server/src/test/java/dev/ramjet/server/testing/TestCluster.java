package dev.ramjet.server.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.agrona.CloseHelper;

/**
 * Real nodes inside the test's process, with Raft and real sockets. They differ in their number of
 * shards.
 */
public final class TestCluster implements AutoCloseable {
  private static final int SEEDS = 3;

  /** Tests run in several processes at once, and each takes ports from a block of its own. */
  private static final int BLOCKS = 401;

  private static final int PORTS_A_BLOCK = 50;
  private static final int FIRST_PORT = 10_000;
  private static final AtomicInteger PORTS_TAKEN = new AtomicInteger();

  private final List<TestNode> nodes = new ArrayList<>();
  private final List<Integer> controlPorts = new ArrayList<>();

  public TestCluster() {
    for (int seed = 0; seed < SEEDS; seed++) {
      add();
    }
  }

  /** Makes a further node, and does not start it. */
  public TestNode add() {
    nodes.add(new TestNode());
    controlPorts.add(freePort());
    nodes.getLast().usePorts(controlPorts.getLast());
    return nodes.getLast();
  }

  /** Its next start will be on ports that no node had before. */
  public void stopAndChangePorts() {
    controlPorts.replaceAll(_ -> freePort());
    for (int number = 0; number < nodes.size(); number++) {
      node(number).stop();
      node(number).usePorts(controlPorts.get(number));
    }
  }

  /**
   * Below the ports that the system hands out, any of which it might give away before the start.
   */
  public static int freePort() {
    int first = FIRST_PORT + (int) (ProcessHandle.current().pid() % BLOCKS) * PORTS_A_BLOCK;
    for (int tried = 1; ; tried++) {
      try (ServerSocket free =
          new ServerSocket(first + PORTS_TAKEN.getAndIncrement() % PORTS_A_BLOCK)) {
        return free.getLocalPort();
      } catch (IOException e) {
        if (tried == PORTS_A_BLOCK) {
          throw new UncheckedIOException(e);
        }
      }
    }
  }

  public int controlPort(int number) {
    return controlPorts.get(number);
  }

  public TestNode node(int number) {
    return nodes.get(number);
  }

  /** The settings of a node, which end inside {@code [namespace.test]}. */
  public String settings(int number) {
    String seeds =
        controlPorts.stream()
            .limit(SEEDS)
            .map(port -> "'127.0.0.1:" + port + "'")
            .collect(Collectors.joining(", "));
    return "id = 'n%d'\nthreads = %d\n[cluster]\nseeds = [%s]\n[namespace.test]\ncache = '1MiB'\n"
        .formatted(number, 1 + number % 2, seeds);
  }

  public void start(int number) {
    node(number).start(settings(number));
  }

  /** Starts the seeds, and returns once they are a cluster. */
  public void start() {
    IntStream.range(0, SEEDS).forEach(this::start);
    awaitReplicated();
  }

  /** Waits for every running node. */
  public void awaitReplicated() {
    for (TestNode node : nodes) {
      Await.until(
          "every partition has its copies",
          () -> !node.isRunning() || node.httpGet("/ready?replicated").status() == 200);
    }
  }

  @Override
  public void close() {
    CloseHelper.closeAll(nodes);
  }
}
