package dev.ramjet.benchmarks.peers;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What the comparison asks Linux about programs and processes. */
final class Processes {
  private static final Pattern VERSION = Pattern.compile("\\d+(\\.\\d+)+");
  private static final Duration TICK = Duration.ofMillis(10);

  private Processes() {}

  static boolean isInstalled(String program) {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator, 0))
        .anyMatch(folder -> Files.isExecutable(Path.of(folder, program)));
  }

  static String versionOf(String program) throws IOException {
    Matcher version = VERSION.matcher(run(List.of(program, "--version")));
    return version.find() ? version.group() : "of unknown version";
  }

  /** Returns what it printed. */
  static String run(List<String> command) throws IOException {
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.onExit().join().exitValue() != 0) {
      throw new IOException(String.join(" ", command) + " failed: " + output);
    }
    return output;
  }

  static String cpusOf(ProcessHandle process) throws IOException {
    String answer = run(List.of("taskset", "-pc", Long.toString(process.pid()))).strip();
    return answer.substring(answer.lastIndexOf(' ') + 1);
  }

  static void pin(ProcessHandle process, String cpus) throws IOException {
    run(List.of("taskset", "-apc", cpus, Long.toString(process.pid())));
  }

  static void pinThisThread(String cpus) throws IOException {
    Path thread = Files.readSymbolicLink(Path.of("/proc/thread-self")).getFileName();
    run(List.of("taskset", "-pc", cpus, thread.toString()));
  }

  static ProcessHandle listeningOn(int port) throws IOException {
    Set<String> sockets = new HashSet<>();
    for (String table : List.of("/proc/net/tcp", "/proc/net/tcp6")) {
      Path file = Path.of(table);
      for (String line : Files.exists(file) ? Files.readAllLines(file) : List.<String>of()) {
        // Its columns are: slot, local address, remote address, state, five others, and inode.
        String[] columns = line.strip().split(" +", 0);
        if (columns[1].endsWith(":%04X".formatted(port)) && columns[3].equals("0A")) {
          sockets.add("socket:[" + columns[9] + "]");
        }
      }
    }
    return ProcessHandle.allProcesses()
        .filter(process ->
            readEach(process, "fd", file -> Files.readSymbolicLink(file).toString()).stream()
                .anyMatch(sockets::contains))
        .findAny()
        .orElseThrow(() -> new IOException("no process of this user listens on port " + port));
  }

  /** The CPU time of the JIT compiler's threads; empty if the process is no JVM. */
  static Optional<Duration> compilingTime(ProcessHandle process) {
    return readEach(process, "task", thread -> Files.readString(thread.resolve("stat"))).stream()
        .filter(stat -> stat.contains("CompilerThre"))
        .map(stat -> stat.substring(stat.lastIndexOf(')') + 2).split(" ", 0))
        .map(
            columns -> TICK.multipliedBy(Long.parseLong(columns[11]) + Long.parseLong(columns[12])))
        .reduce(Duration::plus);
  }

  static List<Long> threadsOf(ProcessHandle process) {
    return readEach(process, "task", thread -> thread.getFileName().toString()).stream()
        .map(Long::valueOf)
        .toList();
  }

  private interface Reader {
    String read(Path entry) throws IOException;
  }

  private static List<String> readEach(ProcessHandle process, String folder, Reader reader) {
    List<String> texts = new ArrayList<>();
    File[] entries = new File("/proc/" + process.pid(), folder).listFiles();
    for (File entry : entries == null ? new File[0] : entries) {
      try {
        texts.add(reader.read(entry.toPath()));
      } catch (IOException _) {
        // Threads and descriptors come and go.
      }
    }
    return texts;
  }
}
