package dev.ramjet.benchmarks.servers;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.agrona.IoUtil;

/** A peer's process, with its files in a temporary folder. */
public final class Daemon implements AutoCloseable {
  private final Path folder;
  private final ServerProcess process;

  /** Returns once it listens. The command is made from the folder. */
  public Daemon(Site site, int port, Function<Path, List<String>> command)
      throws IOException, InterruptedException {
    folder = site.newFolder();
    try {
      process = new ServerProcess(site.pinned(command.apply(folder)), port, folder.resolve("log"));
    } catch (IOException e) {
      IoUtil.delete(folder.toFile(), false);
      throw e;
    }
    try {
      process.awaitListening();
    } catch (IOException | InterruptedException e) {
      close();
      throw e;
    }
  }

  /** Memcached with one worker thread, which may serve a pipeline's requests in one go. */
  public static List<String> memcached(int port, int memoryMib, String... more) {
    String command =
        "memcached -u %s -l %s -p %d -t 1 -R 200 -C -m %d"
            .formatted(System.getProperty("user.name"), Site.HOST, port, memoryMib);
    return Stream.concat(Stream.of(command.split(" ", 0)), Stream.of(more)).toList();
  }

  public Path folder() {
    return folder;
  }

  public ProcessHandle process() {
    return process.handle();
  }

  @Override
  public void close() {
    process.close();
    IoUtil.delete(folder.toFile(), false);
  }
}
