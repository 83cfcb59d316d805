package dev.ramjet.cluster.backup;

import dev.ramjet.cluster.replica.KeyRequest;
import dev.ramjet.storage.access.Change;
import dev.ramjet.storage.access.Operation;
import dev.ramjet.storage.access.Outcome;
import dev.ramjet.storage.access.Wait;
import dev.ramjet.storage.format.Digest;
import dev.ramjet.storage.format.RecordKind;
import dev.ramjet.storage.format.Stamp;
import dev.ramjet.storage.format.StoredRecord;
import dev.ramjet.storage.schedule.Priority;
import org.jspecify.annotations.Nullable;

/**
 * A read on a backup. It goes to the primary after all if it would show what is not committed, or
 * write.
 */
final class CopyRead implements Operation {
  private final Session session;
  private final KeyRequest request;
  private final boolean committedOnly;
  private boolean answered;

  CopyRead(Session session, KeyRequest request, boolean committedOnly) {
    this.session = session;
    this.request = request;
    this.committedOnly = committedOnly;
  }

  @Override
  public Digest key() {
    return request.key();
  }

  @Override
  public Priority priority() {
    return request.priority();
  }

  @Override
  public void decide(@Nullable StoredRecord current, Change change) {
    Stamp commit = session.link.commit();
    boolean committed =
        current == null
            ? session.lastSequence <= commit.sequence()
            : !current.label().isAfter(commit);
    boolean intact = current == null || current.label().kind() == RecordKind.VALUE;
    if (session.isOpen && intact && (committed || !committedOnly)) {
      request.decide(current, change);
      answered = !change.isWanted();
      change.cancel();
      if (current != null) {
        session.link.onRead(key());
      }
    }
  }

  @Override
  public void onWait(Wait wait) {
    request.onWait(wait);
  }

  @Override
  public void finish(Outcome outcome) {
    if (answered && outcome == Outcome.OK) {
      request.finish(outcome);
    } else {
      request.turnAway(KeyRequest.Detour.NOT_PRIMARY);
    }
  }
}
