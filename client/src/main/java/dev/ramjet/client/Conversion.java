package dev.ramjet.client;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns an operation's result into the type that its caller named. */
interface Conversion<T> {
  /** The label names the result in an error. */
  T apply(Object result, String label);

  @SuppressWarnings("unchecked") // Class.cast would refuse a boxed value for a primitive type.
  static <T> Conversion<T> to(Class<T> type) {
    return (result, label) -> (T) requireNonNull(JavaTypes.fromStored(result, type, label));
  }

  @SuppressWarnings("unchecked")
  static <T> Conversion<List<T>> toList(Class<T> itemType) {
    return (result, label) -> {
      List<@Nullable Object> items = to(List.class).apply(result, label);
      items.replaceAll(item -> JavaTypes.fromStored(item, itemType, label));
      return (List<T>) items;
    };
  }

  @SuppressWarnings("unchecked")
  static <K, V> Conversion<Map<K, V>> toMap(Class<K> keyType, Class<V> valueType) {
    return (result, label) ->
        (Map<K, V>)
            JavaTypes.convertMap(
                to(Map.class).apply(result, label), keyType, valueType, false, label);
  }
}
