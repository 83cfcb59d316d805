package dev.ramjet.server.job;

import dev.ramjet.protocol.Refusal;
import dev.ramjet.protocol.ResultCode;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A node's running scans, queries and background jobs, and those that ended last. */
public final class Jobs {
  public static final Refusal ABORTED =
      new Refusal(ResultCode.QUERY_ABORTED, "it was aborted by a command");

  private static final int MOST_IN_BACKGROUND = 64;
  private static final int MOST_ENDED = 256;
  private static final Refusal TOO_MANY =
      new Refusal(
          ResultCode.TOO_MANY_JOBS,
          MOST_IN_BACKGROUND + " background jobs are running; wait for one, or abort it");
  private static final Refusal REPEATED =
      Refusal.invalid("a background job with this id has been started already");

  private final Set<JobStatus> running = new LinkedHashSet<>();

  /** Apart, so that a stream of short queries cannot push out a job that is being polled. */
  private final ArrayDeque<JobStatus> endedJobs = new ArrayDeque<>();

  private final ArrayDeque<JobStatus> endedScans = new ArrayDeque<>();

  /** Returns why it may not start, or null. A client's retry must not run a job twice. */
  public synchronized @Nullable Refusal start(JobStatus job) {
    if (job.isBackground()) {
      if (find(job.id()).filter(JobStatus::isBackground).isPresent()) {
        return REPEATED;
      } else if (running.stream().filter(JobStatus::isBackground).count() >= MOST_IN_BACKGROUND) {
        return TOO_MANY;
      }
    }
    running.add(job);
    return null;
  }

  public synchronized void end(JobStatus job, @Nullable Refusal failure) {
    job.end(failure);
    running.remove(job);
    ArrayDeque<JobStatus> ended = job.isBackground() ? endedJobs : endedScans;
    ended.addFirst(job);
    if (ended.size() > MOST_ENDED) {
      ended.removeLast();
    }
  }

  public synchronized List<JobStatus> all() {
    return Stream.of(running, endedJobs, endedScans).flatMap(Collection::stream).toList();
  }

  public Optional<JobStatus> find(long id) {
    return all().stream().filter(job -> job.id() == id).findFirst();
  }
}
