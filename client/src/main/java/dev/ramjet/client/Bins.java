package dev.ramjet.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ramjet.protocol.Op;
import dev.ramjet.protocol.ValueType;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Named values: what is written to a record, or was read from one. A name is 1 to 15 bytes.
 *
 * <p>A value is a boxed number or boolean, a string, a {@code byte[]}, an enum, a {@code UUID}, an
 * {@code Instant}, or a collection, map or Java record of these. Writing null removes the bin.
 * Values are copied at once, and any other type throws {@link IllegalArgumentException}.
 */
public final class Bins implements BinView {
  private static final Bins EMPTY = new Bins(Ops.NONE, true);
  private static final int ABSENT = -1;

  private final Ops ops;

  /** A reply's bins have the code of a read. */
  private final boolean areWrites;

  Bins(Ops ops, boolean areWrites) {
    this.ops = ops;
    this.areWrites = areWrites;
  }

  /** No bins. */
  public static Bins of() {
    return EMPTY;
  }

  /** One bin. */
  public static Bins of(String name, @Nullable Object value) {
    return new Bins(Ops.of(Op.WRITE, Checks.binName(name), value), true);
  }

  /** Two bins. */
  public static Bins of(
      String name1, @Nullable Object value1, String name2, @Nullable Object value2) {
    return of(name1, value1).with(name2, value2);
  }

  /** Three bins. For more, go on {@link #with} them, or start from a map or a record. */
  public static Bins of(
      String name1,
      @Nullable Object value1,
      String name2,
      @Nullable Object value2,
      String name3,
      @Nullable Object value3) {
    return of(name1, value1, name2, value2).with(name3, value3);
  }

  /** A bin for each entry. */
  public static Bins of(Map<String, ? extends @Nullable Object> values) {
    int guess = 0;
    for (var entry : values.entrySet()) {
      guess += Op.HEADER_BYTES + entry.getKey().length() + Values.guessBytes(entry.getValue());
    }
    ByteBuf out = Ops.newBuffer(guess);
    int count = 0;
    for (var entry : values.entrySet()) {
      Ops.append(out, Op.WRITE, Checks.binName(entry.getKey()), entry.getValue());
      count++;
    }
    return new Bins(Ops.of(out, count), true);
  }

  /** The reverse of {@link #toRawMap}. It takes the empty name too, as stock clients do. */
  public static Bins ofRaw(Map<String, OpaqueValue> values) {
    ByteBuf out = Ops.newBuffer(0);
    values.forEach((name, value) ->
        Ops.append(out, Op.WRITE, name.isEmpty() ? new byte[0] : Checks.binName(name), value));
    return new Bins(Ops.of(out, values.size()).checkCount(), true);
  }

  /** A bin for each component of a Java record, under its name or that of its {@link Bin}. */
  public static Bins from(Record record) {
    return of(RecordShape.of(record.getClass()).toMap(record));
  }

  /** These bins, with one added or replaced. */
  public Bins with(String name, @Nullable Object value) {
    byte[] encoded = Checks.binName(name);
    ByteBuf out =
        Ops.newBuffer(ops.length() + Op.HEADER_BYTES + encoded.length + Values.guessBytes(value));
    ByteBuf view = ops.view();
    int kept = copyAsWrites(view, bin -> !isNamed(view, bin, encoded), out);
    Ops.append(out, Op.WRITE, encoded, value);
    return new Bins(Ops.of(out, kept + 1), true);
  }

  /** Whether there is no bin to read or to write. */
  public boolean isEmpty() {
    return ops.count() == 0;
  }

  /** What the bins take in a message or a record, with their names. */
  public int sizeBytes() {
    return ops.length();
  }

  @Override
  public @Nullable Object get(String bin) {
    byte[] name = bin.getBytes(UTF_8);
    ByteBuf view = ops.view();
    int last = ABSENT;
    for (int op = 0; op < ops.length(); op = Op.next(view, op)) {
      last = isNamed(view, op, name) ? op : last;
    }
    return last == ABSENT ? null : valueOf(view, last);
  }

  /** Null past the last bin. */
  @Nullable Object valueAt(int index) {
    ByteBuf view = ops.view();
    int op = 0;
    for (int i = 0; i < index && op < ops.length(); i++) {
      op = Op.next(view, op);
    }
    return op < ops.length() ? valueOf(view, op) : null;
  }

  List<Object> getAll(String bin) {
    byte[] name = bin.getBytes(UTF_8);
    ByteBuf view = ops.view();
    List<Object> values = new ArrayList<>();
    for (int op = 0; op < ops.length(); op = Op.next(view, op)) {
      Object value = isNamed(view, op, name) ? valueOf(view, op) : null;
      if (value != null) {
        values.add(value);
      }
    }
    return values;
  }

  @Override
  public Map<String, Object> toMap() {
    ByteBuf view = ops.view();
    Map<String, Object> values = new LinkedHashMap<>();
    for (int op = 0; op < ops.length(); op = Op.next(view, op)) {
      Object value = valueOf(view, op);
      if (value != null) {
        values.put(nameOf(view, op), value);
      }
    }
    return values;
  }

  /** Every bin exactly as it is stored, with nothing decoded, in a new map. */
  public Map<String, OpaqueValue> toRawMap() {
    ByteBuf view = ops.view();
    Map<String, OpaqueValue> values = new LinkedHashMap<>();
    for (int op = 0; op < ops.length(); op = Op.next(view, op)) {
      byte[] bytes = ByteBufUtil.getBytes(view, Op.valueOffset(view, op), Op.valueLength(view, op));
      values.put(nameOf(view, op), new OpaqueValue(Op.valueType(view, op), bytes));
    }
    return values;
  }

  /** A write that replaces a record has nothing to remove, and nodes refuse a null in one. */
  Ops toWrites(boolean replaces) {
    if (areWrites && !replaces) {
      return ops;
    }
    ByteBuf view = ops.view();
    ByteBuf out = Ops.newBuffer(ops.length());
    int count = copyAsWrites(view, bin -> Op.valueType(view, bin) != ValueType.NULL, out);
    return Ops.of(out, count);
  }

  private int copyAsWrites(ByteBuf view, IntPredicate keeps, ByteBuf out) {
    int count = 0;
    for (int op = 0; op < ops.length(); op = Op.next(view, op)) {
      if (keeps.test(op)) {
        Op.writeAsWrite(out, view, op);
        count++;
      }
    }
    return count;
  }

  private static boolean isNamed(ByteBuf view, int op, byte[] name) {
    int start = Op.nameOffset(op);
    return Arrays.equals(
        view.array(), start, start + Op.nameLength(view, op), name, 0, name.length);
  }

  private static String nameOf(ByteBuf view, int op) {
    return view.toString(Op.nameOffset(op), Op.nameLength(view, op), UTF_8);
  }

  private static @Nullable Object valueOf(ByteBuf view, int op) {
    return Values.read(
        Op.valueType(view, op), view, Op.valueOffset(view, op), Op.valueLength(view, op));
  }

  /** Whether the same names hold the same bytes. The order of a map's entries counts. */
  @Override
  public boolean equals(Object other) {
    return other instanceof Bins bins && toRawMap().equals(bins.toRawMap());
  }

  @Override
  public int hashCode() {
    return toRawMap().hashCode();
  }

  @Override
  public String toString() {
    return toMap().entrySet().stream()
        .map(bin -> Checks.printable(bin.getKey()) + "=" + Values.show(bin.getValue()))
        .collect(Collectors.joining(", ", "{", "}"));
  }
}
