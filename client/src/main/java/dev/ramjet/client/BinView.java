package dev.ramjet.client;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads bins by name. A value is decoded each time that it is asked for, so the caller may change
 * what it gets.
 *
 * <p>A typed getter throws a {@link RamjetException} if the bin is absent ({@link
 * ErrorCode#BIN_NOT_FOUND}) or holds another type ({@link ErrorCode#BIN_TYPE}).
 */
public sealed interface BinView permits Bins, StoredRecord {
  /**
   * A bin's value, or null if there is no such bin. It is a {@code Long} whatever its size, a
   * {@code Double}, a {@code Boolean}, a {@code String}, a {@code byte[]}, a {@code List} or a
   * {@code Map} of these, or an {@link OpaqueValue}.
   */
  @Nullable Object get(String bin);

  /** Every bin, in a new map. */
  Map<String, Object> toMap();

  /** A bin's value as any type that {@link Bins} can store. A number is never cut to fit. */
  default <T> T get(String bin, Class<T> type) {
    return find(bin, type)
        .orElseThrow(() ->
            new RamjetException(
                ErrorCode.BIN_NOT_FOUND,
                "there is no bin %s among %s"
                    .formatted(Checks.quote(bin), Values.show(toMap().keySet()))));
  }

  /** As {@link #get(String, Class)}, but empty if there is no such bin. */
  @SuppressWarnings("unchecked") // Class.cast would refuse a boxed value for a primitive type.
  default <T> Optional<T> find(String bin, Class<T> type) {
    Object value = get(bin);
    return value == null
        ? Optional.empty()
        : Optional.ofNullable((T) JavaTypes.fromStored(value, type, bin));
  }

  /** A bin that holds an integer. */
  default long getLong(String bin) {
    return get(bin, Long.class);
  }

  /** A bin that holds a double. */
  default double getDouble(String bin) {
    return get(bin, Double.class);
  }

  /** A bin that holds a boolean. */
  default boolean getBoolean(String bin) {
    return get(bin, Boolean.class);
  }

  /** A bin that holds a string. */
  default String getString(String bin) {
    return get(bin, String.class);
  }

  /** A bin that holds bytes. */
  default byte[] getBytes(String bin) {
    return get(bin, byte[].class);
  }

  /** A bin that holds a list, with each item converted to a type. */
  default <T> List<T> getList(String bin, Class<T> itemType) {
    return Conversion.toList(itemType).apply(get(bin, Object.class), bin);
  }

  /** A bin that holds a map, with each key and value converted to a type. */
  default <K, V> Map<K, V> getMap(String bin, Class<K> keyType, Class<V> valueType) {
    return Conversion.toMap(keyType, valueType).apply(get(bin, Object.class), bin);
  }

  /**
   * The bins as a Java record, each component from the bin of its name. An absent bin gives null,
   * and bins that the record has no component for are ignored.
   */
  default <R extends Record> R as(Class<R> type) {
    return type.cast(RecordShape.of(type).create(this::get, ""));
  }
}
