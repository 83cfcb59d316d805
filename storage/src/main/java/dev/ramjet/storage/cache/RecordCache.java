package dev.ramjet.storage.cache;

import static dev.ramjet.storage.support.NativeBuffer.BLOCK_BYTES;

import dev.ramjet.storage.format.Checksums;
import dev.ramjet.storage.format.Digest;
import dev.ramjet.storage.format.IndexEntry;
import dev.ramjet.storage.format.RecordKind;
import dev.ramjet.storage.format.StoredRecord;
import dev.ramjet.storage.index.Census;
import dev.ramjet.storage.support.HugeRegion;
import java.util.BitSet;
import org.agrona.UnsafeApi;

/**
 * Keeps recently used records with their index entries. It hears of every entry that leaves the
 * index, so all that it holds is current, and a hit spares the index its three misses in memory.
 *
 * <p>Records are appended to a ring, which needs no allocator and cannot fragment. The oldest is
 * evicted unless it was read since it was last looked at, in which case it goes round again. Scans
 * neither add records nor count as reads. A new version of the same size takes the place of the
 * old, so overwrites push nothing out.
 *
 * <p>The table that finds them is lossy: a full bucket forgets its oldest record.
 *
 * <pre>
 * item: | index entry's key (8) | address (7) | reads (1) | plain record, padded to 16 bytes |
 * slot: | fingerprint (20 bits) | item's position in the stream / 16 (44 bits) |
 * </pre>
 */
public final class RecordCache implements Census.Listener, AutoCloseable {
  public static final long MISS = 0;

  private static final int ADDRESS = 8;
  private static final int READS = 15;
  private static final int ITEM_HEADER_BYTES = 16;
  private static final long ADDRESS_MASK = (1L << 56) - 1;
  private static final int MAX_READS = 3;
  private static final long FILLER = -1;

  private static final int BUCKET_BYTES = 64;
  private static final int POSITION_BITS = 44;
  private static final long POSITION_MASK = (1L << POSITION_BITS) - 1;
  private static final int TABLE_SHARE = 24;

  /** Bounds the work of one insertion when nearly every record has been read. */
  private static final int MAX_SECOND_CHANCES = 8;

  private static final int PREFETCHED_LINES = 5;

  private final StoredRecord view = new StoredRecord();
  private final StoredRecord inRing = new StoredRecord();
  private final HugeRegion memory;
  private final long table;
  private final long buckets;
  private final long ring;
  private final long ringBytes;

  /** Which stretches of the table have been zeroed. Doing it all at once would slow the start. */
  private final BitSet clearedBlocks = new BitSet();

  /** Positions in an endless stream, of which the ring holds the part from tail to head. */
  private long head;

  private long tail;

  /** The slot of the record that died last, and what it held, unless a put has come since. */
  private long vacatedSlot = MISS;

  private long vacatedValue;

  /** Keeps the compiler from leaving out the reads of a prefetch. */
  @SuppressWarnings("UnusedVariable")
  private long touched;

  public RecordCache(long bytes) {
    long tableBytes = bytes / TABLE_SHARE & -BLOCK_BYTES;
    memory = new HugeRegion(bytes);
    table = memory.address();
    buckets = tableBytes / BUCKET_BYTES;
    ring = table + tableBytes;
    ringBytes = buckets == 0 ? 0 : (bytes - tableBytes) & -ITEM_HEADER_BYTES;
  }

  /** Finds a key's current record and counts it as read. An item is valid until the next put. */
  public long itemOf(long tag, Digest key) {
    for (long slot = nextSlot(tag, MISS); slot != MISS; slot = nextSlot(tag, slot)) {
      long item = itemIn(UnsafeApi.getLong(slot));
      if (recordOf(item).label().digest().sameAs(key)) {
        byte reads = UnsafeApi.getByte(item + READS);
        if (reads < MAX_READS) {
          UnsafeApi.putByte(item + READS, (byte) (reads + 1));
        }
        return item;
      }
    }
    return MISS;
  }

  /** Finds the record of an index entry, without counting it as read. */
  public long itemAt(long tag, long address) {
    long slot = slotOf(tag, address);
    return slot == MISS ? MISS : itemIn(UnsafeApi.getLong(slot));
  }

  /**
   * Brings the records that it may have of some tags into the CPU's cache. Going over them all once
   * for each link of the lookup lets the misses overlap.
   *
   * @param tags it puts their likely items in their place, or {@link #MISS}
   */
  public void prefetch(long[] tags, int count) {
    for (int i = 0; i < count && head > 0; i++) {
      touched += UnsafeApi.getLong(bucketOf(Checksums.mix(tags[i])));
    }
    for (int i = 0; i < count; i++) {
      long slot = nextSlot(tags[i], MISS);
      tags[i] = slot == MISS ? MISS : itemIn(UnsafeApi.getLong(slot));
    }
    long last = ring + ringBytes - Long.BYTES;
    for (int i = 0; i < count; i++) {
      for (int line = 0; line < PREFETCHED_LINES && tags[i] != MISS; line++) {
        touched += UnsafeApi.getLong(Math.min(tags[i] + (long) line * BUCKET_BYTES, last));
      }
    }
  }

  /** A view that is valid until the next call. */
  public StoredRecord recordOf(long item) {
    return wrap(view, item);
  }

  private StoredRecord wrap(StoredRecord record, long item) {
    long start = item + ITEM_HEADER_BYTES;
    return record.wrap(start, (int) Math.min(ring + ringBytes - start, Integer.MAX_VALUE));
  }

  public static long entryKeyOf(long item) {
    return UnsafeApi.getLong(item);
  }

  public static long addressOf(long item) {
    return UnsafeApi.getLong(item + ADDRESS) & ADDRESS_MASK;
  }

  /** Adds a record that is in the index under this entry, and not yet here. */
  public void put(long entryKey, long address, StoredRecord record) {
    if (itemBytes(record) > ringBytes / 16
        || IndexEntry.has(entryKey, IndexEntry.SPANS)
        || record.label().kind() != RecordKind.VALUE) {
      return;
    }
    if (!putInPlace(entryKey, address, record)) {
      append(entryKey, address, record);
    }
    vacatedSlot = MISS;
  }

  /** The record inherits the reads of the one before. */
  private boolean putInPlace(long entryKey, long address, StoredRecord record) {
    if (vacatedSlot == MISS) {
      return false;
    }
    long item = itemIn(vacatedValue);
    if (IndexEntry.tag(entryKeyOf(item)) != IndexEntry.tag(entryKey)
        || itemBytes(wrap(inRing, item)) != itemBytes(record)) {
      return false;
    }
    byte reads = UnsafeApi.getByte(item + READS);
    fill(item, entryKey, address, record);
    UnsafeApi.putByte(item + READS, reads);
    UnsafeApi.putLong(vacatedSlot, vacatedValue);
    return true;
  }

  private void append(long entryKey, long address, StoredRecord record) {
    int itemBytes = itemBytes(record);
    for (int chances = MAX_SECOND_CHANCES; !hasRoomFor(itemBytes); ) {
      if (advanceTail(chances > 0)) {
        chances--;
      }
    }
    fill(claim(itemBytes), entryKey, address, record);
    long hash = Checksums.mix(IndexEntry.tag(entryKey));
    UnsafeApi.putLong(oldestSlotIn(bucketOf(hash)), slotValue(hash, head - itemBytes));
  }

  private static void fill(long item, long entryKey, long address, StoredRecord record) {
    UnsafeApi.putLong(item, entryKey);
    UnsafeApi.putLong(item + ADDRESS, address);
    UnsafeApi.copyMemory(
        record.memoryAddress(), item + ITEM_HEADER_BYTES, record.label().recordBytes());
  }

  @Override
  public void onLive(long entryKey, long address) {}

  @Override
  public void onDead(long entryKey, long address) {
    long slot = slotOf(IndexEntry.tag(entryKey), address);
    if (slot != MISS) {
      vacatedSlot = slot;
      vacatedValue = UnsafeApi.getLong(slot);
      UnsafeApi.putLong(slot, 0);
    }
  }

  /** Evicts the oldest item or, if it was read and may stay, moves it to the head and says so. */
  private boolean advanceTail(boolean mayStay) {
    long item = ring + tail % ringBytes;
    long entryKey = entryKeyOf(item);
    if (entryKey == FILLER) {
      tail += ringBytes - tail % ringBytes;
      return false;
    }
    int itemBytes = itemBytes(wrap(inRing, item));
    byte reads = UnsafeApi.getByte(item + READS);
    long slot = mayStay && reads > 0 ? slotOf(IndexEntry.tag(entryKey), addressOf(item)) : MISS;
    // An item that its bucket forgot never heard of its record's death, and the address may be
    // reused.
    boolean stays = slot != MISS && itemIn(UnsafeApi.getLong(slot)) == item;
    tail += itemBytes;
    if (!stays || !hasRoomFor(itemBytes)) {
      return false;
    }
    long moved = claim(itemBytes);
    UnsafeApi.copyMemory(item, moved, itemBytes);
    UnsafeApi.putByte(moved + READS, (byte) (reads - 1));
    UnsafeApi.putLong(slot, slotValue(Checksums.mix(IndexEntry.tag(entryKey)), head - itemBytes));
    return true;
  }

  private boolean hasRoomFor(int itemBytes) {
    return head + fillerBefore(itemBytes) + itemBytes - tail <= ringBytes;
  }

  /** An item never wraps round the end of the ring. */
  private long fillerBefore(int itemBytes) {
    long toEnd = ringBytes - head % ringBytes;
    return toEnd < itemBytes ? toEnd : 0;
  }

  private long claim(int itemBytes) {
    long filler = fillerBefore(itemBytes);
    if (filler > 0) {
      UnsafeApi.putLong(ring + head % ringBytes, FILLER);
    }
    head += filler + itemBytes;
    return ring + (head - itemBytes) % ringBytes;
  }

  private long slotOf(long tag, long address) {
    long slot = nextSlot(tag, MISS);
    while (slot != MISS && addressOf(itemIn(UnsafeApi.getLong(slot))) != address) {
      slot = nextSlot(tag, slot);
    }
    return slot;
  }

  /** The first slot that may be the tag's or, given one, the next. */
  private long nextSlot(long tag, long after) {
    if (head == 0) {
      return MISS;
    }
    long hash = Checksums.mix(tag);
    long fingerprint = slotValue(hash, 0) >>> POSITION_BITS;
    long bucket = bucketOf(hash);
    long end = bucket + BUCKET_BYTES;
    for (long slot = after == MISS ? bucket : after + Long.BYTES; slot < end; slot += Long.BYTES) {
      long value = UnsafeApi.getLong(slot);
      if (value >>> POSITION_BITS == fingerprint && age(value) <= head - tail) {
        return slot;
      }
    }
    return MISS;
  }

  private long oldestSlotIn(long bucket) {
    long oldest = bucket;
    for (long slot = bucket; slot < bucket + BUCKET_BYTES; slot += Long.BYTES) {
      long value = UnsafeApi.getLong(slot);
      if (value == 0 || age(value) > head - tail) {
        return slot;
      }
      if (age(value) > age(UnsafeApi.getLong(oldest))) {
        oldest = slot;
      }
    }
    return oldest;
  }

  private long bucketOf(long hash) {
    long offset = Math.unsignedMultiplyHigh(hash, buckets) * BUCKET_BYTES;
    int block = (int) (offset / BLOCK_BYTES);
    if (!clearedBlocks.get(block)) {
      clearedBlocks.set(block);
      UnsafeApi.setMemory(table + (long) block * BLOCK_BYTES, BLOCK_BYTES, (byte) 0);
    }
    return table + offset;
  }

  /** How far behind the head a slot's item starts. */
  private long age(long slotValue) {
    return ((head / ITEM_HEADER_BYTES - slotValue) & POSITION_MASK) * ITEM_HEADER_BYTES;
  }

  private long itemIn(long slotValue) {
    return ring + (head - age(slotValue)) % ringBytes;
  }

  /** The fingerprint's lowest bit is set, so that zero can mean an empty slot. */
  private static long slotValue(long hash, long position) {
    return (hash | 1) << POSITION_BITS | (position / ITEM_HEADER_BYTES & POSITION_MASK);
  }

  private static int itemBytes(StoredRecord record) {
    return ITEM_HEADER_BYTES + StoredRecord.padded(record.label().recordBytes());
  }

  @Override
  public void close() {
    memory.close();
  }
}
