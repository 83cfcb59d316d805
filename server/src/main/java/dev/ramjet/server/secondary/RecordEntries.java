package dev.ramjet.server.secondary;

import dev.ramjet.server.model.value.RefusedException;
import dev.ramjet.server.record.CurrentRecord;
import dev.ramjet.server.record.ValueFinder;
import dev.ramjet.storage.format.Digest;
import dev.ramjet.storage.format.Label;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The entries that one version of a record has in one index. Reused. */
final class RecordEntries {
  private final LongArrayList numbers = new LongArrayList();
  private final Digest key = new Digest();
  private boolean linked;

  /** The one entry of a key, or of a record whose values cannot be found. */
  private byte @Nullable [] whole;

  /** The label is the record's own, and null if there is no record. */
  RecordEntries load(Index index, @Nullable Label label, CurrentRecord record) {
    numbers.clear();
    whole = null;
    linked = index.linksNumbers();
    if (label == null || !index.covers(label)) {
      return this;
    }
    key.set(label.digest());
    ValueFinder finder = index.finder();
    if (record.isDamaged()) {
      whole = Entry.ofDamaged(key);
    } else if (finder != null) {
      try {
        finder.collect(record, numbers);
      } catch (RefusedException tooMuchWork) {
        numbers.clear();
        whole = Entry.ofDamaged(key);
      }
    } else {
      byte[] userKey = record.copyKey();
      whole = userKey.length == 0 ? null : Entry.ofKey(userKey, key);
    }
    return this;
  }

  /** Its own entry for the same key or number as another; null if it has none. */
  byte @Nullable [] like(byte[] entry) {
    if (!Entry.isOfValue(entry)) {
      return Arrays.equals(entry, whole) ? whole : null;
    }
    int at = Arrays.binarySearch(numbers.elements(), 0, numbers.size(), Entry.number(entry));
    return at < 0 ? null : entryAt(at);
  }

  /** Gives each entry that another version of the record lacks; given null, all. */
  void forEachNotIn(@Nullable RecordEntries other, Consumer<byte[]> action) {
    if (whole != null && (other == null || other.like(whole) == null)) {
      action.accept(whole);
    }
    for (int at = 0, there = 0; at < numbers.size(); at++) {
      while (other != null
          && there < other.numbers.size()
          && other.numbers.getLong(there) < numbers.getLong(at)) {
        there++;
      }
      if (other == null || !isSame(at, other, there)) {
        action.accept(entryAt(at));
      }
    }
  }

  private boolean isSame(int at, RecordEntries other, int there) {
    if (there == other.numbers.size() || other.numbers.getLong(there) != numbers.getLong(at)) {
      return false;
    }
    if (!linked || at == 0 || there == 0) {
      return !linked || at == there;
    }
    return other.numbers.getLong(there - 1) == numbers.getLong(at - 1);
  }

  private byte[] entryAt(int at) {
    return linked && at > 0
        ? Entry.ofValue(numbers.getLong(at), key, numbers.getLong(at - 1))
        : Entry.ofValue(numbers.getLong(at), key);
  }
}
