package dev.ramjet.storage.index;

import dev.ramjet.storage.format.IndexEntry;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/**
 * Gives each set of a namespace a small id for as long as some shard holds records of it. Records
 * carry the name, so ids mean nothing outside the index. Any thread may call it.
 */
public final class SetIds {
  /** Half the ids: a restart may briefly hold the sets of both its checkpoint and its log. */
  public static final int MAX_LIVE_SETS = IndexEntry.SET_IDS / 2 - 1;

  static final int NONE = -1;

  private final Map<SetName, Integer> ids = new HashMap<>();
  private final int[] holders = new int[IndexEntry.SET_IDS];
  private final byte[] nameBytes = new byte[IndexEntry.SET_IDS];
  private final BitSet taken = new BitSet();

  /** Returns the set's id, or {@link #NONE} if it is new and {@code most} sets are live. */
  synchronized int hold(SetName name, int most) {
    Integer id = ids.get(name);
    if (id == null) {
      if (ids.size() >= most) {
        return NONE;
      }
      id = taken.nextClearBit(0);
      taken.set(id);
      nameBytes[id] = (byte) name.bytes().capacity();
      ids.put(name, id);
    }
    holders[id]++;
    return id;
  }

  public synchronized boolean isHeld(SetName name) {
    return ids.containsKey(name);
  }

  /** The length of a set's name, for a shard that holds its id. */
  public int nameBytes(int id) {
    return nameBytes[id];
  }

  synchronized void release(SetName name, int id) {
    if (--holders[id] == 0) {
      ids.remove(name);
      taken.clear(id);
    }
  }
}
