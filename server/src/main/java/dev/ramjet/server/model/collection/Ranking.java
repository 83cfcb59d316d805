package dev.ramjet.server.model.collection;

import dev.ramjet.protocol.PackOrder;
import dev.ramjet.server.model.value.Ints;
import dev.ramjet.server.model.value.Workspace;
import io.netty.buffer.ByteBuf;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntUnaryOperator;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * Puts packed values in order without moving them. Equal values keep the order of their indexes.
 *
 * <p>It is a quicksort that enters only the parts that overlap the wanted ranks, so a few ranks
 * take linear time. Pivots are random, so no input makes it slow, and no result depends on them.
 * Each slot has a value's {@linkplain PackOrder#prefixOf prefix}, which settles most comparisons.
 */
final class Ranking {
  // | prefix:8 | index:4 |
  private static final int SLOT_INTS = 3;
  private static final int SLOT_BYTES = SLOT_INTS * Integer.BYTES;
  private static final int STEPS_A_PREFIX = 12;
  private static final int STEPS_A_COMPARISON = 4;

  private final Workspace space;
  private final ByteBuf values;
  private final IntUnaryOperator offsetOf;
  private final UnsafeBuffer slots;
  private final int firstSlot;
  private final int count;

  Ranking(Workspace space, ByteBuf values, int count, IntUnaryOperator offsetOf) {
    this.space = space;
    this.values = values;
    this.offsetOf = offsetOf;
    this.count = count;
    Ints room = space.ints(SLOT_INTS * count);
    slots = room.buffer();
    firstSlot = room.offset();
    space.charge((long) STEPS_A_PREFIX * count);
    for (int index = 0; index < count; index++) {
      put(index, space.order().prefixOf(values, offsetOf.applyAsInt(index)), index);
    }
  }

  static Ranking ofValues(Entries entries) {
    return new Ranking(
        entries.space(),
        entries.buffer(),
        entries.count(),
        index -> entries.offsetOf(Entries.Side.VALUE, index));
  }

  Ranking sort() {
    return settle(0, count);
  }

  /** Makes {@link #indexAt} right for the ranks between two. */
  Ranking settle(int from, int to) {
    if (from < to) {
      settle(0, count, from, to);
    }
    return this;
  }

  int indexAt(int rank) {
    return slots.getInt(firstSlot + SLOT_BYTES * rank + Long.BYTES);
  }

  /** Whether the value of a settled rank equals that of the rank before. */
  boolean repeatsAt(int rank) {
    return rank > 0 && compareValues(rank - 1, prefixAt(rank), indexAt(rank)) == 0;
  }

  private void settle(int partFrom, int partTo, int from, int to) {
    int low = partFrom;
    int high = partTo;
    while (high - low > 1 && low < to && high > from) {
      int pivot = partition(low, high);
      if (pivot - low < high - pivot) {
        settle(low, pivot, from, to);
        low = pivot + 1;
      } else {
        settle(pivot + 1, high, from, to);
        high = pivot;
      }
    }
  }

  private int partition(int low, int high) {
    space.charge((long) STEPS_A_COMPARISON * (high - low));
    swap(low, ThreadLocalRandom.current().nextInt(low, high));
    long prefix = prefixAt(low);
    int index = indexAt(low);
    int left = low + 1;
    int right = high - 1;
    while (true) {
      while (left <= right && isBelow(left, prefix, index)) {
        left++;
      }
      while (left < right && !isBelow(right, prefix, index)) {
        right--;
      }
      if (left >= right) {
        swap(low, left - 1);
        return left - 1;
      }
      swap(left++, right--);
    }
  }

  private boolean isBelow(int slot, long prefix, int index) {
    int order = compareValues(slot, prefix, index);
    return order != 0 ? order < 0 : indexAt(slot) < index;
  }

  private int compareValues(int slot, long prefix, int index) {
    int order = Long.compare(prefixAt(slot), prefix);
    return order != 0 || PackOrder.tellsAll(prefix)
        ? order
        : space.compare(
            values, offsetOf.applyAsInt(indexAt(slot)), values, offsetOf.applyAsInt(index));
  }

  private long prefixAt(int slot) {
    return slots.getLong(firstSlot + SLOT_BYTES * slot);
  }

  private void swap(int a, int b) {
    long prefix = prefixAt(a);
    int index = indexAt(a);
    put(a, prefixAt(b), indexAt(b));
    put(b, prefix, index);
  }

  private void put(int slot, long prefix, int index) {
    int at = firstSlot + SLOT_BYTES * slot;
    slots.putLong(at, prefix);
    slots.putInt(at + Long.BYTES, index);
  }
}
