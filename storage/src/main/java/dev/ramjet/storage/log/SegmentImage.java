package dev.ramjet.storage.log;

import static java.util.Objects.requireNonNull;

import dev.ramjet.storage.device.BadBlocks;
import dev.ramjet.storage.device.DiskQueue;
import dev.ramjet.storage.format.Geometry;
import dev.ramjet.storage.format.SegmentTrailer;
import dev.ramjet.storage.format.SegmentWalk;
import dev.ramjet.storage.format.Summary;
import dev.ramjet.storage.support.NativeBuffer;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/** A whole segment's bytes in memory, with the list of its records. */
public final class SegmentImage implements AutoCloseable {
  /** Small enough that clients' reads are not stuck behind it in the device. */
  private static final int CHUNK_BYTES = 512 << 10;

  private final NativeBuffer bytes;
  private final DiskQueue disk;
  private @Nullable Summary summary;
  private boolean hidesRecords;

  public SegmentImage(Geometry geometry, DiskQueue disk) {
    this.disk = disk;
    bytes = new NativeBuffer(geometry.segmentBytes());
  }

  public void load(Segment segment, DiskQueue.Completion done) {
    closeSummary();
    loadFrom(0, segment, done);
  }

  private void loadFrom(int offset, Segment segment, DiskQueue.Completion done) {
    int length = Math.min(CHUNK_BYTES, bytes.capacity());
    BadBlocks.readAround(
        disk,
        segment.device(),
        segment.position() + offset,
        bytes,
        offset,
        length,
        failure -> {
          if (failure == null && offset + length < bytes.capacity()) {
            loadFrom(offset + length, segment, done);
            return;
          }
          if (failure == null) {
            list(segment);
          }
          done.onComplete(failure);
        });
  }

  private void list(Segment segment) {
    SegmentTrailer trailer = segment.trailer();
    summary = trailer == null ? null : Summary.read(bytes, bytes.capacity(), trailer);
    hidesRecords = false;
    if (summary == null) {
      long sealed = trailer == null ? SegmentWalk.ALL_SEALED : trailer.sealedThroughBatch();
      SegmentWalk walk = new SegmentWalk(bytes, segment.seal(), sealed);
      summary = walk.summary();
      hidesRecords = trailer == null ? walk.hidesRecords() : walk.hidesRecordsOf(trailer);
    }
  }

  public NativeBuffer bytes() {
    return bytes;
  }

  public Summary summary() {
    return requireNonNull(summary);
  }

  /** Whether damage has left the summary incomplete. */
  public boolean hidesRecords() {
    return hidesRecords;
  }

  private void closeSummary() {
    CloseHelper.close(summary);
    summary = null;
  }

  @Override
  public void close() {
    closeSummary();
    bytes.close();
  }
}
