package dev.ramjet.server.record;

import static dev.ramjet.server.model.value.RefusedException.refuseIf;
import static dev.ramjet.server.model.value.Value.Nil.NIL;
import static dev.ramjet.server.record.RecordLimits.MAX_BINS;
import static dev.ramjet.server.record.RecordLimits.MAX_RESULT_BYTES;

import dev.ramjet.protocol.MessageFlags;
import dev.ramjet.protocol.Op;
import dev.ramjet.protocol.Refusal;
import dev.ramjet.protocol.Request;
import dev.ramjet.protocol.ResultCode;
import dev.ramjet.protocol.ValueType;
import dev.ramjet.server.model.Family;
import dev.ramjet.server.model.collection.KeySorter;
import dev.ramjet.server.model.expression.Expression;
import dev.ramjet.server.model.value.Item;
import dev.ramjet.server.model.value.Outcome;
import dev.ramjet.server.model.value.RefusedException;
import dev.ramjet.server.model.value.Value;
import dev.ramjet.server.model.value.Workspace;
import io.netty.buffer.ByteBuf;
import org.jspecify.annotations.Nullable;

/**
 * Runs a request's filter and ops on a {@link BinTable}, and appends the ops' results to the reply.
 * The first that fails throws a {@link RefusedException}.
 */
final class OpRunner implements AutoCloseable {
  static final Refusal TOO_MANY_BINS =
      new Refusal(ResultCode.BIN_NAME, "a record would have more than " + MAX_BINS + " bins");

  private static final Refusal WRONG_TYPE =
      new Refusal(ResultCode.BIN_TYPE, "an add, append or prepend does not fit its bin's type");
  private static final Refusal RESULTS_TOO_BIG =
      Refusal.invalid("a request reads more than " + MAX_RESULT_BYTES + " bytes");

  /** A filter names few bins, and looking through this many costs less than filling the table. */
  private static final int MOST_BINS_TO_SEARCH = 16;

  private final BinTable bins = new BinTable();
  private final Workspace space = new Workspace();
  private final ComputedBins computed = new ComputedBins(bins, space);
  private final ExpressionRunner expressions = new ExpressionRunner(space, bins);
  private int resultCount;
  private long resultBytes;

  /** Forgets the last request. Called for every request, so that scratch space shrinks soon. */
  void reset() {
    computed.reset();
    space.beginRequest();
    bins.trim();
  }

  Workspace space() {
    return space;
  }

  ExpressionRunner expressions() {
    return expressions;
  }

  /** Whether a filter is true of a record, at which {@link #expressions} must be pointed. */
  boolean passes(Expression filter, CurrentRecord record) {
    space.beginOp();
    if (record.binCount() <= MOST_BINS_TO_SEARCH) {
      return expressions.admitsStored(filter);
    }
    load(record, 0);
    return filter.admits(expressions, space);
  }

  /** Runs the ops on a record's bins, or on none if it is null. */
  void run(Request request, @Nullable CurrentRecord record, ByteBuf reply) {
    load(record, request.opCount());
    resultCount = 0;
    resultBytes = 0;
    ByteBuf buffer = request.buffer();
    for (int i = 0, op = request.firstOp(); i < request.opCount(); i++, op = Op.next(buffer, op)) {
      switch (Op.code(buffer, op)) {
        case Op.READ -> read(request, op, reply);
        case Op.TOUCH -> {} // Clients expect no result for it, even when they ask for all.
        default -> answer(request, op, apply(buffer, op), reply);
      }
      refuseIf(bins.binCount() > MAX_BINS, TOO_MANY_BINS);
    }
  }

  /** The bins that the last run left. */
  BinTable bins() {
    return bins;
  }

  int resultCount() {
    return resultCount;
  }

  /** See {@link Workspace#lastValueBytes}. */
  long lastValueBytes() {
    return space.lastValueBytes();
  }

  private void load(@Nullable CurrentRecord record, int opCount) {
    if (record == null) {
      bins.reset(opCount);
      return;
    }
    bins.reset(record.binCount() + opCount);
    ByteBuf body = record.bodyBuffer();
    for (int bin = record.firstBin(); bin < record.bodyEnd(); bin = Op.next(body, bin)) {
      bins.put(body, bin);
    }
  }

  private void read(Request request, int op, ByteBuf reply) {
    ByteBuf buffer = request.buffer();
    if (request.has(MessageFlags.GET_ALL)) {
      reserveResults(bins.binCount(), bins.binBytes());
      bins.writeAll(reply);
      return;
    }
    // A read with no name asks for the header, never for the bin whose name is empty.
    int entry = Op.nameLength(buffer, op) == 0 ? BinTable.ABSENT : bins.find(buffer, op);
    if (entry == BinTable.ABSENT) {
      answer(request, op, NIL, reply);
    } else {
      reserveResults(1, Op.length(bins.buffer(entry), bins.offset(entry)));
      Op.writeAsBin(reply, bins.buffer(entry), bins.offset(entry));
    }
  }

  /** Runs any op but a plain read or a touch, and returns its result. */
  private Value apply(ByteBuf buffer, int op) {
    int code = Op.code(buffer, op);
    if (code == Op.DELETE) {
      bins.removeAll();
    } else if (code != Op.WRITE) {
      computed.sweepIfDue();
      space.beginOp();
      return compute(code, buffer, op, bins.valueOf(bins.find(buffer, op)));
    } else if (Op.valueType(buffer, op) == ValueType.NULL) {
      bins.remove(buffer, op);
    } else {
      bins.put(buffer, op);
    }
    return NIL;
  }

  private Value compute(int code, ByteBuf buffer, int op, Value old) {
    Family family = Family.ofOp(code);
    if (family != null) {
      Item call = new Item(buffer, Op.valueOffset(buffer, op), Op.next(buffer, op));
      Outcome outcome = family.run(space, call, !Op.onlyReads(code), old);
      if (outcome.changed() != null) {
        computed.put(buffer, op, outcome.changed());
      }
      return outcome.result();
    } else if (code == Op.EXPRESSION_READ) {
      return expressions.read(buffer, op);
    } else if (code == Op.EXPRESSION_WRITE) {
      Value value = expressions.write(buffer, op, old);
      if (value != null) {
        store(buffer, op, value);
      }
    } else if (old instanceof Value.Nil) {
      bins.put(buffer, op); // On an absent bin an add, an append or a prepend is a plain write.
    } else {
      computed.put(buffer, op, combine(code, old, BinTable.valueOf(buffer, op)));
    }
    return NIL;
  }

  /** Gives the bin that an op names a value that has not been checked. */
  private void store(ByteBuf buffer, int op, Value value) {
    switch (value) {
      case Value.Nil _ -> bins.remove(buffer, op);
      case Value.Bytes bytes -> {
        Value.Bytes copy = space.copyOf(KeySorter.asPlainMap(space, bytes));
        KeySorter.prepare(space, copy.type(), copy.buffer(), copy.offset(), copy.length());
        computed.put(buffer, op, copy);
      }
      default -> computed.put(buffer, op, value);
    }
  }

  private Value combine(int code, Value old, Value operand) {
    refuseIf(old.type() != operand.type(), WRONG_TYPE);
    return switch (old) {
      case Value.Int(long base) when code == Op.ADD ->
          new Value.Int(base + ((Value.Int) operand).value());
      case Value.Real(double base) when code == Op.ADD ->
          new Value.Real(base + ((Value.Real) operand).value());
      case Value.Bytes _ when code != Op.ADD && ValueType.isPlainBytes(old.type()) -> {
        ByteBuf out = space.beginValue((long) old.length() + operand.length());
        (code == Op.APPEND ? old : operand).writeAsBin(out);
        (code == Op.APPEND ? operand : old).writeAsBin(out);
        yield space.endValue(old.type());
      }
      default -> throw new RefusedException(WRONG_TYPE);
    };
  }

  private void answer(Request request, int op, Value result, ByteBuf reply) {
    if (result instanceof Value.Nil && !answersNil(request, op)) {
      return;
    }
    ByteBuf buffer = request.buffer();
    int start = Op.beginNamedAs(reply, Op.code(buffer, op), buffer, op);
    reserveResults(1, reply.writerIndex() - start + result.length());
    result.writeAsBin(reply);
    Op.finish(reply, start, result.type());
  }

  /** Among writes, a read inside a list or a map has its place in the reply even if it is nil. */
  private boolean answersNil(Request request, int op) {
    return request.has(MessageFlags.RESPOND_ALL_OPS)
        || (request.has(MessageFlags.WRITE)
            && Op.code(request.buffer(), op) == Op.COLLECTION_READ
            && bins.find(request.buffer(), op) != BinTable.ABSENT);
  }

  private void reserveResults(int count, long bytes) {
    resultCount += count;
    resultBytes += bytes;
    refuseIf(resultBytes > MAX_RESULT_BYTES, RESULTS_TOO_BIG);
  }

  @Override
  public void close() {
    computed.close();
    space.close();
  }
}
