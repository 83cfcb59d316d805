package dev.ramjet.server.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ramjet.protocol.Refusal;
import dev.ramjet.protocol.ScanRequest;
import dev.ramjet.server.users.Permit;
import dev.ramjet.server.users.Quota;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * How one scan, query or background job stands. The shard that runs it makes all changes but one.
 */
public final class JobStatus {
  private final long id;
  private final String namespace;
  private final String set;
  private final boolean isBackground;
  private final Permit permit;
  private final Quota quota;
  private final long startedAtNanos = System.nanoTime();
  private final AtomicLong succeeded = new AtomicLong();
  private final AtomicLong filtered = new AtomicLong();
  private final AtomicLong failed = new AtomicLong();
  private volatile double progress;
  private volatile long runNanos = -1;
  private volatile @Nullable Refusal failure;
  private volatile boolean aborted;

  public JobStatus(ScanRequest request, Permit permit, Quota quota) {
    this.permit = permit;
    this.quota = quota;
    id = request.taskId();
    namespace = new String(request.namespace(), UTF_8);
    set = new String(request.set(), UTF_8);
    isBackground = request.isJob();
  }

  public long id() {
    return id;
  }

  public String namespace() {
    return namespace;
  }

  public String set() {
    return set;
  }

  public boolean isBackground() {
    return isBackground;
  }

  public void countSucceeded(int records) {
    succeeded.addAndGet(records);
  }

  public long succeeded() {
    return succeeded.get();
  }

  public void countFiltered() {
    filtered.incrementAndGet();
  }

  public long filtered() {
    return filtered.get();
  }

  public void countFailed() {
    failed.incrementAndGet();
  }

  public long failed() {
    return failed.get();
  }

  public void setProgress(double share) {
    progress = share;
  }

  /** From 0 to 1. */
  public double progress() {
    return progress;
  }

  /** Any thread may call it. The work stops at its next step. */
  public void abort() {
    aborted = true;
  }

  public boolean isAborted() {
    return aborted;
  }

  /** Why the work must stop, or null. Only for the shard that runs it. */
  public @Nullable Refusal whyStopped() {
    return aborted ? Jobs.ABORTED : permit.check();
  }

  /** That of the user who began it. */
  public Quota quota() {
    return quota;
  }

  void end(@Nullable Refusal why) {
    failure = why;
    progress = why == null ? 1 : progress;
    runNanos = System.nanoTime() - startedAtNanos;
  }

  public boolean hasEnded() {
    return runNanos >= 0;
  }

  /** Why it ended before it had reached every record. */
  public @Nullable Refusal failure() {
    return failure;
  }

  public Duration runTime() {
    return Duration.ofNanos(hasEnded() ? runNanos : System.nanoTime() - startedAtNanos);
  }
}
