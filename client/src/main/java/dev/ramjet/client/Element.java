package dev.ramjet.client;

import dev.ramjet.protocol.codes.ReportCode;
import java.util.Map;

/**
 * One entry of a list or a map, and what to learn of it. A key that is absent has no value, and the
 * index and rank -1. An index or a rank that is out of range fails with {@link
 * ErrorCode#NOT_APPLICABLE}.
 *
 * @param <K> the type of a map's keys; {@code Void} for a list
 * @param <V> the type of the values
 */
public final class Element<K, V> {
  final Selector selector;
  private final Class<K> keyType;
  final Class<V> valueType;

  Element(Selector selector, Class<K> keyType, Class<V> valueType) {
    this.selector = selector;
    this.keyType = keyType;
    this.valueType = valueType;
  }

  /** Its value. */
  public TypedOperation<V> value() {
    return selector.telling(ReportCode.VALUE).giving(valueType);
  }

  /** Its key in a map. */
  public TypedOperation<K> key() {
    return selector.telling(ReportCode.KEY).giving(keyType);
  }

  /** Its key and its value in a map, as a map of one entry or none. */
  public TypedOperation<Map<K, V>> entry() {
    return selector.telling(ReportCode.KEY_AND_VALUE).giving(Conversion.toMap(keyType, valueType));
  }

  /** Its place in a list, or in the order of a map's keys. */
  public TypedOperation<Long> index() {
    return selector.telling(ReportCode.INDEX).giving(Long.class);
  }

  /** Its index from the end, where the last is 0. */
  public TypedOperation<Long> reverseIndex() {
    return selector.telling(ReportCode.REVERSE_INDEX).giving(Long.class);
  }

  /** Its place in the order of the values, where the lowest is 0. */
  public TypedOperation<Long> rank() {
    return selector.telling(ReportCode.RANK).giving(Long.class);
  }

  /** Its rank from the top, where the highest is 0. */
  public TypedOperation<Long> reverseRank() {
    return selector.telling(ReportCode.REVERSE_RANK).giving(Long.class);
  }

  /** Whether it is there. */
  public TypedOperation<Boolean> exists() {
    return selector.telling(ReportCode.EXISTS).giving(Boolean.class);
  }

  /** Removes it, and tells whether it was there. */
  public TypedOperation<Boolean> remove() {
    return removing().exists();
  }

  /** The same entry, which the operation also removes: {@code byIndex(0).removing().value()}. */
  public Element<K, V> removing() {
    return new Element<>(selector.removing(), keyType, valueType);
  }

  /**
   * The list that is its value. A write that adds to that list first makes it, if a put of this key
   * or a set of this index would, with the orders and flags that were chosen on the way.
   */
  public <I> ListBin<I> list(Class<I> itemType) {
    return new ListBin<>(selector.descend(Family.LIST), itemType);
  }

  /** The map that is its value. It is made as a {@linkplain #list list} is. */
  public <A, B> MapBin<A, B> map(Class<A> keyType, Class<B> valueType) {
    return new MapBin<>(selector.descend(Family.MAP), keyType, valueType);
  }
}
