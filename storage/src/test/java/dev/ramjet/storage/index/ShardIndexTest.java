package dev.ramjet.storage.index;

import static dev.ramjet.storage.support.NativeBuffer.BLOCK_BYTES;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.IntStream.range;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ramjet.storage.format.Digest;
import dev.ramjet.storage.format.Geometry;
import dev.ramjet.storage.format.IndexEntry;
import dev.ramjet.storage.format.IndexPage;
import dev.ramjet.storage.format.Label;
import dev.ramjet.storage.format.RecordKind;
import dev.ramjet.storage.format.StoredRecord;
import dev.ramjet.storage.indexfile.IndexRoom;
import dev.ramjet.storage.support.NativeBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.agrona.CloseHelper;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The index against a plain map, with pages and tags so small that it splits and collides. */
class ShardIndexTest {
  private static final int PARTITIONS = 2;
  private static final int ENTRIES_PER_PAGE = 4;
  private static final int KEYS = 1200;
  private static final List<String> SETS = List.of("", "a", "b");

  private record Version(long address, String set, long expiresAtSeconds) {}

  private final Map<Integer, Version> twin = new HashMap<>();
  private final Set<Long> announced = new HashSet<>();
  private final NativeBuffer scratch = new NativeBuffer(BLOCK_BYTES);
  private final Map<Long, File> files = new HashMap<>();
  private final Slice slice = new Slice();
  private final Entries found = new Entries();
  private Random random;
  private IndexShape shape;
  private ShardIndex index;
  private long nowSeconds = 1_000_000;
  private long lastAddress;

  /** An index file in memory, with a section to a page. */
  private static final class File implements PageSink {
    private final long id;
    private final List<NativeBuffer> pages = new ArrayList<>();

    File(long id) {
      this.id = id;
    }

    @Override
    public long fileId() {
      return id;
    }

    @Override
    public int add(int partition, Entries entries, int from, int to) {
      int count = Math.min(to - from, ENTRIES_PER_PAGE);
      pages.add(new NativeBuffer(BLOCK_BYTES));
      IndexPage page = page(lastPage());
      page.start();
      page.add(IndexPage.Section.ENTRIES, partition, count * IndexEntry.BYTES);
      range(0, count)
          .forEach(i -> page.putEntry(i, entries.key(from + i), entries.place(from + i)));
      return count;
    }

    @Override
    public int lastPage() {
      return pages.size() - 1;
    }

    IndexPage page(int number) {
      return new IndexPage().wrap(pages.get(number).addressOffset());
    }
  }

  private final class Listener implements Census.Listener {
    @Override
    public void onLive(long key, long address) {
      assertThat(announced.add(address)).isTrue();
    }

    @Override
    public void onDead(long key, long address) {
      assertThat(announced.remove(address)).isTrue();
    }
  }

  @AfterEach
  void freeMemory() {
    CloseHelper.closeAll(index, scratch);
    files.values().forEach(file -> CloseHelper.closeAll(file.pages));
  }

  @ParameterizedTest
  @CsvSource({
    "RAM, 1",
    "RAM, 4",
    "RAM, 9",
    "RAM, 38",
    "FLASH, 1",
    "FLASH, 4",
    "FLASH, 9",
    "FLASH, 38"
  })
  void itAgreesWithAPlainMap(IndexMode mode, int tagBits) {
    random = new Random(tagBits);
    open(mode, tagBits);

    for (int step = 1; step <= 6000; step++) {
      int key = random.nextInt(KEYS);
      int choice = random.nextInt(1000);
      if (choice < 800) {
        put(key);
      } else if (choice < 990) {
        delete(key);
      } else if (choice < 996) {
        merge(key % PARTITIONS);
      } else if (choice < 999) {
        nowSeconds++;
        range(0, PARTITIONS).forEach(this::sweep);
        twin.values().removeIf(version -> version.expiresAtSeconds() == nowSeconds);
      } else {
        truncate(key % PARTITIONS, SETS.get(random.nextInt(SETS.size())));
      }
      assertThat(index.records()).as("step %d", step).isEqualTo(twin.size());
      if (step % 100 == 0) {
        checkEverything();
      }
    }
  }

  private void open(IndexMode mode, int tagBits) {
    shape = new IndexShape(PARTITIONS, ENTRIES_PER_PAGE, tagBits);
    index =
        new ShardIndex(shape, mode, new Census(new SetIds(), new KeyQuota(KEYS), new Listener()));
  }

  @ParameterizedTest
  @EnumSource(IndexMode.class)
  void thousandsOfEntriesInRamAreTruncatedAndMergedAFewAtATime(IndexMode mode) {
    random = new Random(1);
    open(mode, IndexEntry.TAG_BITS);
    range(0, 8000).forEach(this::put);
    assertThat(index.isSmall(0)).isFalse();

    index.oweTruncation(0, null);
    twin.keySet().removeIf(key -> key % PARTITIONS == 0);
    payInAnyOrder(0);
    merge(1);

    checkEverything();
  }

  @Test
  void aSmallShardMayGatherAsManyChangesAsAnAverageOne() {
    random = new Random(1);
    open(IndexMode.FLASH, IndexEntry.TAG_BITS);
    var room =
        new IndexRoom(
            index, new IndexMemory(IndexMode.FLASH, IndexMemory.FOLLOWS_KEYS), 16, List.of());
    range(0, 4000).forEach(this::put);

    room.tick(4000);
    assertThat(room.mustWait(false)).isTrue();
    room.tick(16_000_000);
    assertThat(room.wantsMerge()).isFalse();
    assertThat(room.mustWait(false)).isFalse();
  }

  private void put(int key) {
    String set =
        twin.containsKey(key) ? twin.get(key).set() : SETS.get(random.nextInt(SETS.size()));
    long expiry = random.nextInt(4) == 0 ? nowSeconds + 1 + random.nextInt(3) : Label.NEVER_EXPIRES;
    twin.put(key, new Version(apply(RecordKind.VALUE, key, set, expiry), set, expiry));
  }

  /** A merge may pass before the tombstone is flushed and its entry removed. */
  private void delete(int key) {
    if (twin.containsKey(key)) {
      long address = apply(RecordKind.TOMBSTONE, key, "", Label.NEVER_EXPIRES);
      twin.remove(key);
      if (random.nextInt(100) == 0) {
        merge(key % PARTITIONS);
      }
      index.remove(key % PARTITIONS, tagOf(key), address);
    }
  }

  private long apply(RecordKind kind, int key, String set, long expiry) {
    if (!index.knows(key % PARTITIONS, tagOf(key), slice)) {
      fill(slice);
    }
    index.find(key % PARTITIONS, tagOf(key), slice, found);
    long replaced = twin.containsKey(key) ? twin.get(key).address() : Geometry.NO_ADDRESS;
    assertThat(found.hasAddress(replaced)).isEqualTo(twin.containsKey(key));

    StoredRecord record = new StoredRecord().wrap(scratch, 0);
    record.start(kind, new Digest().set(key, 0, 0), bytes(set), 0);
    record.label().setExpiresAtSeconds(expiry);
    lastAddress += Geometry.RECORD_ALIGNMENT;
    index.apply(record.label(), lastAddress, replaced, slice, nowSeconds);
    return lastAddress;
  }

  private void merge(int partition) {
    File file = new File(files.size());
    files.put(file.id, file);
    for (long tag = 0; tag < ShardIndex.END_OF_TAGS; ) {
      int pagesBefore = file.pages.size();
      tag =
          new IndexMerger(index)
              .merge(tag, wholeRange(partition, tag), nowSeconds, (key, place) -> false, file);
      expectABoundedStep((long) (file.pages.size() - pagesBefore) * ENTRIES_PER_PAGE);
    }
  }

  private void sweep(int partition) {
    if (!index.mayHoldExpired(partition, nowSeconds)) {
      return;
    }
    index.beginSweep(partition);
    for (long tag = 0;
        (tag = index.nextExpiredInFile(partition, tag, nowSeconds)) < ShardIndex.END_OF_TAGS; ) {
      index.adoptExpired(wholeRange(partition, tag), nowSeconds);
    }
    for (long tag = 0; tag < ShardIndex.END_OF_TAGS; ) {
      tag = index.sweepExpired(partition, tag, nowSeconds, (key, place) -> false);
    }
  }

  private void truncate(int partition, String set) {
    List<Slice> slices = new ArrayList<>();
    for (long tag = 0; tag < ShardIndex.END_OF_TAGS; tag = slices.getLast().endTag()) {
      slices.add(wholeRange(partition, tag));
    }
    boolean held =
        twin.entrySet()
            .removeIf(e -> e.getKey() % PARTITIONS == partition && e.getValue().set().equals(set));
    assertThat(index.holds(slices, bytes(set))).isEqualTo(held);
    if (held && random.nextBoolean()) {
      index.truncate(slices, bytes(set));
    } else if (held) {
      index.oweTruncation(partition, bytes(set));
      payInAnyOrder(partition);
    }
  }

  private void payInAnyOrder(int partition) {
    for (long tag = 0;
        index.owesTruncation();
        tag =
            random.nextBoolean()
                ? index.endOfStoredRange(partition, tag) % ShardIndex.END_OF_TAGS
                : random.nextLong(ShardIndex.END_OF_TAGS)) {
      if (index.owesTruncation(partition, tag)) {
        if (!index.aimAtWholeRange(partition, tag, slice)) {
          fill(slice);
        }
        long before = index.records();
        index.payTruncations(slice);
        expectABoundedStep(before - index.records());
      }
    }
  }

  /** A stored range, and two in RAM. Entries that share a tag can be any number. */
  private void expectABoundedStep(long entries) {
    if (shape.tagBits() == IndexEntry.TAG_BITS) {
      assertThat(entries).isLessThanOrEqualTo(3L * (Run.MAX_RANGE_PAGES + 1) * ENTRIES_PER_PAGE);
    }
  }

  /** A walk gives every entry once and in tag order, and the listener has heard of just those. */
  private void checkEverything() {
    List<Long> walked = new ArrayList<>();
    for (int partition = 0; partition < PARTITIONS; partition++) {
      Entries entries = new Entries();
      for (long tag = 0; tag < ShardIndex.END_OF_TAGS; ) {
        if (!index.knowsFrom(partition, tag, 1 + random.nextInt(4), slice)) {
          fill(slice);
        }
        tag = index.collect(partition, tag, 1 + random.nextInt(20), slice, entries);
      }
      assertThat(range(0, entries.count()).mapToLong(entries::tag).toArray()).isSorted();
      range(0, entries.count()).forEach(i -> walked.add(entries.address(i)));
    }
    List<Long> expected = twin.values().stream().map(Version::address).sorted().toList();
    assertThat(walked.stream().sorted().toList()).isEqualTo(expected);
    assertThat(announced.stream().sorted().toList()).isEqualTo(expected);
  }

  private Slice wholeRange(int partition, long tag) {
    Slice whole = new Slice();
    if (!index.knowsFrom(partition, tag, ShardIndex.WHOLE_RANGE, whole)) {
      fill(whole);
    }
    return whole;
  }

  private void fill(Slice aimed) {
    range(aimed.firstPage(), aimed.endPage())
        .forEach(page -> aimed.fillFrom(files.get(aimed.fileId()).page(page), page));
  }

  private long tagOf(int key) {
    return shape.tagOf(new Digest().set(key, 0, 0));
  }

  private static DirectBuffer bytes(String text) {
    return new UnsafeBuffer(text.getBytes(UTF_8));
  }
}
