package dev.ramjet.server.model.value;

import static dev.ramjet.server.model.value.RefusedException.refuseIf;
import static dev.ramjet.server.model.value.Value.Nil.NIL;

import dev.ramjet.protocol.GeoJsonHeader;
import dev.ramjet.protocol.PackOrder;
import dev.ramjet.protocol.PackReader;
import dev.ramjet.protocol.PackReader.Token;
import dev.ramjet.protocol.PackWriter;
import dev.ramjet.protocol.Refusal;
import dev.ramjet.protocol.ResultCode;
import dev.ramjet.protocol.ValueType;
import dev.ramjet.protocol.ValueValidator;
import io.netty.buffer.ByteBuf;

/**
 * The scratch space of one thread, and the allowance of work of the request that it is running.
 *
 * <p>A shard serves nobody else while it evaluates, and a short request can ask for a great deal:
 * thousands of ops, each on megabytes. So every loop whose length the client chooses is charged
 * here, in <i>steps</i> of roughly a nanosecond. Steps are counted, not timed, so that a busy
 * machine refuses no more than an idle one.
 *
 * <p>What an op makes is valid until {@link #beginOp}.
 */
public final class Workspace implements AutoCloseable {
  public static final long MAX_STEPS = 500_000_000;
  public static final int MAX_SCRATCH_BYTES = 128 << 20;

  /** No record holds half of this, so the refusal only saves making it. */
  public static final int MAX_VALUE_BYTES = 16 << 20;

  public static final Refusal VALUE_TOO_BIG =
      new Refusal(ResultCode.RECORD_TOO_BIG, "an op would make a value that no record can hold");

  public static final Refusal TOO_MUCH_WORK =
      Refusal.invalid(
          "its ops and expressions take over " + MAX_STEPS + " steps; split or simplify them");
  private static final Refusal TOO_MUCH_SCRATCH =
      Refusal.invalid(
          "an op needs over " + MAX_SCRATCH_BYTES + " bytes to work in; use smaller collections");
  private static final Refusal NOT_A_VALUE =
      Refusal.invalid("a wildcard or infinity stands where a value is needed");

  private static final int BYTES_COPIED_A_STEP = 4;
  private static final int STEPS_A_TOKEN = 4;
  private static final int STEPS_A_COMPARED_TOKEN = 16;

  private final ScratchBuffer valueScratch = new ScratchBuffer();
  private final ScratchBuffer numberScratch = new ScratchBuffer();
  private final ByteBuf values = valueScratch.buffer();
  private final ByteBuf numbers = numberScratch.buffer();
  private final BufferView numberView = new BufferView();
  private final EntryWalker walker = new EntryWalker();
  private final PackReader reader = new PackReader();
  private final PackOrder order = new PackOrder();
  private final ValueValidator validator = new ValueValidator();
  private long steps;
  private int valueStart;
  private long lastValueBytes;

  /**
   * Whether a refusal is about a limit, which no flag excuses and no expression takes as unknown.
   */
  public static boolean isLimit(Refusal refusal) {
    return refusal.equals(TOO_MUCH_WORK)
        || refusal.equals(TOO_MUCH_SCRATCH)
        || refusal.equals(VALUE_TOO_BIG);
  }

  public void beginRequest() {
    steps = 0;
    valueScratch.reset();
    numberScratch.reset();
  }

  public void beginOp() {
    values.clear();
    numbers.clear();
  }

  public void charge(long moreSteps) {
    steps += moreSteps;
    refuseIf(steps > MAX_STEPS, TOO_MUCH_WORK);
  }

  /** What the request has been charged so far. */
  public long steps() {
    return steps;
  }

  public void chargeCopy(long bytes) {
    charge(bytes / BYTES_COPIED_A_STEP);
  }

  /** Returns where to append a value of at most this size. {@link #endValue} follows. */
  public ByteBuf beginValue(long mostBytes) {
    lastValueBytes = mostBytes;
    refuseIf(mostBytes > MAX_VALUE_BYTES, VALUE_TOO_BIG);
    reserve(values, mostBytes);
    valueStart = values.writerIndex();
    return values;
  }

  public Value.Bytes endValue(int type) {
    return new Value.Bytes(type, values, valueStart, values.writerIndex() - valueStart);
  }

  /** After {@link #VALUE_TOO_BIG}: about how large the value would have been. */
  public long lastValueBytes() {
    return lastValueBytes;
  }

  /** A copy that may be changed in place. */
  public Value.Bytes copyOf(Value.Bytes value) {
    value.writeAsBin(beginValue(value.length()));
    return endValue(value.type());
  }

  public Ints ints(int length) {
    reserve(numbers, (long) Integer.BYTES * length);
    int offset = numbers.writerIndex();
    numbers.writerIndex(offset + Integer.BYTES * length);
    return new Ints(numberView.of(numbers), offset, length); // Earlier ones share the view.
  }

  /** Gives up these numbers, and all that were taken after them. */
  public void releaseFrom(Ints taken) {
    numbers.writerIndex(taken.offset());
  }

  /** Gives up this value, and all that were made after it. */
  public void releaseFrom(Value.Bytes made) {
    values.writerIndex(made.offset());
  }

  private void reserve(ByteBuf buffer, long bytes) {
    refuseIf(
        bytes + values.writerIndex() + numbers.writerIndex() > MAX_SCRATCH_BYTES, TOO_MUCH_SCRATCH);
    chargeCopy(bytes);
    buffer.ensureWritable((int) bytes);
  }

  /** The one reader, pointed at valid packed values. It is taken over by the next call here. */
  public PackReader readerAt(ByteBuf buffer, int offset) {
    reader.wrap(buffer, offset, buffer.capacity());
    return reader;
  }

  /** Where so many packed values end. */
  public int skip(ByteBuf buffer, int offset, int count) {
    charge((long) STEPS_A_TOKEN * readerAt(buffer, offset).skip(count));
    return reader.position();
  }

  /** Fills {@code ends} between two indexes with where each item or pair ends. */
  public void findEnds(ByteBuf buffer, int offset, boolean arePairs, Ints ends, int from, int to) {
    charge(STEPS_A_TOKEN * walker.findEnds(buffer, offset, arePairs, ends, from, to));
  }

  public Item itemAt(ByteBuf buffer, int offset) {
    return new Item(buffer, offset, skip(buffer, offset, 1));
  }

  public int compare(ByteBuf buffer, int offset, ByteBuf otherBuffer, int otherOffset) {
    int result = order.compare(buffer, offset, otherBuffer, otherOffset);
    charge(STEPS_A_COMPARED_TOKEN * order.steps());
    return result;
  }

  /** For what {@link #compare} does not tell. */
  public PackOrder order() {
    return order;
  }

  /** The validator, with one check of so many bytes paid for. */
  public ValueValidator validatorFor(int bytes) {
    charge((long) STEPS_A_TOKEN * bytes);
    return validator;
  }

  public Item pack(Value value) {
    value.writePacked(beginValue(PackWriter.MAX_HEADER_BYTES + value.length()));
    return endValue(value.type()).asItem();
  }

  public Value unpack(Item item) {
    ByteBuf buffer = item.buffer();
    Token token = readerAt(buffer, item.offset()).next();
    return switch (token) {
      case NIL -> NIL;
      case FALSE, TRUE -> new Value.Bool(token == Token.TRUE);
      case INTEGER, HUGE_INTEGER -> new Value.Int(reader.number());
      case DOUBLE -> new Value.Real(Double.longBitsToDouble(reader.number()));
      case LIST -> new Value.Bytes(ValueType.LIST, buffer, item.offset(), item.length());
      case MAP -> new Value.Bytes(ValueType.MAP, buffer, item.offset(), item.length());
      case STRING, BLOB, GEOJSON -> unpackBytes(buffer, reader.bytesOffset(), item.end());
      case INFINITY, WILDCARD, INVALID -> throw new RefusedException(NOT_A_VALUE);
    };
  }

  private Value unpackBytes(ByteBuf buffer, int typeOffset, int end) {
    int type = buffer.getUnsignedByte(typeOffset);
    int offset = typeOffset + 1;
    if (type == ValueType.GEOJSON) {
      beginValue(GeoJsonHeader.MIN_BYTES + end - offset)
          .writeZero(GeoJsonHeader.MIN_BYTES)
          .writeBytes(buffer, offset, end - offset);
      return endValue(type);
    }
    // The Java client writes enums and UUIDs with no type byte.
    return ValueType.isPlainBytes(type) || type == ValueType.HYPERLOGLOG
        ? new Value.Bytes(type, buffer, offset, end - offset)
        : new Value.Bytes(ValueType.BLOB, buffer, typeOffset, end - typeOffset);
  }

  @Override
  public void close() {
    valueScratch.close();
    numberScratch.close();
  }
}
