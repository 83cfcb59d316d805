package dev.ramjet.server.record;

import static dev.ramjet.protocol.MessageFlags.CREATE_OR_REPLACE;
import static dev.ramjet.protocol.MessageFlags.DELETE;
import static dev.ramjet.protocol.MessageFlags.GET_ALL;
import static dev.ramjet.protocol.MessageFlags.NO_BIN_DATA;
import static dev.ramjet.protocol.MessageFlags.REPLACE_ONLY;
import static dev.ramjet.protocol.MessageFlags.RESPOND_ALL_OPS;
import static dev.ramjet.protocol.MessageFlags.WRITE;
import static java.util.Objects.requireNonNull;

import dev.ramjet.protocol.IndexRange;
import dev.ramjet.protocol.Op;
import dev.ramjet.protocol.Refusal;
import dev.ramjet.protocol.Reply;
import dev.ramjet.protocol.Request;
import dev.ramjet.protocol.ResultCode;
import dev.ramjet.protocol.Ttl;
import dev.ramjet.protocol.ValueType;
import dev.ramjet.protocol.VoidTime;
import dev.ramjet.server.model.expression.Expression;
import dev.ramjet.server.model.value.RefusedException;
import dev.ramjet.server.model.value.Workspace;
import io.netty.buffer.ByteBuf;
import java.util.function.Predicate;
import org.agrona.collections.MutableLong;
import org.jspecify.annotations.Nullable;

/**
 * Decides what one request does to one record, and writes the reply.
 *
 * <p>It changes neither the request nor the record and remembers only parsed expressions, so the
 * caller may drop the reply and evaluate again. One shard owns an evaluator and closes it. What its
 * getters return is valid until the next evaluation, so {@link #body} must be copied before it is
 * used as a record.
 */
public final class RecordEvaluator implements AutoCloseable {
  /** What the caller must make durable before it sends the reply. */
  public enum Effect {
    NOTHING,
    /**
     * Store {@link #body}, {@link #generation} and {@link #expiry}, with the evaluation's time as
     * the update time. A write names the record's set; a read-touch may not, and keeps the old one.
     */
    STORE,
    DELETE
  }

  /** Batch rows and the C client hold a generation in two bytes. */
  private static final int MAX_GENERATION = 0xffff;

  private static final Refusal FILTERED_OUT =
      new Refusal(ResultCode.FILTERED_OUT, "the filter is not true of the record");

  private final OpRunner ops = new OpRunner();
  private final BodyBuilder builder = new BodyBuilder();
  private final Workspace rangeSpace = new Workspace();
  private @Nullable Refusal refusal;
  private Effect effect = Effect.NOTHING;
  private int generation;
  private int expiry;
  private int resultCount;

  /**
   * Appends one whole reply message. Storage judges expiry, and shows an expired record as absent.
   *
   * @param request one that passed {@link RequestValidator#validate}
   * @param defaultTtlSeconds the namespace's, or zero if its records never expire
   */
  public Effect evaluate(
      Request request,
      CurrentRecord current,
      long nowMillisSince2010,
      int defaultTtlSeconds,
      ByteBuf reply) {
    return evaluate(request, current, nowMillisSince2010, defaultTtlSeconds, request.ttl(), reply);
  }

  private Effect evaluate(
      Request request,
      CurrentRecord current,
      long nowMillisSince2010,
      int defaultTtlSeconds,
      int readTouchPercent,
      ByteBuf reply) {
    ops.reset();
    builder.reset();
    resultCount = 0;
    CurrentRecord record = current.exists() ? current : null;
    int message = Reply.beginRecord(reply, request.rowIndex());
    ops.expressions().pointAt(current, request, request.digestThird(), nowMillisSince2010);
    try {
      if (request.has(WRITE) && !request.has(DELETE)) {
        expiry =
            ExpiryRules.afterWrite(request.ttl(), record, nowMillisSince2010, defaultTtlSeconds);
        refusal = write(request, record, reply);
      } else if (record == null) {
        refusal = Preconditions.NOT_FOUND;
      } else if (request.has(DELETE)) {
        refusal = thenFilter(Preconditions.ofDelete(request, record), request, record);
        decideToDelete();
      } else {
        expiry = ExpiryRules.afterRead(readTouchPercent, record, nowMillisSince2010);
        refusal = read(request, record, reply);
      }
    } catch (RefusedException e) {
      refusal = e.refusal();
    }
    if (refusal != null) {
      reply.writerIndex(message); // Clients cannot skip the results of a request that failed.
      int storedGeneration =
          record == null || Preconditions.namesAnotherSet(request, record)
              ? 0
              : record.generation();
      Reply.writeResult(reply, request.rowIndex(), refusal.code(), storedGeneration);
      return Effect.NOTHING;
    }
    // A read that renews a TTL reports the one that it found, as clients expect.
    int reported = record == null || request.has(WRITE) ? expiry : record.expiry();
    Reply.finishRecord(reply, message, generation, reported, 0, resultCount);
    return effect;
  }

  /** As {@link #evaluate}, but a read never asks for a store: for when none could be made. */
  public Effect evaluateWithoutReadTouch(
      Request request,
      CurrentRecord current,
      long nowMillisSince2010,
      int defaultTtlSeconds,
      ByteBuf reply) {
    return evaluate(
        request, current, nowMillisSince2010, defaultTtlSeconds, Ttl.NO_READ_TOUCH, reply);
  }

  /** The body to store, from offset zero to the writer index. Read it by absolute offsets. */
  public ByteBuf body() {
    return builder.body();
  }

  public int generation() {
    return generation;
  }

  /** A {@link VoidTime}. */
  public int expiry() {
    return expiry;
  }

  /** Why the last request failed, or null if it did not. */
  public @Nullable Refusal refusal() {
    return refusal;
  }

  /** After a record was refused as too big: its size as {@link RecordLimits} counts it. */
  public long refusedRecordBytes() {
    return Workspace.VALUE_TOO_BIG.equals(refusal) ? ops.lastValueBytes() : builder.recordBytes();
  }

  /** Why the filter of a whole batch or scan is not valid, or null. */
  public @Nullable Refusal checkFilter(Request request) {
    try {
      if (request.filterLength() > 0) {
        beginFiltering(request.buffer().slice(request.filterOffset(), request.filterLength()));
      }
      return null;
    } catch (RefusedException e) {
      return e.refusal();
    }
  }

  Expression beginFiltering(ByteBuf filter) {
    ops.reset();
    return ops.expressions().filter(filter, 0, filter.writerIndex());
  }

  /**
   * Other requests may have run since the last record, so the caller keeps the count of its steps.
   */
  boolean passes(
      Expression filter, CurrentRecord record, int digestThird, long nowMillis, MutableLong steps) {
    ops.reset();
    ops.space().charge(steps.value);
    ops.expressions().pointAt(record, null, digestThird, nowMillis);
    try {
      return ops.passes(filter, record);
    } finally {
      steps.value = ops.space().steps();
    }
  }

  Predicate<CurrentRecord> matching(IndexRange range) {
    return new ValueFinder(rangeSpace, ValuePath.of(range)).matching(range);
  }

  /** The filter comes after the other conditions, and a record that is being created has none. */
  private @Nullable Refusal thenFilter(
      @Nullable Refusal earlier, Request request, @Nullable CurrentRecord record) {
    if (earlier != null || record == null || (request.filterLength() == 0 && !request.hasRange())) {
      return earlier;
    } else if (record.isDamaged()) {
      return Preconditions.DAMAGED;
    } else if (request.hasRange()
        && !matching(requireNonNull(IndexRange.of(request))).test(record)) {
      return FILTERED_OUT;
    } else if (request.filterLength() == 0) {
      return null;
    }
    Expression filter =
        ops.expressions().filter(request.buffer(), request.filterOffset(), request.filterLength());
    return ops.passes(filter, record) ? null : FILTERED_OUT;
  }

  private @Nullable Refusal read(Request request, CurrentRecord record, ByteBuf reply) {
    Refusal failure = thenFilter(Preconditions.ofRead(request, record), request, record);
    if (failure == null && !request.has(NO_BIN_DATA)) {
      if (request.has(GET_ALL)) {
        resultCount = record.writeAllBins(reply);
      } else {
        ops.run(request, record, reply);
        resultCount = ops.resultCount();
      }
    }
    generation = record.generation();
    effect = Effect.NOTHING;
    if (failure == null && expiry != record.expiry()) {
      builder.copy(record);
      effect = Effect.STORE;
    }
    return failure;
  }

  private @Nullable Refusal write(Request request, @Nullable CurrentRecord record, ByteBuf reply) {
    Refusal failure = thenFilter(Preconditions.ofWrite(request, record), request, record);
    if (failure != null) {
      return failure;
    }
    effect = Effect.STORE;
    generation = record == null ? 1 : record.generation() % MAX_GENERATION + 1;
    CurrentRecord readable = record == null || record.isDamaged() ? null : record;
    CurrentRecord merged = request.has(CREATE_OR_REPLACE | REPLACE_ONLY) ? null : readable;
    if (isPutOfOneBin(request)) {
      return merged == null
          ? builder.fromOneBin(request, readable)
          : builder.mergeOneBin(request, merged);
    }
    ops.run(request, merged, reply);
    resultCount = ops.resultCount();
    if (ops.bins().binCount() > 0) {
      return builder.fromTable(request, readable, ops.bins());
    }
    decideToDelete();
    return record == null ? Preconditions.NOT_FOUND : null;
  }

  private static boolean isPutOfOneBin(Request request) {
    return request.opCount() == 1
        && !request.has(RESPOND_ALL_OPS)
        && Op.code(request.buffer(), request.firstOp()) == Op.WRITE
        && Op.valueType(request.buffer(), request.firstOp()) != ValueType.NULL;
  }

  private void decideToDelete() {
    effect = Effect.DELETE;
    generation = 0;
    expiry = VoidTime.NEVER;
  }

  @Override
  public void close() {
    ops.close();
    builder.close();
    rangeSpace.close();
  }
}
