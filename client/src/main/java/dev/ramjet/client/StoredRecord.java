package dev.ramjet.client;

import dev.ramjet.protocol.ReplyView;
import dev.ramjet.protocol.VoidTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A record as a call found it or left it, with those of its bins that the call read. */
public final class StoredRecord implements BinView {
  private final Key key;
  private final Bins bins;
  private final int generation;
  private final int voidTime;

  /** The steps that the reply has a result for, and those results, of which some may be null. */
  private final List<Operation> steps;

  private final Bins results;

  StoredRecord(Key key, ReplyView reply, List<Operation> steps) {
    this.key = key;
    this.steps = steps;
    byte[] ops = reply.copyOps();
    results =
        ops.length == 0 ? Bins.of() : new Bins(new Ops(ops, ops.length, reply.opCount()), false);
    bins = steps.isEmpty() ? results : new Bins(results.toWrites(/* replaces= */ true), true);
    generation = reply.generation();
    voidTime = reply.voidTime();
  }

  /** The record's key. */
  public Key key() {
    return key;
  }

  /** The bins, which can be written to any record as they are. */
  public Bins bins() {
    return bins;
  }

  /** 1 when the record is created, and one more with each write; after 65535 comes 1 again. */
  public int generation() {
    return generation;
  }

  /** When the record expires, by its node's clock. Empty if it never does. */
  public Optional<Instant> expiresAt() {
    return voidTime == VoidTime.NEVER
        ? Optional.empty()
        : Optional.of(
            Instant.ofEpochMilli(VoidTime.EPOCH_UNIX_MILLIS)
                .plusSeconds(Integer.toUnsignedLong(voidTime)));
  }

  /** {@inheritDoc} If several operations read the bin, it is the last one's result. */
  @Override
  public @Nullable Object get(String bin) {
    return bins.get(bin);
  }

  /**
   * The result of one of the call's steps.
   *
   * @throws RamjetException if it has none ({@link ErrorCode#BIN_NOT_FOUND}), or one of another
   *     type
   */
  public <T> T get(TypedOperation<T> step) {
    return find(step)
        .orElseThrow(() ->
            new RamjetException(
                ErrorCode.BIN_NOT_FOUND,
                "the operation on bin " + Checks.quote(step.label) + " has no result"));
  }

  /** As {@link #get(TypedOperation)}, but empty for no result, as from an absent bin or map key. */
  public <T> Optional<T> find(TypedOperation<T> step) {
    int index = steps.lastIndexOf(step);
    if (index < 0) {
      throw new IllegalArgumentException(
          "pass the very operation that was a step of the call, in a call without getAll()");
    }
    return Optional.ofNullable(results.valueAt(index)).map(step::convert);
  }

  /** The result of each operation that read a bin and found it, in order. */
  public List<Object> results(String bin) {
    return bins.getAll(bin);
  }

  @Override
  public Map<String, Object> toMap() {
    return bins.toMap();
  }

  @Override
  public String toString() {
    return key + " generation " + generation + " " + bins;
  }
}
