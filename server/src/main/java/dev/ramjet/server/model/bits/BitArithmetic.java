package dev.ramjet.server.model.bits;

import static dev.ramjet.server.model.value.RefusedException.refuseIf;

import dev.ramjet.protocol.codes.BitCode;
import dev.ramjet.server.model.value.Arguments;
import java.math.BigInteger;
import java.util.OptionalLong;

/** Sums of integers of 1 to 64 bits, and what becomes of one that does not fit. */
record BitArithmetic(int size, int mode) {

  static BitArithmetic read(Arguments arguments, int size) {
    int mode = arguments.flags(BitCode.SIGNED | BitCode.SATURATE | BitCode.WRAP);
    refuseIf((mode & BitCode.SATURATE) != 0 && (mode & BitCode.WRAP) != 0, Arguments.MALFORMED);
    return new BitArithmetic(size, mode);
  }

  /** The bits of the sum, or nothing if it overflows and that is an error. */
  OptionalLong apply(long stored, long amount, boolean subtracts) {
    boolean signed = (mode & BitCode.SIGNED) != 0;
    BigInteger base = numberOf(stored, signed);
    BigInteger operand = numberOf(amount, signed);
    BigInteger sum = subtracts ? base.subtract(operand) : base.add(operand);
    BigInteger above = BigInteger.ONE.shiftLeft(signed ? size - 1 : size);
    BigInteger fitted =
        sum.min(above.subtract(BigInteger.ONE)).max(signed ? above.negate() : BigInteger.ZERO);
    if (fitted.equals(sum) || (mode & BitCode.WRAP) != 0) {
      return OptionalLong.of(sum.longValue());
    }
    return (mode & BitCode.SATURATE) != 0
        ? OptionalLong.of(fitted.longValue())
        : OptionalLong.empty();
  }

  private BigInteger numberOf(long bits, boolean signed) {
    BigInteger number = BigInteger.valueOf(BitString.signExtend(bits, size));
    return signed ? number : number.mod(BigInteger.ONE.shiftLeft(size));
  }
}
