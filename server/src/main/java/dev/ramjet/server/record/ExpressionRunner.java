package dev.ramjet.server.record;

import static dev.ramjet.server.model.value.RefusedException.refuseIf;
import static dev.ramjet.server.model.value.Value.Nil.NIL;

import dev.ramjet.protocol.BinName;
import dev.ramjet.protocol.Op;
import dev.ramjet.protocol.Refusal;
import dev.ramjet.protocol.Request;
import dev.ramjet.protocol.ValueType;
import dev.ramjet.protocol.VoidTime;
import dev.ramjet.protocol.codes.PolicyFlag;
import dev.ramjet.server.model.expression.Expression;
import dev.ramjet.server.model.expression.ExpressionCache;
import dev.ramjet.server.model.expression.Subject;
import dev.ramjet.server.model.value.Arguments;
import dev.ramjet.server.model.value.BinPolicy;
import dev.ramjet.server.model.value.Value;
import dev.ramjet.server.model.value.Workspace;
import io.netty.buffer.ByteBuf;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Evaluates filters and expression ops on one record, whose bins are in a {@link BinTable}. */
final class ExpressionRunner implements Subject {
  private static final int ALLOW_DELETE = 4;
  private static final int POLICY_NO_FAIL = 8;
  private static final int EVALUATION_NO_FAIL = 16;

  private static final int WRITE_FLAGS = 0x1f;

  private static final Refusal UNKNOWN =
      Refusal.notApplicable("an expression has no value, as when it reads an absent bin");
  private static final Refusal WOULD_DELETE =
      Refusal.notApplicable("an expression is nil, and its op does not allow deleting the bin");

  private final ExpressionCache cache = new ExpressionCache();
  private final Workspace space;
  private final BinTable bins;
  private CurrentRecord record = new CurrentRecord();
  private @Nullable Request request;
  private int digestThird;
  private long nowMillis;
  private boolean readsStoredBins;

  ExpressionRunner(Workspace space, BinTable bins) {
    this.space = space;
    this.bins = bins;
  }

  /** The request names the set of a record that is being created. A scan has none. */
  void pointAt(CurrentRecord record, @Nullable Request request, int digestThird, long nowMillis) {
    this.record = record;
    this.request = request;
    this.digestThird = digestThird;
    this.nowMillis = nowMillis;
  }

  Expression filter(ByteBuf buffer, int offset, int length) {
    return cache.filter(space, buffer, offset, length);
  }

  /** Runs a filter on the bins as they are stored, and not those in the table. */
  boolean admitsStored(Expression filter) {
    readsStoredBins = true;
    try {
      return filter.admits(this, space);
    } finally {
      readsStoredBins = false;
    }
  }

  /** Runs an expression read, and returns its result. */
  Value read(ByteBuf buffer, int op) {
    ExpressionCache.WithFlags parsed = parse(buffer, op, EVALUATION_NO_FAIL);
    return Objects.requireNonNullElse(evaluate(parsed), NIL);
  }

  /** Runs an expression write. Returns the bin's new value, or null if it stays as it is. */
  @Nullable Value write(ByteBuf buffer, int op, Value old) {
    ExpressionCache.WithFlags parsed = parse(buffer, op, WRITE_FLAGS);
    long flags = parsed.flags();
    BinPolicy policy =
        new BinPolicy(
            ((int) flags & (PolicyFlag.CREATE_ONLY | PolicyFlag.UPDATE_ONLY))
                | ((flags & POLICY_NO_FAIL) != 0 ? PolicyFlag.NO_FAIL : 0));
    Value value = policy.admits(old) ? evaluate(parsed) : null;
    boolean deletes = value instanceof Value.Nil && !(old instanceof Value.Nil);
    boolean excused = (flags & (POLICY_NO_FAIL | EVALUATION_NO_FAIL | PolicyFlag.UPDATE_ONLY)) != 0;
    if (deletes && (flags & ALLOW_DELETE) == 0) {
      refuseIf(!excused, WOULD_DELETE);
      return null;
    }
    return value;
  }

  private ExpressionCache.WithFlags parse(ByteBuf buffer, int op, int allowedFlags) {
    ExpressionCache.WithFlags parsed =
        cache.ofOp(space, buffer, Op.valueOffset(buffer, op), Op.valueLength(buffer, op));
    refuseIf((parsed.flags() & ~allowedFlags) != 0, Arguments.MALFORMED);
    return parsed;
  }

  private @Nullable Value evaluate(ExpressionCache.WithFlags parsed) {
    Value value = parsed.expression().evaluate(this, space);
    refuseIf(value == null && (parsed.flags() & EVALUATION_NO_FAIL) == 0, UNKNOWN);
    return value;
  }

  @Override
  public Value bin(BinName name) {
    return readsStoredBins
        ? record.valueOf(name)
        : bins.valueOf(bins.find(name.head(), name.tail()));
  }

  @Override
  public Value key() {
    if (!record.isReadable() || record.keyLength() == 0) {
      return NIL;
    }
    ByteBuf body = record.bodyBuffer();
    int key = record.keyOffset();
    return Value.of(body.getUnsignedByte(key), body, key + 1, record.keyLength() - 1);
  }

  @Override
  public Value setName() {
    return record.exists() || request == null
        ? new Value.Bytes(
            ValueType.STRING, record.setBuffer(), record.setOffset(), record.setLength())
        : new Value.Bytes(
            ValueType.STRING, request.buffer(), request.setOffset(), request.setLength());
  }

  @Override
  public int digestThird() {
    return digestThird;
  }

  @Override
  public int sizeBytes() {
    return record.isReadable()
        ? record.bodyEnd() - record.bodyOffset() - RecordBody.HEADER_BYTES
        : 0;
  }

  @Override
  public long updateMillis() {
    return record.exists() ? record.updateMillisSince2010() : nowMillis;
  }

  @Override
  public long nowMillis() {
    return nowMillis;
  }

  @Override
  public int expiry() {
    return record.exists() ? record.expiry() : VoidTime.NEVER;
  }
}
