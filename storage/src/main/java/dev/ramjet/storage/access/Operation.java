package dev.ramjet.storage.access;

import dev.ramjet.storage.format.Digest;
import dev.ramjet.storage.format.StoredRecord;
import dev.ramjet.storage.schedule.Priority;
import org.jspecify.annotations.Nullable;

/** A read, or a read and a change, of one key. Operations on a key run in the order given. */
public interface Operation {
  /** It must not change until {@link #finish}. */
  Digest key();

  /**
   * Looks at the key's record and says what to do with it. If the change must wait for space, this
   * is called again, and only the last call counts.
   *
   * @param current null if there is none; of kind {@code DAMAGED} if its bytes are lost
   * @param change set to change nothing
   */
  void decide(@Nullable StoredRecord current, Change change);

  /** The class that its reads of the device are of. */
  default Priority priority() {
    return Priority.INTERACTIVE;
  }

  /** Hears what it waits for from now on, which serves only to time it. */
  default void onWait(Wait wait) {}

  /** Hears the sequence number that its change was given, as soon as that is written. */
  default void onWritten(long sequence) {}

  /** Only now may anyone be told what {@link #decide} saw. */
  void finish(Outcome outcome);
}
