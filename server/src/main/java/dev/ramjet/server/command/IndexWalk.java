package dev.ramjet.server.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ramjet.protocol.IndexRange;
import dev.ramjet.protocol.Refusal;
import dev.ramjet.protocol.ResultCode;
import dev.ramjet.protocol.ScanRequest;
import dev.ramjet.server.record.CurrentRecord;
import dev.ramjet.server.record.ValuePath;
import dev.ramjet.server.secondary.Entry;
import dev.ramjet.server.secondary.Index;
import dev.ramjet.server.secondary.Search;
import dev.ramjet.server.secondary.ShardIndexes;
import dev.ramjet.storage.StoreShard;
import dev.ramjet.storage.access.Change;
import dev.ramjet.storage.access.Lookahead;
import dev.ramjet.storage.access.Operation;
import dev.ramjet.storage.access.Outcome;
import dev.ramjet.storage.format.Digest;
import dev.ramjet.storage.format.Label;
import dev.ramjet.storage.format.StoredRecord;
import dev.ramjet.storage.schedule.Priority;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One window of a query or an ordered scan: it takes some entries from the index, and checks each
 * against its record. The records are read together, and arrive in any order.
 */
final class IndexWalk {
  static final Refusal NO_INDEX =
      new Refusal(
          ResultCode.INDEX_NOT_FOUND,
          "no index fits its set, bin, type and context; create one, or order the set");
  private static final Refusal NOT_READY =
      new Refusal(ResultCode.INDEX_NOT_READY, "its index is being built; see ramjet index list");

  private static final int MOST_BYTES = 256 << 10;

  /** Nothing tells a record's size beforehand, so reads in flight grow as small records arrive. */
  private static final int FIRST_READS = 4;

  private static final int MOST_READS = 64;

  private final WindowFetch fetch;
  private final BitSet partitions;
  private final ShardIndexes indexes;
  private final Index index;
  private final Predicate<byte[]> wanted;
  private final Search.Found found;
  private final List<Digest> keys;
  private final StoreShard store;
  private final byte[] set;

  /** Where each entry's message starts and ends in the window's buffer. */
  private final int[] spans;

  /** The entries from here on are left for the next window. */
  private int cut;

  private int started;
  private int finished;
  private boolean starting;
  private boolean mustRepeat;
  private Outcome outcome = Outcome.OK;

  private IndexWalk(
      WindowFetch fetch, BitSet partitions, Index index, Search search, Search.Found found) {
    this.fetch = fetch;
    wanted = search.wanted();
    this.partitions = partitions;
    this.index = index;
    this.found = found;
    keys = found.entries().stream().map(Entry::digest).toList();
    store = fetch.replicator().store();
    indexes = fetch.indexes();
    set = fetch.request().set();
    cut = found.entries().size();
    spans = new int[2 * cut];
  }

  static boolean hasIndex(ShardIndexes indexes, ScanRequest request) {
    return indexes.isDefined(new String(request.set(), UTF_8), pathOf(request));
  }

  private static @Nullable ValuePath pathOf(ScanRequest request) {
    IndexRange range = request.range();
    return range == null ? null : ValuePath.of(range);
  }

  static void start(WindowFetch fetch, BitSet partitions, Search search) {
    ShardIndexes indexes = fetch.indexes();
    ScanRequest request = fetch.request();
    Index index = indexes.readyFor(new String(request.set(), UTF_8), pathOf(request)).orElse(null);
    if (index == null) {
      fetch.giveUp(hasIndex(indexes, request) ? NOT_READY : NO_INDEX);
      return;
    }
    indexes.search(
        index,
        search,
        answer ->
            answer.ifPresentOrElse(
                found -> new IndexWalk(fetch, partitions, index, search, found).goOn(),
                () -> fetch.giveUp(NOT_READY)));
  }

  /** Checks that end while a step is due or under way leave the rest to that step. */
  private void goOn() {
    if (!starting) {
      starting = true;
      fetch.runAsBatch(this::step);
    }
  }

  private void step() {
    while (started < cut && started - finished < Math.min(MOST_READS, FIRST_READS + finished)) {
      if (started % Lookahead.MOST_KEYS == 0) {
        keys.subList(started, Math.min(cut, started + Lookahead.MOST_KEYS))
            .forEach(key -> store.lookahead().add(key, false));
        store.lookahead().run();
      }
      store.execute(new Check(started++));
    }
    starting = false;
    if (finished == started) {
      end();
    }
  }

  private void end() {
    if (mustRepeat) {
      fetch.giveUp(null);
      return;
    }
    fetch.arrange(spans, cut);
    fetch.end(outcome, partitions, progress());
  }

  /** The bound that the next window goes on from, or no bytes at the end of the range. */
  private byte[] progress() {
    byte[] afterLast = cut == 0 ? new byte[0] : Entry.afterItsRecord(found.entries().get(cut - 1));
    if (cut < found.entries().size()) {
      return afterLast;
    }
    byte[] reached = found.reached();
    if (reached == null) {
      return new byte[0];
    }
    return Arrays.compareUnsigned(afterLast, reached) > 0 ? afterLast : reached;
  }

  private final class Check implements Operation {
    private final int number;
    private final byte[] entry;
    private final Digest key;

    Check(int number) {
      this.number = number;
      entry = found.entries().get(number);
      key = keys.get(number);
    }

    @Override
    public Digest key() {
      return key;
    }

    @Override
    public Priority priority() {
      return Priority.BATCH;
    }

    @Override
    public void decide(@Nullable StoredRecord stored, Change change) {
      if (fetch.bytes() >= MOST_BYTES && mayCutHere()) {
        cut = Math.min(cut, number);
      }
      if (number >= cut) {
        return;
      }
      CurrentRecord record = fetch.view(stored);
      Label label = stored == null ? null : stored.label();
      byte[] actual = indexes.confirm(index, entry, label, record);
      boolean isTrue = actual != null && wanted.test(actual);
      // That record has just been given its entries, which may belong in this window.
      mustRepeat |= Entry.isOfDamaged(entry) && !isTrue;
      if ((isTrue || record.isDamaged()) && label != null && label.isIn(set) && !repeatsTheLast()) {
        spans[2 * number] = fetch.bytes();
        fetch.add(
            key,
            record,
            Entry.isOfValue(entry) ? OptionalLong.of(Entry.number(entry)) : OptionalLong.empty());
        spans[2 * number + 1] = fetch.bytes();
      }
    }

    /** After a crash, a record may have two entries for one value. */
    private boolean repeatsTheLast() {
      return number > 0
          && Entry.isOfValue(entry)
          && key.sameAs(keys.get(number - 1))
          && Arrays.compareUnsigned(entry, Entry.afterItsRecord(found.entries().get(number - 1)))
              < 0;
    }

    private boolean mayCutHere() {
      return number > 0 && !Entry.isOfDamaged(found.entries().get(number - 1));
    }

    @Override
    public void finish(Outcome result) {
      outcome = result == Outcome.OK || outcome == Outcome.STOPPED ? outcome : result;
      finished++;
      goOn();
    }
  }
}
