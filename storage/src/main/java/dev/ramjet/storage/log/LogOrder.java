package dev.ramjet.storage.log;

import static dev.ramjet.storage.support.Invariant.invariant;
import static java.util.Objects.requireNonNull;

import dev.ramjet.storage.format.SegmentTrailer;
import dev.ramjet.storage.format.Stamp;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The log's segments in order of use, under the pool's lock. A large device has millions, so they
 * are kept in groups, which cost a few bytes a segment and let a search pass over old writes.
 */
final class LogOrder {
  private static final int GROUP_SEGMENTS = 256;

  /** Some neighbours in the order. Its stamps may be later than any that it still holds. */
  static final class Group {
    final List<Segment> segments = new ArrayList<>();
    private Stamp newest = Stamp.NONE;
    private Stamp newestBesideDeletes = Stamp.NONE;

    boolean mayHoldAfter(Stamp after, boolean besideDeletes) {
      return (besideDeletes ? newestBesideDeletes : newest).isAfter(after);
    }

    private void absorb(Group next) {
      segments.addAll(next.segments);
      newest = Stamp.later(newest, next.newest);
      newestBesideDeletes = Stamp.later(newestBesideDeletes, next.newestBesideDeletes);
    }
  }

  /** By a use that is no later than any of the group's own. None is empty. */
  private final NavigableMap<Long, Group> groups = new TreeMap<>();

  void addLast(Segment segment) {
    Group last = groups.isEmpty() ? null : groups.lastEntry().getValue();
    invariant(last == null || last.segments.getLast().use() <= segment.use(), "uses go backwards");
    if (last == null || last.segments.size() >= GROUP_SEGMENTS) {
      last = new Group();
      groups.put(segment.use(), last);
    }
    last.segments.add(segment);
  }

  void onClosed(SegmentTrailer trailer) {
    Group group = requireNonNull(groups.floorEntry(trailer.header().use())).getValue();
    group.newest = Stamp.later(group.newest, trailer.newest());
    if (trailer.deleteBytes() > 0) {
      group.newestBesideDeletes = Stamp.later(group.newestBesideDeletes, trailer.newest());
    }
  }

  /** Does nothing for a segment that is not in the log. */
  void remove(Segment segment) {
    Map.Entry<Long, Group> entry = groups.floorEntry(segment.use());
    if (entry == null || !entry.getValue().segments.remove(segment)) {
      return;
    }
    Group group = entry.getValue();
    Map.Entry<Long, Group> before = groups.lowerEntry(entry.getKey());
    if (group.segments.isEmpty()) {
      groups.remove(entry.getKey());
    } else if (before != null
        && before.getValue().segments.size() + group.segments.size() <= GROUP_SEGMENTS) {
      before.getValue().absorb(group);
      groups.remove(entry.getKey());
    }
  }

  @Nullable Segment oldestBesides(@Nullable Segment left) {
    for (Group group : groups.values()) {
      for (Segment segment : group.segments) {
        if (segment != left) {
          return segment;
        }
      }
    }
    return null;
  }

  @Nullable Segment find(long use) {
    Map.Entry<Long, Group> entry = groups.floorEntry(use);
    return entry == null
        ? null
        : entry.getValue().segments.stream().filter(s -> s.use() == use).findAny().orElse(null);
  }

  /** The groups that may have this use or a later one, in order. */
  Collection<Group> from(long use) {
    Long first = groups.floorKey(use);
    return (first == null ? groups : groups.tailMap(first, true)).values();
  }
}
