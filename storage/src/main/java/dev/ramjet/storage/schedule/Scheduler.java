package dev.ramjet.storage.schedule;

import dev.ramjet.storage.device.DiskQueue;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.agrona.concurrent.NanoClock;

/**
 * Decides how much background work fits between one shard's requests, for all its namespaces.
 *
 * <p>Requests never wait here: they run as they arrive, and are only counted. All other work is a
 * {@link Job}, which takes small steps at the end of a turn for as long as its allowance lasts, and
 * passes a {@link DeviceGate} on its way to the device.
 *
 * <p>While requests are coming, a class is allowed its weight's share of what they took, and never
 * less than a sliver. Under full load that makes the shares exact. Under light load turns are short
 * and many, so the slivers fill the idle time, and no request waits behind more than one. Once
 * requests stop, the allowance is as long as a turn can usefully be.
 */
public final class Scheduler {
  /** For each unit of weight. */
  private static final long SLIVER_NANOS = 32_000;

  static final long LONGEST_ALLOWANCE_NANOS = 1_000_000;

  /** The time between two steps includes idleness, which must not pass for requests' work. */
  private static final long MOST_NANOS_A_REQUEST = 20_000;

  private static final long QUIET_NANOS = Duration.ofMillis(10).toNanos();

  /** One class's books. */
  static final class Account {
    final DeviceGate gate;
    long spentNanos;

    /** The jobs that had more to do than their last allowance paid for. */
    int hungryJobs;

    private Account(DeviceGate gate) {
      this.gate = gate;
    }
  }

  private final NanoClock clock;
  private final DiskQueue disk;
  private final Account[] accounts;
  private long requests;
  private long requestsSeen;
  private long requestSeenAtNanos;
  private boolean wasContended;
  private long backgroundNanos;

  public Scheduler(NanoClock clock, DiskQueue disk) {
    this.clock = clock;
    this.disk = disk;
    accounts =
        Stream.of(Priority.values())
            .map(priority -> new Account(new DeviceGate(this, priority)))
            .toArray(Account[]::new);
  }

  /** Counts an interactive request. */
  public void noteRequest() {
    requests++;
  }

  /** Makes a job, which should last as long as its shard does. */
  public Job newJob(Priority priority, BooleanSupplier step) {
    return new Job(this, priority, step);
  }

  /** The queue itself, for I/O that requests wait for or that has passed a gate. */
  public DiskQueue disk() {
    return disk;
  }

  public DeviceGate gateOf(Priority priority) {
    return accountOf(priority).gate;
  }

  /** The time that a class's jobs have taken. */
  public long spentNanos(Priority priority) {
    return accountOf(priority).spentNanos;
  }

  @SuppressWarnings("EnumOrdinal")
  Account accountOf(Priority priority) {
    return accounts[priority.ordinal()];
  }

  /** Whether a request has come lately. */
  boolean isContended() {
    return wasContended || requests != requestsSeen;
  }

  long nowNanos() {
    long nowNanos = clock.nanoTime();
    if (requests != requestsSeen) {
      requestsSeen = requests;
      requestSeenAtNanos = nowNanos;
      wasContended = true;
    } else if (nowNanos - requestSeenAtNanos > QUIET_NANOS) {
      wasContended = false;
    }
    return nowNanos;
  }

  long requests() {
    return requests;
  }

  long backgroundNanos() {
    return backgroundNanos;
  }

  void charge(Priority priority, long nanos) {
    accountOf(priority).spentNanos += nanos;
    backgroundNanos += nanos;
  }

  /**
   * A class's time for one turn.
   *
   * @param otherNanos the time since its last that no job took
   * @param requestCount the requests in that time
   */
  long allowance(Priority priority, long otherNanos, long requestCount) {
    long interactiveNanos = Math.min(otherNanos, requestCount * MOST_NANOS_A_REQUEST);
    return isContended()
        ? Math.clamp(
            priority.shareBeside(interactiveNanos),
            priority.weight * SLIVER_NANOS,
            LONGEST_ALLOWANCE_NANOS)
        : LONGEST_ALLOWANCE_NANOS;
  }
}
