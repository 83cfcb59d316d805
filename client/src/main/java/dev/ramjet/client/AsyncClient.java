package dev.ramjet.client;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * The calls of a {@link RamjetClient}, returning at once. Each future ends by the call's deadline,
 * and fails with the {@link RamjetException} that the blocking call would throw. Only a bad
 * argument throws here.
 *
 * <p>Futures complete on an I/O thread, so a callback must be quick, or be moved with {@code
 * thenApplyAsync}. It may start further calls; if it waits for one, it gets an {@link
 * IllegalStateException}. Cancelling a future keeps its call from being sent, if it is not too
 * late.
 */
public final class AsyncClient {
  private final Session session;

  AsyncClient(Session session) {
    this.session = session;
  }

  /** Starts {@link RamjetClient#get(Key)}. */
  public CompletableFuture<Optional<StoredRecord>> get(Key key) {
    return get(key, ReadOptions.defaults());
  }

  /** Starts {@link RamjetClient#get(Key, ReadOptions)}. */
  public CompletableFuture<Optional<StoredRecord>> get(Key key, ReadOptions options) {
    return session.call(Command.get(key, options), Meaning.RECORD_IF_FOUND).start();
  }

  /** Starts {@link RamjetClient#exists(Key)}. */
  public CompletableFuture<Boolean> exists(Key key) {
    return exists(key, ReadOptions.defaults());
  }

  /** Starts {@link RamjetClient#exists(Key, ReadOptions)}. */
  public CompletableFuture<Boolean> exists(Key key, ReadOptions options) {
    return session.call(Command.exists(key, options), Meaning.WHETHER_FOUND).start();
  }

  /** Starts {@link RamjetClient#put(Key, Bins)}. */
  public CompletableFuture<Integer> put(Key key, Bins bins) {
    return put(key, bins, WriteOptions.defaults());
  }

  /** Starts {@link RamjetClient#put(Key, Bins, WriteOptions)}. */
  public CompletableFuture<Integer> put(Key key, Bins bins, WriteOptions options) {
    return session.call(Command.put(key, bins, options), Meaning.GENERATION).start();
  }

  /** Starts {@link RamjetClient#delete(Key)}. */
  public CompletableFuture<Boolean> delete(Key key) {
    return delete(key, WriteOptions.defaults());
  }

  /** Starts {@link RamjetClient#delete(Key, WriteOptions)}. */
  public CompletableFuture<Boolean> delete(Key key, WriteOptions options) {
    return session.call(Command.delete(key, options), Meaning.WHETHER_FOUND).start();
  }

  /** Starts {@link RamjetClient#touch(Key)}. */
  public CompletableFuture<Boolean> touch(Key key) {
    return touch(key, WriteOptions.defaults());
  }

  /** Starts {@link RamjetClient#touch(Key, WriteOptions)}. */
  public CompletableFuture<Boolean> touch(Key key, WriteOptions options) {
    return session.call(Command.touch(key, options), Meaning.WHETHER_FOUND).start();
  }

  /** Starts {@link RamjetClient#add(Key, String, long)}. */
  public CompletableFuture<Long> add(Key key, String bin, long amount) {
    return add(key, bin, amount, WriteOptions.defaults());
  }

  /** Starts {@link RamjetClient#add(Key, String, long, WriteOptions)}. */
  public CompletableFuture<Long> add(Key key, String bin, long amount, WriteOptions options) {
    return session.call(Command.add(key, bin, amount, options), Meaning.longIn(bin)).start();
  }

  /** Starts {@link RamjetClient#operate(Key, Operation...)}. */
  public CompletableFuture<StoredRecord> operate(Key key, Operation... steps) {
    return operate(key, List.of(steps), WriteOptions.defaults());
  }

  /** Starts {@link RamjetClient#operate(Key, List, WriteOptions)}. */
  public CompletableFuture<StoredRecord> operate(
      Key key, List<Operation> steps, WriteOptions options) {
    return session.call(Command.operate(key, steps, options), Meaning.RECORD).start();
  }

  /** Starts {@link RamjetClient#run(Key, TypedOperation)}. */
  public <T> CompletableFuture<Optional<T>> run(Key key, TypedOperation<T> step) {
    return run(key, step, WriteOptions.defaults());
  }

  /** Starts {@link RamjetClient#run(Key, TypedOperation, WriteOptions)}. */
  public <T> CompletableFuture<Optional<T>> run(
      Key key, TypedOperation<T> step, WriteOptions options) {
    return session
        .call(Command.operate(key, List.of(step), options), Meaning.resultOf(step, options))
        .start();
  }

  /** Starts {@link RamjetClient#compareAndSet(Key, int, Bins)}. */
  public CompletableFuture<Boolean> compareAndSet(Key key, int generation, Bins bins) {
    return compareAndSet(key, generation, bins, WriteOptions.defaults());
  }

  /** Starts {@link RamjetClient#compareAndSet(Key, int, Bins, WriteOptions)}. */
  public CompletableFuture<Boolean> compareAndSet(
      Key key, int generation, Bins bins, WriteOptions options) {
    return session
        .call(Command.put(key, bins, options.ifGeneration(generation)), Meaning.WHETHER_UNCHANGED)
        .start();
  }

  /** Starts {@link RamjetClient#update(Key, Function)}. The function runs on an I/O thread. */
  public CompletableFuture<Optional<StoredRecord>> update(
      Key key, Function<Optional<StoredRecord>, Bins> change) {
    return update(key, change, WriteOptions.defaults());
  }

  /** Starts {@link RamjetClient#update(Key, Function, WriteOptions)}. */
  public CompletableFuture<Optional<StoredRecord>> update(
      Key key, Function<Optional<StoredRecord>, Bins> change, WriteOptions options) {
    return new Update(session, key, change, options).start();
  }

  /** Starts {@link RamjetClient#getAll(Collection)}. */
  public CompletableFuture<List<BatchResult>> getAll(Collection<Key> keys) {
    return getAll(keys, ReadOptions.defaults());
  }

  /** Starts {@link RamjetClient#getAll(Collection, ReadOptions)}. */
  public CompletableFuture<List<BatchResult>> getAll(Collection<Key> keys, ReadOptions options) {
    return Batch.ofGets(session, keys, options).start();
  }

  /** Starts {@link RamjetClient#batch(Collection)}. */
  public CompletableFuture<List<BatchResult>> batch(Collection<BatchEntry> entries) {
    return new Batch(session, entries, null).start();
  }

  /** Starts {@link RamjetClient#batch(Collection, Duration)}. */
  public CompletableFuture<List<BatchResult>> batch(
      Collection<BatchEntry> entries, Duration timeout) {
    return new Batch(session, entries, Checks.timeout(timeout)).start();
  }

  /** Starts {@link RamjetClient#scan(OrderedSet, int)}. */
  public CompletableFuture<List<StoredRecord>> scan(OrderedSet<?> range, int limit) {
    return scan(range, limit, ReadOptions.defaults());
  }

  /** Starts {@link RamjetClient#scan(OrderedSet, int, ReadOptions)}. */
  public CompletableFuture<List<StoredRecord>> scan(
      OrderedSet<?> range, int limit, ReadOptions options) {
    return new OrderedScan(session, range, limit, options).start();
  }
}
