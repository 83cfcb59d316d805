package dev.ramjet.storage.access;

import dev.ramjet.storage.format.Digest;
import dev.ramjet.storage.format.RecordKind;
import dev.ramjet.storage.format.StoredRecord;
import dev.ramjet.storage.schedule.Priority;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Deletes the records of a scan that were last updated before a given time, one by one. */
public final class TimedTruncation implements Scan.Sink {
  private final Scan scan;
  private final Consumer<Operation> access;
  private final long beforeMillis;
  private final Consumer<Outcome> done;
  private Outcome outcome = Outcome.OK;
  private int pending;
  private boolean scanned;

  public TimedTruncation(
      Scan scan, Consumer<Operation> access, long beforeMillis, Consumer<Outcome> done) {
    this.scan = scan;
    this.access = access;
    this.beforeMillis = beforeMillis;
    this.done = done;
  }

  public void start() {
    pending = 1;
    scan.next(Integer.MAX_VALUE, this);
  }

  @Override
  public boolean onRecord(StoredRecord record) {
    if (isOld(record)) {
      pending++;
      access.accept(new Delete(new Digest().set(record.label().digest())));
    }
    return true;
  }

  /** A damaged record's update time is lost, so it stays. */
  private boolean isOld(StoredRecord record) {
    return record.label().kind() == RecordKind.VALUE && record.updatedAtMillis() < beforeMillis;
  }

  @Override
  public void onWindowEnd(Outcome result, boolean finished) {
    scanned = finished;
    onPart(result);
  }

  private void onPart(Outcome result) {
    if (result != Outcome.OK) {
      outcome = result;
    }
    if (--pending > 0) {
      return;
    }
    if (scanned || outcome == Outcome.STOPPED) {
      done.accept(outcome);
    } else {
      start();
    }
  }

  private final class Delete implements Operation {
    private final Digest key;

    Delete(Digest key) {
      this.key = key;
    }

    @Override
    public Digest key() {
      return key;
    }

    @Override
    public Priority priority() {
      return Priority.BATCH;
    }

    @Override
    public void decide(@Nullable StoredRecord current, Change change) {
      if (current != null && isOld(current)) {
        change.delete();
      }
    }

    @Override
    public void finish(Outcome result) {
      onPart(result);
    }
  }
}
