package dev.ramjet.server.users;

import dev.ramjet.protocol.ResultCode;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetAddress;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Queue;
import java.util.SequencedMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;

/**
 * One thread for slow work, which takes the clients' addresses in turn. So a flood from one address
 * delays another's job by one job, and takes one core at most. Any thread may use it.
 */
final class FairQueue implements AutoCloseable {
  private static final int MOST_JOBS_AN_ADDRESS = 256;
  private static final int MOST_JOBS = 4096;

  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(new DefaultThreadFactory("ramjet-passwords", true));
  private final SequencedMap<InetAddress, Queue<Runnable>> byAddress = new LinkedHashMap<>();
  private int jobs;

  <T> CompletableFuture<T> submit(InetAddress from, Supplier<T> job) {
    try {
      return CompletableFuture.supplyAsync(job, task -> add(from, task));
    } catch (RejectedExecutionException _) {
      return CompletableFuture.failedFuture(
          new DeniedException(
              ResultCode.QUOTA_EXCEEDED, "too many passwords wait to be checked; try again"));
    }
  }

  private synchronized void add(InetAddress from, Runnable task) {
    Queue<Runnable> waiting = byAddress.getOrDefault(from, new ArrayDeque<>());
    if (jobs >= MOST_JOBS || waiting.size() >= MOST_JOBS_AN_ADDRESS) {
      throw new RejectedExecutionException();
    }
    thread.execute(() -> next().run());
    waiting.add(task);
    byAddress.putIfAbsent(from, waiting);
    jobs++;
  }

  private synchronized Runnable next() {
    Map.Entry<InetAddress, Queue<Runnable>> first = byAddress.pollFirstEntry();
    Runnable task = first.getValue().remove();
    if (!first.getValue().isEmpty()) {
      byAddress.put(first.getKey(), first.getValue());
    }
    jobs--;
    return task;
  }

  @Override
  public void close() {
    thread.shutdownNow();
  }
}
