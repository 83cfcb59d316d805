package dev.ramjet.storage.recovery;

import dev.ramjet.storage.format.Digest;
import dev.ramjet.storage.format.Geometry;
import dev.ramjet.storage.format.IndexEntry;
import dev.ramjet.storage.format.Label;
import dev.ramjet.storage.format.RecordKind;
import dev.ramjet.storage.index.Entries;
import dev.ramjet.storage.index.IndexShape;
import dev.ramjet.storage.index.ShardSets;
import dev.ramjet.storage.log.SegmentPool;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.agrona.BitUtil;
import org.agrona.DirectBuffer;
import org.agrona.collections.LongArrayList;
import org.agrona.collections.LongHashSet;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * What the log's tail does to one piece of a partition, worked out from its labels, in any order,
 * without reading a record. A rebuild is the same with the whole log as the tail.
 *
 * <ol>
 *   <li>Whatever a tail record names as replaced leaves the checkpoint. Each key that changed has
 *       such a record, since no part of the tail has been erased.
 *   <li>Of each key's tail records the one with the highest stamp is current, unless it is a
 *       tombstone, has expired, or is older than a truncation of its set.
 * </ol>
 */
final class PartitionTail {
  private final SegmentPool pool;
  private final IndexShape shape;
  private final boolean followsCheckpoint;
  private final Label label = new Label();
  private final Label other = new Label();
  private final LongArrayList items = new LongArrayList();
  private final LongHashSet replaced = new LongHashSet(16, 0.2f);
  private final Map<DirectBuffer, Long> truncatedSets = new HashMap<>();
  private final Set<DirectBuffer> newlyTruncatedSets = new HashSet<>();
  private long truncatedAll;
  private boolean newlyTruncatedAll;
  private long[] newest = new long[0];
  private int slots;
  private long spans;

  PartitionTail(SegmentPool pool, IndexShape shape, boolean followsCheckpoint) {
    this.pool = pool;
    this.shape = shape;
    this.followsCheckpoint = followsCheckpoint;
  }

  /**
   * Takes the first items of two lists: of the piece's labels, and of its partition's truncations.
   */
  void read(Pieces.Piece piece, long firstLabel, long firstTruncation, int incarnation) {
    spans = piece.spans();
    items.clear();
    replaced.clear();
    truncatedSets.clear();
    newlyTruncatedSets.clear();
    truncatedAll = LabelLists.END;
    newlyTruncatedAll = false;
    addAll(firstLabel);
    addAll(firstTruncation);
    slots = BitUtil.findNextPositivePowerOfTwo(2 * items.size() + 1);
    if (slots > newest.length) {
      newest = new long[slots];
    }
    Arrays.fill(newest, 0, slots, LabelLists.END);
    for (int i = 0; i < items.size(); i++) {
      note(items.getLong(i), incarnation);
    }
  }

  private void addAll(long first) {
    for (long item = first; item != LabelLists.END; item = LabelLists.next(item)) {
      items.addLong(item);
    }
  }

  private void note(long item, int incarnation) {
    LabelLists.label(item, label);
    if (label.has(Label.DROP) || label.incarnation() != incarnation) {
      newlyTruncatedAll |= label.has(Label.DROP) && !label.has(Label.COPY);
      return;
    }
    if (label.kind() == RecordKind.TRUNCATION) {
      noteTruncation(item);
      return;
    }
    Digest key = label.digest();
    if (followsCheckpoint && label.replaces() != Geometry.NO_ADDRESS) {
      replaced.add(label.replaces());
    }
    // The top bits within the piece, so that the slots are in about the order of their tags.
    int slot = (int) Math.unsignedMultiplyHigh(key.mixed() * spans, slots);
    while (newest[slot] != LabelLists.END
        && !LabelLists.label(newest[slot], other).digest().sameAs(key)) {
      slot = (slot + 1) & (slots - 1);
    }
    newest[slot] = later(newest[slot], item);
  }

  private void noteTruncation(long item) {
    boolean isNew = !label.has(Label.COPY);
    if (label.has(Label.ALL_SETS)) {
      newlyTruncatedAll |= isNew;
      truncatedAll = later(truncatedAll, item);
    } else {
      DirectBuffer set = new UnsafeBuffer(label.set());
      if (isNew) {
        newlyTruncatedSets.add(set);
      }
      truncatedSets.merge(set, item, this::later);
    }
  }

  /** Among equal stamps the last copy wins, since the cleaner is emptying the others' segments. */
  private long later(long known, long item) {
    if (known == LabelLists.END) {
      return item;
    }
    int order = LabelLists.label(item, label).compareStamps(LabelLists.label(known, other));
    if (order == 0) {
      order = Boolean.compare(label.has(Label.COPY), other.has(Label.COPY));
    }
    if (order == 0) {
      order = Long.compare(useOf(item), useOf(known));
    }
    return order > 0 ? item : known;
  }

  private long useOf(long item) {
    return pool.segmentAt(LabelLists.address(item)).use();
  }

  boolean replaces(long address) {
    return replaced.contains(address);
  }

  /** A truncation in the tail, unless the cleaner copied it there, follows the whole checkpoint. */
  boolean truncatesCheckpoint(DirectBuffer set) {
    return newlyTruncatedAll || newlyTruncatedSets.contains(set);
  }

  /** Adds an entry for each current record of the tail, in tag order, counted into {@code sets}. */
  void addCurrent(ShardSets sets, long nowSeconds, Entries into) {
    for (int slot = 0; slot < slots; slot++) {
      long item = newest[slot];
      if (item != LabelLists.END && isCurrent(LabelLists.label(item, label), nowSeconds)) {
        into.addInOrder(
            IndexEntry.key(shape.tagOf(label.digest()), sets.add(label.set()), label),
            IndexEntry.place(LabelLists.address(item), label.expiresAtSeconds(), nowSeconds));
      }
    }
  }

  private boolean isCurrent(Label version, long nowSeconds) {
    return version.kind() != RecordKind.TOMBSTONE
        && !version.isExpiredAt(nowSeconds)
        && !isOlder(version, truncatedAll)
        && (truncatedSets.isEmpty()
            || !isOlder(version, truncatedSets.getOrDefault(version.set(), LabelLists.END)));
  }

  private boolean isOlder(Label version, long mark) {
    return mark != LabelLists.END && version.compareStamps(LabelLists.label(mark, other)) < 0;
  }
}
