package dev.ramjet.server.record;

import dev.ramjet.protocol.BinName;
import dev.ramjet.protocol.Digest;
import dev.ramjet.protocol.Field;
import dev.ramjet.protocol.IndexRange;
import dev.ramjet.protocol.Op;
import dev.ramjet.protocol.Refusal;
import dev.ramjet.protocol.Reply;
import dev.ramjet.protocol.ScanRequest;
import dev.ramjet.protocol.ValueType;
import dev.ramjet.server.model.expression.Expression;
import dev.ramjet.server.model.value.RefusedException;
import io.netty.buffer.ByteBuf;
import java.util.OptionalLong;
import java.util.function.Predicate;
import org.agrona.collections.MutableLong;
import org.jspecify.annotations.Nullable;

/**
 * Writes the message for each record that one window of a scan finds. The caller has already passed
 * over records that are expired or in other sets. It belongs to the thread of its evaluator.
 */
public final class ScanResultWriter {
  /** What became of a record. Only {@link #WRITTEN} appends anything. */
  public enum Outcome {
    WRITTEN,
    /**
     * It is absent, fails the filter, or has none of the wanted bins. It does not count towards a
     * page.
     */
    LEFT_OUT,
    /** It cannot be read. Going on in silence would make a short result look complete. */
    DAMAGED
  }

  private static final int FILTER_BYTES_A_WINDOW = 256 << 10;

  private final ScanRequest scan;
  private final byte[] namespace;

  private final RecordEvaluator evaluator;
  private final MutableLong steps = new MutableLong();
  private @Nullable Expression filter;
  private @Nullable Predicate<CurrentRecord> inRange;
  private @Nullable Refusal failure;

  public ScanResultWriter(ScanRequest scan, RecordEvaluator evaluator) {
    this.scan = scan;
    this.evaluator = evaluator;
    namespace = scan.namespace();
  }

  /**
   * How many records a window may hold. They share one request's allowance of work, since a shard
   * filters them without a pause, so a long filter gets fewer.
   */
  public static int mostRecords(ScanRequest scan) {
    return scan.filterBytes() == 0
        ? Integer.MAX_VALUE
        : Math.max(1, FILTER_BYTES_A_WINDOW / scan.filterBytes());
  }

  /** Why a record was left out although the filter might have been true of it, or null. */
  public @Nullable Refusal failure() {
    return failure;
  }

  /** Appends one message for the record whose {@link Digest} has these parts. */
  public Outcome write(
      long digestFirst,
      long digestSecond,
      int digestThird,
      CurrentRecord record,
      OptionalLong indexValue,
      long nowMillisSince2010,
      ByteBuf out) {
    if (!record.exists()) {
      return Outcome.LEFT_OUT;
    }
    if (record.isDamaged()) {
      return Outcome.DAMAGED;
    }
    if (!isInRange(record, indexValue)
        || (scan.filterBytes() > 0 && !passes(record, digestThird, nowMillisSince2010))) {
      return Outcome.LEFT_OUT;
    }
    int message = Reply.beginRecord(out, 0);
    Field.write(out, Field.NAMESPACE, namespace);
    Field.writeDigest(out, digestFirst, digestSecond, digestThird);
    int fieldCount = 2;
    if (record.setLength() > 0) {
      Field.write(out, Field.SET, record.setBuffer(), record.setOffset(), record.setLength());
      fieldCount++;
    }
    if (record.keyLength() > 0) {
      Field.write(out, Field.USER_KEY, record.bodyBuffer(), record.keyOffset(), record.keyLength());
      fieldCount++;
    }
    if (indexValue.isPresent()) {
      Field.writeIndexValue(out, indexValue.getAsLong());
      fieldCount++;
    }
    int binCount = 0;
    if (!scan.wantsNoBins()) {
      binCount = scan.namesBins() ? writeSelectedBins(record, out) : record.writeAllBins(out);
      if (binCount == 0) {
        out.writerIndex(message);
        return Outcome.LEFT_OUT;
      }
    }
    Reply.finishRecord(out, message, record.generation(), record.expiry(), fieldCount, binCount);
    return Outcome.WRITTEN;
  }

  /** An entry of an index of integers is proof already; one of hashes is not. */
  private boolean isInRange(CurrentRecord record, OptionalLong indexValue) {
    IndexRange range = scan.range();
    if (range == null || (indexValue.isPresent() && range.type() == ValueType.INTEGER)) {
      return true;
    }
    if (inRange == null) {
      inRange = evaluator.matching(range);
    }
    try {
      return inRange.test(record);
    } catch (RefusedException e) {
      failure = e.refusal();
      return false;
    }
  }

  private boolean passes(CurrentRecord record, int digestThird, long nowMillis) {
    try {
      if (filter == null) {
        filter = evaluator.beginFiltering(scan.filter());
      }
      return evaluator.passes(filter, record, digestThird, nowMillis, steps);
    } catch (RefusedException e) {
      failure = e.refusal();
      return false;
    }
  }

  private int writeSelectedBins(CurrentRecord record, ByteBuf out) {
    ByteBuf body = record.bodyBuffer();
    int count = 0;
    for (int bin = record.firstBin(); bin < record.bodyEnd(); bin = Op.next(body, bin)) {
      if (scan.selects(BinName.of(body, bin))) {
        out.writeBytes(body, bin, Op.length(body, bin));
        count++;
      }
    }
    return count;
  }
}
