package dev.ramjet.server.record;

import dev.ramjet.protocol.BinName;
import dev.ramjet.protocol.Op;
import dev.ramjet.protocol.Request;
import dev.ramjet.protocol.ValueType;
import dev.ramjet.protocol.ValueValidator;
import io.netty.buffer.ByteBuf;
import java.util.HashSet;
import java.util.Set;

/**
 * Checks a {@link RecordBody} that comes from outside, as in a restore, since its readers trust it.
 * Used by one thread.
 */
public final class BodyValidator {
  private final ValueValidator values = new ValueValidator();
  private final Set<BinName> names = new HashSet<>();

  /** Whether clients' writes could have made this body. */
  public boolean isValid(ByteBuf buffer, int body, int length) {
    int end = body + length;
    if (length > RecordLimits.MAX_BODY_BYTES
        || !RecordBody.hasKnownVersion(buffer, body, length)
        || !hasValidKey(buffer, body, end)) {
      return false;
    }
    int binCount = RecordBody.binCount(buffer, body);
    int bin = RecordBody.firstBin(buffer, body);
    names.clear();
    for (int i = 0; i < binCount; i++, bin = Op.next(buffer, bin)) {
      if (!isValidBin(buffer, bin, end)
          || values.metUnsortedMap()
          || (binCount > 1 && !names.add(BinName.of(buffer, bin)))) {
        return false;
      }
    }
    return bin == end && binCount > 0 && binCount <= RecordLimits.MAX_BINS;
  }

  private static boolean hasValidKey(ByteBuf buffer, int body, int end) {
    int key = RecordBody.keyOffset(body);
    if (key > end) {
      return false;
    }
    int length = RecordBody.keyLength(buffer, body);
    return length == 0
        || (length > 0
            && length <= end - key
            && Request.isUserKey(buffer.getByte(key), length - 1));
  }

  private boolean isValidBin(ByteBuf buffer, int bin, int end) {
    if (!Op.fits(buffer, bin, end)) {
      return false;
    }
    int type = Op.valueType(buffer, bin);
    return Op.code(buffer, bin) == Op.READ
        && type != ValueType.NULL
        && BinName.check(buffer, bin) == null
        && values.check(type, buffer, Op.valueOffset(buffer, bin), Op.valueLength(buffer, bin))
            == null;
  }
}
