package dev.ramjet.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.ramjet.protocol.Digest;
import dev.ramjet.protocol.Field;
import dev.ramjet.protocol.Partitions;
import dev.ramjet.protocol.ReplyView;
import dev.ramjet.protocol.ValueType;
import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Optional;

/**
 * Names one record: a namespace, a set, and the user's key, which is a string, a long or bytes. A
 * node knows the record by a digest of the last two, so {@code 7} and {@code "7"} are different
 * keys. The empty set name means no set.
 */
public final class Key {
  private final String namespace;
  private final String set;

  /** The set's name; then, if the user's key is known, its type and its bytes. */
  private final byte[] bytes;

  private final int setLength;
  private final Digest digest;

  /** Whether a write stores the user's key even if its options do not say so. */
  private final boolean isAlwaysStored;

  private Key(String namespace, String set, byte[] bytes, int setLength, Digest digest) {
    this(namespace, set, bytes, setLength, digest, false);
  }

  private Key(
      String namespace,
      String set,
      byte[] bytes,
      int setLength,
      Digest digest,
      boolean isAlwaysStored) {
    this.isAlwaysStored = isAlwaysStored;
    this.namespace = requireNonNull(namespace, "namespace");
    this.set = set;
    this.bytes = bytes;
    this.setLength = setLength;
    this.digest = digest;
  }

  /** The key of the record that a string names. */
  public static Key of(String namespace, String set, String userKey) {
    return hash(namespace, set, ValueType.STRING, Checks.utf8(userKey));
  }

  /** The key of the record that a number names. */
  public static Key of(String namespace, String set, long userKey) {
    byte[] number = ByteBuffer.allocate(Long.BYTES).putLong(userKey).array();
    return hash(namespace, set, ValueType.INTEGER, number);
  }

  /** The key of the record that some bytes name. */
  public static Key of(String namespace, String set, byte[] userKey) {
    return hash(namespace, set, ValueType.BLOB, userKey);
  }

  /**
   * The key of the record that has this {@linkplain #digest digest}. A write needs the record's own
   * set; a read or a delete may leave it empty.
   */
  public static Key ofDigest(String namespace, String set, byte[] digest) {
    if (digest.length != Digest.BYTES) {
      throw new IllegalArgumentException(
          "a digest is %d bytes, not %d".formatted(Digest.BYTES, digest.length));
    }
    byte[] setName = Checks.setName(set);
    return new Key(namespace, set, setName, setName.length, Digest.read(Ops.view(digest), 0));
  }

  /** The key of the record that these exact bytes name, whatever their type. */
  public static Key ofRaw(String namespace, String set, OpaqueValue userKey) {
    return hash(namespace, set, userKey.type(), userKey.bytes());
  }

  private static Key hash(String namespace, String set, int type, byte[] userKey) {
    byte[] setName = Checks.setName(set);
    byte[] bytes = join(setName, setName.length, type, userKey);
    return new Key(namespace, set, bytes, setName.length, Digest.of(bytes));
  }

  private static byte[] join(byte[] setName, int setLength, int type, byte[] userKey) {
    byte[] bytes = Arrays.copyOf(setName, setLength + 1 + userKey.length);
    bytes[setLength] = (byte) type;
    System.arraycopy(userKey, 0, bytes, setLength + 1, userKey.length);
    return bytes;
  }

  static Key ofScanned(String namespace, ReplyView record, Digest digest) {
    byte[] setName = record.copyField(Field.SET);
    byte[] userKey = record.copyField(Field.USER_KEY);
    byte[] bytes = Arrays.copyOf(setName, setName.length + userKey.length);
    System.arraycopy(userKey, 0, bytes, setName.length, userKey.length);
    return new Key(namespace, new String(setName, UTF_8), bytes, setName.length, digest);
  }

  /** The namespace that holds the record. */
  public String namespace() {
    return namespace;
  }

  /** The set that holds the record, or the empty string. */
  public String set() {
    return set;
  }

  /**
   * The {@code String}, {@code Long} or {@code byte[]} that names the record. A key from a scan has
   * one only if it was written {@linkplain WriteOptions#storingKey storing its key}, or with a key
   * of an {@link OrderedSet}.
   */
  public Optional<Object> userKey() {
    return hasUserKey()
        ? Optional.ofNullable(
            Values.read(
                bytes[setLength], Ops.view(bytes), setLength + 1, bytes.length - setLength - 1))
        : Optional.empty();
  }

  /** {@link #userKey} as it is stored. */
  public Optional<OpaqueValue> rawUserKey() {
    return hasUserKey()
        ? Optional.of(
            new OpaqueValue(
                Byte.toUnsignedInt(bytes[setLength]),
                Arrays.copyOfRange(bytes, setLength + 1, bytes.length)))
        : Optional.empty();
  }

  /**
   * The same record, with this as the user's key to store. The digest stays, as it does for a stock
   * client that computes its own.
   */
  public Key withRawUserKey(OpaqueValue userKey) {
    return new Key(
        namespace,
        set,
        join(bytes, setLength, userKey.type(), userKey.bytes()),
        setLength,
        digest,
        isAlwaysStored);
  }

  /** The key of the same record in another namespace. */
  public Key inNamespace(String other) {
    return new Key(other, set, bytes, setLength, digest, isAlwaysStored);
  }

  /** The 20 bytes by which nodes know the record. */
  public byte[] digest() {
    ByteBuf out = Ops.newBuffer(Digest.BYTES);
    Digest.write(out, digest.first(), digest.second(), digest.third());
    return out.array();
  }

  Digest parts() {
    return digest;
  }

  int partition() {
    return Partitions.of(digest.first());
  }

  Key alwaysStored() {
    return new Key(namespace, set, bytes, setLength, digest, true);
  }

  boolean isAlwaysStored() {
    return isAlwaysStored;
  }

  /** The type of the user's key, and then its bytes. */
  byte[] typedUserKey() {
    return Arrays.copyOfRange(bytes, setLength, bytes.length);
  }

  boolean hasUserKey() {
    return bytes.length > setLength;
  }

  int fieldCount(boolean withUserKey) {
    return withUserKey && hasUserKey() ? 4 : 3;
  }

  void writeFields(ByteBuf out, boolean withUserKey) {
    Field.write(out, Field.NAMESPACE, namespace.getBytes(UTF_8));
    Field.write(out, Field.SET, bytes, 0, setLength);
    Field.writeDigest(out, digest.first(), digest.second(), digest.third());
    if (withUserKey && hasUserKey()) {
      Field.write(out, Field.USER_KEY, bytes, setLength, bytes.length - setLength);
    }
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Key key && digest.equals(key.digest) && namespace.equals(key.namespace);
  }

  @Override
  public int hashCode() {
    return digest.third();
  }

  @Override
  public String toString() {
    String name =
        userKey().map(Values::show).orElseGet(() -> "#" + HexFormat.of().formatHex(digest()));
    return Checks.printable(namespace) + "/" + Checks.printable(set) + "/" + name;
  }
}
