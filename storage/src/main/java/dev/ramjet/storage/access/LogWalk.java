package dev.ramjet.storage.access;

import dev.ramjet.storage.device.DiskQueue;
import dev.ramjet.storage.format.Label;
import dev.ramjet.storage.format.SegmentTrailer;
import dev.ramjet.storage.format.Stamp;
import dev.ramjet.storage.format.Summary;
import dev.ramjet.storage.log.ClosedSegment;
import dev.ramjet.storage.log.LogSearch;
import dev.ramjet.storage.log.Segment;
import dev.ramjet.storage.log.SegmentImage;
import dev.ramjet.storage.log.SegmentPool;
import dev.ramjet.storage.log.ShardLog;
import dev.ramjet.storage.support.NativeBuffer;
import java.util.ArrayDeque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Shows the labels of one shard's writes after a stamp, in no order, from the summaries of the
 * segments that have any. It sees every record that is current or a delete from its start to its
 * end, and may see some twice.
 *
 * <p>It holds no segment back from the cleaner. What the cleaner moves goes to a segment that is
 * open, or closes later. So the walk goes on until it has seen every closed segment, and then takes
 * the open ones in the same step.
 */
public final class LogWalk implements AutoCloseable {
  /** Where a walk is. */
  public enum Step {
    AT_LABEL,
    /** The shard is polled when it can go on. */
    WAITING,
    ENDED,
    /** Damage hides some labels. */
    FAILED
  }

  /** A segment during one of its uses. */
  record Source(Segment segment, long use) {}

  /**
   * What a walk has left to see: the segments from one use on, and those before it that were open.
   */
  public record Position(long fromUse, List<Long> openUses) {
    public static final Position START = new Position(0, List.of());
  }

  private record Listing(Source source, Summary summary) {}

  private final ShardLog log;
  private final DiskQueue disk;
  private final LogSearch search;
  private final ArrayDeque<ClosedSegment> unread = new ArrayDeque<>();
  private final ArrayDeque<Listing> listings = new ArrayDeque<>();

  private Position position;

  /** What comes after {@link #unread}. */
  private Position unfetched;

  private boolean reading;
  private boolean hasOpenSegments;
  private boolean failed;
  private boolean closed;

  /**
   * @param deletesOnly whether segments with no tombstone or truncation may be passed over
   */
  public LogWalk(ShardLog log, DiskQueue disk, Stamp after, boolean deletesOnly, Position start) {
    this.log = log;
    this.disk = disk;
    search = new LogSearch(log.shard(), log.partitionStep(), after, deletesOnly);
    unfetched = position = start;
  }

  public Step advance() {
    while (!failed) {
      if (!listings.isEmpty()) {
        if (!listings.getFirst().summary().next()) {
          listings.removeFirst().summary().close();
        } else if (isWanted(label())) {
          return Step.AT_LABEL;
        }
      } else if (hasOpenSegments) {
        return Step.ENDED;
      } else if (reading || !fetchMore()) {
        return Step.WAITING;
      }
    }
    return Step.FAILED;
  }

  /** Valid until the next {@link #advance}. */
  public Label label() {
    return listings.getFirst().summary().label();
  }

  /** The segment that the label is in. */
  Source source() {
    return listings.getFirst().source();
  }

  /** Where in that segment its record starts. */
  int offset() {
    return listings.getFirst().summary().offset();
  }

  /**
   * What the records of that segment take in the ledger while all are current; -1 if it is open.
   */
  long fullBytes() {
    if (hasOpenSegments) {
      return -1;
    }
    long bytes = 0;
    try (Summary all = listings.getFirst().summary().copy()) {
      while (all.next()) {
        Label label = all.label();
        bytes +=
            label.kind().deletes()
                ? 0
                : log.ledger().bytesFor(label.set().capacity(), label.recordBytes(), 0);
      }
    }
    return bytes;
  }

  /** A walk that starts there sees the present label and all that this one has yet to. */
  Position position() {
    return position;
  }

  private boolean isWanted(Label label) {
    int partition = log.index().shape().partitionOf(label.digest());
    return label.isAfter(search.after())
        && ShardLog.ownerOf(partition, log.partitionStep()) == log.shard()
        && !log.marks().isOfDroppedCopy(label);
  }

  /** Returns false if it must wait. */
  private boolean fetchMore() {
    if (unread.isEmpty()) {
      findUnread();
    }
    if (!unread.isEmpty()) {
      readSummary(unread.remove());
      return false;
    }
    hasOpenSegments =
        log.writer()
            .copyOpenSummaries((segment, summary) ->
                listings.add(new Listing(new Source(segment, segment.use()), summary)));
    return hasOpenSegments;
  }

  /** Takes a few at a time, as a large device has millions. */
  private void findUnread() {
    SegmentPool pool = log.pool();
    long fromUse = unfetched.fromUse();
    for (long use : unfetched.openUses()) {
      if (use < fromUse) {
        pool.findAt(use, search, unread);
      }
    }
    while (unread.isEmpty() && fromUse <= pool.lastUse()) {
      fromUse = pool.findFrom(fromUse, search, unread);
    }
    unfetched = new Position(fromUse, pool.openUses(log.shard()));
  }

  private void readSummary(ClosedSegment next) {
    Segment segment = next.segment();
    long use = next.trailer().header().use();

    position = use > position.fromUse() ? new Position(use, unfetched.openUses()) : position;
    int length = SegmentTrailer.footerBytes(next.trailer().summaryBytes());
    NativeBuffer footer = new NativeBuffer(length);
    reading = true;
    log.reader().holdStop(1);
    disk.read(
        segment.device(),
        segment.position() + log.pool().geometry().segmentBytes() - length,
        footer,
        0,
        length,
        failure -> {
          Summary summary = failure == null ? Summary.read(footer, length, next.trailer()) : null;
          footer.close();
          if (summary == null && next.isStillThere()) {
            readWhole(next);
          } else {
            onRead(next, summary);
          }
        });
  }

  /** The summary is damaged, or is being erased. */
  private void readWhole(ClosedSegment next) {
    SegmentImage image = new SegmentImage(log.pool().geometry(), disk);
    image.load(
        next.segment(),
        failure -> {
          try (image) {
            boolean counts = next.isStillThere();
            failed = counts && (failure != null || image.hidesRecords());
            onRead(next, counts && !failed ? image.summary().copy() : null);
          }
        });
  }

  private void onRead(ClosedSegment from, @Nullable Summary summary) {
    reading = false;
    log.reader().holdStop(-1);
    if (summary != null) {
      listings.add(new Listing(new Source(from.segment(), from.trailer().header().use()), summary));
    }
    if (closed) {
      close();
    }
  }

  @Override
  public void close() {
    closed = true;
    listings.forEach(listing -> listing.summary().close());
    listings.clear();
  }
}
