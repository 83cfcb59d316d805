package dev.ramjet.storage.index;

import dev.ramjet.storage.format.IndexEntry;
import java.util.Arrays;
import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;

/**
 * The entries of one span of a partition's tags: a dense sorted array that is cut into pages, and
 * one sorted page of recent additions.
 *
 * <p>Inserting into the array directly would need slack in every page, a third of the memory in a
 * B-tree. Here only the page of additions has slack; when it fills, it is merged in. A changed
 * entry is overwritten where it lies, and a removed one leaves a hole, which keeps its tag.
 *
 * <p>A <em>slot</em> is the memory address of an entry, valid until the next change.
 */
final class Range extends Tags {
  static final long NO_SLOT = 0;

  static final long HOLE = 0;
  private static final int PLACE = Long.BYTES;
  private static final long[] NO_PAGES = {};

  private final PagePool pool;
  private final int pageShift;
  private final int pageEntries;

  /** For each page its first tag and its address, side by side so that one cache line has both. */
  private long[] pages = NO_PAGES;

  private int pageCount;
  private int length;
  private int holes;
  private long additions = NO_SLOT;
  private int additionCount;

  Range(PagePool pool, long firstTag, long endTag) {
    super(firstTag, endTag);
    this.pool = pool;
    pageEntries = pool.entriesPerPage();
    pageShift = Integer.numberOfTrailingZeros(pageEntries);
  }

  static long keyAt(long slot) {
    return UnsafeApi.getLong(slot);
  }

  static long placeAt(long slot) {
    return UnsafeApi.getLong(slot + PLACE);
  }

  static void put(long slot, long key, long place) {
    UnsafeApi.putLong(slot, key);
    UnsafeApi.putLong(slot + PLACE, place);
  }

  private static long tagAt(long slot) {
    return IndexEntry.tag(keyAt(slot));
  }

  private static void move(long from, long to) {
    put(to, keyAt(from), placeAt(from));
  }

  int pageCount() {
    return pageCount;
  }

  /** Entries and holes. */
  int slots() {
    return length + additionCount;
  }

  int size() {
    return slots() - holes;
  }

  /** Whether it has an entry or a hole with this tag. */
  boolean has(long tag) {
    int inArray = firstInArray(tag);
    int added = firstAddition(tag);
    return (inArray < length && tagAt(slot(inArray)) == tag)
        || (added < additionCount && tagAt(addition(added)) == tag);
  }

  /** Adds the entries with this tag to {@code found}, and returns the same as {@link #has}. */
  boolean find(long tag, Entries found) {
    boolean has = false;
    for (int i = firstInArray(tag); i < length && tagAt(slot(i)) == tag; i++) {
      has = true;
      addUnlessHole(slot(i), found);
    }
    for (int i = firstAddition(tag); i < additionCount && tagAt(addition(i)) == tag; i++) {
      has = true;
      addUnlessHole(addition(i), found);
    }
    return has;
  }

  long slotOf(long tag, long address) {
    for (int i = firstInArray(tag); i < length && tagAt(slot(i)) == tag; i++) {
      if (IndexEntry.address(placeAt(slot(i))) == address) {
        return slot(i);
      }
    }
    for (int i = firstAddition(tag); i < additionCount && tagAt(addition(i)) == tag; i++) {
      if (IndexEntry.address(placeAt(addition(i))) == address) {
        return addition(i);
      }
    }
    return NO_SLOT;
  }

  /**
   * Adds the entries and holes of a span to {@code found}, in tag order, until it has {@code most}
   * and the tag changes. Returns the tag to go on from.
   */
  long collect(long fromTag, long toTag, int most, Entries found) {
    int inArray = firstInArray(fromTag);
    int added = firstAddition(fromTag);
    long lastTag = -1;
    while (inArray < length || added < additionCount) {
      boolean arrayFirst =
          added == additionCount
              || (inArray < length && tagAt(slot(inArray)) <= tagAt(addition(added)));
      long slot = arrayFirst ? slot(inArray++) : addition(added++);
      if (tagAt(slot) >= toTag || (found.count() >= most && tagAt(slot) != lastTag)) {
        return Math.min(tagAt(slot), toTag);
      }
      lastTag = tagAt(slot);
      found.add(keyAt(slot), placeAt(slot));
    }
    return Math.min(endTag, toTag);
  }

  /** Puts an entry into a hole with its tag, if there is one. */
  boolean fillHole(long key, long place) {
    long slot = holes == 0 ? NO_SLOT : slotOf(IndexEntry.tag(key), IndexEntry.address(HOLE));
    if (slot != NO_SLOT) {
      put(slot, key, place);
      holes--;
    }
    return slot != NO_SLOT;
  }

  void insert(long key, long place) {
    long tag = IndexEntry.tag(key);
    if (additions == NO_SLOT) {
      additions = pool.take();
    }
    boolean last = additionCount == 0 || tagAt(addition(additionCount - 1)) <= tag;
    int at = last ? additionCount : firstAddition(tag);
    if (!last) {
      long bytes = (long) (additionCount - at) * IndexEntry.BYTES;
      UnsafeApi.copyMemory(addition(at), addition(at + 1), bytes);
    }
    put(addition(at), key, place);
    pool.countSlots(1);
    if (++additionCount == pageEntries) {
      mergeAdditions();
    }
  }

  void punch(long slot) {
    put(slot, keyAt(slot), HOLE);
    holes++;
  }

  /** Makes holes of the entries that the filter picks. */
  void punchIf(EntryFilter filter) {
    for (int i = 0; i < slots(); i++) {
      long slot = i < length ? slot(i) : addition(i - length);
      if (placeAt(slot) != HOLE && filter.test(keyAt(slot), placeAt(slot))) {
        punch(slot);
      }
    }
  }

  void closeHolesIfMany() {
    if (holes > slots() / 16) {
      dropIf((key, place) -> place == HOLE);
    }
  }

  /** Closes up the entries and holes that the filter picks. */
  void dropIf(EntryFilter filter) {
    int before = slots();
    holes = 0;
    int kept = 0;
    for (int i = 0; i < length; i++) {
      kept += keepUnless(filter, slot(i), slot(kept));
    }
    resize(kept);
    refence(0);
    kept = 0;
    for (int i = 0; i < additionCount; i++) {
      kept += keepUnless(filter, addition(i), addition(kept));
    }
    additionCount = kept;
    releaseIdleAdditions();
    pool.countSlots(slots() - before);
  }

  private int keepUnless(EntryFilter filter, long slot, long newSlot) {
    if (filter.test(keyAt(slot), placeAt(slot))) {
      return 0;
    }
    holes += placeAt(slot) == HOLE ? 1 : 0;
    move(slot, newSlot);
    return 1;
  }

  /** Moves the upper half to a new range, unless all entries share a tag. Follows a merge. */
  @Nullable Range split() {
    int cut = firstInArray(tagAt(slot(length / 2)));
    if (cut == 0) {
      return null;
    }
    Range upper = new Range(pool, tagAt(slot(cut)), endTag);
    upper.resize(length - cut);
    for (int i = cut; i < length; i++) {
      move(slot(i), upper.slot(i - cut));
      upper.holes += placeAt(slot(i)) == HOLE ? 1 : 0;
    }
    upper.refence(0);
    holes -= upper.holes;

    resize(cut);
    return upper;
  }

  boolean hasAdditions() {
    return additionCount > 0;
  }

  /** Merges from the back, so that it needs no second array and appending moves nothing. */
  private void mergeAdditions() {
    int old = length - 1;
    resize(slots());
    int to = length - 1;
    for (int added = additionCount - 1; added >= 0; added--) {
      long tag = tagAt(addition(added));
      while (old >= 0 && tagAt(slot(old)) > tag) {
        move(slot(old--), slot(to--));
      }
      move(addition(added), slot(to--));
    }
    refence((to + 1) >> pageShift);
    additionCount = 0;
    releaseIdleAdditions();
  }

  private void releaseIdleAdditions() {
    if (additionCount == 0 && additions != NO_SLOT) {
      pool.give(additions);
      additions = NO_SLOT;
    }
  }

  private void resize(int newLength) {
    length = newLength;
    int needed = Math.ceilDiv(newLength, pageEntries);
    if (2 * needed > pages.length) {
      pages = Arrays.copyOf(pages, 2 * needed + 6);
    }
    while (pageCount < needed) {
      pages[2 * pageCount++ + 1] = pool.take();
    }
    while (pageCount > needed) {
      pool.give(pages[2 * --pageCount + 1]);
    }
  }

  private void refence(int fromPage) {
    for (int page = fromPage; page < pageCount; page++) {
      pages[2 * page] = tagAt(pages[2 * page + 1]);
    }
  }

  private long slot(int index) {
    return pages[2 * (index >> pageShift) + 1]
        + (long) (index & (pageEntries - 1)) * IndexEntry.BYTES;
  }

  private long addition(int index) {
    return additions + (long) index * IndexEntry.BYTES;
  }

  private static void addUnlessHole(long slot, Entries found) {
    if (placeAt(slot) != HOLE) {
      found.add(keyAt(slot), placeAt(slot));
    }
  }

  /** Reads the part of its list of pages that a search for this tag starts in. */
  long touchFences(long tag) {
    return length == 0 ? 0 : pages[2 * guess(tag, firstTag, endTag, pageCount)];
  }

  /** About where a search for this tag will look in the array, found without touching an entry. */
  long likelySlot(long tag) {
    if (length == 0 || tag <= pages[0]) {
      return NO_SLOT;
    }
    int page = pageBelow(tag);
    int count = Math.min(pageEntries, length - (page << pageShift));
    return slot((page << pageShift) + guess(tag, pages[2 * page], endTagOf(page), count));
  }

  /** The same among the additions. */
  long likelyAddition(long tag) {
    return additionCount == 0 ? NO_SLOT : addition(guess(tag, firstTag, endTag, additionCount));
  }

  private int firstInArray(long tag) {
    if (length == 0 || tag <= pages[0]) {
      return 0;
    }
    int page = pageBelow(tag);
    int before = page << pageShift;
    int count = Math.min(pageEntries, length - before);
    return before + firstInPage(pages[2 * page + 1], count, tag, pages[2 * page], endTagOf(page));
  }

  /** The last page that starts below a tag. There must be one. */
  private int pageBelow(long tag) {
    int page = guess(tag, firstTag, endTag, pageCount);
    while (pages[2 * page] >= tag) {
      page--;
    }
    while (page + 1 < pageCount && pages[2 * page + 2] < tag) {
      page++;
    }
    return page;
  }

  private long endTagOf(int page) {
    return page + 1 < pageCount ? pages[2 * page + 2] : endTag;
  }

  private int firstAddition(long tag) {
    return additionCount == 0 ? 0 : firstInPage(additions, additionCount, tag, firstTag, endTag);
  }

  /** Tags are spread evenly, so a guess lands within a few cache lines; halving would touch six. */
  private static int firstInPage(long page, int count, long tag, long lowTag, long highTag) {
    int at = guess(tag, lowTag, highTag, count);
    while (at > 0 && tagAt(page + (at - 1L) * IndexEntry.BYTES) >= tag) {
      at--;
    }
    while (at < count && tagAt(page + (long) at * IndexEntry.BYTES) < tag) {
      at++;
    }
    return at;
  }

  private static int guess(long tag, long lowTag, long highTag, int count) {
    return Math.clamp((long) ((float) (tag - lowTag) / (highTag - lowTag) * count), 0, count - 1);
  }
}
