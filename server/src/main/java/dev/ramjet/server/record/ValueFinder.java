package dev.ramjet.server.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ramjet.protocol.BinName;
import dev.ramjet.protocol.IndexRange;
import dev.ramjet.protocol.Op;
import dev.ramjet.protocol.PackReader;
import dev.ramjet.protocol.ValueType;
import dev.ramjet.server.model.collection.Context;
import dev.ramjet.server.model.value.Item;
import dev.ramjet.server.model.value.Value;
import dev.ramjet.server.model.value.Workspace;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.function.Predicate;
import org.apache.commons.codec.digest.MurmurHash3;

/**
 * Finds the values that a {@link ValuePath} names in records. An index holds each as a number: an
 * integer as itself, and a string or blob of any length as its hash. The thread of its workspace
 * only.
 */
public final class ValueFinder {
  private final Workspace space;
  private final ValuePath path;
  private final BinName bin;
  private final Context context;
  private final PackReader reader = new PackReader();

  /** Throws {@link RefusedException} if the context is not valid. */
  public ValueFinder(Workspace space, ValuePath path) {
    this.space = space;
    this.path = path;
    space.beginRequest();
    context = new Context(space, Base64.getDecoder().decode(path.context()));
    ByteBuf op = Unpooled.buffer();
    bin = BinName.of(op, Op.begin(op, Op.READ, path.bin().getBytes(UTF_8)));
  }

  /** The number for a value in the form that a bin has it. */
  public static long numberOf(int type, byte[] value) {
    return type == ValueType.INTEGER
        ? ByteBuffer.wrap(value).getLong()
        : MurmurHash3.hash128x64(value)[0];
  }

  /** Replaces a list's contents with the numbers of a record's values, ascending and each once. */
  public void collect(CurrentRecord record, LongArrayList numbers) {
    numbers.clear();
    anyMatch(record, value -> !numbers.add(numberOf(value)));
    if (numbers.size() > 1) {
      long[] all = numbers.elements();
      Arrays.sort(all, 0, numbers.size());
      int kept = 1;
      for (int i = 1; i < numbers.size(); i++) {
        if (all[i] != all[kept - 1]) {
          all[kept++] = all[i];
        }
      }
      numbers.size(kept);
    }
  }

  private long numberOf(Value value) {
    return value instanceof Value.Bytes(int type, ByteBuf buffer, int offset, int length)
        ? numberOf(type, ByteBufUtil.getBytes(buffer, offset, length))
        : ((Value.Int) value).value();
  }

  /** A test of whether a record truly has a value in a range, which no hash can fool. */
  public Predicate<CurrentRecord> matching(IndexRange range) {
    ByteBuf lowest = Unpooled.wrappedBuffer(range.lowest());
    ByteBuf highest = Unpooled.wrappedBuffer(range.highest());
    Predicate<Value> isInRange =
        value ->
            switch (value) {
              case Value.Int(long number) ->
                  lowest.getLong(0) <= number && number <= highest.getLong(0);
              case Value.Bytes(_, ByteBuf buffer, int offset, int length) ->
                  length == lowest.capacity()
                      && ByteBufUtil.equals(buffer, offset, lowest, 0, length);
              default -> false;
            };
    return record -> anyMatch(record, isInRange);
  }

  private boolean anyMatch(CurrentRecord record, Predicate<Value> test) {
    space.beginRequest();
    Value found = context.find(space, binOf(record));
    if (path.source() == IndexRange.Source.VALUE) {
      return found.type() == path.type() && test.test(found);
    }
    boolean inList = path.source() == IndexRange.Source.LIST_ELEMENTS;
    if (!(found instanceof Value.Bytes collection)
        || collection.type() != (inList ? ValueType.LIST : ValueType.MAP)) {
      return false;
    }
    reader.wrap(collection.buffer(), collection.offset(), collection.asItem().end());
    reader.readMarker(reader.next());
    for (long left = reader.number(); left > 0; left--) {
      reader.skip(path.source() == IndexRange.Source.MAP_VALUES ? 1 : 0);
      int offset = reader.position();
      reader.skip(1);
      space.beginOp();
      Value item = space.unpack(new Item(collection.buffer(), offset, reader.position()));
      if (item.type() == path.type() && test.test(item)) {
        return true;
      }
      reader.skip(path.source() == IndexRange.Source.MAP_KEYS ? 1 : 0);
    }
    return false;
  }

  private Value binOf(CurrentRecord record) {
    return record.isReadable() ? record.valueOf(bin) : Value.Nil.NIL;
  }
}
