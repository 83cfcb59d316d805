package dev.ramjet.benchmarks;

import dev.ramjet.storage.support.Libc;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.nio.file.Path;

/** Keeps a peer's file out of the kernel's page cache, without root. */
public final class PageCache {
  private static final int O_RDONLY = 0;
  private static final int POSIX_FADV_DONTNEED = 4;

  private PageCache() {}

  /** Drops the pages that are clean and not mapped, and starts to write the dirty ones. */
  public static void drop(Path path) {
    try (Arena arena = Arena.ofConfined()) {
      int file = Libc.call("open", arena.allocateFrom(path.toString()).address(), O_RDONLY);
      int error = Libc.call("posix_fadvise", file, 0, 0, POSIX_FADV_DONTNEED);
      Libc.call("close", file);
      if (error != 0) {
        throw new IOException("posix_fadvise failed with error " + error);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
