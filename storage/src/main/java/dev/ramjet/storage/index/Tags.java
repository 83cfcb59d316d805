package dev.ramjet.storage.index;

import dev.ramjet.storage.format.IndexEntry;
import java.util.Arrays;

/** A span of one partition's tags. A row of them covers all tags, in order. */
abstract class Tags {
  static final long END = 1L << IndexEntry.TAG_BITS;

  final long firstTag;
  long endTag;

  Tags(long firstTag, long endTag) {
    this.firstTag = firstTag;
    this.endTag = endTag;
  }

  /** Which of a row's first {@code count} spans holds the tag. */
  static int indexIn(Tags[] row, int count, long tag) {
    int low = 0;
    for (int high = count - 1; low < high; ) {
      int middle = (low + high + 1) >>> 1;
      if (row[middle].firstTag <= tag) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return low;
  }

  /**
   * Adds a span to a row of {@code count}, which takes its tags from the one that held them.
   * Returns the row, or a longer one if it was full.
   */
  static <T extends Tags> T[] insert(T[] row, int count, T upper) {
    int index = indexIn(row, count, upper.firstTag);
    row[index].endTag = upper.firstTag;
    T[] longer = count < row.length ? row : Arrays.copyOf(row, 2 * count);
    System.arraycopy(row, index + 1, longer, index + 2, count - index - 1);
    longer[index + 1] = upper;
    return longer;
  }
}
