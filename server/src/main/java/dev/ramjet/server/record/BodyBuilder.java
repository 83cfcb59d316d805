package dev.ramjet.server.record;

import static dev.ramjet.server.record.RecordLimits.MAX_BINS;
import static dev.ramjet.server.record.RecordLimits.MAX_RECORD_BYTES;

import dev.ramjet.protocol.BinName;
import dev.ramjet.protocol.Op;
import dev.ramjet.protocol.Refusal;
import dev.ramjet.protocol.Request;
import dev.ramjet.protocol.ResultCode;
import dev.ramjet.server.model.value.ScratchBuffer;
import io.netty.buffer.ByteBuf;
import org.jspecify.annotations.Nullable;

/** Assembles a record's next {@link RecordBody}, after checking that it is within the limits. */
final class BodyBuilder implements AutoCloseable {
  private static final Refusal TOO_BIG =
      new Refusal(
          ResultCode.RECORD_TOO_BIG,
          "a record would be larger than " + MAX_RECORD_BYTES + " bytes");

  private final ScratchBuffer scratch = new ScratchBuffer();
  private final ByteBuf body = scratch.buffer();
  private long recordBytes;

  void reset() {
    scratch.reset();
  }

  ByteBuf body() {
    return body;
  }

  /** The size of the last record that was built or found too big. */
  long recordBytes() {
    return recordBytes;
  }

  void copy(CurrentRecord record) {
    body.writeBytes(
        record.bodyBuffer(), record.bodyOffset(), record.bodyEnd() - record.bodyOffset());
  }

  /** Builds a body of these bins. The old record, if there is one, gives only its key. */
  @Nullable Refusal fromTable(Request request, @Nullable CurrentRecord old, BinTable bins) {
    Refusal refusal = begin(request, old, bins.binCount(), bins.binBytes());
    if (refusal == null) {
      bins.writeAll(body);
    }
    return refusal;
  }

  /** Builds a body whose only bin is the request's first op. */
  @Nullable Refusal fromOneBin(Request request, @Nullable CurrentRecord old) {
    Refusal refusal = begin(request, old, 1, Op.length(request.buffer(), request.firstOp()));
    if (refusal == null) {
      Op.writeAsBin(body, request.buffer(), request.firstOp());
    }
    return refusal;
  }

  /** Builds the old body with the request's first op spliced in, which needs no table. */
  @Nullable Refusal mergeOneBin(Request request, CurrentRecord old) {
    ByteBuf stored = old.bodyBuffer();
    int op = request.firstOp();
    int firstBin = old.firstBin();
    int end = old.bodyEnd();
    int cutFrom =
        old.findBin(BinName.headOf(request.buffer(), op), BinName.tailOf(request.buffer(), op));
    int cutTo = cutFrom == end ? end : Op.next(stored, cutFrom);
    int binCount = cutFrom == end ? old.binCount() + 1 : old.binCount();
    long keptBytes = (long) (cutFrom - firstBin) + (end - cutTo);
    Refusal refusal = begin(request, old, binCount, keptBytes + Op.length(request.buffer(), op));
    if (refusal == null) {
      body.writeBytes(stored, firstBin, cutFrom - firstBin);
      Op.writeAsBin(body, request.buffer(), op);
      body.writeBytes(stored, cutTo, end - cutTo);
    }
    return refusal;
  }

  private @Nullable Refusal begin(
      Request request, @Nullable CurrentRecord old, int binCount, long binBytes) {
    ByteBuf key = request.buffer();
    int keyOffset = request.userKeyOffset();
    int keyLength = request.userKeyLength();
    if (keyLength == 0 && old != null) { // A stored key outlives writes that do not send it.
      key = old.bodyBuffer();
      keyOffset = old.keyOffset();
      keyLength = old.keyLength();
    }
    recordBytes = RecordBody.storedKeyBytes(keyLength) + binBytes;
    if (recordBytes > MAX_RECORD_BYTES) {
      return TOO_BIG;
    }
    if (binCount > MAX_BINS) {
      return OpRunner.TOO_MANY_BINS;
    }
    body.ensureWritable(RecordBody.HEADER_BYTES + (int) recordBytes);
    RecordBody.begin(body, binCount, key, keyOffset, keyLength);
    return null;
  }

  @Override
  public void close() {
    scratch.close();
  }
}
