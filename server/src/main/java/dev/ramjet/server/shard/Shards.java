package dev.ramjet.server.shard;

import dev.ramjet.storage.StoreShard;
import dev.ramjet.storage.device.DiskQueue;
import dev.ramjet.storage.device.PooledDiskQueue;
import io.netty.channel.IoEventLoop;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;

/** All the shards of a node, and the threads that do for them whatever would block. */
public final class Shards extends MultiThreadIoEventLoopGroup implements AutoCloseable {
  /** Without a ring, this is the depth of the devices' queues. Idle threads end. */
  private static final int MOST_HELPER_THREADS = 64;

  private static final Duration HELPER_IDLE_TIME = Duration.ofSeconds(30);

  private final Transport transport;
  private final List<Shard> shards = new ArrayList<>();

  private final ThreadPoolExecutor helpers;

  /** A loop that has a timer of its own sets a kernel timer each time that it waits. */
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(new DefaultThreadFactory("ramjet-timer", true));

  @SuppressWarnings("FutureReturnValueIgnored") // A tick's failure halts the node.
  public Shards(Transport transport, int count) {
    super(
        count,
        new DefaultThreadFactory("ramjet-shard"),
        transport.handlers(),
        new AtomicInteger(),
        count);
    this.transport = transport;
    forEach(loop -> shards.add((Shard) loop));
    helpers =
        new ThreadPoolExecutor(
            MOST_HELPER_THREADS,
            MOST_HELPER_THREADS,
            HELPER_IDLE_TIME.toMillis(),
            TimeUnit.MILLISECONDS,
            new LinkedBlockingQueue<>(),
            new DefaultThreadFactory("ramjet-helper", true));
    helpers.allowCoreThreadTimeOut(true);
    onEach(shard -> shard.openScheduler(openDiskQueue(shard)));
    long tickMillis = StoreShard.TICK.toMillis();
    timer.scheduleWithFixedDelay(
        () -> shards.forEach(Shard::requestTick), tickMillis, tickMillis, TimeUnit.MILLISECONDS);
  }

  /** The constructor of the superclass calls this, before any field here is set. */
  @Override
  protected IoEventLoop newChild(Executor thread, IoHandlerFactory handlers, Object... arguments) {
    int number = ((AtomicInteger) arguments[0]).getAndIncrement();
    return new Shard(this, number, thread, handlers, (int) arguments[1]);
  }

  private DiskQueue openDiskQueue(Shard shard) {
    DiskQueue threads = new PooledDiskQueue(this::runBlocking, shard::run);
    return transport == Transport.IO_URING ? new RingDiskQueue(shard, threads) : threads;
  }

  /** Runs a function on every shard, and waits for the results. No shard may call it. */
  public <T> List<T> onEach(Function<Shard, T> function) {
    return this.<T>gather((shard, done) -> done.accept(function.apply(shard))).join();
  }

  /** Starts some work on every shard, and collects the result that each gives when it is done. */
  public <T> CompletableFuture<List<T>> gather(BiConsumer<Shard, Consumer<T>> work) {
    List<CompletableFuture<T>> results = new ArrayList<>();
    for (Shard shard : shards) {
      CompletableFuture<T> result = new CompletableFuture<>();
      shard.run(() -> work.accept(shard, result::complete));
      results.add(result);
    }
    return all(results);
  }

  public static <T> CompletableFuture<List<T>> all(List<CompletableFuture<T>> results) {
    return CompletableFuture.allOf(results.toArray(CompletableFuture[]::new))
        .thenApply(done -> results.stream().map(CompletableFuture::join).toList());
  }

  /** Runs a task that blocks, or computes for long, away from the shards. */
  public void runBlocking(Runnable task) {
    helpers.execute(() -> Fatal.guard(task));
  }

  public Shard get(int number) {
    return shards.get(number);
  }

  public int count() {
    return shards.size();
  }

  public Transport transport() {
    return transport;
  }

  public void wakeAll() {
    shards.forEach(Shard::wake);
  }

  @Override
  public void close() {
    shards.forEach(Shard::closeSockets);
    timer.shutdownNow();
    shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
    helpers.shutdown(); // Last, as a shard may hand them a request until it ends.
  }
}
