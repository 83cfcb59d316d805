package dev.ramjet.storage.format;

import dev.ramjet.storage.support.NativeBuffer;
import org.agrona.BitUtil;
import org.agrona.DirectBuffer;
import org.agrona.MutableDirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * One record in the log. A view: valid until the next wrap, or until the call it was passed to
 * returns.
 *
 * <pre>
 * 0          4             10           12
 * | checksum | update time | generation | label | body | zeroes, to a multiple of 16 bytes |
 * </pre>
 *
 * The body of a value is the caller's. That of a tombstone or truncation is its <em>horizon</em>:
 * the last segment use that can hold what it deletes.
 */
public final class StoredRecord {
  private static final int UPDATE_TIME = 4;
  private static final int GENERATION = 10;
  private static final int LABEL = 12;
  private static final int MIN_BYTES = LABEL + Label.FIXED_BYTES;

  public static final int MAX_HEADER_BYTES = LABEL + Label.MAX_BYTES;
  public static final int HORIZON_BYTES = Long.BYTES;

  private final UnsafeBuffer bytes = new UnsafeBuffer();
  private final UnsafeBuffer body = new UnsafeBuffer();
  private final Label label = new Label();

  public static int lengthOf(int setBytes, int bodyBytes) {
    return MIN_BYTES + setBytes + bodyBytes;
  }

  public static int padded(int recordBytes) {
    return BitUtil.align(recordBytes, Geometry.RECORD_ALIGNMENT);
  }

  /** Views the record at a memory address, of which at most {@code limit} bytes may be touched. */
  public StoredRecord wrap(long memoryAddress, int limit) {
    bytes.wrap(memoryAddress, limit);
    label.wrap(memoryAddress + LABEL, limit - LABEL);
    return this;
  }

  public StoredRecord wrap(NativeBuffer buffer, int offset) {
    return wrap(buffer.addressOffset() + offset, buffer.capacity() - offset);
  }

  /**
   * Views the record at {@code start}, and says whether it ends by {@code limit} and is the one
   * that was written at {@code segmentOffset} under this seal.
   */
  public boolean wrapIfIntact(
      NativeBuffer buffer, int start, int limit, long seal, int segmentOffset) {
    if (limit - start < MIN_BYTES) {
      return false;
    }
    int length = wrap(buffer, start).label.recordBytes();
    return label.setLength() <= Label.MAX_SET_BYTES
        && length >= LABEL + label.lengthBytes()
        && length <= limit - start
        && Checksums.matches(buffer, start, length, seal + segmentOffset);
  }

  /** Checksums the finished record, which this views inside {@code buffer}, and pads it. */
  public void finish(NativeBuffer buffer, long seal, int segmentOffset) {
    int start = (int) (bytes.addressOffset() - buffer.addressOffset());
    int length = label.recordBytes();
    Checksums.write(buffer, start, length, seal + segmentOffset);
    buffer.zero(start + length, padded(length) - length);
  }

  /** Writes the header of a new record. The caller then sets the stamp and fills the body. */
  public void start(RecordKind kind, Digest key, DirectBuffer set, int bodyBytes) {
    label.start(kind, key, set);
    label.setRecordBytes(lengthOf(set.capacity(), bodyBytes));
    setVersion(0, 0);
  }

  /** Writes the header of a record that stands for another, whose key, set and stamp it keeps. */
  public void startInPlaceOf(Label other, RecordKind kind, int bodyBytes) {
    bytes.putBytes(LABEL, other.bytes(), 0, other.lengthBytes());
    label.setKind(kind);
    label.setRecordBytes(lengthOf(other.setLength(), bodyBytes));
    setVersion(0, 0);
  }

  /** Writes the header that a packed record would have if it held its plain body. */
  public void startPlain(StoredRecord packed, int bodyBytes) {
    startInPlaceOf(packed.label, RecordKind.VALUE, bodyBytes);
    label.remove(Label.PACKED);
    setVersion(packed.generation(), packed.updatedAtMillis());
  }

  public void copyFrom(StoredRecord other) {
    bytes.putBytes(0, other.bytes, 0, other.label.recordBytes());
  }

  public long memoryAddress() {
    return bytes.addressOffset();
  }

  public Label label() {
    return label;
  }

  public int generation() {
    return bytes.getChar(GENERATION);
  }

  /** In milliseconds since 2010. */
  public long updatedAtMillis() {
    return Unsigned.get48(bytes, UPDATE_TIME);
  }

  public void setVersion(int generation, long updatedAtMillis) {
    bytes.putChar(GENERATION, (char) generation);
    Unsigned.put48(bytes, UPDATE_TIME, updatedAtMillis);
  }

  public MutableDirectBuffer body() {
    int headerBytes = LABEL + label.lengthBytes();
    body.wrap(bytes.addressOffset() + headerBytes, label.recordBytes() - headerBytes);
    return body;
  }

  public long horizon() {
    return body().getLong(0);
  }

  public void setHorizon(long use) {
    body().putLong(0, use);
  }
}
