package dev.ramjet.benchmarks.servers;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** Where servers run: the options that every command which starts them has. */
public final class Site {
  public static final String HOST = "127.0.0.1";

  @Option(names = "--dir", description = "A folder on the disk to measure; it is left as it was.")
  private Path parent = Path.of(".");

  @Option(names = "--port", description = "The first of the hundred that servers may listen on.")
  private int port = 3500;

  @Option(names = "--server-cpus", description = "Where the servers run, as taskset lists them.")
  private String cpus = "0";

  @Option(names = "--launcher", description = "The ramjet command.")
  private Path launcher = Path.of("bin", "ramjet");

  public static InetSocketAddress address(int port) {
    return new InetSocketAddress(InetAddress.ofLiteral(HOST), port);
  }

  public int port() {
    return port;
  }

  public String cpus() {
    return cpus;
  }

  Path launcher() {
    return launcher;
  }

  /** The caller deletes it. */
  public Path newFolder() throws IOException {
    return Files.createTempDirectory(parent, "measurement").toAbsolutePath();
  }

  /** A command that runs another on the servers' CPUs. */
  public List<String> pinned(List<String> command) {
    return Stream.concat(Stream.of("taskset", "-c", cpus), command.stream()).toList();
  }
}
