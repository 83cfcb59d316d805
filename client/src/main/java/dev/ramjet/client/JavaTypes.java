package dev.ramjet.client;

import static java.util.Objects.requireNonNull;

import dev.ramjet.protocol.ValueType;
import java.lang.invoke.MethodType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Converts between the types that applications use and the few that are stored: long, double,
 * boolean, string, bytes, list and map.
 */
final class JavaTypes {
  private JavaTypes() {}

  /** Converts the value itself, and leaves what a collection holds to the caller. */
  static @Nullable Object toStored(@Nullable Object value) {
    if (value == null
        || value instanceof byte[]
        || value instanceof String
        || value instanceof Long
        || value instanceof Double
        || value instanceof Boolean
        || value instanceof OpaqueValue) {
      return value;
    } else if (value instanceof Integer || value instanceof Short || value instanceof Byte) {
      return ((Number) value).longValue();
    } else if (value instanceof Float number) {
      return number.doubleValue();
    } else if (value instanceof Collection || value instanceof Map) {
      return value;
    } else if (value instanceof Enum<?> constant) {
      return constant.name();
    } else if (value instanceof UUID) {
      return value.toString();
    } else if (value instanceof Instant instant) {
      return toEpochNanos(instant);
    } else if (value instanceof Record record) {
      return RecordShape.of(record.getClass()).toMap(record);
    }
    throw new IllegalArgumentException(
        "a "
            + value.getClass().getTypeName()
            + " cannot be stored; turn it into a number, a string, bytes, a list, a map or a record");
  }

  /** The {@link ValueType} that a type is stored as, if that is one that keys and indexes have. */
  static int keyTypeOf(Class<?> type) {
    if (List.of(Long.class, Integer.class, Short.class, Byte.class, Instant.class)
        .contains(boxed(type))) {
      return ValueType.INTEGER;
    } else if (type == String.class || type == UUID.class || type.isEnum()) {
      return ValueType.STRING;
    } else if (type == byte[].class) {
      return ValueType.BLOB;
    }
    throw new IllegalArgumentException(
        "the type must be one that is stored as an integer, a string or bytes, unlike "
            + type.getSimpleName());
  }

  private static long toEpochNanos(Instant instant) {
    try {
      return ChronoUnit.NANOS.between(Instant.EPOCH, instant);
    } catch (ArithmeticException e) {
      throw new IllegalArgumentException(
          "an Instant must lie between the years 1678 and 2261, unlike " + instant, e);
    }
  }

  /**
   * Converts a stored value, and all that it holds.
   *
   * @param bin where it was found, for an error
   */
  static @Nullable Object fromStored(@Nullable Object value, Type wanted, String bin) {
    Class<?> type = classOf(wanted);
    if (value == null && !type.isPrimitive()) {
      return null;
    }
    Object converted = value == null ? null : convert(value, wanted, boxed(type), bin);
    if (converted == null) {
      throw mismatch(bin, value, type.getSimpleName());
    }
    return converted;
  }

  private static RamjetException mismatch(String bin, @Nullable Object value, String wanted) {
    boolean scalar = value instanceof Number || value instanceof String;
    return new RamjetException(
        ErrorCode.BIN_TYPE,
        "bin %s holds %s%s, which cannot be read as %s"
            .formatted(
                Checks.quote(bin),
                Values.typeOf(value),
                scalar ? " (" + Values.show(value) + ")" : "",
                wanted));
  }

  /** Null if the value does not fit the type. */
  private static @Nullable Object convert(Object value, Type wanted, Class<?> type, String bin) {
    if (value instanceof List<?> list && (type == Set.class || isListType(type))) {
      Collection<@Nullable Object> items =
          type == Set.class ? new LinkedHashSet<>() : new ArrayList<>();
      list.forEach(item -> items.add(fromStored(item, argument(wanted, 0), bin)));
      return items;
    } else if (value instanceof Map<?, ?> map && (type == Map.class || type == SortedMap.class)) {
      return convertMap(
          map, argument(wanted, 0), argument(wanted, 1), type == SortedMap.class, bin);
    } else if (value instanceof Map<?, ?> map && type.isRecord()) {
      return RecordShape.of(type).create(map::get, bin + ".");
    } else if (type.isInstance(value)) {
      return value;
    } else if (value instanceof Long number) {
      return convertLong(number, type);
    } else if (value instanceof Double number && type == Float.class) {
      return number.equals((double) number.floatValue()) ? number.floatValue() : null;
    }
    return value instanceof String text ? convertString(text, type) : null;
  }

  private static boolean isListType(Class<?> type) {
    return type == List.class || type == Collection.class;
  }

  static Object convertMap(Map<?, ?> map, Type keyType, Type valueType, boolean sorts, String bin) {
    Map<Object, @Nullable Object> pairs = Packed.newMap(sorts || map instanceof SortedMap);
    map.forEach((key, item) ->
        pairs.put(requireNonNull(fromStored(key, keyType, bin)), fromStored(item, valueType, bin)));
    return pairs;
  }

  private static @Nullable Object convertLong(long number, Class<?> type) {
    if (type == Integer.class && number == (int) number) {
      return (int) number;
    } else if (type == Short.class && number == (short) number) {
      return (short) number;
    } else if (type == Byte.class && number == (byte) number) {
      return (byte) number;
    }
    return type == Instant.class ? Instant.EPOCH.plusNanos(number) : null;
  }

  private static @Nullable Object convertString(String text, Class<?> type) {
    if (type.isEnum()) {
      return Arrays.stream(type.getEnumConstants())
          .filter(constant -> ((Enum<?>) constant).name().equals(text))
          .findFirst()
          .orElse(null);
    }
    try {
      return type == UUID.class ? UUID.fromString(text) : null;
    } catch (IllegalArgumentException notOne) {
      return null;
    }
  }

  private static Type argument(Type type, int index) {
    return type instanceof ParameterizedType generic
        ? generic.getActualTypeArguments()[index]
        : Object.class;
  }

  private static Class<?> classOf(Type type) {
    if (type instanceof Class<?> plain) {
      return plain;
    } else if (type instanceof ParameterizedType generic) {
      return classOf(generic.getRawType());
    }
    return type instanceof WildcardType any ? classOf(any.getUpperBounds()[0]) : Object.class;
  }

  private static Class<?> boxed(Class<?> type) {
    return type.isPrimitive() ? MethodType.methodType(type).wrap().returnType() : type;
  }
}
