package dev.ramjet.storage.schedule;

import dev.ramjet.storage.device.DiskQueue;
import java.util.function.BooleanSupplier;

/**
 * Background work that comes in steps of some microseconds. A step that overruns the allowance
 * leaves a debt, which the next turns pay off. The hungry jobs of a class split its allowance, and
 * the cost of its I/O.
 */
public final class Job {
  /** About what it takes to hand over one record. */
  private static final long NANOS_AN_ITEM = 2_000;

  private static final int FEWEST_ITEMS = 32;

  /** What a read or write costs the thread outside any step, mostly in the kernel. */
  private static final long NANOS_A_TRANSFER = 12_000;

  private final Scheduler scheduler;
  private final Priority priority;
  private final BooleanSupplier step;
  private final DiskQueue disk;
  private boolean isPressing;
  private boolean isHungry;
  private long allowanceNanos;
  private long creditNanos;
  private long otherNanosAtTurn;
  private long requestsAtTurn;
  private long transfersAtTurn;

  /**
   * @param step returns whether it did anything, or another could follow at once
   */
  Job(Scheduler scheduler, Priority priority, BooleanSupplier step) {
    this.scheduler = scheduler;
    this.priority = priority;
    this.step = step;
    disk = new GatedDiskQueue(scheduler.disk(), () -> scheduler.gateOf(rank()));
    otherNanosAtTurn = scheduler.nowNanos() - scheduler.backgroundNanos();
    requestsAtTurn = scheduler.requests();
  }

  /** Takes this turn's steps. Returns whether to poll again without waiting for anything. */
  public boolean run() {
    long nanos = scheduler.nowNanos();
    refill(nanos);
    boolean hasWorked = false;
    while (creditNanos > 0 && step.getAsBoolean()) {
      hasWorked = true;
      long startNanos = nanos;
      nanos = scheduler.nowNanos();
      creditNanos -= nanos - startNanos;
      scheduler.charge(priority, nanos - startNanos);
    }
    setHungry(creditNanos <= 0);
    return hasWorked || isHungry;
  }

  /** The same, for a job whose owner can tell cheaply that it has nothing to do. */
  public boolean runIf(boolean mayHaveWork) {
    return (mayHaveWork || isHungry) && run();
  }

  /** A pause of the whole thread is charged to the step that it fell in, so debts are bounded. */
  private void refill(long nowNanos) {
    long otherNanos = nowNanos - scheduler.backgroundNanos();
    allowanceNanos =
        scheduler.allowance(
            rank(), otherNanos - otherNanosAtTurn, scheduler.requests() - requestsAtTurn);
    otherNanosAtTurn = otherNanos;
    requestsAtTurn = scheduler.requests();
    int sharers = isPressing ? 1 : scheduler.accountOf(priority).hungryJobs + (isHungry ? 0 : 1);
    long transfers = scheduler.gateOf(priority).admitted();
    if (scheduler.isContended() && !isPressing) {
      creditNanos =
          Math.min(creditNanos, 0) - (transfers - transfersAtTurn) * NANOS_A_TRANSFER / sharers;
    }
    transfersAtTurn = transfers;
    creditNanos =
        Math.clamp(creditNanos, -Scheduler.LONGEST_ALLOWANCE_NANOS, 0) + allowanceNanos / sharers;
  }

  private void setHungry(boolean hungry) {
    scheduler.accountOf(priority).hungryJobs += (hungry ? 1 : 0) - (isHungry ? 1 : 0);
    isHungry = hungry;
  }

  /** Says whether requests are about to wait for this job. It then ranks with them. */
  public void setPressing(boolean pressing) {
    isPressing = pressing;
  }

  /** The class that it counts as just now. */
  public Priority rank() {
    return isPressing ? Priority.INTERACTIVE : priority;
  }

  /** For its own reads and writes. */
  public DiskQueue disk() {
    return disk;
  }

  /** How many records to take on at a time, where handing them over will be a single step. */
  public int portion(int most) {
    return scheduler.isContended()
        ? (int) Math.min(most, Math.max(FEWEST_ITEMS, allowanceNanos / NANOS_AN_ITEM))
        : most;
  }
}
