package dev.ramjet.benchmarks.servers;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.ramjet.storage.support.Libc;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** What processes have used, by Linux's count. Bytes are those that reached a block device. */
public record Usage(long wallNanos, long cpuNanos, long readBytes, long writtenBytes) {
  public static final Usage NONE = new Usage(0, 0, 0, 0);

  public static Usage ofThisProcess() throws IOException {
    return of(List.of(ProcessHandle.current()));
  }

  public static Usage of(List<ProcessHandle> processes) throws IOException {
    long cpuNanos = 0;
    long readBytes = 0;
    long writtenBytes = 0;
    for (ProcessHandle process : processes) {
      List<String> io = Files.readAllLines(Path.of("/proc/" + process.pid() + "/io"));
      cpuNanos += cpuNanosOf(process);
      readBytes += valueOf("read_bytes: ", io);
      writtenBytes += valueOf("write_bytes: ", io);
    }
    return new Usage(System.nanoTime(), cpuNanos, readBytes, writtenBytes);
  }

  /** The JDK's figure moves in steps of 10 ms, which is too coarse to tell idle from busy. */
  private static long cpuNanosOf(ProcessHandle process) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment clock = arena.allocate(JAVA_INT);
      MemorySegment time = arena.allocate(JAVA_LONG, 2);
      if (Libc.call("clock_getcpuclockid", process.pid(), clock.address()) != 0) {
        throw new IOException("process " + process.pid() + " has ended");
      }
      Libc.call("clock_gettime", clock.get(JAVA_INT, 0), time.address());
      return TimeUnit.SECONDS.toNanos(time.getAtIndex(JAVA_LONG, 0))
          + time.getAtIndex(JAVA_LONG, 1);
    }
  }

  private static long valueOf(String name, List<String> lines) {
    String line = lines.stream().filter(each -> each.startsWith(name)).findFirst().orElseThrow();
    return Long.parseLong(line.substring(name.length()));
  }

  /** Adds what was used between two moments. */
  public Usage plus(Usage from, Usage to) {
    return new Usage(
        wallNanos + to.wallNanos - from.wallNanos,
        cpuNanos + to.cpuNanos - from.cpuNanos,
        readBytes + to.readBytes - from.readBytes,
        writtenBytes + to.writtenBytes - from.writtenBytes);
  }

  public Usage since(Usage earlier) {
    return NONE.plus(earlier, this);
  }

  /** How many cores were busy, on average. */
  public double cores() {
    return (double) cpuNanos / wallNanos;
  }
}
