package dev.ramjet.server.users;

import dev.ramjet.protocol.ResultCode;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetAddress;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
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

  private record Job(Session asker, Runnable task) {}

  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(new DefaultThreadFactory("ramjet-passwords", true));
  private final SequencedMap<InetAddress, Queue<Job>> byAddress = new LinkedHashMap<>();
  private int jobs;

  <T> CompletableFuture<T> submit(Session asker, Supplier<T> work) {
    Supplier<T> ifWanted =
        () -> {
          if (asker.isGone()) {
            throw new DeniedException(ResultCode.TIMEOUT, "the client has left");
          }
          return work.get();
        };
    try {
      return CompletableFuture.supplyAsync(ifWanted, task -> add(new Job(asker, task)));
    } catch (RejectedExecutionException _) {
      return CompletableFuture.failedFuture(
          new DeniedException(
              ResultCode.QUOTA_EXCEEDED, "too many passwords wait to be checked; try again"));
    }
  }

  private synchronized void add(Job job) {
    InetAddress from = job.asker().from();
    Queue<Job> waiting = byAddress.getOrDefault(from, new ArrayDeque<>());
    if (jobs >= MOST_JOBS || waiting.size() >= MOST_JOBS_AN_ADDRESS) {
      throw new RejectedExecutionException();
    }
    thread.execute(() -> next().forEach(each -> each.task().run()));
    waiting.add(job);
    byAddress.putIfAbsent(from, waiting);
    jobs++;
  }

  /** All the jobs whose clients have left, so that only open connections hold memory; then one. */
  private synchronized List<Job> next() {
    List<Job> taken = new ArrayList<>();
    byAddress
        .values()
        .removeIf(waiting -> {
          for (int left = waiting.size(); left > 0; left--) {
            Job job = waiting.remove();
            (job.asker().isGone() ? taken : waiting).add(job);
          }
          return waiting.isEmpty();
        });
    Map.Entry<InetAddress, Queue<Job>> first = byAddress.pollFirstEntry();
    if (first != null) {
      taken.add(first.getValue().remove());
      if (!first.getValue().isEmpty()) {
        byAddress.put(first.getKey(), first.getValue());
      }
    }
    jobs -= taken.size();
    return taken;
  }

  @Override
  public void close() {
    thread.shutdownNow();
  }
}
