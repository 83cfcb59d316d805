package dev.ramjet.storage.schedule;

import java.util.ArrayDeque;
import java.util.concurrent.Executor;

/** A job made of tasks, which run in order. Those who add them bound their number. */
public final class TaskQueue implements Executor {
  private final ArrayDeque<Runnable> tasks = new ArrayDeque<>();
  private final Job job;

  public TaskQueue(Scheduler scheduler, Priority priority) {
    job = scheduler.newJob(priority, this::runOne);
  }

  /** It runs in a later {@link #poll}, or later in this one. */
  @Override
  public void execute(Runnable task) {
    tasks.add(task);
  }

  private boolean runOne() {
    Runnable task = tasks.poll();
    if (task != null) {
      task.run();
    }
    return task != null;
  }

  /** Returns whether to poll again without waiting for anything. */
  public boolean poll() {
    return job.runIf(!tasks.isEmpty());
  }

  public Job job() {
    return job;
  }
}
