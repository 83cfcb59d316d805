package dev.ramjet.server.transfer;

import dev.ramjet.server.shard.Shard;
import dev.ramjet.storage.schedule.Job;
import dev.ramjet.storage.schedule.Priority;
import dev.ramjet.storage.schedule.Scheduler;
import java.util.ArrayDeque;
import java.util.Iterator;

/** Feeds one shard's imports to storage in turn, as batch work. */
public final class Imports implements Shard.Duty {

  /** Each is charged to its connection, which bounds them. */
  private final ArrayDeque<Importer> waiting = new ArrayDeque<>();

  private final Job job;

  public Imports(Scheduler scheduler) {
    job = scheduler.newJob(Priority.BATCH, this::step);
  }

  public void add(Importer checked) {
    waiting.add(checked);
  }

  @Override
  public boolean poll() {
    return job.runIf(!waiting.isEmpty());
  }

  private boolean step() {
    for (Iterator<Importer> each = waiting.iterator(); each.hasNext(); ) {
      Importer importer = each.next();
      boolean started = importer.poll();
      if (importer.hasStartedAll()) {
        each.remove();
        importer.endIfDone();
      }
      if (started) {
        return true;
      }
    }
    return false;
  }

  @Override
  public void tick() {}
}
