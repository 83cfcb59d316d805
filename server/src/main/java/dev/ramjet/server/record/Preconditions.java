package dev.ramjet.server.record;

import static dev.ramjet.protocol.MessageFlags.CREATE_ONLY;
import static dev.ramjet.protocol.MessageFlags.CREATE_OR_REPLACE;
import static dev.ramjet.protocol.MessageFlags.GENERATION_EQUAL;
import static dev.ramjet.protocol.MessageFlags.GENERATION_GREATER;
import static dev.ramjet.protocol.MessageFlags.REPLACE_ONLY;
import static dev.ramjet.protocol.MessageFlags.UPDATE_ONLY;

import dev.ramjet.protocol.Op;
import dev.ramjet.protocol.Refusal;
import dev.ramjet.protocol.Request;
import dev.ramjet.protocol.ResultCode;
import io.netty.buffer.ByteBuf;
import org.jspecify.annotations.Nullable;

/**
 * What must hold of a record before a request may touch its bins. Clients can see the order of
 * these checks, since the first to fail names the error. A null record is one that is absent or
 * expired.
 */
final class Preconditions {
  static final Refusal NOT_FOUND = new Refusal(ResultCode.KEY_NOT_FOUND, "there is no such record");

  private static final Refusal EXISTS =
      new Refusal(ResultCode.KEY_EXISTS, "a create-only write found a record");
  private static final Refusal WRONG_GENERATION =
      new Refusal(ResultCode.GENERATION, "the generation check failed");
  private static final Refusal WRONG_SET =
      Refusal.invalid("the request names another set than the record's");
  private static final Refusal WRONG_KEY =
      new Refusal(ResultCode.KEY_MISMATCH, "the user key differs from the stored one");
  static final Refusal DAMAGED =
      new Refusal(ResultCode.SERVER_ERROR, "the record is damaged; delete or replace it");

  private Preconditions() {}

  static @Nullable Refusal ofRead(Request request, CurrentRecord record) {
    return record.isDamaged() ? DAMAGED : identity(request, record, request.setLength() > 0);
  }

  static @Nullable Refusal ofDelete(Request request, CurrentRecord record) {
    Refusal refusal = identity(request, record, request.setLength() > 0);
    return refusal != null ? refusal : generation(request, record.generation());
  }

  static @Nullable Refusal ofWrite(Request request, @Nullable CurrentRecord record) {
    if (record == null) {
      boolean needsRecord = request.has(UPDATE_ONLY | REPLACE_ONLY) || touches(request);
      return needsRecord ? NOT_FOUND : generation(request, 0);
    }
    if (request.has(CREATE_ONLY)) {
      return EXISTS;
    }
    if (record.isDamaged() && !request.has(CREATE_OR_REPLACE | REPLACE_ONLY)) {
      return DAMAGED;
    }
    Refusal refusal = identity(request, record, /* checksSet= */ true);
    return refusal != null ? refusal : generation(request, record.generation());
  }

  /** Its sender may then have no right to hear of the record. */
  static boolean namesAnotherSet(Request request, CurrentRecord record) {
    return request.setLength() > 0 && !hasSameSet(request, record);
  }

  private static boolean touches(Request request) {
    ByteBuf buffer = request.buffer();
    for (int i = 0, op = request.firstOp(); i < request.opCount(); i++, op = Op.next(buffer, op)) {
      if (Op.code(buffer, op) == Op.TOUCH) {
        return true;
      }
    }
    return false;
  }

  private static @Nullable Refusal generation(Request request, int stored) {
    boolean passes =
        request.has(GENERATION_EQUAL)
            ? request.generation() == stored
            : !request.has(GENERATION_GREATER)
                || Integer.compareUnsigned(request.generation(), stored) > 0;
    return passes ? null : WRONG_GENERATION;
  }

  /**
   * The digest found the record; the set and the user key, where both sides have them, confirm it.
   */
  private static @Nullable Refusal identity(
      Request request, CurrentRecord record, boolean checksSet) {
    if (checksSet && !hasSameSet(request, record)) {
      return WRONG_SET;
    }
    boolean checksKey =
        request.userKeyLength() > 0 && !record.isDamaged() && record.keyLength() > 0;
    return checksKey && !hasSameKey(request, record) ? WRONG_KEY : null;
  }

  private static boolean hasSameSet(Request request, CurrentRecord record) {
    int length = request.setLength();
    return length == record.setLength()
        && sameBytes(
            request.buffer(), request.setOffset(), record.setBuffer(), record.setOffset(), length);
  }

  private static boolean hasSameKey(Request request, CurrentRecord record) {
    int length = request.userKeyLength();
    return length == record.keyLength()
        && sameBytes(
            request.buffer(),
            request.userKeyOffset(),
            record.bodyBuffer(),
            record.keyOffset(),
            length);
  }

  /**
   * Netty's own comparison stops at the writer index, which a view of stored bytes need not set.
   */
  private static boolean sameBytes(ByteBuf a, int offsetA, ByteBuf b, int offsetB, int length) {
    for (int i = 0; i < length; i++) {
      if (a.getByte(offsetA + i) != b.getByte(offsetB + i)) {
        return false;
      }
    }
    return true;
  }
}
