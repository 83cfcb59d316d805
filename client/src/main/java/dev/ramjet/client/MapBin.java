package dev.ramjet.client;

import static java.util.Objects.requireNonNull;

import dev.ramjet.protocol.PackWriter;
import dev.ramjet.protocol.codes.Criterion;
import dev.ramjet.protocol.codes.MapCode;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Makes the operations on a map. It is immutable, so keep one in a constant. A write that adds
 * makes the map if it is missing.
 *
 * <pre>{@code
 * MapBin<String, Long> scores = MapBin.of("scores", String.class, Long.class);
 * client.run(key, scores.increment("ada", 10L));
 * Map<String, Long> best = client.run(key, scores.byRankRange(-3).entries()).orElseThrow();
 * }</pre>
 *
 * @param <K> the type of the keys, which are stored as integers, strings or bytes
 * @param <V> the type of the values: any that {@link Bins} can store, or {@code Object}
 */
public final class MapBin<K, V> extends CollectionBin<K, V> {

  MapBin(Target target, Class<K> keyType, Class<V> valueType) {
    super(target, keyType, valueType);
  }

  /** The map in a bin. */
  public static <K, V> MapBin<K, V> of(String bin, Class<K> keyType, Class<V> valueType) {
    return new MapBin<>(Target.ofBin(Family.MAP, bin), keyType, valueType);
  }

  /** The map that an expression computes. Its operations are for use inside expressions. */
  public static <K, V> MapBin<K, V> of(Exp<?> map, Class<K> keyType, Class<V> valueType) {
    return new MapBin<>(Target.of(Family.MAP, map), keyType, valueType);
  }

  /** A map that a write makes is read as a {@code SortedMap}. See {@link #applyOrder}. */
  public MapBin<K, V> ordered() {
    return on(target.withOrder(PackWriter.KEY_ORDERED));
  }

  /** As {@link #ordered}, and stock clients see the map as ordered by its values too. */
  public MapBin<K, V> orderedByKeyAndValue() {
    return on(target.withOrder(PackWriter.KEY_AND_VALUE_ORDERED));
  }

  /** Writes with these flags too: {@code CREATE_ONLY, UPDATE_ONLY, NO_FAIL, PARTIAL}. */
  public MapBin<K, V> with(WriteFlag... flags) {
    return on(target.with(flags));
  }

  private MapBin<K, V> on(Target changed) {
    return new MapBin<>(changed, keyType, valueType);
  }

  /** Sets a key's value, and gives the new size. */
  public TypedOperation<Long> put(K key, @Nullable V value) {
    return target
        .store(MapCode.PUT, key, value, target.order(), target.flags().policy())
        .giving(Long.class);
  }

  /** As {@link #put}, for each of some entries. */
  public TypedOperation<Long> putAll(Map<? extends K, ? extends V> entries) {
    return target
        .store(MapCode.PUT_ALL, entries, target.order(), target.flags().policy())
        .giving(Long.class);
  }

  /**
   * Adds an amount, which may be negative, to a key's number, which starts from zero, and gives the
   * sum.
   *
   * @throws IllegalArgumentException with {@code CREATE_ONLY} or {@code UPDATE_ONLY}, which a node
   *     would ignore here
   */
  public TypedOperation<V> increment(K key, V amount) {
    if (target.flags().has(WriteFlag.CREATE_ONLY) || target.flags().has(WriteFlag.UPDATE_ONLY)) {
      throw new IllegalArgumentException(
          "an increment cannot be create-only or update-only; give the call a filter instead");
    }
    return target.store(MapCode.INCREMENT, key, amount, target.order()).giving(valueType);
  }

  /** The entry of a key. */
  public Element<K, V> byKey(K key) {
    return one(Criterion.KEY, requireNonNull(key));
  }

  /** The entries of those of some keys that are there. */
  public Selection<K, V> byKeys(Collection<? extends K> keys) {
    return many(Criterion.KEY_LIST, keys);
  }

  /** The entries from one key up to, and without, another. Null leaves that end open. */
  public Selection<K, V> byKeyRange(@Nullable K from, @Nullable K below) {
    return between(Criterion.KEY_INTERVAL, from, below);
  }

  /** So many entries from an index on, where index 0 is that which a key has or would have. */
  public Selection<K, V> byIndexNear(K key, long index, long count) {
    return many(Criterion.INDEX_RANGE_FROM_KEY, key, index, count);
  }

  @Override
  public TypedOperation<Long> size() {
    return target.read(MapCode.SIZE).giving(Long.class);
  }

  @Override
  public TypedOperation<Void> clear() {
    return target.change(MapCode.CLEAR).giving(Void.class);
  }

  @Override
  public TypedOperation<Void> applyOrder() {
    return target.store(MapCode.SET_ORDER, target.order()).giving(Void.class);
  }
}
