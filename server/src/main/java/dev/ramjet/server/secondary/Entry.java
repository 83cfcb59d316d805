package dev.ramjet.server.secondary;

import dev.ramjet.protocol.KeyRange;
import dev.ramjet.storage.format.Digest;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * One entry of an index, as bytes that sort unsigned. Big-endian.
 *
 * <pre>
 * of a damaged record:  | 0 | digest:20 |
 * of a value:           | 1 | number:8 | digest:20 | the record's next lower number:8? |
 * of a key:             | 2 | key, each 00 as 00 ff | 00 00 | digest:20 |
 * </pre>
 *
 * <p>Numbers have their sign bit flipped. A digest ends with the bytes that give its partition, so
 * that the partitions of one value interleave. The next lower number lets a range query take a
 * record at its lowest match, and pass over its other entries without reading it.
 */
public final class Entry {
  private static final byte DAMAGED = 0;
  private static final byte VALUE = 1;
  private static final byte KEY = 2;
  private static final int VALUE_DIGEST = 1 + Long.BYTES;
  private static final int VALUE_BYTES = VALUE_DIGEST + Digest.BYTES;
  private static final int LINKED_BYTES = VALUE_BYTES + Long.BYTES;

  static final byte[] BEFORE_DAMAGED = {DAMAGED};
  static final byte[] AFTER_DAMAGED = {VALUE};

  private Entry() {}

  static byte[] ofDamaged(Digest key) {
    return put(ByteBuffer.allocate(1 + Digest.BYTES).put(DAMAGED), key).array();
  }

  static byte[] ofValue(long number, Digest key) {
    return put(begin(VALUE_BYTES, number), key).array();
  }

  static byte[] ofValue(long number, Digest key, long nextLower) {
    return put(begin(LINKED_BYTES, number), key).putLong(nextLower).array();
  }

  static byte[] ofKey(byte[] userKey, Digest key) {
    byte[] escaped = beforeKey(userKey);
    ByteBuffer entry = ByteBuffer.allocate(escaped.length + Short.BYTES + Digest.BYTES);
    return put(entry.put(escaped).putShort((short) 0), key).array();
  }

  private static ByteBuffer begin(int length, long number) {
    return ByteBuffer.allocate(length).put(VALUE).putLong(number ^ Long.MIN_VALUE);
  }

  private static ByteBuffer put(ByteBuffer entry, Digest key) {
    return entry.putInt(key.third()).putLong(key.second()).putLong(key.first());
  }

  // Bounds

  public static byte[] beforeValue(long number) {
    return begin(VALUE_DIGEST, number).array();
  }

  public static byte[] afterValue(long number) {
    return afterAllThatStartWith(beforeValue(number));
  }

  public static byte[] afterValue(long number, Digest key) {
    return afterAllThatStartWith(ofValue(number, key));
  }

  /** Up to which all entries are of the same value and record as one, whatever numbers follow. */
  public static byte[] afterItsRecord(byte[] entry) {
    return isOfValue(entry) ? afterValue(number(entry), digest(entry)) : entry;
  }

  private static byte[] afterAllThatStartWith(byte[] start) {
    byte[] bound = Arrays.copyOf(start, LINKED_BYTES + 1);
    Arrays.fill(bound, start.length, bound.length, (byte) -1);
    return bound;
  }

  /** Given no bytes, before every key. */
  public static byte[] beforeKey(byte[] userKey) {
    ByteBuffer escaped = ByteBuffer.allocate(1 + 2 * userKey.length).put(KEY);
    for (byte each : userKey.length == 0 ? userKey : KeyRange.sortable(userKey)) {
      escaped.put(each);
      if (each == 0) {
        escaped.put((byte) -1);
      }
    }
    return Arrays.copyOf(escaped.array(), escaped.position());
  }

  /** Given no bytes, after every key. */
  public static byte[] afterKey(byte[] userKey) {
    if (userKey.length == 0) {
      return new byte[] {KEY + 1};
    }
    byte[] escaped = beforeKey(userKey);
    return ByteBuffer.allocate(escaped.length + Short.BYTES)
        .put(escaped)
        .putShort((short) 1)
        .array();
  }

  // Parts

  public static boolean isOfValue(byte[] entry) {
    return entry[0] == VALUE;
  }

  public static boolean isOfDamaged(byte[] entry) {
    return entry[0] == DAMAGED;
  }

  public static long number(byte[] entry) {
    return ByteBuffer.wrap(entry).getLong(1) ^ Long.MIN_VALUE;
  }

  /** Whether its record has a lower number that is at least this. */
  public static boolean followsAnother(byte[] entry, long lowest) {
    return isOfValue(entry)
        && entry.length == LINKED_BYTES
        && ByteBuffer.wrap(entry).getLong(VALUE_BYTES) >= lowest;
  }

  public static Digest digest(byte[] entry) {
    int at = isOfValue(entry) ? VALUE_DIGEST : entry.length - Digest.BYTES;
    ByteBuffer bytes = ByteBuffer.wrap(entry);
    return new Digest().set(bytes.getLong(at + 12), bytes.getLong(at + 4), bytes.getInt(at));
  }
}
