package dev.ramjet.server.model.bits;

import static dev.ramjet.server.model.bits.BitString.CHUNK_BITS;
import static dev.ramjet.server.model.value.RefusedException.refuseIf;

import dev.ramjet.protocol.ValueType;
import dev.ramjet.protocol.codes.BitCode;
import dev.ramjet.server.model.value.Arguments;
import dev.ramjet.server.model.value.BinPolicy;
import dev.ramjet.server.model.value.Outcome;
import dev.ramjet.server.model.value.RefusedException;
import dev.ramjet.server.model.value.Value;
import dev.ramjet.server.model.value.Workspace;
import java.util.function.BiFunction;

/** The bit ops that only read. */
public final class BitReads {

  private BitReads() {}

  public static Outcome run(Workspace space, int code, Arguments arguments, Value bin) {
    BitRange asked = BitRange.read(arguments);
    BiFunction<BitString, BitRange, Value> read =
        switch (code) {
          case BitCode.GET -> (bits, range) -> get(space, bits, range);
          case BitCode.COUNT_ONES -> (bits, range) -> new Value.Int(countOnes(bits, range));
          case BitCode.FIRST -> {
            boolean wanted = arguments.bool();
            yield (bits, range) -> new Value.Int(scanFromLeft(bits, range, wanted));
          }
          case BitCode.LAST -> {
            boolean wanted = arguments.bool();
            yield (bits, range) -> new Value.Int(scanFromRight(bits, range, wanted));
          }
          case BitCode.GET_LONG -> {
            int size = (int) asked.ofInteger().size();
            boolean signed = arguments.flags(BitCode.SIGNED) != 0;
            yield (bits, range) -> {
              long number = bits.get(range.offset(), size);
              return new Value.Int(signed ? BitString.signExtend(number, size) : number);
            };
          }
          default -> throw new RefusedException(Arguments.MALFORMED);
        };
    arguments.end();
    Value.Bytes blob = BinPolicy.presentAs(ValueType.BLOB, bin);
    if (blob == null) {
      return Outcome.NOTHING;
    }
    BitString bits = BitString.of(blob);
    BitRange range = asked.within(bits.length());
    refuseIf(range.end() > bits.length(), BitRange.PAST_THE_END);
    BitString.charge(space, range.size());
    return Outcome.answer(read.apply(bits, range));
  }

  private static Value get(Workspace space, BitString bits, BitRange range) {
    int bytes = (int) Math.ceilDiv(range.size(), Byte.SIZE);
    space.beginValue(bytes).writeZero(bytes);
    Value.Bytes result = space.endValue(ValueType.BLOB);
    BitString.of(result).copy(0, range.size(), bits, range.offset());
    return result;
  }

  private static long countOnes(BitString bits, BitRange range) {
    long ones = 0;
    for (long at = range.offset(); at < range.end(); at += CHUNK_BITS) {
      ones += Long.bitCount(bits.get(at, (int) Math.min(CHUNK_BITS, range.end() - at)));
    }
    return ones;
  }

  private static long scanFromLeft(BitString bits, BitRange range, boolean wanted) {
    for (long at = range.offset(); at < range.end(); at += CHUNK_BITS) {
      int count = (int) Math.min(CHUNK_BITS, range.end() - at);
      long matches = matches(bits, at, count, wanted);
      if (matches != 0) {
        return at - range.offset() + Long.numberOfLeadingZeros(matches) - (Long.SIZE - count);
      }
    }
    return -1;
  }

  /**
   * As in Aerospike, it runs on to the start of the range's first byte. A match there is negative,
   * and so still reads as none.
   */
  private static long scanFromRight(BitString bits, BitRange range, boolean wanted) {
    long from = range.offset() - range.offset() % Byte.SIZE;
    for (long end = range.end(); end > from; end -= CHUNK_BITS) {
      int count = (int) Math.min(CHUNK_BITS, end - from);
      long matches = matches(bits, end - count, count, wanted);
      if (matches != 0) {
        return end - 1 - Long.numberOfTrailingZeros(matches) - range.offset();
      }
    }
    return -1;
  }

  private static long matches(BitString bits, long at, int count, boolean wanted) {
    return wanted ? bits.get(at, count) : bits.get(at, count) ^ BitString.mask(count);
  }
}
