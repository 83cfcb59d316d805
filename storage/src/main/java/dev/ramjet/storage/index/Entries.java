package dev.ramjet.storage.index;

import dev.ramjet.storage.format.IndexEntry;
import java.util.Arrays;

/** A reusable list of index entries, copied out of the index. */
public final class Entries {
  private long[] words = new long[4];
  private int count;

  public void clear() {
    count = 0;
  }

  public void add(long key, long place) {
    makeRoomFor(count + 1);
    set(count++, key, place);
  }

  /** Adds an entry in tag order, which is quick when it belongs near the end. */
  public void addInOrder(long key, long place) {
    add(key, place);
    int at = count - 1;
    for (; at > 0 && tag(at - 1) > IndexEntry.tag(key); at--) {
      set(at, key(at - 1), place(at - 1));
    }
    set(at, key, place);
  }

  /** Adds some of another list's entries, where both lists are in tag order. */
  public void addInOrder(Entries others, int from, int end) {
    int old = count - 1;
    count += end - from;
    makeRoomFor(count);
    for (int added = end - 1, to = count - 1; added >= from; to--) {
      if (old >= 0 && tag(old) > others.tag(added)) {
        set(to, key(old), place(old--));
      } else {
        set(to, others.key(added), others.place(added--));
      }
    }
  }

  void removeIf(EntryFilter filter) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
      if (!filter.test(key(i), place(i))) {
        set(kept++, key(i), place(i));
      }
    }
    count = kept;
  }

  private void makeRoomFor(int entries) {
    if (2 * entries > words.length) {
      words = Arrays.copyOf(words, 3 * entries);
    }
  }

  private void set(int index, long key, long place) {
    words[2 * index] = key;
    words[2 * index + 1] = place;
  }

  public int count() {
    return count;
  }

  /** In a list in tag order, the number of entries that have a lower tag. */
  public int countBelow(long tag) {
    int low = 0;
    for (int high = count; low < high; ) {
      int middle = (low + high) >>> 1;
      if (tag(middle) < tag) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  public boolean hasAddress(long address) {
    for (int i = 0; i < count; i++) {
      if (address(i) == address) {
        return true;
      }
    }
    return false;
  }

  public long key(int index) {
    return words[2 * index];
  }

  public long place(int index) {
    return words[2 * index + 1];
  }

  public long tag(int index) {
    return IndexEntry.tag(key(index));
  }

  public long address(int index) {
    return IndexEntry.address(place(index));
  }
}
