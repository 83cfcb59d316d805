package dev.ramjet.benchmarks.peers;

import dev.ramjet.storage.support.Libc;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Moves idle servers to the load's CPUs for a while, so that even their timers cost no rival. */
final class Parking implements AutoCloseable {
  private static final int MASK_BYTES = 128;

  private final Map<ProcessHandle, MemorySegment> homes = new HashMap<>();
  private final Arena arena = Arena.ofConfined();

  Parking(List<ProcessHandle> servers) throws IOException {
    for (ProcessHandle server : servers) {
      homes.put(server, cpusOf(server));
    }
    MemorySegment loadCpus = cpusOf(ProcessHandle.current());
    servers.forEach(server -> move(server, loadCpus));
  }

  private MemorySegment cpusOf(ProcessHandle process) throws IOException {
    MemorySegment mask = arena.allocate(MASK_BYTES);
    Libc.call("sched_getaffinity", process.pid(), MASK_BYTES, mask.address());
    return mask;
  }

  /** A thread may have ended, and some kernels refuse to move io_uring's. */
  private static void move(ProcessHandle process, MemorySegment mask) {
    for (long thread : Processes.threadsOf(process)) {
      Libc.attempt("sched_setaffinity", thread, MASK_BYTES, mask.address());
    }
  }

  @Override
  public void close() {
    homes.forEach(Parking::move);
    arena.close();
  }
}
