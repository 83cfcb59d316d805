package dev.ramjet.cli.transfer;

import dev.ramjet.cli.archive.Archive;
import dev.ramjet.cli.archive.DamageException;
import dev.ramjet.cli.archive.Manifest;
import dev.ramjet.cli.support.ExitStatus;
import dev.ramjet.cli.support.Failure;
import dev.ramjet.cli.support.Progress;
import java.io.Closeable;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalInt;

/** Takes one backup into an archive: a new one, or the rest of one that was left unfinished. */
public final class Backup {
  /** Lanes are copied side by side, up to this many. */
  private static final int THREADS = 64;

  /**
   * How to take it.
   *
   * @param incremental whether to add to the newest finished backup
   * @param maxPause for how long at most writers are held at a time
   * @param patience for how long to wait for partitions that nobody serves
   * @param acceptLoss whether to leave out records that can be neither read nor mended
   */
  public record Options(
      boolean incremental, Duration maxPause, Duration patience, boolean acceptLoss) {}

  /**
   * A finished backup.
   *
   * @param held for how long at most its barrier held writers
   */
  public record Result(int number, Manifest manifest, Duration held) {}

  private record Start(int number, Manifest manifest) {}

  private final Nodes nodes;

  private final Archive archive;
  private final Options options;
  private final PrintWriter err;

  public Backup(Nodes nodes, Archive archive, Options options, PrintWriter err) {
    this.nodes = nodes;

    this.archive = archive;
    this.options = options;
    this.err = err;
  }

  public Result run() throws IOException {
    try (Closeable _ = archive.lock()) {
      Start start = start();
      Draft draft = new Draft(start.number, start.manifest);
      keep(start.number, draft.unfinished());
      Result result;
      try {
        result = copy(start, draft);
      } catch (Failure | IOException e) {
        throw unfinished(start.number, draft, e);
      }
      keep(start.number, result.manifest);
      return result;
    }
  }

  private Result copy(Start start, Draft draft) throws IOException {
    try (Progress progress = Progress.ofRecords(err, "backing up", recordsLeft(start.manifest));
        Workers workers = new Workers(THREADS)) {
      Rounds rounds =
          new Rounds(nodes, archive, start.number, draft, options, workers, progress, err::println);
      return new Result(start.number, SavedIndexes.addTo(rounds.run(), nodes), rounds.held());
    }
  }

  private long recordsLeft(Manifest start) {
    if (!start.parts().isEmpty()) {
      return Progress.UNKNOWN;
    }
    long records =
        nodes.layout().namespaces().stream()
            .mapToLong(space -> Census.take(nodes, space.name(), options.patience()).records())
            .sum();
    return Math.max(
        0, records - start.passes().stream().mapToLong(Manifest.Pass::recordCount).sum());
  }

  private void keep(int number, Manifest manifest) throws IOException {
    archive.save(number, manifest);
    archive.sweep(number, manifest);
  }

  private Failure unfinished(int number, Draft draft, Exception cause) {
    try {
      keep(number, draft.unfinished());
    } catch (IOException e) {
      cause.addSuppressed(e); // The manifest that was saved last still holds.
    }
    return new Failure(
        ExitStatus.FAILED,
        "%s%nBackup %d is unfinished. Run the same command again to go on with it."
            .formatted(
                cause instanceof IOException io ? Failure.describe(io) : cause.getMessage(),
                number),
        cause);
  }

  private Start start() throws IOException {
    int newest = archive.numbers().stream().findFirst().orElse(0);
    Optional<Manifest> unfinished = unfinished(newest);
    if (unfinished.isPresent() && canResume(newest, unfinished.get())) {
      err.println("Going on with backup " + newest + ", which was left unfinished.");
      return new Start(newest, unfinished.get());
    }
    Manifest base = options.incremental() ? base() : Manifest.EMPTY;
    if (hasUnacceptedLoss(base)) {
      err.println("Everything is copied again, as the last backup leaves out damaged records.");
      base = Manifest.EMPTY;
    }
    if (unfinished.isPresent()) {
      return new Start(newest, base);
    }
    archive.create(newest + 1);
    return new Start(newest + 1, base);
  }

  /** A backup whose manifest cannot be read may be a finished one, and so is left alone. */
  private Optional<Manifest> unfinished(int number) {
    try {
      return archive.manifest(number).filter(manifest -> !manifest.isFinished());
    } catch (IOException _) {
      return Optional.empty();
    }
  }

  private boolean canResume(int number, Manifest unfinished) throws IOException {
    try {
      archive.requireFilesOf(unfinished);
      return !hasUnacceptedLoss(unfinished)
          && (options.incremental() || unfinished.backups().headSet(number).isEmpty());
    } catch (DamageException _) {
      return false;
    }
  }

  /** Its marks are past the records that it leaves out, so adding to it never tries them again. */
  private boolean hasUnacceptedLoss(Manifest earlier) {
    return earlier.lostRecords() > 0 && !options.acceptLoss();
  }

  private Manifest base() throws IOException {
    try {
      OptionalInt number = archive.newestFinished();
      Manifest base =
          number.isEmpty() ? Manifest.EMPTY : archive.manifest(number.getAsInt()).orElseThrow();
      archive.requireFilesOf(base);
      return base;
    } catch (DamageException e) {
      throw new Failure(
          ExitStatus.FAILED, e.getMessage() + "; take a backup without --incremental", e);
    }
  }
}
