package dev.ramjet.client;

import static java.util.Objects.requireNonNull;

import dev.ramjet.protocol.codes.Criterion;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What lists and maps share: the ways to select their entries. An <em>index</em> is a place in a
 * list or in the order of a map's keys, and a <em>rank</em> a place in the order of the values.
 * Both start at 0, and a negative one counts from the end.
 *
 * <p>Values ascend by type first: null, booleans, integers, strings, lists, maps, bytes, doubles.
 * Where keys or values have the type {@code Object}, an argument may also be an {@link Exp}; the
 * operation can then be used only inside an expression.
 *
 * @param <K> the type of a map's keys; {@code Void} for a list
 * @param <V> the type of the values
 */
public abstract sealed class CollectionBin<K, V> permits ListBin, MapBin {
  /** To select by: {@code List.of("a", WILDCARD)} equals every list that starts with "a". */
  public static final Object WILDCARD = Packed.Marker.WILDCARD;

  /** To select by: it is above every value. */
  public static final Object INFINITY = Packed.Marker.INFINITY;

  final Target target;
  final Class<K> keyType;
  final Class<V> valueType;

  CollectionBin(Target target, Class<K> keyType, Class<V> valueType) {
    this.target = target;
    this.keyType = requireNonNull(keyType);
    this.valueType = requireNonNull(valueType);
  }

  /** How many entries there are. */
  public abstract TypedOperation<Long> size();

  /** Removes every entry. An empty list or map stays, with its order. */
  public abstract TypedOperation<Void> clear();

  /** Gives what is stored the order that was chosen here, which is none unless one was. */
  public abstract TypedOperation<Void> applyOrder();

  /** The entry at an index. */
  public Element<K, V> byIndex(long index) {
    return one(Criterion.INDEX, index);
  }

  /** The entry at an index that is computed, for use inside an expression. */
  public Element<K, V> byIndex(LongExp index) {
    return one(Criterion.INDEX, index);
  }

  /** The entry of a rank: 0 has the lowest value, and -1 the highest. */
  public Element<K, V> byRank(long rank) {
    return one(Criterion.RANK, rank);
  }

  /** The entries from an index to the end. */
  public Selection<K, V> byIndexRange(long index) {
    return many(Criterion.INDEX_RANGE, index);
  }

  /** So many entries from an index on. */
  public Selection<K, V> byIndexRange(long index, long count) {
    return many(Criterion.INDEX_RANGE, index, count);
  }

  /** The entries from a rank up: -3 gives the three highest. */
  public Selection<K, V> byRankRange(long rank) {
    return many(Criterion.RANK_RANGE, rank);
  }

  /** So many entries from a rank up. */
  public Selection<K, V> byRankRange(long rank, long count) {
    return many(Criterion.RANK_RANGE, rank, count);
  }

  /** So many entries from a rank up, where rank 0 is that which a value has or would have. */
  public Selection<K, V> byRankNear(V value, long rank, long count) {
    return many(Criterion.RANK_RANGE_FROM_VALUE, value, rank, count);
  }

  /** The entries that have a value. */
  public Selection<K, V> byValue(@Nullable V value) {
    return many(Criterion.VALUE, value);
  }

  /** The entries that have any of some values. */
  public Selection<K, V> byValues(Collection<? extends V> values) {
    return many(Criterion.VALUE_LIST, values);
  }

  /** The entries from one value up to, and without, another. Null leaves that end open. */
  public Selection<K, V> byValueRange(@Nullable V from, @Nullable V below) {
    return between(Criterion.VALUE_INTERVAL, from, below);
  }

  /**
   * The first value that equals a list, which may hold a {@link #WILDCARD} unless the operation
   * adds.
   */
  public <I> ListBin<I> listEqualTo(List<?> value, Class<I> itemType) {
    return one(Criterion.VALUE, value).list(itemType);
  }

  /** The first value that equals a map. */
  public <A, B> MapBin<A, B> mapEqualTo(Map<A, B> value, Class<A> keyType, Class<B> valueType) {
    return one(Criterion.VALUE, value).map(keyType, valueType);
  }

  Selection<K, V> between(Criterion criterion, @Nullable Object from, @Nullable Object below) {
    return below == null ? many(criterion, from) : many(criterion, from, below);
  }

  Element<K, V> one(Criterion criterion, Object operand) {
    return new Element<>(Selector.of(target, criterion, operand), keyType, valueType);
  }

  Selection<K, V> many(Criterion criterion, @Nullable Object... operands) {
    return new Selection<>(Selector.of(target, criterion, operands), keyType, valueType);
  }
}
