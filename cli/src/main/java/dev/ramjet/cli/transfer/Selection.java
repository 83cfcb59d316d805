package dev.ramjet.cli.transfer;

import dev.ramjet.cli.archive.Archive;
import dev.ramjet.cli.archive.Block;
import dev.ramjet.cli.archive.BlockFile;
import dev.ramjet.cli.archive.BlockReader;
import dev.ramjet.cli.archive.DamageException;
import dev.ramjet.cli.archive.Manifest;
import dev.ramjet.cli.support.ExitStatus;
import dev.ramjet.cli.support.Failure;
import dev.ramjet.cli.support.Progress;
import dev.ramjet.client.Index;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A finished backup, cut down to the namespaces that are wanted. */
public record Selection(Archive archive, int number, Manifest manifest) {
  /**
   * Finds it, and reads all of it to check it.
   *
   * @param wanted null for the newest
   * @param namespaces empty for all
   */
  public static Selection checked(
      Archive archive, @Nullable Integer wanted, Set<String> namespaces, PrintWriter err)
      throws IOException {
    int number = choose(archive, wanted);
    try {
      Manifest whole = archive.manifest(number).filter(Manifest::isFinished).orElse(null);
      if (whole == null) {
        throw unfinished(archive, number);
      }
      Selection selection = new Selection(archive, number, only(namespaces, whole));
      selection.check(err);
      return selection;
    } catch (DamageException e) {
      throw new Failure(
          ExitStatus.FAILED,
          "backup %d cannot be restored: %s; use another copy of that file, or name another backup with --number"
              .formatted(number, e.getMessage()),
          e);
    }
  }

  private static int choose(Archive archive, @Nullable Integer wanted) throws IOException {
    List<Integer> numbers;
    try {
      numbers = archive.numbers();
    } catch (NoSuchFileException | NotDirectoryException _) {
      throw new Failure(ExitStatus.BAD_INPUT, "there is no folder " + archive);
    }
    if (numbers.isEmpty()) {
      throw new Failure(
          ExitStatus.BAD_INPUT,
          archive + " holds no backup; name the folder that was given to ramjet backup");
    }
    int number = Objects.requireNonNullElse(wanted, numbers.getFirst());
    if (!numbers.contains(number)) {
      throw new Failure(
          ExitStatus.BAD_INPUT,
          "%s has no backup %d; it has %s".formatted(archive, number, numbers.reversed()));
    }
    return number;
  }

  /** An older one is never taken unasked, since it is not what the user believes to have. */
  private static Failure unfinished(Archive archive, int number) throws IOException {
    OptionalInt other = archive.newestFinished();
    return new Failure(
        ExitStatus.FAILED,
        "backup %d is unfinished, and cannot be restored; %s"
            .formatted(
                number,
                other.isEmpty()
                    ? "run ramjet backup again to finish it"
                    : "for the newest that is finished, add --number " + other.getAsInt()));
  }

  private static Manifest only(Set<String> namespaces, Manifest whole) {
    List<String> all = whole.namespaces().stream().map(Manifest.Space::name).toList();
    for (String name : namespaces) {
      if (!all.contains(name)) {
        throw new Failure(
            ExitStatus.BAD_INPUT, "the backup has no namespace %s; it has %s".formatted(name, all));
      }
    }
    Predicate<String> isWanted = name -> namespaces.isEmpty() || namespaces.contains(name);
    return new Manifest(
        whole.id(),
        whole.takenAt(),
        whole.runs(),
        whole.lostRecords(),
        whole.namespaces().stream().filter(space -> isWanted.test(space.name())).toList(),
        whole.parts().stream().filter(part -> isWanted.test(part.namespace())).toList(),
        List.of(),
        whole.indexes().stream()
            .filter(index -> isWanted.test(Index.restore(index).namespace()))
            .toList());
  }

  private void check(PrintWriter err) throws IOException {
    archive.requireFilesOf(manifest);
    try (Progress progress = Progress.ofBytes(err, "checking", manifest.storedBytes());
        Block block = new Block()) {
      for (BlockFile file : manifest.files()) {
        try (BlockReader reader = archive.read(file)) {
          while (reader.next(block)) {
            progress.advance(block.lengthBytes());
          }
        }
      }
    }
  }
}
