package dev.ramjet.server.model.collection;

import static dev.ramjet.server.model.value.RefusedException.refuseIf;
import static dev.ramjet.server.model.value.RefusedException.refuseIfAny;

import dev.ramjet.protocol.PackReader;
import dev.ramjet.protocol.PackReader.Token;
import dev.ramjet.protocol.PackWriter;
import dev.ramjet.protocol.Refusal;
import dev.ramjet.protocol.ValueType;
import dev.ramjet.server.model.value.Arguments;
import dev.ramjet.server.model.value.Ints;
import dev.ramjet.server.model.value.Item;
import dev.ramjet.server.model.value.Value;
import dev.ramjet.server.model.value.Workspace;
import io.netty.buffer.ByteBuf;
import org.jspecify.annotations.Nullable;

/**
 * A packed list or map as a row of entries, each an item or a key and its value. It finds their
 * offsets only as far as it is asked to, so reading the size or appending scans nothing.
 */
final class Entries {
  /** What an entry is compared by. */
  enum Side {
    KEY,
    VALUE
  }

  /** How many collections are around a value, and how many of those are ordered lists. */
  record Nesting(int depth, int orderedListDepth) {
    static final Nesting TOP = new Nesting(0, 0);

    void check(Workspace space, Item item) {
      refuseIfAny(
          space
              .validatorFor(item.length())
              .checkItem(item.buffer(), item.offset(), item.length(), depth, orderedListDepth));
    }
  }

  /**
   * A search finds at least this many more offsets before it looks again whether it has gone far
   * enough.
   */
  private static final int SEARCH_STRIDE = 64;

  private final Workspace space;
  private final Item whole;
  private final Nesting nesting;
  private final boolean isMap;
  private final int order;
  private final int count;
  private final int first;
  private @Nullable Ints ends;
  private int endsFound;

  private Entries(
      Workspace space,
      Item whole,
      Nesting nesting,
      boolean isMap,
      int order,
      int count,
      int first) {
    this.space = space;
    this.whole = whole;
    this.nesting = nesting;
    this.isMap = isMap;
    this.order = order;
    this.count = count;
    this.first = first;
  }

  /** Opens a list or a map, and refuses anything else for the given reason. */
  static Entries open(Workspace space, Item item, boolean isMap, Nesting nesting, Refusal ifNot) {
    PackReader reader = space.readerAt(item.buffer(), item.offset());
    Token token = reader.next();
    refuseIf(token != (isMap ? Token.MAP : Token.LIST), ifNot);
    int order = reader.readOrder(token);
    return new Entries(
        space, item, nesting, isMap, order, (int) reader.number(), reader.position());
  }

  static Entries ofArgument(Workspace space, Item item, boolean isMap) {
    return open(space, item, isMap, Nesting.TOP, Arguments.MALFORMED);
  }

  static Entries empty(Workspace space, boolean isMap, int order, Nesting nesting) {
    PackWriter.beginCollection(space.beginValue(PackWriter.MAX_HEADER_BYTES), isMap, 0, order);
    Item item = space.endValue(isMap ? ValueType.MAP : ValueType.LIST).asItem();
    nesting.check(space, item);
    return new Entries(space, item, nesting, isMap, order, 0, item.end());
  }

  /** One item, as if it were a list. */
  static Entries ofItem(Workspace space, Item item) {
    return new Entries(space, item, Nesting.TOP, false, 0, 1, item.offset());
  }

  /** One key and its value, as if they were a map. */
  static Entries ofPair(Workspace space, Item key, Item value) {
    ByteBuf out = space.beginValue((long) key.length() + value.length());
    key.writeTo(out);
    value.writeTo(out);
    Item pair = space.endValue(ValueType.MAP).asItem();
    return new Entries(space, pair, Nesting.TOP, true, 0, 1, pair.offset());
  }

  Workspace space() {
    return space;
  }

  Item whole() {
    return whole;
  }

  ByteBuf buffer() {
    return whole.buffer();
  }

  Value.Bytes asValue() {
    return new Value.Bytes(type(), buffer(), whole.offset(), whole.length());
  }

  int type() {
    return isMap ? ValueType.MAP : ValueType.LIST;
  }

  boolean isMap() {
    return isMap;
  }

  /** The flags of its marker, or zero. */
  int order() {
    return order;
  }

  boolean isOrderedList() {
    return !isMap && order != 0;
  }

  boolean ascendsBy(Side side) {
    return side == Side.KEY || isOrderedList();
  }

  int count() {
    return count;
  }

  Nesting nesting() {
    return nesting;
  }

  Nesting inside() {
    return new Nesting(nesting.depth + 1, nesting.orderedListDepth + (isOrderedList() ? 1 : 0));
  }

  /** Where an entry starts, or for {@link #count} where the last one ends. */
  int start(int index) {
    if (index == 0) {
      return first;
    }
    return index == count ? whole.end() : endsUpTo(index).get(index - 1);
  }

  private Ints endsUpTo(int index) {
    if (ends == null) {
      ends = space.ints(count);
    }
    if (endsFound < index) {
      int from = endsFound == 0 ? first : ends.get(endsFound - 1);
      int to = Math.min(count, Math.max(index, endsFound + SEARCH_STRIDE));
      space.findEnds(buffer(), from, isMap, ends, endsFound, to);
      endsFound = to;
    }
    return ends;
  }

  int offsetOf(Side side, int index) {
    return isMap && side == Side.VALUE ? space.skip(buffer(), start(index), 1) : start(index);
  }

  Item item(Side side, int index) {
    int end = side == Side.KEY ? offsetOf(Side.VALUE, index) : start(index + 1);
    return new Item(buffer(), offsetOf(side, index), end);
  }

  int compare(Side side, int index, Item other) {
    return compare(side, index, other.buffer(), other.offset());
  }

  int compare(Side side, int index, ByteBuf otherBuffer, int otherOffset) {
    return space.compare(buffer(), offsetOf(side, index), otherBuffer, otherOffset);
  }

  /** How many entries are below a value. Where they ascend, that is where it belongs. */
  int countBelow(Side side, Item bound) {
    return countBelow(side, bound.buffer(), bound.offset());
  }

  int countBelow(Side side, ByteBuf boundBuffer, int bound) {
    int low = 0;
    if (!ascendsBy(side)) {
      for (int i = 0; i < count; i++) {
        low += compare(side, i, boundBuffer, bound) < 0 ? 1 : 0;
      }
      return low;
    }
    int high = Math.max(endsFound, Math.min(count, SEARCH_STRIDE));
    while (high < count && compare(side, high - 1, boundBuffer, bound) < 0) {
      low = high;
      high = Math.min(count, high + SEARCH_STRIDE + high / 8);
    }
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (compare(side, middle, boundBuffer, bound) < 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** The first entry from an index on that equals a value, or {@link #count}. */
  int find(Side side, Item wanted, int from) {
    if (ascendsBy(side)) {
      int index = from == 0 ? countBelow(side, wanted) : from;
      return index < count && compare(side, index, wanted) == 0 ? index : count;
    }
    int index = from;
    while (index < count && compare(side, index, wanted) != 0) {
      index++;
    }
    return index;
  }
}
