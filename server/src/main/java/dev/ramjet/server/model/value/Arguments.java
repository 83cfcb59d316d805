package dev.ramjet.server.model.value;

import static dev.ramjet.server.model.value.RefusedException.refuseIf;

import dev.ramjet.protocol.PackReader;
import dev.ramjet.protocol.PackReader.Token;
import dev.ramjet.protocol.PackWriter;
import dev.ramjet.protocol.Refusal;
import dev.ramjet.protocol.ValueType;
import dev.ramjet.protocol.codes.PolicyFlag;
import io.netty.buffer.ByteBuf;

/** Reads the items of a valid packed list in turn, as the arguments of an op. */
public final class Arguments {
  public static final Refusal MALFORMED =
      Refusal.invalid("an op has an unknown code or flag, or arguments that it does not take");

  private final Workspace space;
  private final ByteBuf buffer;
  private int position;
  private long left;

  public Arguments(Workspace space, Item list) {
    this.space = space;
    buffer = list.buffer();
    PackReader reader = space.readerAt(buffer, list.offset());
    refuseIf(reader.next() != Token.LIST, MALFORMED);
    reader.readMarker(Token.LIST);
    left = reader.number();
    position = reader.position();
  }

  public static Arguments none(Workspace space) {
    PackWriter.beginList(space.beginValue(1), 0);
    return new Arguments(space, space.endValue(ValueType.LIST).asItem());
  }

  public boolean hasNext() {
    return left > 0;
  }

  public Item item() {
    refuseIf(!hasNext(), MALFORMED);
    Item item = space.itemAt(buffer, position);
    position = item.end();
    left--;
    return item;
  }

  public Value value() {
    return space.unpack(item());
  }

  public long integer() {
    return asInteger(value());
  }

  public static long asInteger(Value argument) {
    if (argument instanceof Value.Int(long number)) {
      return number;
    }
    throw new RefusedException(MALFORMED);
  }

  /** An op's code, which is one byte. */
  public int code() {
    long code = integer();
    refuseIf(code < 0 || code > 0xff, MALFORMED);
    return (int) code;
  }

  public long integerOr(long ifAbsent) {
    return hasNext() ? integer() : ifAbsent;
  }

  /** An optional set of flags, of which only some may be set. */
  public int flags(int allowed) {
    long flags = integerOr(0);
    refuseIf((flags & ~allowed) != 0, MALFORMED);
    return (int) flags;
  }

  /** The write flags of a bit or HyperLogLog op. */
  public BinPolicy policy(int allowed) {
    BinPolicy policy = new BinPolicy(flags(allowed));
    refuseIf(policy.has(PolicyFlag.CREATE_ONLY) && policy.has(PolicyFlag.UPDATE_ONLY), MALFORMED);
    return policy;
  }

  public boolean bool() {
    if (value() instanceof Value.Bool(boolean truth)) {
      return truth;
    }
    throw new RefusedException(MALFORMED);
  }

  /** An argument of one {@link ValueType}. */
  public Value.Bytes bytes(int type) {
    if (value() instanceof Value.Bytes bytes && bytes.type() == type) {
      return bytes;
    }
    throw new RefusedException(MALFORMED);
  }

  public void end() {
    refuseIf(hasNext(), MALFORMED);
  }
}
