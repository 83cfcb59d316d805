package dev.ramjet.server.secondary;

import static java.util.Objects.requireNonNull;

import dev.ramjet.cluster.Replicator;
import dev.ramjet.storage.access.ExportSink;
import dev.ramjet.storage.access.LogExport;
import dev.ramjet.storage.access.Outcome;
import dev.ramjet.storage.format.Digest;
import dev.ramjet.storage.format.Label;
import dev.ramjet.storage.format.Stamp;
import dev.ramjet.storage.format.StoredRecord;

/**
 * Reads the part of the log that a table has not seen, and adds its current records. That is the
 * whole log for a new index, and a short tail after a restart.
 */
final class Build implements ExportSink {
  /** A backup's records have their primaries' stamps, so no stamp marks the start of a build. */
  private static final Stamp NO_END = new Stamp(Integer.MAX_VALUE, Long.MAX_VALUE);

  enum State {
    PAUSED,
    READING,
    DONE,
    FAILED
  }

  final Index index;
  final Table table;

  private final Replicator replicator;
  private final RecordView view;
  private final RecordEntries entries = new RecordEntries();
  private final LogExport export;
  private State state = State.PAUSED;
  private boolean abandoned;

  Build(Replicator replicator, RecordView view, Index index, Table table) {
    this.replicator = replicator;
    this.view = view;
    this.index = index;
    this.table = table;
    export =
        replicator.store().export(Stamp.NONE, NO_END, false, requireNonNull(table.unseen), this);
  }

  State state() {
    return state;
  }

  void readOn() {
    state = State.READING;
    export.next();
  }

  void abandon() {
    abandoned = true;
    if (state != State.READING) {
      export.close();
    }
  }

  @Override
  public boolean wants(Label label) {
    return !label.kind().deletes() && index.covers(label);
  }

  @Override
  public void onRecord(StoredRecord current) {
    if (!abandoned) {
      table.recordsRead++;
      entries.load(index, current.label(), view.of(current)).forEachNotIn(null, table.adder);
    }
  }

  @Override
  public void onLost(Digest key, Outcome outcome) {
    if (!abandoned) {
      table.adder.accept(Entry.ofDamaged(key));
    }
  }

  @Override
  public void mend(Digest key, Runnable then) {
    replicator.mend(key, then);
  }

  @Override
  public void onDelete(Digest key) {}

  @Override
  public void onTruncation(Label label) {}

  @Override
  public void onBatchEnd(Outcome outcome, boolean finished) {
    state = outcome != Outcome.OK ? State.FAILED : finished ? State.DONE : State.PAUSED;
    if (outcome == Outcome.OK && !abandoned) {
      table.unseen = finished ? null : export.position();
    }
    if (state != State.PAUSED || abandoned) {
      export.close();
    }
  }
}
