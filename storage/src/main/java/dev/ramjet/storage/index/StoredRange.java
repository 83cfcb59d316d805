package dev.ramjet.storage.index;

import dev.ramjet.storage.format.IndexEntry;
import java.util.Arrays;
import org.agrona.collections.IntArrayList;
import org.agrona.collections.IntHashSet;
import org.jspecify.annotations.Nullable;

/**
 * Where the entries of one span of a partition's tags lie in an index file: a row of pages, and the
 * first tag in each, its <em>fence</em>. The pages at its ends may hold its neighbours' too.
 */
final class StoredRange extends Tags {
  /** The object, its array's header and slack, and its place in the row. */
  static final int HEAP_BYTES = 100;

  private static final long[] NO_FENCES = {};

  long fileId;
  int firstPage;
  int pageCount;

  /** Changes when its entries do, which makes every {@link Slice} of it stale. */
  int version;

  /** None of its entries that RAM does not hide expires before this. */
  long earliestExpirySeconds = IndexEntry.NEVER;

  /** Sets that have been truncated, whose entries for these tags have yet to leave the index. */
  @Nullable IntArrayList owedTruncations;

  private long[] fences = NO_FENCES;
  private @Nullable IntHashSet truncatedSets;

  StoredRange(long firstTag, long endTag) {
    super(firstTag, endTag);
  }

  void clear() {
    version++;
    pageCount = 0;
    truncatedSets = null;
    earliestExpirySeconds = IndexEntry.NEVER;
  }

  void addPage(long file, int page, long fence) {
    fileId = file;
    firstPage = page - pageCount;
    if (pageCount == fences.length) {
      fences = Arrays.copyOf(fences, pageCount + 4);
    }
    fences[pageCount++] = fence;
  }

  /** Takes over what a range has from this one's first tag on. They may then share a page. */
  void takeUpperPartOf(StoredRange lower) {
    int pagesBelow = lower.pagesBelow(firstTag);
    for (int page = Math.max(0, pagesBelow - 1); page < lower.pageCount; page++) {
      addPage(lower.fileId, lower.firstPage + page, lower.fence(page));
    }
    lower.pageCount = pagesBelow;
    lower.version++;
    earliestExpirySeconds = lower.earliestExpirySeconds;
    if (lower.truncatedSets != null) {
      lower.truncatedSets.forEachInt(this::hide);
    }
    if (lower.owedTruncations != null) {
      lower.owedTruncations.forEachInt(this::owe);
    }
  }

  long fence(int page) {
    return fences[page];
  }

  /** How many of its pages start below the tag. */
  int pagesBelow(long tag) {
    int count = 0;
    while (count < pageCount && fences[count] < tag) {
      count++;
    }
    return count;
  }

  void owe(int setId) {
    owedTruncations =
        owedTruncations == null ? new IntArrayList(1, Integer.MIN_VALUE) : owedTruncations;
    owedTruncations.addInt(setId);
  }

  /** Makes the file seem to have nothing of one set or, given {@link ShardSets#NONE}, of any. */
  void hide(int setId) {
    if (setId == ShardSets.NONE) {
      clear();
    } else if (pageCount > 0) {
      version++;
      truncatedSets = truncatedSets == null ? new IntHashSet() : truncatedSets;
      truncatedSets.add(setId);
    }
  }

  boolean hides(long key) {
    return truncatedSets != null && truncatedSets.contains(IndexEntry.setId(key));
  }
}
