package dev.ramjet.storage.log;

import dev.ramjet.storage.format.SegmentTrailer;

/** A segment as it was when it was found closed. */
public record ClosedSegment(Segment segment, SegmentTrailer trailer) {
  public boolean isStillThere() {
    return trailer.equals(segment.trailer());
  }
}
