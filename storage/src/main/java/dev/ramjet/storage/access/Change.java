package dev.ramjet.storage.access;

import static dev.ramjet.storage.support.Invariant.invariant;

import dev.ramjet.storage.format.Label;
import dev.ramjet.storage.format.RecordKind;
import dev.ramjet.storage.format.StoredRecord;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/** What an operation decides to do to its key. The memory it names is copied at once. */
public final class Change {
  /** A little more than the 8 MiB that a client may store. */
  public static final int MAX_BODY_BYTES = 9 << 20;

  static final long NOW = -1;

  final UnsafeBuffer set = new UnsafeBuffer();
  final UnsafeBuffer body = new UnsafeBuffer();
  @Nullable RecordKind kind;
  int generation;
  long expiresAtSeconds;
  long updatedAtMillis;

  /**
   * Whether it is of a version that was made before, so that a tombstone is due even for no record.
   */
  boolean repeats;

  /** Whether it is the key's current version, which must fit even if it now compresses less. */
  boolean restates;

  /** Whether it has a stamp already, from its primary. */
  boolean isStamped;

  int epoch;
  long sequence;
  boolean shadows;
  boolean mayGrow;
  boolean mayStore;
  boolean isBoundByCapacity;

  Change() {}

  /**
   * Stores a new version. A key that has a record must keep its set.
   *
   * @param expiresAtSeconds since 2010, or {@link Label#NEVER_EXPIRES}
   */
  public void store(DirectBuffer set, DirectBuffer body, int generation, long expiresAtSeconds) {
    invariant(
        set.capacity() <= Label.MAX_SET_BYTES && body.capacity() <= MAX_BODY_BYTES,
        "a set name or body is too long to store");
    this.set.wrap(set);
    this.body.wrap(body);
    this.generation = generation;
    this.expiresAtSeconds = expiresAtSeconds;
    updatedAtMillis = NOW;
    kind = RecordKind.VALUE;
  }

  public void delete() {
    kind = RecordKind.TOMBSTONE;
  }

  /** Writes a version that was made before, with its generation and times, under a new stamp. */
  public void repeat(
      RecordKind ofKind,
      DirectBuffer set,
      DirectBuffer body,
      int generation,
      long expiresAtSeconds,
      long updatedAtMillis) {
    store(set, body, generation, expiresAtSeconds);
    this.updatedAtMillis = updatedAtMillis;
    kind = ofKind;
    repeats = true;
  }

  /** The same for a key's current record or, given none, a tombstone. */
  public void repeat(@Nullable StoredRecord current) {
    if (current == null) {
      delete();
      repeats = true;
    } else {
      Label label = current.label();
      repeat(
          label.kind(),
          label.set(),
          current.body(),
          current.generation(),
          label.expiresAtSeconds(),
          current.updatedAtMillis());
      restates = true;
    }
  }

  /**
   * Makes a repeated version keep the stamp that its primary gave it. It is then written unless the
   * key has that version or a later one, and only a lack of segments or of index space stops it.
   */
  public void keepStamp(int epoch, long sequence, boolean shadows) {
    isStamped = true;
    isBoundByCapacity = false;
    this.epoch = epoch;
    this.sequence = sequence;
    this.shadows = shadows;
  }

  /** Holds a version that keeps its stamp to the namespace's capacity after all. */
  public void bindToCapacity() {
    isBoundByCapacity = true;
  }

  /** Makes it fail as on a full device if it would take more space, compressed or plain. */
  public void forbidGrowth() {
    mayGrow = false;
  }

  /** Makes it fail as on a full device unless it deletes. */
  public void forbidStoring() {
    mayStore = false;
  }

  public boolean isWanted() {
    return kind != null;
  }

  /** Makes it change nothing. */
  public void cancel() {
    kind = null;
    repeats = false;
    restates = false;
    isStamped = false;
    shadows = false;
    mayGrow = true;
    mayStore = true;
    isBoundByCapacity = true;
  }
}
