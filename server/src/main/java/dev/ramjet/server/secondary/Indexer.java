package dev.ramjet.server.secondary;

import static java.util.Objects.requireNonNull;

import dev.ramjet.server.shard.Fatal;
import dev.ramjet.server.shard.Shard;
import dev.ramjet.storage.StoreShard;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.lmdbjava.LmdbException;

/**
 * The thread that owns one shard's {@link IndexFile}, and the line of work that waits for it. The
 * shard makes every call, and hears every answer.
 *
 * <p>Changes wait in line until the writes that caused them are flushed. Otherwise the file could
 * lose an entry for good, and a crash then bring its record back.
 */
final class Indexer implements AutoCloseable {
  private static final long LEAST_BATCH_BYTES = 256 << 10;
  private static final long MOST_BATCH_BYTES = 16 << 20;

  /** Writers that wait for the indexer are let go this often, so that none waits long. */
  private static final int PROGRESS_BYTES = 8 << 10;

  private static final class Task {
    final Runnable work;
    boolean mayRun;

    Task(Runnable work) {
      this.work = work;
    }
  }

  private final Path path;
  private final Shard shard;
  private final StoreShard store;
  private final Consumer<Exception> onFailure;
  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(new DefaultThreadFactory("ramjet-indexer", true));
  private final ArrayDeque<Task> line = new ArrayDeque<>();
  private long heldBytes;
  private long passedBytes;
  private volatile long appliedBytes;

  /** About a second's work: enough to share pages, and little enough for a query to await. */
  private volatile long batchBytes = MOST_BATCH_BYTES / 4;

  private volatile boolean holdsWritersBack;
  private volatile boolean closing;

  /** The indexer's own. Null until it is opened, and from a failure until it is opened again. */
  private @Nullable IndexFile file;

  /**
   * @param onFailure hears that the file has been given up, with all that was in it
   */
  Indexer(Path path, Shard shard, StoreShard store, Consumer<Exception> onFailure) {
    this.path = path;
    this.shard = shard;
    this.store = store;
    this.onFailure = onFailure;
  }

  /** Opens or creates the file, and gives what it holds of a log. */
  void open(Coverage.Source log, Consumer<Map<Long, Coverage.OfTable>> then) {
    enqueue(
        false,
        () -> {
          try {
            Files.createDirectories(requireNonNull(path.getParent()));
            file = new IndexFile(path);
            Map<Long, Coverage.OfTable> tables =
                file.note()
                    .flatMap(Coverage::parse)
                    .filter(coverage -> coverage.source().hasGrownInto(log))
                    .map(Coverage::tables)
                    .orElse(Map.of());
            shard.run(() -> then.accept(tables));
          } catch (IOException | LmdbException e) {
            fail(e);
          }
        });
  }

  void deleteFile() {
    enqueue(false, this::discard);
  }

  /** Counts changes that the shard has collected, and will pass to {@link #apply}. */
  void hold(int bytes) {
    heldBytes += bytes;
  }

  boolean hasFullBatch() {
    return heldBytes - passedBytes >= batchBytes;
  }

  /** A build leaves room for writers, and fills no more than the batch that it then hands over. */
  boolean hasRoomToSpare() {
    return !holdsMoreThan(batchBytes + batchBytes / 2);
  }

  boolean isBehind() {
    return holdsMoreThan(2 * batchBytes);
  }

  /** If it does, the shard is woken when that may have changed. */
  private boolean holdsMoreThan(long bytes) {
    if (heldBytes - appliedBytes <= bytes) {
      return false;
    }
    holdsWritersBack = true;
    return heldBytes - appliedBytes > bytes;
  }

  void apply(String table, Changes changes) {
    passedBytes += changes.bytes();
    enqueue(true, () -> new Batch(table).apply(changes));
  }

  private final class Batch implements Changes.Target {
    private final String table;
    private long bytes;
    private long reportedBytes;

    Batch(String table) {
      this.table = table;
    }

    void apply(Changes changes) {
      long startNanos = System.nanoTime();
      try (changes) {
        changes.applyTo(this);
      }
      if (bytes >= LEAST_BATCH_BYTES / 8) {
        double seconds = (System.nanoTime() - startNanos) / 1e9;
        long paced = (long) Math.min(2.0 * batchBytes, (batchBytes + bytes / seconds) / 2);
        batchBytes = Math.clamp(paced, LEAST_BATCH_BYTES, MOST_BATCH_BYTES);
      }
      report();
    }

    @Override
    public void apply(byte[] entry, boolean adds, int bytesHeld) {
      if (file != null) {
        try {
          file.change(table, entry, adds);
        } catch (LmdbException e) {
          fail(e);
        }
      }
      bytes += bytesHeld;
      if (bytes - reportedBytes >= PROGRESS_BYTES) {
        report();
      }
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // It has one writer.
    private void report() {
      appliedBytes += bytes - reportedBytes;
      reportedBytes = bytes;
      if (holdsWritersBack) {
        holdsWritersBack = false;
        shard.wake();
      }
    }
  }

  /** Stores what the tables cover once all that is in line is applied, and drops any others. */
  void commit(Coverage coverage, Set<String> tables) {
    enqueue(
        true,
        () ->
            answer(open -> {
              open.retainTables(tables);
              open.setNote(coverage.toJson());
              open.commit();
              return coverage;
            }));
  }

  /** Reads the file after all that is in line. The answer is empty if it has failed. */
  <T> void ask(Function<IndexFile, T> question, Consumer<Optional<T>> then) {
    enqueue(
        false,
        () -> {
          Optional<T> answer = answer(question);
          shard.run(() -> then.accept(answer));
        });
  }

  private <T> Optional<T> answer(Function<IndexFile, T> question) {
    try {
      return Optional.ofNullable(file).map(question);
    } catch (LmdbException e) {
      fail(e);
      return Optional.empty();
    }
  }

  private void enqueue(boolean awaitsFlush, Runnable work) {
    Task task = new Task(work);
    line.add(task);
    if (awaitsFlush) {
      store.afterFlush(flushed -> release(task, flushed));
    } else {
      release(task, true);
    }
  }

  /** After a failed flush the file stays as it was last committed, which a restart can build on. */
  private void release(Task task, boolean flushed) {
    task.mayRun = true;
    if (!flushed) {
      run(this::closeFile);
    }
    while (!line.isEmpty() && line.getFirst().mayRun) {
      run(line.remove().work);
    }
  }

  private void run(Runnable work) {
    if (!closing) {
      thread.execute(() -> Fatal.guard(work));
    }
  }

  private void fail(Exception cause) {
    discard();
    shard.run(() -> onFailure.accept(cause));
  }

  private void discard() {
    closeFile();
    try {
      Files.deleteIfExists(path);
    } catch (IOException e) {
      shard.run(() -> onFailure.accept(e));
    }
  }

  private void closeFile() {
    if (file != null) {
      file.close();
      file = null;
    }
  }

  /** Finishes what it has been given. It blocks, so the shard must have ended. */
  @Override
  public void close() {
    run(this::closeFile);
    closing = true;
    thread.close();
  }
}
