package dev.ramjet.server.membership;

import dev.ramjet.storage.device.OwnerOnly;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/** Small files that a crash leaves either as they were or as they were to be. */
public final class WholeFile {
  private WholeFile() {}

  /** Returns once the line is flushed. Only this user may read it. */
  public static void replace(Path file, String line) throws IOException {
    Path temporary = file.resolveSibling(file.getFileName() + ".new");
    Files.deleteIfExists(temporary);
    Files.createFile(temporary, OwnerOnly.FILE);
    Files.writeString(temporary, line + "\n", StandardOpenOption.SYNC);
    Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
    try (FileChannel entries = FileChannel.open(file.toAbsolutePath().getParent())) {
      entries.force(true);
    }
  }
}
