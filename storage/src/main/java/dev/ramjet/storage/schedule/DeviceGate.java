package dev.ramjet.storage.schedule;

import java.util.ArrayDeque;

/**
 * Bounds how much of a shard's device queue one class fills. A device serves what it is given in no
 * order of ours, so the shares of its queue are the shares of its time.
 */
public final class DeviceGate {
  /** To move so many bytes takes a device about as long as a small read does. */
  private static final int BYTES_A_SLOT = 32 << 10;

  /** For each unit of weight: few enough to go unnoticed, and enough to get on. */
  private static final int FEWEST_SLOTS = 2;

  /** Enough for all that a device can do. */
  private static final int MOST_SLOTS = 256;

  /** A read or a write. */
  public interface Entrant {
    int lengthBytes();

    /** Starts it. It must {@link DeviceGate#leave} when it ends. */
    void onAdmitted();
  }

  private final Scheduler scheduler;
  private final Priority priority;
  private final ArrayDeque<Entrant> waiting = new ArrayDeque<>();
  private int slotsInUse;
  private long admitted;

  DeviceGate(Scheduler scheduler, Priority priority) {
    this.scheduler = scheduler;
    this.priority = priority;
  }

  /** Admits it now or later, in order. An interactive one never waits. */
  public void enter(Entrant entrant) {
    if (priority == Priority.INTERACTIVE) {
      admit(entrant);
    } else {
      waiting.add(entrant);
      admitWaiting();
    }
  }

  public void leave(Entrant entrant) {
    slotsInUse -= slotsOf(entrant);
    admitWaiting();
  }

  private void admitWaiting() {
    while (!waiting.isEmpty() && slotsInUse < limit()) {
      admit(waiting.remove());
    }
  }

  private void admit(Entrant entrant) {
    slotsInUse += slotsOf(entrant);
    admitted++;
    entrant.onAdmitted();
  }

  private long limit() {
    long share = priority.shareBeside(scheduler.gateOf(Priority.INTERACTIVE).slotsInUse);
    return scheduler.isContended()
        ? Math.clamp(share, priority.weight * FEWEST_SLOTS, MOST_SLOTS)
        : MOST_SLOTS;
  }

  private static int slotsOf(Entrant entrant) {
    return 1 + entrant.lengthBytes() / BYTES_A_SLOT;
  }

  /** How many it has let through. */
  public long admitted() {
    return admitted;
  }
}
