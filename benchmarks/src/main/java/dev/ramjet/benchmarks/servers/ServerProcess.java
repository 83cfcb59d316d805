package dev.ramjet.benchmarks.servers;

import java.io.IOException;
import java.net.ServerSocket;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.BooleanSupplier;

/** A process that listens on a port, with its output in a file. */
final class ServerProcess implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final Process process;
  private final int port;
  private final Path log;

  ServerProcess(List<String> command, int port, Path log) throws IOException {
    // Otherwise whatever listens there would be taken for this server, and be written to.
    try (ServerSocket probe = new ServerSocket()) {
      probe.bind(Site.address(port));
    } catch (IOException e) {
      throw new IOException("port " + port + " is in use; choose others with --port", e);
    }
    this.port = port;
    this.log = log;
    process =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
            .start();
  }

  void awaitListening() throws IOException, InterruptedException {
    await(() -> {
      try {
        SocketChannel.open(Site.address(port)).close();
        return true;
      } catch (IOException _) {
        return false;
      }
    });
  }

  void await(BooleanSupplier isReady) throws IOException, InterruptedException {
    for (Instant end = Instant.now().plus(PATIENCE); !isReady.getAsBoolean(); Thread.sleep(100)) {
      if (!process.isAlive() || Instant.now().isAfter(end)) {
        throw new IOException(
            "the server on port " + port + " is not ready:\n" + Files.readString(log));
      }
    }
  }

  ProcessHandle handle() {
    return process.toHandle();
  }

  void awaitExit() throws InterruptedException {
    process.waitFor();
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
