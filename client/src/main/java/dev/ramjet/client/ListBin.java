package dev.ramjet.client;

import dev.ramjet.protocol.PackWriter;
import dev.ramjet.protocol.codes.ListCode;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/**
 * Makes the operations on a list. It is immutable, so keep one in a constant. A write that adds
 * makes the list if it is missing.
 *
 * <pre>{@code
 * ListBin<String> trail = ListBin.of("trail", String.class);
 * client.operate(key, trail.append("/home"), trail.byIndexRange(-10).others().remove());
 * }</pre>
 *
 * @param <V> the type of the items: any that {@link Bins} can store, or {@code Object}
 */
public final class ListBin<V> extends CollectionBin<Void, V> {

  ListBin(Target target, Class<V> itemType) {
    super(target, Void.class, itemType);
  }

  /** The list in a bin. */
  public static <V> ListBin<V> of(String bin, Class<V> itemType) {
    return new ListBin<>(Target.ofBin(Family.LIST, bin), itemType);
  }

  /** The list that an expression computes. Its operations are for use inside expressions. */
  public static <V> ListBin<V> of(Exp<?> list, Class<V> itemType) {
    return new ListBin<>(Target.of(Family.LIST, list), itemType);
  }

  /** A list that an append makes keeps its items in ascending order. See {@link #applyOrder}. */
  public ListBin<V> ordered() {
    return new ListBin<>(target.withOrder(PackWriter.KEY_ORDERED), valueType);
  }

  /** Writes with these flags too: {@code UNIQUE, BOUNDED, NO_FAIL, PARTIAL}. */
  public ListBin<V> with(WriteFlag... flags) {
    return new ListBin<>(target.with(flags), valueType);
  }

  /** Adds an item at the end, or where it belongs in an ordered list, and gives the new size. */
  public TypedOperation<Long> append(@Nullable V item) {
    return target.store(ListCode.APPEND, item, target.order(), policy()).giving(Long.class);
  }

  /** As {@link #append}, for each of some items. */
  public TypedOperation<Long> appendAll(Collection<? extends V> items) {
    return target.store(ListCode.APPEND_ALL, items, target.order(), policy()).giving(Long.class);
  }

  /** Adds an item at an index of a list that is not ordered, and gives the new size. */
  public TypedOperation<Long> insert(long index, @Nullable V item) {
    return target.store(ListCode.INSERT, index, item, policy()).giving(Long.class);
  }

  /** As {@link #insert}, for a run of items. */
  public TypedOperation<Long> insertAll(long index, Collection<? extends V> items) {
    return target.store(ListCode.INSERT_ALL, index, items, policy()).giving(Long.class);
  }

  /** Replaces the item at an index of a list that is not ordered. */
  public TypedOperation<Void> set(long index, @Nullable V item) {
    return target.store(ListCode.SET, index, item, policy()).giving(Void.class);
  }

  /** Adds an amount, which may be negative, to the number at an index, and gives the sum. */
  public TypedOperation<V> increment(long index, V amount) {
    return target
        .store(ListCode.INCREMENT, index, amount, target.order(), policy())
        .giving(valueType);
  }

  /** Sorts the items once, in ascending order. With {@code UNIQUE} it drops repeats. */
  public TypedOperation<Void> sort() {
    return sort(0);
  }

  /** As {@link #sort}, in descending order. */
  public TypedOperation<Void> sortDescending() {
    return sort(ListCode.DESCENDING);
  }

  private TypedOperation<Void> sort(int direction) {
    int repeats = target.flags().bit(WriteFlag.UNIQUE, ListCode.DROP_REPEATS);
    return target.change(ListCode.SORT, direction | repeats).giving(Void.class);
  }

  @Override
  public TypedOperation<Long> size() {
    return target.read(ListCode.SIZE).giving(Long.class);
  }

  @Override
  public TypedOperation<Void> clear() {
    return target.change(ListCode.CLEAR).giving(Void.class);
  }

  @Override
  public TypedOperation<Void> applyOrder() {
    return target.store(ListCode.SET_ORDER, target.order()).giving(Void.class);
  }

  private int policy() {
    return target.flags().policy();
  }
}
