package dev.ramjet.storage.format;

import dev.ramjet.storage.support.NativeBuffer;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * All that the index needs to know of a record. It stands in the record and again in the summary of
 * its segment, so that a restart reads no bodies. A view: valid until the next wrap.
 *
 * <pre>
 * 0        20       23           24       28      32         40         46            48       49
 * | digest | length | kind,flags | expiry | epoch | sequence | replaces | incarnation | length | set
 * </pre>
 *
 * The epoch and the sequence are its <em>stamp</em>, which orders the writes of a partition.
 */
@SuppressWarnings("EnumOrdinal")
public final class Label {
  public static final int MAX_SET_BYTES = 63;
  public static final int NEVER_EXPIRES = 0;

  /** Most of the body lies in extents, which an {@link ExtentList} names. */
  public static final int SPANS = 0x04;

  /** An older version might outlive this one, so on expiry it must act as a tombstone. */
  public static final int SHADOWS = 0x08;

  /** The cleaner wrote it, so its place in the log says nothing of its age. */
  public static final int COPY = 0x10;

  /** A truncation of every set. */
  public static final int ALL_SETS = 0x20;

  /** A truncation that begins an incarnation, and so ends every record of an earlier one. */
  public static final int DROP = 0x40;

  /** The whole body is a {@link PackedBody}. */
  public static final int PACKED = 0x80;

  static final int FIXED_BYTES = 49;
  public static final int MAX_BYTES = FIXED_BYTES + MAX_SET_BYTES;

  private static final int KIND_MASK = 0x03;
  private static final int RECORD_LENGTH = 20;
  private static final int FLAGS = 23;
  private static final int EXPIRY = 24;
  private static final int EPOCH = 28;
  private static final int SEQUENCE = 32;
  private static final int REPLACES = 40;
  private static final int INCARNATION = 46;
  private static final int SET_LENGTH = 48;

  private final UnsafeBuffer bytes = new UnsafeBuffer();
  private final UnsafeBuffer set = new UnsafeBuffer();
  private final Digest digest = new Digest();

  /** Views the label at a memory address, of which at most {@code limit} bytes may be touched. */
  public Label wrap(long memoryAddress, int limit) {
    bytes.wrap(memoryAddress, limit);
    return this;
  }

  public Label wrap(NativeBuffer buffer, int offset) {
    return wrap(buffer.addressOffset() + offset, buffer.capacity() - offset);
  }

  /** Writes the label of a first version that never expires; the other setters refine it. */
  void start(RecordKind kind, Digest key, DirectBuffer setName) {
    key.writeTo(bytes, 0);
    bytes.putByte(FLAGS, (byte) kind.ordinal());
    bytes.putInt(EXPIRY, NEVER_EXPIRES);
    setReplaces(Geometry.NO_ADDRESS);
    bytes.putByte(SET_LENGTH, (byte) setName.capacity());
    bytes.putBytes(FIXED_BYTES, setName, 0, setName.capacity());
  }

  public int lengthBytes() {
    return FIXED_BYTES + setLength();
  }

  int setLength() {
    return bytes.getByte(SET_LENGTH) & 0xff;
  }

  /** A view of its own bytes. */
  public DirectBuffer bytes() {
    return bytes;
  }

  public Digest digest() {
    return digest.readFrom(bytes, 0);
  }

  /** The set's name; empty for a record in no set. */
  public DirectBuffer set() {
    set.wrap(bytes.addressOffset() + FIXED_BYTES, setLength());
    return set;
  }

  /** Every record is in the set that has no name. */
  public boolean isIn(byte[] setName) {
    boolean same = setName.length == setLength();
    for (int i = 0; same && i < setName.length; i++) {
      same = setName[i] == bytes.getByte(FIXED_BYTES + i);
    }
    return same || setName.length == 0;
  }

  /** The length of the whole record, before padding. */
  public int recordBytes() {
    return Unsigned.get24(bytes, RECORD_LENGTH);
  }

  void setRecordBytes(int length) {
    Unsigned.put24(bytes, RECORD_LENGTH, length);
  }

  public RecordKind kind() {
    return RecordKind.of(bytes.getByte(FLAGS) & KIND_MASK);
  }

  /** Changes the kind, for a body that does not span extents. Only a value can be packed. */
  void setKind(RecordKind kind) {
    remove(KIND_MASK | SPANS | (kind == RecordKind.VALUE ? 0 : PACKED));
    add(kind.ordinal());
  }

  void remove(int flags) {
    bytes.putByte(FLAGS, (byte) (bytes.getByte(FLAGS) & ~flags));
  }

  public boolean has(int flag) {
    return (bytes.getByte(FLAGS) & flag) != 0;
  }

  public void add(int flag) {
    bytes.putByte(FLAGS, (byte) (bytes.getByte(FLAGS) | flag));
  }

  /** In seconds since 2010, or {@link #NEVER_EXPIRES}. */
  public long expiresAtSeconds() {
    return Integer.toUnsignedLong(bytes.getInt(EXPIRY));
  }

  public void setExpiresAtSeconds(long seconds) {
    bytes.putInt(EXPIRY, (int) seconds);
  }

  public boolean isExpiredAt(long nowSeconds) {
    long expiry = expiresAtSeconds();
    return expiry != NEVER_EXPIRES && expiry <= nowSeconds;
  }

  public void setStamp(int incarnation, int epoch, long sequence) {
    bytes.putChar(INCARNATION, (char) incarnation);
    bytes.putInt(EPOCH, epoch);
    bytes.putLong(SEQUENCE, sequence);
  }

  /** Which copy of its partition on this store it belongs to. */
  public int incarnation() {
    return bytes.getChar(INCARNATION);
  }

  public int epoch() {
    return bytes.getInt(EPOCH);
  }

  public long sequence() {
    return bytes.getLong(SEQUENCE);
  }

  public Stamp stamp() {
    return Stamp.read(bytes, EPOCH);
  }

  public int compareStampTo(int epoch, long sequence) {
    return Stamp.compare(epoch(), sequence(), epoch, sequence);
  }

  public int compareStamps(Label other) {
    return compareStampTo(other.epoch(), other.sequence());
  }

  public boolean isAfter(Stamp stamp) {
    return compareStampTo(stamp.epoch(), stamp.sequence()) > 0;
  }

  /** The address of the key's last version in an earlier batch, or {@link Geometry#NO_ADDRESS}. */
  public long replaces() {
    return Unsigned.get48(bytes, REPLACES);
  }

  public void setReplaces(long address) {
    Unsigned.put48(bytes, REPLACES, address);
  }
}
