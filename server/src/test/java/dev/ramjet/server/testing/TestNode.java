package dev.ramjet.server.testing;

import dev.ramjet.cluster.map.Profile;
import dev.ramjet.server.Node;
import dev.ramjet.server.Platform;
import dev.ramjet.server.StartupException;
import dev.ramjet.server.config.ConfigException;
import dev.ramjet.server.config.ConfigLoader;
import dev.ramjet.server.config.Machine;
import dev.ramjet.storage.device.FileDevice;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * A real node inside the test's process, on real sockets and files, with devices and a clock that
 * the test controls. It believes that it has two cores and 2 GiB, whatever the machine has.
 *
 * <pre>
 * &#64;AutoClose final TestNode node = new TestNode();
 *
 * node.start("[namespace.test]\ncache = '0'");
 * node.client().put(null, key, bin);
 * node.killAndRestart();
 * </pre>
 */
public final class TestNode extends NodeFixture {
  /** What its connections may hold in large requests and replies. */
  public static final long BUFFER_BYTES = 128 << 20;

  private static final Machine MACHINE = new Machine(2L << 30, 2);

  private final TestDevices devices = new TestDevices();
  private final TestClock clock = new TestClock();
  private final LogCapture log = new LogCapture();
  private IoPath path = IoPath.usual();
  private Node node;

  /** Chooses the path for the next start, or skips the test if this system lacks it. */
  public TestNode on(IoPath path) {
    path.assumeAvailable();
    this.path = path;
    return this;
  }

  public TestDevices devices() {
    return devices;
  }

  public TestClock clock() {
    return clock;
  }

  /** Makes its client send every request to this node, whichever is the primary. */
  public TestNode reachedAlone() {
    reachedAlone = true;
    return this;
  }

  public boolean isRunning() {
    return node != null;
  }

  public CompletableFuture<Node.Dismissal> dismissal() {
    return node.dismissal();
  }

  /** Whether it has applied anything as a voter. */
  public boolean hasRaftState() {
    try {
      return Files.readString(dataDir().resolve("control/identity.json"))
          .contains("\"seated\":true");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Stops it as SIGTERM does in a cluster. */
  public void leave() {
    node.leaveAndClose();
    stop();
  }

  /** What it has told its cluster of itself. */
  public Profile profile() {
    return node.map().member(info("node")).profile();
  }

  public void pushMap() {
    node.pushMap();
  }

  /** Throws with the node's own message if it refuses to start. */
  @Override
  public void start() {
    Platform platform =
        new Platform(
            MACHINE,
            path.transport,
            (file, sizeBytes) -> devices.wrap(FileDevice.open(file, sizeBytes, path.direct)),
            clock::unixMillis,
            clock::unixNanos);
    try {
      node = Node.start(ConfigLoader.load(writeConfig(), MACHINE), false, platform);
    } catch (ConfigException | StartupException e) {
      throw new IllegalStateException(e.getMessage(), e);
    }
    onStarted(node.clientAddress().getPort(), node.httpAddress().getPort());
  }

  @Override
  public void stop() {
    if (node != null) {
      node.close();
      node = null;
      onEnded();
    }
  }

  /** The devices take no further write, so they are left as by a process that died. */
  @Override
  public void kill() {
    devices.failWrites();
    devices.failReads();
    stop();
    devices.heal();
  }

  /** It includes the lines of any other node in this process. */
  @Override
  public List<String> log() {
    return log.lines();
  }

  @Override
  public void close() {
    devices.heal();
    stop();
    super.close();
    log.close();
  }
}
