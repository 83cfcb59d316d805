package dev.ramjet.storage.index;

import static dev.ramjet.storage.support.Invariant.invariant;

import dev.ramjet.storage.format.Digest;
import dev.ramjet.storage.format.Geometry;
import dev.ramjet.storage.format.IndexEntry;
import dev.ramjet.storage.format.IndexPage;
import dev.ramjet.storage.format.Label;
import dev.ramjet.storage.format.RecordKind;
import java.util.List;
import org.agrona.DirectBuffer;
import org.agrona.collections.IntArrayList;
import org.jspecify.annotations.Nullable;

/**
 * The primary index of the partitions that one shard owns. It maps a tag to the addresses of the
 * records that may be the key's; the digest in a record says whether it is.
 *
 * <p>It does no I/O. A question or a change comes with a {@link Slice}, which holds what the index
 * file has for the tags in question: ask {@link #knows} first, and have the slice filled if it says
 * no. A RAM index always knows, once it has paid for any truncation.
 *
 * <p>Every new version, whether from a client or the cleaner, enters through {@link #apply}.
 */
public final class ShardIndex implements AutoCloseable {
  public static final long END_OF_TAGS = Tags.END;
  public static final int WHOLE_RANGE = Short.MAX_VALUE;

  /** A partition has few changes, and would leave most of a 4 KiB page empty. */
  private static final int CHANGES_PER_PAGE = 16;

  private final IndexShape shape;
  private final boolean flash;
  private final Census census;
  private final PagePool pages;
  private final @Nullable Run[] runs;
  private final Entries inRam = new Entries();
  private final Entries scratch = new Entries();
  private long keysAdded;
  private long storedRanges;
  private long owingRanges;

  public ShardIndex(IndexShape shape, IndexMode mode, Census census) {
    this.shape = shape;
    this.census = census;
    flash = mode == IndexMode.FLASH;
    pages = new PagePool(Math.min(shape.entriesPerPage(), flash ? CHANGES_PER_PAGE : 256));
    runs = new Run[shape.partitionCount()];
  }

  // Questions

  /** Whether it may be asked about any tag just now, with no slice fetched. */
  public boolean knowsAll() {
    return !flash && !owesTruncation();
  }

  /** Whether it can answer for this tag with this slice. If not, it has aimed the slice. */
  public boolean knows(int partition, long tag, Slice slice) {
    return !flash
        || slice.holds(partition, tag)
        || run(partition).rangeOf(tag).has(tag)
        || slice.aim(partition, run(partition).storedRangeOf(tag), tag, tag + 1);
  }

  /** The same for the tags from this one on, as far as about so many pages or its range reach. */
  public boolean knowsFrom(int partition, long fromTag, int pageCount, Slice slice) {
    if (slice.holds(partition, fromTag)) {
      return true;
    }
    StoredRange range = run(partition).storedRangeOf(fromTag);
    int endPage = range.pagesBelow(fromTag + 1) + pageCount - 1;
    long endTag = endPage < range.pageCount ? range.fence(endPage) : range.endTag;
    return slice.aim(partition, range, fromTag, endTag);
  }

  /** Fills {@code found} with the entries that have this tag. */
  public void find(int partition, long tag, Slice slice, Entries found) {
    found.clear();
    requirePaid(partition, tag);
    if (!run(partition).rangeOf(tag).find(tag, found) && flash) {
      requireHeld(partition, tag, slice);
      Entries stored = slice.entries;
      for (int i = stored.countBelow(tag); i < stored.count() && stored.tag(i) == tag; i++) {
        found.add(stored.key(i), stored.place(i));
      }
    }
  }

  /**
   * Adds to {@code found} a bounded number of the entries from {@code fromTag} on, in tag order,
   * never parting those that share a tag. Returns the tag to go on from, or {@link #END_OF_TAGS}.
   *
   * @param most bounds those in RAM; the slice bounds the others
   */
  public long collect(int partition, long fromTag, int most, Slice slice, Entries found) {
    requireHeld(partition, fromTag, slice);
    inRam.clear();
    long endTag = run(partition).rangeOf(fromTag).collect(fromTag, slice.endTag, most, inRam);
    Entries stored = slice.entries;
    int next = stored.countBelow(fromTag);
    for (int i = 0; i < inRam.count(); i++) {
      for (long tag = inRam.tag(i); next < stored.count() && stored.tag(next) <= tag; next++) {
        if (stored.tag(next) < tag) {
          found.add(stored.key(next), stored.place(next));
        }
      }
      if (inRam.place(i) != Range.HOLE) {
        found.add(inRam.key(i), inRam.place(i));
      }
    }
    for (; next < stored.count() && stored.tag(next) < endTag; next++) {
      found.add(stored.key(next), stored.place(next));
    }
    return endTag;
  }

  /** Picks the records of a set or, given null, of all. It holds until the index next changes. */
  public EntryFilter filterFor(@Nullable DirectBuffer set) {
    int setId = set == null ? ShardSets.NONE : sets().idOf(set);
    return (key, place) ->
        !IndexEntry.has(key, IndexEntry.DELETED) && (set == null || IndexEntry.setId(key) == setId);
  }

  /** Whether any partition has a record in this set or, given null, in any. */
  public boolean holdsAny(@Nullable DirectBuffer set) {
    return set == null ? records() > 0 : sets().idOf(set) != ShardSets.NONE;
  }

  /** The same for one partition, given a slice of each of its stored ranges. */
  public boolean holds(List<Slice> slices, @Nullable DirectBuffer set) {
    return anyEntry(slices, filterFor(set));
  }

  private boolean anyEntry(List<Slice> slices, EntryFilter filter) {
    for (Slice slice : slices) {
      for (long tag = slice.fromTag; tag < slice.endTag; ) {
        scratch.clear();
        tag = collect(slice.partition, tag, shape.entriesPerPage(), slice, scratch);
        for (int i = 0; i < scratch.count(); i++) {
          if (filter.test(scratch.key(i), scratch.place(i))) {
            return true;
          }
        }
      }
    }
    return false;
  }

  // Changes

  /**
   * Makes a record the current version of its key, in place of the one at {@code replacedAddress}.
   * A tombstone keeps an entry until it is flushed and {@link #remove}d.
   *
   * @return the key of the new entry
   */
  public long apply(Label label, long address, long replacedAddress, Slice slice, long nowSeconds) {
    Digest digest = label.digest();
    int partition = shape.partitionOf(digest);
    long tag = shape.tagOf(digest);
    boolean deleted = label.kind() == RecordKind.TOMBSTONE;
    int setId = deleted ? 0 : sets().add(label.set());
    long key = IndexEntry.key(tag, setId, label);
    long place = IndexEntry.place(address, label.expiresAtSeconds(), nowSeconds);
    Run run = run(partition);
    requirePaid(partition, tag);
    adopt(partition, tag, slice, nowSeconds);
    if (replacedAddress == Geometry.NO_ADDRESS) {
      keysAdded++;
      if (!run.rangeOf(tag).fillHole(key, place)) {
        run.insert(key, place);
      }
    } else {
      long slot = run.rangeOf(tag).slotOf(tag, replacedAddress);
      invariant(slot != Range.NO_SLOT, "a version replaces one that is not current");
      keysAdded += IndexEntry.has(Range.keyAt(slot), IndexEntry.DELETED) ? 1 : 0;
      left(run, Range.keyAt(slot), Range.placeAt(slot));
      Range.put(slot, key, place);
    }
    run.noteExpiry(IndexEntry.expiredBySeconds(place, nowSeconds));
    entered(run, key, place);
    return key;
  }

  void entered(Run run, long key, long place) {
    run.records += IndexEntry.has(key, IndexEntry.DELETED) ? 0 : 1;
    census.entered(key, place);
  }

  private void left(Run run, long key, long place) {
    run.records -= IndexEntry.has(key, IndexEntry.DELETED) ? 0 : 1;
    census.left(key, place);
  }

  /** Copies a tag's stored entries to RAM, unless it has taken that tag over already. */
  private void adopt(int partition, long tag, Slice slice, long nowSeconds) {
    Run run = run(partition);
    if (flash && !run.rangeOf(tag).has(tag)) {
      requireHeld(partition, tag, slice);
      Entries stored = slice.entries;
      for (int i = stored.countBelow(tag); i < stored.count() && stored.tag(i) == tag; i++) {
        run.insert(stored.key(i), stored.place(i));
        run.noteExpiry(IndexEntry.expiredBySeconds(stored.place(i), nowSeconds));
      }
    }
  }

  /** Removes the entry for this address, if RAM has one. */
  public void remove(int partition, long tag, long address) {
    Range range = run(partition).rangeOf(tag);
    long slot = range.slotOf(tag, address);
    if (slot != Range.NO_SLOT) {
      left(run(partition), Range.keyAt(slot), Range.placeAt(slot));
      range.punch(slot);
      tidy(range);
    }
  }

  // Truncation

  /** Whether a partition's entries are few enough to be read and gone through in one step. */
  public boolean isSmall(int partition) {
    int ranges = Math.max(1, shape.entriesPerPage() / 16);
    return run(partition).storedRangeCount() <= ranges
        && recordsIn(partition) <= ranges * entriesPerRange();
  }

  long entriesPerRange() {
    return (long) Run.MAX_RANGE_PAGES * shape.entriesPerPage();
  }

  /** The stored range that has this tag, cut down to what one step can go through. */
  StoredRange narrowAround(int partition, long tag) {
    Run run = run(partition);
    storedRanges -= run.storedRangeCount();
    owingRanges -= run.owingRanges;
    StoredRange range = run.narrowAround(tag, entriesPerRange());
    storedRanges += run.storedRangeCount();
    owingRanges += run.owingRanges;
    return range;
  }

  /**
   * Begins to remove a set or, given null, all from a partition. Each stored range then
   * <em>owes</em> that truncation until {@link #payTruncations} is given its slice. Nothing may be
   * asked or changed of its tags before that, so all that it has of the set is older than the
   * truncation.
   */
  public void oweTruncation(int partition, @Nullable DirectBuffer set) {
    int setId = set == null ? ShardSets.NONE : sets().idOf(set);
    invariant(set == null || setId != ShardSets.NONE, "a set is truncated that is not there");
    owingRanges += run(partition).owe(setId);
  }

  /** Truncates at once, given a slice of each of the partition's stored ranges. */
  public void truncate(List<Slice> slices, @Nullable DirectBuffer set) {
    oweTruncation(slices.getFirst().partition, set);
    slices.forEach(this::payTruncations);
  }

  /** While it does, its counts and the record cache still have some truncated records. */
  public boolean owesTruncation() {
    return owingRanges > 0;
  }

  public boolean owesTruncation(int partition) {
    return owesTruncation() && run(partition).owingRanges > 0;
  }

  public boolean owesTruncation(int partition, long tag) {
    return owesTruncation(partition) && run(partition).storedRangeOf(tag).owedTruncations != null;
  }

  /** The tag after the last of the stored range that has this one. */
  public long endOfStoredRange(int partition, long tag) {
    return run(partition).storedRangeOf(tag).endTag;
  }

  /**
   * Aims a slice at all of the stored range that has this tag, and returns whether that has filled
   * it.
   */
  public boolean aimAtWholeRange(int partition, long tag, Slice slice) {
    StoredRange range = narrowAround(partition, tag);
    return slice.aim(partition, range, range.firstTag, range.endTag);
  }

  /** Removes what a whole stored range owes, if the slice of it is filled and not stale. */
  public void payTruncations(Slice whole) {
    StoredRange range = whole.range();
    IntArrayList setIds = range.owedTruncations;
    if (setIds == null || !whole.holds(whole.partition, range.firstTag)) {
      return;
    }
    Run run = run(whole.partition);
    boolean ofAll = setIds.containsInt(ShardSets.NONE);
    EntryFilter truncated =
        (key, place) ->
            !IndexEntry.has(key, IndexEntry.DELETED)
                && (ofAll || setIds.containsInt(IndexEntry.setId(key)));
    anyEntry(
        List.of(whole),
        (key, place) -> {
          if (truncated.test(key, place)) {
            left(run, key, place);
          }
          return false;
        });
    setIds.forEachInt(range::hide);
    run.punchIf(range, truncated, this::tidy);
    range.owedTruncations = null;
    run.owingRanges--;
    owingRanges--;
  }

  /** In a flash index a hole must stay until the next merge, to hide the stored entry. */
  private void tidy(Range range) {
    if (!flash) {
      range.closeHolesIfMany();
    }
  }

  // Expiry

  /** Whether any record of the partition may have expired. */
  public boolean mayHoldExpired(int partition, long nowSeconds) {
    return run(partition).earliestExpirySeconds() <= nowSeconds;
  }

  /** Starts a partition's sweep, which must pass over all its stored ranges, then all in RAM. */
  public void beginSweep(int partition) {
    run(partition).forgetExpiries();
  }

  /** Passes over the stored ranges with nothing expired, and returns the next one's first tag. */
  public long nextExpiredInFile(int partition, long fromTag, long nowSeconds) {
    return run(partition).nextExpiredInFile(fromTag, nowSeconds);
  }

  /** Takes a whole stored range's expired entries over into RAM, where they can be removed. */
  public void adoptExpired(Slice slice, long nowSeconds) {
    long earliest = IndexEntry.NEVER;
    for (int i = 0; i < slice.entries.count(); i++) {
      long expiry = IndexEntry.expiredBySeconds(slice.entries.place(i), nowSeconds);
      if (expiry <= nowSeconds) {
        adopt(slice.partition, slice.entries.tag(i), slice, nowSeconds);
      } else {
        earliest = Math.min(earliest, expiry);
      }
    }
    slice.range().earliestExpirySeconds = earliest;
  }

  /**
   * Removes the expired entries of the RAM range that holds {@code fromTag}, but for those that
   * {@code keep} picks. Returns the tag to go on from.
   */
  public long sweepExpired(int partition, long fromTag, long nowSeconds, EntryFilter keep) {
    Run run = run(partition);
    Range range = run.rangeOf(fromTag);
    range.punchIf(expiring(run, nowSeconds, keep));
    tidy(range);
    return range.endTag;
  }

  /** Picks expired entries and counts them out, and notes when the others expire. */
  EntryFilter expiring(Run run, long nowSeconds, EntryFilter keep) {
    return (key, place) -> {
      long expiry = IndexEntry.expiredBySeconds(place, nowSeconds);
      if (expiry > nowSeconds || keep.test(key, place)) {
        run.noteExpiry(expiry);
        return false;
      }
      left(run, key, place);
      return true;
    };
  }

  public int entriesInRam(int partition, long tag) {
    return run(partition).rangeOf(tag).size();
  }

  private static void requireHeld(int partition, long tag, Slice slice) {
    invariant(slice.holds(partition, tag), "the index is asked about a tag that it does not know");
  }

  void requirePaid(int partition, long tag) {
    invariant(!owesTruncation(partition, tag), "the index is used where it owes a truncation");
  }

  void countStoredRanges(int more) {
    storedRanges += more;
  }

  Run run(int partition) {
    Run run = runs[partition];
    if (run == null) {
      run = new Run(pages);
      runs[partition] = run;
    }
    return run;
  }

  // Figures

  public IndexShape shape() {
    return shape;
  }

  public boolean isFlash() {
    return flash;
  }

  public ShardSets sets() {
    return census.sets();
  }

  public boolean hasRoomForKey() {
    return census.hasRoomForKey();
  }

  public long records() {
    return census.records();
  }

  public long recordsIn(int partition) {
    return run(partition).records;
  }

  /** How many keys have been added since the start, whatever became of them. */
  public long keysAdded() {
    return keysAdded;
  }

  /** The entries and holes in RAM: in a flash index, the changes that wait for a merge. */
  public long slotsInRam() {
    return pages.slotsInUse();
  }

  /** Its pages in RAM, and about what the fences and stored ranges take of the heap. */
  public long memoryBytes() {
    long fenceBytes = flash ? records() / IndexPage.MOST_ENTRIES * Long.BYTES : 0;
    return pages.bytesInUse() + fenceBytes + storedRanges * StoredRange.HEAP_BYTES;
  }

  @Override
  public void close() {
    pages.close();
  }
}
