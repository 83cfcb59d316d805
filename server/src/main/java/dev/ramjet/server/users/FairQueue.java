package dev.ramjet.server.users;

import static java.util.Objects.requireNonNull;

import dev.ramjet.protocol.ResultCode;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetAddress;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.SequencedMap;
import java.util.SequencedSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;

/**
 * One thread for slow work, so a flood takes one core at most. Any thread may use it.
 *
 * <p>Addresses have one of three standings. These take turns, and so do the addresses within each.
 * However many addresses guess, a user at a known one therefore waits for two of their jobs, and
 * one at a new address also for those that have yet to fail.
 */
final class FairQueue implements AutoCloseable {
  private static final int MOST_JOBS_AN_ADDRESS = 256;
  private static final int MOST_REMEMBERED = 10_000;

  private enum Standing {
    /** Somebody has signed in from there. */
    KNOWN(8192),
    NEW(4096),
    /** All who tried from there have failed. */
    FAILED(2048);

    /** Of all standings together, so that a flood leaves room for the better ones. */
    final int mostJobs;

    Standing(int mostJobs) {
      this.mostJobs = mostJobs;
    }
  }

  private record Job(Session asker, Runnable task) {}

  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(new DefaultThreadFactory("ramjet-passwords", true));
  private final SequencedMap<InetAddress, Queue<Job>> byAddress = new LinkedHashMap<>();
  private final SequencedSet<InetAddress> known = new LinkedHashSet<>();
  private final SequencedSet<InetAddress> failed = new LinkedHashSet<>();
  private final SequencedSet<Standing> turns = new LinkedHashSet<>(List.of(Standing.values()));
  private int jobs;

  synchronized void onSignedIn(InetAddress from) {
    remember(known, from);
  }

  synchronized void onFailed(InetAddress from) {
    remember(failed, from);
  }

  private static void remember(SequencedSet<InetAddress> memory, InetAddress address) {
    memory.addLast(address);
    if (memory.size() > MOST_REMEMBERED) {
      memory.removeFirst();
    }
  }

  private Standing standingOf(InetAddress address) {
    return known.contains(address)
        ? Standing.KNOWN
        : failed.contains(address) ? Standing.FAILED : Standing.NEW;
  }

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
    if (jobs >= standingOf(from).mostJobs || waiting.size() >= MOST_JOBS_AN_ADDRESS) {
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
    whoseTurn()
        .ifPresent(address -> {
          Queue<Job> waiting = requireNonNull(byAddress.remove(address));
          taken.add(waiting.remove());
          if (!waiting.isEmpty()) {
            byAddress.put(address, waiting);
          }
          turns.addLast(standingOf(address));
        });
    jobs -= taken.size();
    return taken;
  }

  private Optional<InetAddress> whoseTurn() {
    return turns.stream()
        .flatMap(turn -> byAddress.keySet().stream().filter(address -> standingOf(address) == turn))
        .findFirst();
  }

  @Override
  public void close() {
    thread.shutdownNow();
  }
}
