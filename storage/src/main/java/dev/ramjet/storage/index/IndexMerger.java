package dev.ramjet.storage.index;

import dev.ramjet.storage.format.IndexEntry;

/** Moves one shard's entries between its index and the pages of an index file. */
public final class IndexMerger {
  private final ShardIndex index;
  private final Entries scratch = new Entries();

  public IndexMerger(ShardIndex index) {
    this.index = index;
  }

  /**
   * Writes out the entries of the range that starts at {@code fromTag}. A flash index reads them
   * from there afterwards, and forgets their changes. Returns the tag to go on from, which is the
   * same if it has only cut the range down.
   *
   * @param slice the whole stored range
   * @param keep picks the expired entries that must stay
   */
  public long merge(long fromTag, Slice slice, long nowSeconds, EntryFilter keep, PageSink file) {
    int partition = slice.partition;
    index.requirePaid(partition, fromTag);
    if (index.isFlash() && index.narrowAround(partition, fromTag).endTag < slice.endTag) {
      return fromTag;
    }
    scratch.clear();
    long endTag = index.collect(partition, fromTag, Integer.MAX_VALUE, slice, scratch);
    if (!index.isFlash()) {
      for (int next = 0; next < scratch.count(); ) {
        next += file.add(partition, scratch, next, scratch.count());
      }
      return endTag;
    }
    while (endTag < slice.endTag) {
      endTag = index.collect(partition, endTag, Integer.MAX_VALUE, slice, scratch);
    }
    Run run = index.run(partition);
    run.forget(fromTag, endTag);
    scratch.removeIf(index.expiring(run, nowSeconds, keep));
    keepTombstonesInRam(run, scratch);
    store(partition, slice.range(), scratch, nowSeconds, file);
    return endTag;
  }

  /** They are removed when flushed, with no time to read a page. Their whole tags stay. */
  private static void keepTombstonesInRam(Run run, Entries merged) {
    boolean any = false;
    for (int i = 0; i < merged.count(); i++) {
      long tag = merged.tag(i);
      if (IndexEntry.has(merged.key(i), IndexEntry.DELETED) && !run.rangeOf(tag).has(tag)) {
        any = true;
        for (int j = merged.countBelow(tag); j < merged.count() && merged.tag(j) == tag; j++) {
          run.insert(merged.key(j), merged.place(j));
        }
      }
    }
    if (any) {
      merged.removeIf((key, place) -> IndexEntry.has(key, IndexEntry.DELETED));
    }
  }

  /**
   * Takes a partition's next entries at a restart, in tag order, with their sets counted. Entries
   * that share a tag must come together.
   */
  public void restore(int partition, Entries entries, long nowSeconds, PageSink file) {
    Run run = index.run(partition);
    for (int i = 0; i < entries.count(); i++) {
      index.entered(run, entries.key(i), entries.place(i));
      run.noteExpiry(IndexEntry.expiredBySeconds(entries.place(i), nowSeconds));
      if (!index.isFlash()) {
        run.insert(entries.key(i), entries.place(i));
      }
    }
    if (index.isFlash() && entries.count() > 0) {
      StoredRange last = run.storedRangeOf(entries.tag(0));
      index.countStoredRanges(last.pageCount == 0 ? 0 : 1);
      store(
          partition,
          last.pageCount == 0 ? last : run.splitStoredAt(entries.tag(0)),
          entries,
          nowSeconds,
          file);
    }
  }

  /** Makes these the entries of a stored range, which is split if they are too many for one. */
  private void store(
      int partition, StoredRange whole, Entries entries, long nowSeconds, PageSink file) {
    int count = entries.count();
    int pieces = Math.max(1, (int) Math.ceilDiv(count, index.entriesPerRange()));
    whole.clear();
    for (int from = 0, to; from < count; from = to) {
      int last = Math.min(count, from + Math.ceilDiv(count, pieces)) - 1;
      to = entries.countBelow(entries.tag(last) + 1);
      StoredRange range = from == 0 ? whole : index.run(partition).splitStoredAt(entries.tag(from));
      index.countStoredRanges(from == 0 ? 0 : 1);
      for (int i = from; i < to; i++) {
        long expiry = IndexEntry.expiredBySeconds(entries.place(i), nowSeconds);
        range.earliestExpirySeconds = Math.min(range.earliestExpirySeconds, expiry);
      }
      for (int next = from; next < to; ) {
        long fence = entries.tag(next);
        next += file.add(partition, entries, next, to);
        range.addPage(file.fileId(), file.lastPage(), fence);
      }
    }
  }
}
