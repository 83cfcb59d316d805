package dev.ramjet.storage.index;

import dev.ramjet.storage.format.IndexEntry;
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
