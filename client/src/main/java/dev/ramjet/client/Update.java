package dev.ramjet.client;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.ramjet.client.cluster.Cluster;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads a record, changes it, and writes it if nobody else has; or else starts over, after a random
 * pause that lets the others finish. The blocking form runs the change on the caller's thread.
 */
final class Update {
  private final Session session;
  private final Key key;
  private final Function<Optional<StoredRecord>, Bins> change;
  private final WriteOptions options;
  private final Deadline deadline;
  private final ClientFuture<Optional<StoredRecord>> whole = new ClientFuture<>();
  private int conflicts;

  Update(
      Session session,
      Key key,
      Function<Optional<StoredRecord>, Bins> change,
      WriteOptions options) {
    this.session = session;
    this.key = key;
    this.change = requireNonNull(change);
    this.options = options;
    deadline = session.deadline(options.timeout);
  }

  Optional<StoredRecord> await() {
    for (; ; conflicts++) {
      Optional<StoredRecord> current = read().await();
      RecordCall<Optional<StoredRecord>> write = writeOver(current);
      if (write == null) {
        return current;
      }
      Optional<StoredRecord> written = write.await();
      if (written.isPresent()) {
        return unlessDeleted(written.get());
      }
    }
  }

  CompletableFuture<Optional<StoredRecord>> start() {
    then(read(), this::onRead);
    return whole;
  }

  private void onRead(Optional<StoredRecord> current) {
    RecordCall<Optional<StoredRecord>> write = writeOver(current);
    if (write == null) {
      whole.complete(current);
    } else {
      then(write, this::onWritten);
    }
  }

  private void onWritten(Optional<StoredRecord> written) {
    if (written.isPresent()) {
      whole.complete(unlessDeleted(written.get()));
    } else {
      conflicts++;
      then(read(), this::onRead);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored")
  private void then(
      RecordCall<Optional<StoredRecord>> call, Consumer<Optional<StoredRecord>> next) {
    call.start()
        .thenAccept(next)
        .exceptionally(failure -> {
          whole.completeExceptionally(requireNonNullElse(failure.getCause(), failure));
          return null;
        });
  }

  private RecordCall<Optional<StoredRecord>> read() {
    var call =
        step(
            Command.get(
                key,
                options.filter == null
                    ? ReadOptions.defaults()
                    : ReadOptions.defaults().withFilter(options.filter)),
            Meaning.RECORD_IF_FOUND);
    return conflicts == 0
        ? call
        : call.after(Cluster.pauseNanos(conflicts), "others kept changing the record");
  }

  /** Null if the change writes nothing. */
  private @Nullable RecordCall<Optional<StoredRecord>> writeOver(Optional<StoredRecord> current) {
    Bins bins = requireNonNull(change.apply(current), "to write nothing, return Bins.of()");
    if (bins.isEmpty()) {
      return null;
    }
    WriteOptions checked = options.ifGeneration(current.map(StoredRecord::generation).orElse(0));
    return step(Command.putAndGet(key, bins, checked), Meaning.RECORD_IF_UNCHANGED);
  }

  private <T> RecordCall<T> step(Command command, Meaning<T> meaning) {
    return new RecordCall<>(session, command, meaning, deadline, whole, true);
  }

  /** Removing a record's last bin deletes it. */
  private static Optional<StoredRecord> unlessDeleted(StoredRecord written) {
    return written.generation() == 0 ? Optional.empty() : Optional.of(written);
  }
}
