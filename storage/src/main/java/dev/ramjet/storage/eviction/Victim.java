package dev.ramjet.storage.eviction;

import dev.ramjet.storage.format.IndexEntry;

/**
 * An index entry that was picked for eviction, as it was then.
 *
 * @param rank the highest goes first
 */
record Victim(int partition, long entryKey, long address, int readEra, double rank) {
  long tag() {
    return IndexEntry.tag(entryKey);
  }
}
