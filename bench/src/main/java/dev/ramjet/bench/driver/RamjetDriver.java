package dev.ramjet.bench.driver;

import dev.ramjet.client.Bins;
import dev.ramjet.client.ClientOptions;
import dev.ramjet.client.Key;
import dev.ramjet.client.RamjetClient;
import dev.ramjet.client.RamjetException;
import dev.ramjet.client.StoredRecord;
import dev.ramjet.client.WriteMode;
import dev.ramjet.client.WriteOptions;
import java.util.Optional;
import java.util.concurrent.ThreadFactory;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Ramjet's own client. */
final class RamjetDriver implements Driver {
  private static final WriteOptions REPLACE = WriteOptions.defaults().withMode(WriteMode.REPLACE);

  private final RamjetClient client;
  private final Target target;
  private final @Nullable ThreadFactory threads;

  private RamjetDriver(RamjetClient client, Target target, @Nullable ThreadFactory threads) {
    this.client = client;
    this.target = target;
    this.threads = threads;
  }

  /** With no threads, it uses futures. */
  static Driver connect(Target target, int concurrency, @Nullable ThreadFactory threads)
      throws UnreachableException {
    var options =
        ClientOptions.seeds(target.host())
            .withSecurity(target.security())
            .withTimeout(TIMEOUT)
            .withMaxPendingCalls(concurrency);
    RamjetClient client = null;
    try {
      client = RamjetClient.connect(options);
      client.exists(Key.of(target.namespace(), target.set(), 0));
      return new RamjetDriver(client, target, threads);
    } catch (RamjetException e) {
      if (client != null) {
        client.close();
      }
      throw new UnreachableException(String.valueOf(e.getMessage()), e);
    }
  }

  @Override
  public Caller newCaller(Answers answers) {
    return threads == null ? new FutureCaller(answers) : new BlockingCaller(answers);
  }

  @Override
  public Optional<ThreadFactory> callerThreads() {
    return Optional.ofNullable(threads);
  }

  @Override
  public void close() {
    client.close();
  }

  private Key keyOf(long key) {
    return Key.of(target.namespace(), target.set(), key);
  }

  private static @Nullable Object valueOf(Optional<StoredRecord> record) {
    return record.isPresent() ? record.get().get(BIN) : null;
  }

  private final class BlockingCaller implements Caller {
    private final Answers answers;

    BlockingCaller(Answers answers) {
      this.answers = answers;
    }

    @Override
    public void read(long key) {
      try {
        answers.onRead(valueOf(client.get(keyOf(key))));
      } catch (RamjetException e) {
        answers.onFailure(e);
      }
    }

    @Override
    public void write(long key, byte[] value) {
      try {
        client.put(keyOf(key), Bins.of(BIN, value), REPLACE);
        answers.onWritten();
      } catch (RamjetException e) {
        answers.onFailure(e);
      }
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The callbacks pass on every outcome.
  private final class FutureCaller implements Caller {
    private final BiConsumer<Optional<StoredRecord>, @Nullable Throwable> afterRead;
    private final BiConsumer<Integer, @Nullable Throwable> afterWrite;

    FutureCaller(Answers answers) {
      afterRead =
          (record, failure) -> {
            if (failure == null) {
              answers.onRead(valueOf(record));
            } else {
              answers.onFailure(failure);
            }
          };
      afterWrite =
          (generation, failure) -> {
            if (failure == null) {
              answers.onWritten();
            } else {
              answers.onFailure(failure);
            }
          };
    }

    @Override
    public void read(long key) {
      client.async().get(keyOf(key)).whenComplete(afterRead);
    }

    @Override
    public void write(long key, byte[] value) {
      client.async().put(keyOf(key), Bins.of(BIN, value), REPLACE).whenComplete(afterWrite);
    }
  }
}
