package dev.ramjet.storage.format;

import static dev.ramjet.storage.support.NativeBuffer.BLOCK_BYTES;

/**
 * How a namespace's devices are cut into segments, and the sizes that follow from it.
 *
 * <pre>
 * device:  | superblock | superblock | claim | partition tables, at 64 KiB | dictionaries, at 256 KiB | segments, from 768 KiB
 * segment: | header | header | batch | batch | ... | free | summary | trailer |
 * extent:  | header | header | unused, to 4 KiB | part of one large body | unused 4 KiB |
 * </pre>
 *
 * An <em>address</em> counts bytes through all the segments of the namespace, device after device.
 */
public record Geometry(int segmentBytes) {
  /**
   * Within the first MiB, by which a device that has lost its superblocks is told from a blank one.
   */
  public static final int FIRST_SEGMENT_POSITION = 768 << 10;

  public static final int FIRST_BATCH_OFFSET = SegmentHeader.AREA_BYTES;
  public static final int RECORD_ALIGNMENT = 16;

  /** Never a record's address, since a segment starts with its header. */
  public static final long NO_ADDRESS = 0;

  public static final long MAX_ADDRESS = 1L << 48;

  private static final int SMALLEST_SEGMENT_BYTES = 256 << 10;
  private static final int LARGEST_SEGMENT_BYTES = 8 << 20;
  private static final int GROWING_SEGMENT_BYTES = 2 << 20;
  private static final int SEGMENTS_AIMED_AT = 2048;

  /** Picks segments small enough that the open and reserved ones are a small share of the whole. */
  public static Geometry forCapacity(long capacityBytes) {
    long bytes = Long.highestOneBit(capacityBytes / SEGMENTS_AIMED_AT);
    return new Geometry(Math.clamp(bytes, SMALLEST_SEGMENT_BYTES, LARGEST_SEGMENT_BYTES));
  }

  public static Geometry forGrowingFile() {
    return new Geometry(GROWING_SEGMENT_BYTES);
  }

  public int segmentsIn(long deviceBytes) {
    return Math.clamp((deviceBytes - FIRST_SEGMENT_POSITION) / segmentBytes, 0, Integer.MAX_VALUE);
  }

  /** Where a device's nth segment starts, which is also the size of a device with n segments. */
  public long positionOf(int segmentOnDevice) {
    return FIRST_SEGMENT_POSITION + (long) segmentOnDevice * segmentBytes;
  }

  public int segmentOf(long address) {
    return (int) (address >>> Integer.numberOfTrailingZeros(segmentBytes));
  }

  public int offsetOf(long address) {
    return (int) address & (segmentBytes - 1);
  }

  /** What a segment offers to records and their summary entries. */
  public int payloadBytes() {
    return segmentBytes - FIRST_BATCH_OFFSET - BatchHeader.BYTES - SegmentTrailer.BYTES;
  }

  /** The longest record in a segment. Two always fit, which bounds the space lost at its end. */
  public int maxInlineBytes() {
    return segmentBytes / 16 * 7 - BLOCK_BYTES;
  }

  public int extentPayloadBytes() {
    return segmentBytes - 2 * BLOCK_BYTES;
  }

  /** What a body takes in its record: all of it or, beside extents, their list and the rest. */
  public int inlineBytesFor(int bodyBytes) {
    int extents = extentsFor(bodyBytes);
    return extents == 0
        ? bodyBytes
        : ExtentList.bytesFor(extents) + Math.max(0, bodyBytes - extents * extentPayloadBytes());
  }

  /** How many whole segments a body needs beside its record, which keeps what is left over. */
  public int extentsFor(int bodyBytes) {
    if (StoredRecord.MAX_HEADER_BYTES + bodyBytes <= maxInlineBytes()) {
      return 0;
    }
    int whole = bodyBytes / extentPayloadBytes();
    int rest = bodyBytes % extentPayloadBytes();
    int inline = StoredRecord.MAX_HEADER_BYTES + ExtentList.bytesFor(whole) + rest;
    return whole > 0 && inline <= maxInlineBytes() ? whole : whole + 1;
  }
}
