package dev.ramjet.client;

import dev.ramjet.protocol.ResultCode;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a call returns for its reply.
 *
 * @param ordinary a refusal that is an answer rather than an error, if the call has one
 * @param ofOrdinary what that refusal returns
 */
record Meaning<T>(
    Function<StoredRecord, T> ofSuccess, @Nullable ResultCode ordinary, @Nullable T ofOrdinary) {

  static final Meaning<Optional<StoredRecord>> RECORD_IF_FOUND =
      new Meaning<>(Optional::of, ResultCode.KEY_NOT_FOUND, Optional.empty());
  static final Meaning<Optional<StoredRecord>> RECORD_IF_UNCHANGED =
      new Meaning<>(Optional::of, ResultCode.GENERATION, Optional.empty());
  static final Meaning<Optional<StoredRecord>> PRESENT_RECORD = of(Optional::of);
  static final Meaning<Boolean> WHETHER_FOUND =
      new Meaning<>(record -> true, ResultCode.KEY_NOT_FOUND, false);
  static final Meaning<Boolean> WHETHER_UNCHANGED =
      new Meaning<>(record -> true, ResultCode.GENERATION, false);
  static final Meaning<StoredRecord> RECORD = of(record -> record);
  static final Meaning<Integer> GENERATION = of(StoredRecord::generation);

  static Meaning<Long> longIn(String bin) {
    return of(record -> record.getLong(bin));
  }

  static <T> Meaning<Optional<T>> resultOf(TypedOperation<T> step, WriteOptions options) {
    boolean needsRecord =
        options.mode == WriteMode.UPDATE_ONLY || options.mode == WriteMode.REPLACE_ONLY;
    return new Meaning<>(
        record -> resultIn(record, step),
        needsRecord ? null : ResultCode.KEY_NOT_FOUND,
        Optional.empty());
  }

  /** A {@link RamjetException} would say that a write was not applied. */
  private static <T> Optional<T> resultIn(StoredRecord record, TypedOperation<T> step) {
    try {
      return record.find(step);
    } catch (RamjetException e) {
      throw new ClassCastException(
          "the operation on " + record.key() + " ran, but " + e.getMessage());
    }
  }

  private static <T> Meaning<T> of(Function<StoredRecord, T> ofSuccess) {
    return new Meaning<>(ofSuccess, null, null);
  }

  /** Null if the result is an error. */
  @Nullable T ofRefusal(int result) {
    return ordinary != null && ordinary.code() == result ? ofOrdinary : null;
  }
}
