package dev.ramjet.client;

import static java.util.Objects.requireNonNull;

import dev.ramjet.protocol.ValueType;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A set whose records can be scanned in the order of their keys, or a range of it. It is immutable.
 * The set is declared ordered once, by creating an {@linkplain Index.Draft#onStoredKey index}.
 *
 * <pre>{@code
 * OrderedSet<String> events = OrderedSet.of("test", "events", String.class);
 * client.put(events.key("2027-01-07T12:00"), Bins.of("kind", "login"));
 * List<StoredRecord> page = client.scan(events.from("2027-01").below("2027-02"), 100);
 * }</pre>
 *
 * <p>A record is in the order only if its key is stored with it. So take every key from {@link
 * #key}: any write with one of those stores it, whatever its options.
 *
 * @param <K> the type of the keys: one that is stored as an integer, a string or bytes, or {@code
 *     Object}. Integers come first, then strings by their UTF-8, then bytes.
 */
public final class OrderedSet<K> {
  private static final byte[] OPEN = {};

  final String namespace;
  final String set;

  // Each end is a type and its bytes.
  final byte[] from;
  final boolean includesFrom;
  final byte[] below;

  private OrderedSet(
      String namespace, String set, byte[] from, boolean includesFrom, byte[] below) {
    this.namespace = namespace;
    this.set = set;
    this.from = from;
    this.includesFrom = includesFrom;
    this.below = below;
  }

  /** The whole of a set. */
  public static <K> OrderedSet<K> of(String namespace, String set, Class<K> keyType) {
    if (Checks.setName(set).length == 0) {
      throw new IllegalArgumentException("only a set can be ordered, and not a whole namespace");
    } else if (keyType != Object.class) {
      JavaTypes.keyTypeOf(keyType);
    }
    return new OrderedSet<>(requireNonNull(namespace, "namespace"), set, OPEN, true, OPEN);
  }

  /** The key of a record in the set, which every write stores. */
  public Key key(K userKey) {
    return Key.ofRaw(namespace, set, rawKey(userKey)).alwaysStored();
  }

  /** The range with this as its first key. */
  public OrderedSet<K> from(K userKey) {
    return new OrderedSet<>(namespace, set, endOf(rawKey(userKey)), true, below);
  }

  /** The range that starts just after this key. */
  public OrderedSet<K> after(K userKey) {
    return new OrderedSet<>(namespace, set, endOf(rawKey(userKey)), false, below);
  }

  /** The range that starts just after a record that a scan returned: the next page. */
  public OrderedSet<K> afterRecord(StoredRecord last) {
    OpaqueValue userKey =
        last.key()
            .rawUserKey()
            .orElseThrow(() -> new IllegalArgumentException(last.key() + " has no user's key"));
    return new OrderedSet<>(namespace, set, endOf(userKey), false, below);
  }

  /** The range that ends just before this key. */
  public OrderedSet<K> below(K userKey) {
    return new OrderedSet<>(namespace, set, from, includesFrom, endOf(rawKey(userKey)));
  }

  /** The range with this as its last key. */
  public OrderedSet<K> to(K userKey) {
    return new OrderedSet<>(
        namespace, set, from, includesFrom, endOf(successorOf(rawKey(userKey))));
  }

  private static OpaqueValue successorOf(OpaqueValue key) {
    byte[] bytes = key.bytes();
    if (key.type() != ValueType.INTEGER) {
      return new OpaqueValue(key.type(), Arrays.copyOf(bytes, bytes.length + 1));
    }
    long number = ByteBuffer.wrap(bytes).getLong();
    // Doubles, which some stock clients take as keys, follow the integers.
    return number == Long.MAX_VALUE
        ? Values.toRaw(Double.NEGATIVE_INFINITY)
        : Values.toRaw(number + 1);
  }

  private static OpaqueValue rawKey(@Nullable Object userKey) {
    OpaqueValue raw = Values.toRaw(userKey);
    boolean isInteger = raw.type() == ValueType.INTEGER && raw.bytes().length == Long.BYTES;
    if (!isInteger && raw.type() != ValueType.STRING && raw.type() != ValueType.BLOB) {
      throw new IllegalArgumentException(
          "a key is an integer, a string or bytes, unlike " + Values.show(userKey));
    }
    return raw;
  }

  private static byte[] endOf(OpaqueValue userKey) {
    byte[] bytes = userKey.bytes();
    return ByteBuffer.allocate(1 + bytes.length).put((byte) userKey.type()).put(bytes).array();
  }

  @Override
  public String toString() {
    return Checks.printable(namespace) + "/" + Checks.printable(set);
  }
}
