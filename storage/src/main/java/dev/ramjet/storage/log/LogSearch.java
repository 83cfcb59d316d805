package dev.ramjet.storage.log;

import static java.util.Objects.requireNonNull;

import dev.ramjet.storage.format.SegmentTrailer;
import dev.ramjet.storage.format.Stamp;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/**
 * Picks the closed segments that may hold one shard's writes after a stamp.
 *
 * @param deletesOnly whether to pass over those with no tombstone or truncation
 */
public record LogSearch(int shard, int shardCount, Stamp after, boolean deletesOnly) {
  /** See {@link SegmentPool#findFrom}. Returns {@code noMore} if it picks none. */
  long findFrom(LogOrder order, long fromUse, long noMore, Collection<ClosedSegment> found) {
    for (LogOrder.Group group : order.from(fromUse)) {
      long endUse = group.segments.getLast().use() + 1;
      if (endUse > fromUse && group.mayHoldAfter(after, deletesOnly)) {
        group.segments.stream()
            .filter(segment -> segment.use() >= fromUse)
            .forEach(segment -> addIfPicked(segment, found));
        return endUse;
      }
    }
    return noMore;
  }

  void addIfPicked(@Nullable Segment segment, Collection<ClosedSegment> found) {
    SegmentTrailer trailer = segment == null ? null : segment.trailer();
    if (trailer != null
        && (trailer.header().shard() == shard || trailer.header().shardCount() != shardCount)
        && trailer.newest().isAfter(after)
        && (!deletesOnly || trailer.deleteBytes() > 0)) {
      found.add(new ClosedSegment(requireNonNull(segment), trailer));
    }
  }
}
