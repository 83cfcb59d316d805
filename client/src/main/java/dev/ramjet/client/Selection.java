package dev.ramjet.client;

import dev.ramjet.protocol.codes.ReportCode;
import java.util.List;
import java.util.Map;

/**
 * Any number of entries of a list or a map, and what to learn of them. A range is cut to fit.
 *
 * @param <K> the type of a map's keys; {@code Void} for a list
 * @param <V> the type of the values
 */
public final class Selection<K, V> {
  private final Selector selector;
  private final Class<K> keyType;
  private final Class<V> valueType;

  Selection(Selector selector, Class<K> keyType, Class<V> valueType) {
    this.selector = selector;
    this.keyType = keyType;
    this.valueType = valueType;
  }

  /** Their values. */
  public TypedOperation<List<V>> values() {
    return selector.telling(ReportCode.VALUE).giving(Conversion.toList(valueType));
  }

  /** Their keys in a map. */
  public TypedOperation<List<K>> keys() {
    return selector.telling(ReportCode.KEY).giving(Conversion.toList(keyType));
  }

  /** Their keys and values in a map, in the order of their selection, such as by rank. */
  public TypedOperation<Map<K, V>> entries() {
    return selector.telling(ReportCode.KEY_AND_VALUE).giving(Conversion.toMap(keyType, valueType));
  }

  /** Their keys and values in a map, as a {@code SortedMap}. */
  public TypedOperation<Map<K, V>> sortedEntries() {
    return selector.telling(ReportCode.ORDERED_MAP).giving(Conversion.toMap(keyType, valueType));
  }

  /** Each one's {@link Element#index}. */
  public TypedOperation<List<Long>> indexes() {
    return positions(ReportCode.INDEX);
  }

  /** Each one's {@link Element#reverseIndex}. */
  public TypedOperation<List<Long>> reverseIndexes() {
    return positions(ReportCode.REVERSE_INDEX);
  }

  /** Each one's {@link Element#rank}. */
  public TypedOperation<List<Long>> ranks() {
    return positions(ReportCode.RANK);
  }

  /** Each one's {@link Element#reverseRank}. */
  public TypedOperation<List<Long>> reverseRanks() {
    return positions(ReportCode.REVERSE_RANK);
  }

  private TypedOperation<List<Long>> positions(int what) {
    return selector.telling(what).giving(Conversion.toList(Long.class));
  }

  /** How many they are. */
  public TypedOperation<Long> count() {
    return selector.telling(ReportCode.COUNT).giving(Long.class);
  }

  /** Whether there is any. */
  public TypedOperation<Boolean> exists() {
    return selector.telling(ReportCode.EXISTS).giving(Boolean.class);
  }

  /** Removes them, and tells how many they were. */
  public TypedOperation<Long> remove() {
    return removing().count();
  }

  /** The same entries, which the operation also removes. */
  public Selection<K, V> removing() {
    return new Selection<>(selector.removing(), keyType, valueType);
  }

  /** All the other entries: {@code byIndexRange(-10).others().remove()} keeps the last ten. */
  public Selection<K, V> others() {
    return new Selection<>(selector.inverted(), keyType, valueType);
  }
}
