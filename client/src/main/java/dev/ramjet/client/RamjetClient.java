package dev.ramjet.client;

import dev.ramjet.client.cluster.Cluster;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A client of one cluster. Make one and share it: any number of threads, virtual or not, may call
 * it, and their calls travel together over one connection to each shard. {@link #async} has the
 * same calls as futures.
 *
 * <p>A call has one deadline. Within it, reads are retried, and so are writes that are known not to
 * have been applied. A call that fails throws {@link RamjetException}; a write whose fate is
 * unknown throws {@link WriteInDoubtException}, and is never sent twice.
 */
public final class RamjetClient implements AutoCloseable {
  private final Session session;
  private final AsyncClient async;

  private RamjetClient(Session session) {
    this.session = session;
    async = new AsyncClient(session);
  }

  /** Connects with the default options. See {@link ClientOptions#seeds}. */
  public static RamjetClient connect(String... seeds) {
    return connect(ClientOptions.seeds(seeds));
  }

  /**
   * Returns once a seed has answered. From then on the client finds nodes, and finds them again, by
   * itself.
   *
   * @throws RamjetException if none answers; it says what happened with each
   */
  public static RamjetClient connect(ClientOptions options) {
    ClientFuture.checkMayBlock();
    try {
      return new RamjetClient(new Session(Cluster.connect(options.settings()), options));
    } catch (IOException e) {
      throw RamjetException.noSeed(e.getMessage());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new RamjetException(ErrorCode.INTERRUPTED, "interrupted while connecting");
    }
  }

  /** The same client, with calls that return futures. */
  public AsyncClient async() {
    return async;
  }

  /** Reads a record. Empty if there is none. */
  public Optional<StoredRecord> get(Key key) {
    return get(key, ReadOptions.defaults());
  }

  /** As {@link #get(Key)}, with options. */
  public Optional<StoredRecord> get(Key key, ReadOptions options) {
    return session.call(Command.get(key, options), Meaning.RECORD_IF_FOUND).await();
  }

  /** Whether there is such a record. */
  public boolean exists(Key key) {
    return exists(key, ReadOptions.defaults());
  }

  /** As {@link #exists(Key)}, with options. */
  public boolean exists(Key key, ReadOptions options) {
    return session.call(Command.exists(key, options), Meaning.WHETHER_FOUND).await();
  }

  /** Writes bins, creating the record or keeping its other bins, and returns its new generation. */
  public int put(Key key, Bins bins) {
    return put(key, bins, WriteOptions.defaults());
  }

  /** As {@link #put(Key, Bins)}, with options. */
  public int put(Key key, Bins bins, WriteOptions options) {
    return session.call(Command.put(key, bins, options), Meaning.GENERATION).await();
  }

  /** Deletes a record, and returns whether there was one. */
  public boolean delete(Key key) {
    return delete(key, WriteOptions.defaults());
  }

  /** As {@link #delete(Key)}, with options. */
  public boolean delete(Key key, WriteOptions options) {
    return session.call(Command.delete(key, options), Meaning.WHETHER_FOUND).await();
  }

  /** Starts a record's TTL afresh, and returns whether there was one. */
  public boolean touch(Key key) {
    return touch(key, WriteOptions.defaults());
  }

  /** As {@link #touch(Key)}, with options. */
  public boolean touch(Key key, WriteOptions options) {
    return session.call(Command.touch(key, options), Meaning.WHETHER_FOUND).await();
  }

  /** Adds to an integer bin, which starts from zero, and returns the sum. */
  public long add(Key key, String bin, long amount) {
    return add(key, bin, amount, WriteOptions.defaults());
  }

  /** As {@link #add(Key, String, long)}, with options. */
  public long add(Key key, String bin, long amount, WriteOptions options) {
    return session.call(Command.add(key, bin, amount, options), Meaning.longIn(bin)).await();
  }

  /**
   * Runs operations on one record, atomically, and returns what they read. Reads alone fail with
   * {@link ErrorCode#KEY_NOT_FOUND} if there is no record.
   */
  public StoredRecord operate(Key key, Operation... steps) {
    return operate(key, List.of(steps), WriteOptions.defaults());
  }

  /** As {@link #operate(Key, Operation...)}, with options. */
  public StoredRecord operate(Key key, List<Operation> steps, WriteOptions options) {
    return session.call(Command.operate(key, steps, options), Meaning.RECORD).await();
  }

  /**
   * Runs one operation, and returns its result. That is empty if the operation has none, or finds
   * no record, bin or map key.
   *
   * @throws ClassCastException if it ran, and its result is not of the type that was named
   */
  public <T> Optional<T> run(Key key, TypedOperation<T> step) {
    return run(key, step, WriteOptions.defaults());
  }

  /** As {@link #run(Key, TypedOperation)}, with options. */
  public <T> Optional<T> run(Key key, TypedOperation<T> step, WriteOptions options) {
    return session
        .call(Command.operate(key, List.of(step), options), Meaning.resultOf(step, options))
        .await();
  }

  /**
   * Writes bins only if the record has this generation, and returns whether it did. Generation 0
   * means that there must be no record.
   */
  public boolean compareAndSet(Key key, int generation, Bins bins) {
    return compareAndSet(key, generation, bins, WriteOptions.defaults());
  }

  /** As {@link #compareAndSet(Key, int, Bins)}, with options. */
  public boolean compareAndSet(Key key, int generation, Bins bins, WriteOptions options) {
    return session
        .call(Command.put(key, bins, options.ifGeneration(generation)), Meaning.WHETHER_UNCHANGED)
        .await();
  }

  /**
   * Reads a record, and writes the bins that a function makes of it unless another write came
   * between; then it starts over, within one deadline. So the function may run many times. If it
   * returns no bins, nothing is written.
   *
   * @return the record as the call left it; empty if there is none
   */
  public Optional<StoredRecord> update(Key key, Function<Optional<StoredRecord>, Bins> change) {
    return update(key, change, WriteOptions.defaults());
  }

  /** As {@link #update(Key, Function)}, with options. */
  public Optional<StoredRecord> update(
      Key key, Function<Optional<StoredRecord>, Bins> change, WriteOptions options) {
    return new Update(session, key, change, options).await();
  }

  /** Reads many records at once. There is a result for each key, in the keys' order. */
  public List<BatchResult> getAll(Collection<Key> keys) {
    return getAll(keys, ReadOptions.defaults());
  }

  /** As {@link #getAll(Collection)}, with options. */
  public List<BatchResult> getAll(Collection<Key> keys, ReadOptions options) {
    return Batch.ofGets(session, keys, options).await();
  }

  /**
   * Reads and writes many records at once. Each entry succeeds or fails by itself, and has a result
   * at its own index.
   */
  public List<BatchResult> batch(Collection<BatchEntry> entries) {
    return new Batch(session, entries, null).await();
  }

  /** As {@link #batch(Collection)}, with its own timeout. */
  public List<BatchResult> batch(Collection<BatchEntry> entries, Duration timeout) {
    return new Batch(session, entries, Checks.timeout(timeout)).await();
  }

  /**
   * Every record of a set, or of the namespace if the set's name is empty, in no useful order.
   * Nodes send no faster than the stream is read. Close the stream, which stops them.
   *
   * <p>A record that exists for the whole scan is returned once. One that is created or deleted
   * meanwhile is returned once or not at all.
   */
  public Stream<StoredRecord> scan(String namespace, String set) {
    return scan(ScanCursor.start(namespace, set));
  }

  /**
   * As {@link #scan(String, String)}, from a cursor, which it moves along. {@link Query#start}
   * gives one for the records that an index finds.
   */
  public Stream<StoredRecord> scan(ScanCursor cursor) {
    return scan(cursor, ScanOptions.defaults());
  }

  /** As {@link #scan(ScanCursor)}, with options. */
  public Stream<StoredRecord> scan(ScanCursor cursor, ScanOptions options) {
    return Scan.stream(new SessionScanSource(session), cursor, options);
  }

  /**
   * The first so many records of a range, in the order of their keys. Fewer come only if the range
   * has no more. For the next page, scan {@link OrderedSet#afterRecord after} the last.
   */
  public List<StoredRecord> scan(OrderedSet<?> range, int limit) {
    return scan(range, limit, ReadOptions.defaults());
  }

  /**
   * As {@link #scan(OrderedSet, int)}, with options. A record that does not pass the filter, or has
   * none of the named bins, is left out and does not count.
   */
  public List<StoredRecord> scan(OrderedSet<?> range, int limit, ReadOptions options) {
    return new OrderedScan(session, range, limit, options).await();
  }

  /** Creates, lists and drops secondary indexes, and declares sets ordered. */
  public Indexes indexes() {
    return new Indexes(() -> new SessionScanSource(session), session.timeout());
  }

  /** Starts and watches background jobs. */
  public Jobs jobs() {
    return new Jobs(() -> new SessionScanSource(session), session.timeout());
  }

  /**
   * Deletes every record of a set, and returns once that is durable. If it ends in doubt, some of
   * the records may be gone and others not.
   */
  public void truncateSet(String namespace, String set, Duration timeout) {
    Truncation.ofSet(session, namespace, set, timeout).await();
  }

  /** As {@link #truncateSet}, for every record of a namespace. */
  public void truncateNamespace(String namespace, Duration timeout) {
    Truncation.ofNamespace(session, namespace, timeout).await();
  }

  /** The client's state now. It never blocks. */
  public ClientStats stats() {
    return session.stats();
  }

  /**
   * Refuses new calls, gives those under way a second to end, fails the rest, and releases the
   * connections and threads. It takes two seconds at most, and may be called again.
   */
  @Override
  public void close() {
    session.close();
  }
}
