package dev.ramjet.storage.index;

import dev.ramjet.storage.format.IndexEntry;
import java.util.Arrays;
import java.util.function.Consumer;

/**
 * One partition's index entries in tag order, as a row of ranges in RAM laid over a row of ranges
 * in an index file. Whatever RAM has for a tag, even a hole, hides all that the file has for it. A
 * RAM index is the case in which the file has nothing.
 *
 * <p>A range that outgrows its bound is split, so no change or merge moves more than that.
 */
final class Run {
  static final int MAX_RANGE_PAGES = 32;

  private Range[] ranges;
  private StoredRange[] stored = {new StoredRange(0, Tags.END)};

  private int rangeCount = 1;
  private int storedCount = 1;

  /** No entry expires before this. */
  private long earliestExpirySeconds = IndexEntry.NEVER;

  /** How many of its entries are of records. The index keeps count. */
  long records;

  /** How many of its stored ranges owe a truncation. The index keeps count. */
  int owingRanges;

  Run(PagePool pool) {
    ranges = new Range[] {new Range(pool, 0, Tags.END)};
  }

  Range rangeOf(long tag) {
    return ranges[Tags.indexIn(ranges, rangeCount, tag)];
  }

  StoredRange storedRangeOf(long tag) {
    return stored[Tags.indexIn(stored, storedCount, tag)];
  }

  /** Cuts the stored range that holds this tag in two, and returns the upper. */
  StoredRange splitStoredAt(long tag) {
    StoredRange upper = new StoredRange(tag, storedRangeOf(tag).endTag);
    stored = Tags.insert(stored, storedCount++, upper);
    return upper;
  }

  /**
   * Cuts the stored range that holds this tag down until RAM has about so many slots for it at the
   * most, and returns it. A RAM index, or a partition that is being filled, may have millions.
   */
  StoredRange narrowAround(long tag, long mostSlots) {
    StoredRange range = storedRangeOf(tag);
    long endTag = endOfSlots(range, mostSlots);
    if (endTag <= tag) {
      range = cut(range, Math.max(endTag, rangeOf(tag).firstTag));
      endTag = endOfSlots(range, mostSlots);
    }
    if (endTag < range.endTag) {
      cut(range, endTag);
    }
    return range;
  }

  /** The first end of a range in RAM by which a span has so many slots, or the span's own. */
  private long endOfSlots(Tags span, long slots) {
    long tag = span.firstTag;
    for (long seen = 0; seen < slots && tag < span.endTag; tag = rangeOf(tag).endTag) {
      seen += Math.max(1, rangeOf(tag).slots());
    }
    return Math.min(tag, span.endTag);
  }

  private StoredRange cut(StoredRange range, long tag) {
    StoredRange upper = splitStoredAt(tag);
    upper.takeUpperPartOf(range);
    owingRanges += upper.owedTruncations == null ? 0 : 1;
    return upper;
  }

  /** The first tag of the next stored range with something expired, or {@link Tags#END}. */
  long nextExpiredInFile(long fromTag, long nowSeconds) {
    for (int i = fromTag < Tags.END ? Tags.indexIn(stored, storedCount, fromTag) : storedCount;
        i < storedCount;
        i++) {
      if (stored[i].earliestExpirySeconds <= nowSeconds) {
        return stored[i].firstTag;
      }
      noteExpiry(stored[i].earliestExpirySeconds);
    }
    return Tags.END;
  }

  void insert(long key, long place) {
    Range range = rangeOf(IndexEntry.tag(key));
    range.insert(key, place);
    Range upper =
        range.pageCount() > MAX_RANGE_PAGES && !range.hasAdditions() ? range.split() : null;
    if (upper != null) {
      ranges = Tags.insert(ranges, rangeCount++, upper);
    }
  }

  /** Forgets what RAM has for a span of tags. */
  void forget(long fromTag, long endTag) {
    for (long tag = fromTag; tag < endTag; tag = rangeOf(tag).endTag) {
      rangeOf(tag)
          .dropIf((key, place) -> IndexEntry.tag(key) >= fromTag && IndexEntry.tag(key) < endTag);
    }
    joinEmptyRanges(Tags.indexIn(ranges, rangeCount, fromTag), endTag);
  }

  /** Keys that came in tag order would otherwise leave a range behind for every few hundred. */
  private void joinEmptyRanges(int first, long endTag) {
    int kept = first + 1;
    int next = kept;
    for (; next < rangeCount && ranges[next].endTag <= endTag; next++) {
      if (ranges[kept - 1].slots() == 0 && ranges[next].slots() == 0) {
        ranges[kept - 1].endTag = ranges[next].endTag;
      } else {
        ranges[kept++] = ranges[next];
      }
    }
    if (kept < next) {
      System.arraycopy(ranges, next, ranges, kept, rangeCount - next);
      int count = rangeCount - (next - kept);
      Arrays.fill(ranges, count, rangeCount, null);
      rangeCount = count;
    }
  }

  int storedRangeCount() {
    return storedCount;
  }

  /** Makes holes of the entries in RAM that the filter picks, in a span of tags. */
  void punchIf(Tags span, EntryFilter filter, Consumer<Range> then) {
    for (long tag = span.firstTag; tag < span.endTag; tag = rangeOf(tag).endTag) {
      rangeOf(tag)
          .punchIf((key, place) ->
              IndexEntry.tag(key) >= span.firstTag
                  && IndexEntry.tag(key) < span.endTag
                  && filter.test(key, place));
      then.accept(rangeOf(tag));
    }
  }

  /** Makes every stored range owe a truncation, and returns how many owed none before. */
  int owe(int setId) {
    int before = owingRanges;
    for (int i = 0; i < storedCount; i++) {
      stored[i].owe(setId);
    }
    owingRanges = storedCount;
    return owingRanges - before;
  }

  long earliestExpirySeconds() {
    return earliestExpirySeconds;
  }

  void noteExpiry(long seconds) {
    earliestExpirySeconds = Math.min(earliestExpirySeconds, seconds);
  }

  void forgetExpiries() {
    earliestExpirySeconds = IndexEntry.NEVER;
  }
}
