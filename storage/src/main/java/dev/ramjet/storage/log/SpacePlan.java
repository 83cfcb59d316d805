package dev.ramjet.storage.log;

import dev.ramjet.storage.format.Geometry;
import dev.ramjet.storage.format.IndexEntry;
import dev.ramjet.storage.format.StoredRecord;
import dev.ramjet.storage.format.Summary;

/**
 * How much of a namespace's space is kept back, and for whom. Counts are in segments.
 *
 * <p>The last free segments are the cleaner's, since it must copy before it can free. Deletes come
 * next, with one for each shard, so that a full device can be emptied. Other writes wait above
 * those.
 */
public record SpacePlan(Geometry geometry, int shardCount) {
  /** Beyond this share the cleaner would copy more than six bytes for each one it frees. */
  private static final double FULL_SHARE = 0.92;

  private static final double CLEANABLE_SHARE = 0.94;

  /** The free segments that a writer must leave. */
  int floor(Purpose purpose) {
    return switch (purpose) {
      case COPY -> 0;
      case DELETE -> shardCount + 1;
      case WRITE -> 2 * shardCount + 1;
    };
  }

  /** The free segments without which the cleaners cannot be sure to finish. */
  public int cleanersReserve() {
    return floor(Purpose.DELETE);
  }

  /** Cleaning starts below this many free segments: late, as garbage only grows by waiting. */
  int lowWater(long segments) {
    return floor(Purpose.WRITE) + 1 + (int) Math.min(segments / 512 * shardCount, 32 + shardCount);
  }

  private int keptBack(long segments) {
    return lowWater(segments) + 2 * shardCount;
  }

  public int fewestSegments() {
    return 2 * keptBack(0);
  }

  /** How many live bytes make this many segments full. */
  long fullBytes(long segments) {
    return (long)
        (Math.max(0, segments - keptBack(segments)) * FULL_SHARE * geometry.payloadBytes());
  }

  /** Whether the cleaner can work at all with so many live bytes in so many segments. */
  public boolean canClean(long liveBytes, long segments) {
    return liveBytes <= fullBytes(segments) / FULL_SHARE * CLEANABLE_SHARE;
  }

  /** How large a device keeps so many live bytes in a share of the space that records may use. */
  public long deviceBytesFor(double liveBytes, double share) {
    long segments = (long) Math.ceil(liveBytes / share / geometry.payloadBytes());
    return Geometry.FIRST_SEGMENT_POSITION
        + Math.max(fewestSegments(), segments + keptBack(segments)) * geometry.segmentBytes();
  }

  /** The space that a record would be counted as taking, with its extents. */
  public long bytesFor(int setBytes, int bodyBytes) {
    int recordBytes = StoredRecord.lengthOf(setBytes, geometry.inlineBytesFor(bodyBytes));
    return bytesFor(setBytes, recordBytes, geometry.extentsFor(bodyBytes));
  }

  long bytesFor(int setBytes, int recordBytes, int extents) {
    return charge(IndexEntry.key(0, 0, recordBytes, 0), setBytes)
        + (long) extents * geometry.payloadBytes();
  }

  /** The space that an index entry's record is counted as taking in its segment. */
  int charge(long entryKey, int setBytes) {
    int bytes = IndexEntry.sizeBound(entryKey) + Summary.entryBytes(setBytes);
    int payload = geometry.payloadBytes();
    // A large record also takes its share of the gap that such records leave at a segment's end.
    return bytes < payload / 32 ? bytes : payload / (payload / bytes);
  }
}
