package dev.ramjet.server.model.expression;

import static dev.ramjet.server.model.value.RefusedException.refuseIf;

import dev.ramjet.protocol.BinName;
import dev.ramjet.protocol.ValueType;
import dev.ramjet.protocol.VoidTime;
import dev.ramjet.protocol.codes.ExpCode;
import dev.ramjet.server.model.value.RefusedException;
import dev.ramjet.server.model.value.Value;
import java.util.concurrent.TimeUnit;
import java.util.function.ToLongFunction;

/** The parts of an expression that read the record. */
final class Metadata {

  private static final long NEVER = -1;

  private Metadata() {}

  /** The parts that have no operand. */
  static Node of(int code) {
    return switch (code) {
      case ExpCode.DEVICE_SIZE, ExpCode.RECORD_SIZE -> integer(Subject::sizeBytes);
      case ExpCode.MEMORY_SIZE -> integer(_ -> 0); // It is for namespaces that have no devices.
      case ExpCode.LAST_UPDATE -> integer(subject -> unixNanos(subject.updateMillis()));
      case ExpCode.SINCE_UPDATE ->
          integer(subject -> Math.max(0, subject.nowMillis() - subject.updateMillis()));
      case ExpCode.EXPIRY ->
          unlessNever(subject -> unixNanos(1000 * Integer.toUnsignedLong(subject.expiry())));
      case ExpCode.TTL ->
          unlessNever(
              subject -> Math.max(0, VoidTime.secondsLeft(subject.expiry(), subject.nowMillis())));
      case ExpCode.SET_NAME -> new Node(Type.STRING, scope -> scope.subject().setName());
      case ExpCode.KEY_IS_STORED ->
          new Node(
              Type.BOOLEAN,
              scope -> new Value.Bool(scope.subject().key().type() != ValueType.NULL));
      case ExpCode.IS_TOMBSTONE -> new Node(Type.BOOLEAN, _ -> new Value.Bool(false));
      default -> throw new RefusedException(Parser.MALFORMED);
    };
  }

  static Node digestModulo(long modulus) {
    refuseIf(modulus == 0, Parser.MALFORMED);
    return integer(subject -> Integer.toUnsignedLong(subject.digestThird()) % modulus);
  }

  static Node key(Type type) {
    refuseIf(type != Type.INTEGER && type != Type.STRING && type != Type.BLOB, Node.WRONG_TYPE);
    return new Node(type, scope -> type.admit(scope.subject().key()));
  }

  static Node bin(Type type, BinName name) {
    refuseIf(type == Type.NIL, Node.WRONG_TYPE);
    return new Node(type, scope -> type.admit(scope.subject().bin(name)));
  }

  static Node binType(BinName name) {
    return integer(subject -> subject.bin(name).type());
  }

  private static long unixNanos(long millisSince2010) {
    return TimeUnit.MILLISECONDS.toNanos(VoidTime.EPOCH_UNIX_MILLIS + millisSince2010);
  }

  private static Node unlessNever(ToLongFunction<Subject> property) {
    return integer(
        subject -> subject.expiry() == VoidTime.NEVER ? NEVER : property.applyAsLong(subject));
  }

  private static Node integer(ToLongFunction<Subject> property) {
    return new Node(Type.INTEGER, scope -> new Value.Int(property.applyAsLong(scope.subject())));
  }
}
