package dev.ramjet.server.secondary;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.ramjet.storage.format.Digest;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;
import org.lmdbjava.Cursor;
import org.lmdbjava.Dbi;
import org.lmdbjava.DbiFlags;
import org.lmdbjava.DirectBufferProxy;
import org.lmdbjava.Env;
import org.lmdbjava.EnvFlags;
import org.lmdbjava.GetOp;
import org.lmdbjava.LmdbException;
import org.lmdbjava.Txn;

/**
 * One shard's LMDB file: a table of entries for each index, and a note of what they cover. One
 * thread only; calls block, and throw {@link LmdbException}.
 *
 * <p>A write transaction is always open, and searches run inside it. So they see every change at
 * once, and a commit with its flush is paid for by thousands of changes.
 *
 * <p>An entry is an LMDB key with no value. One that is too long for that is cut: the key is its
 * start and its digest, and the value is the whole entry. Entries with the same start are then
 * neighbours in no useful order, so a search sorts them.
 */
final class IndexFile implements AutoCloseable {
  private static final int OWNER_ONLY = 0b110_000_000;
  private static final int MOST_TABLES = 1024;
  private static final String NOTE_TABLE = "note";
  private static final byte[] NOTE_KEY = {0};
  private static final int START_BYTES = 480;
  private static final int PAGE_BYTES = 4 << 10;

  /** LMDB keeps a transaction's pages in memory, and each change may make one. */
  private static final long MOST_DIRTY_BYTES = 32 << 20;

  /** Only addresses are reserved. */
  private static final long SPARE_MAP_BYTES = 4L << 30;

  private static final int MOST_PASSED = 16 << 10;
  private static final int MOST_FOUND_BYTES = 1 << 20;

  private final Path file;
  private final Env<DirectBuffer> env;
  private final Map<String, Dbi<DirectBuffer>> tables = new HashMap<>();
  private final Slot key = new Slot();
  private final Slot value = new Slot();
  private Txn<DirectBuffer> txn;
  private long dirtyBytes;

  /** Native memory, through which bytes reach LMDB. */
  private static final class Slot {
    private final UnsafeBuffer view = new UnsafeBuffer();
    private ByteBuffer memory = ByteBuffer.allocateDirect(PAGE_BYTES);

    DirectBuffer holding(byte[] bytes, int length) {
      memory = length <= memory.capacity() ? memory : ByteBuffer.allocateDirect(2 * length);
      view.wrap(memory.put(0, bytes, 0, length), 0, length);
      return view;
    }
  }

  IndexFile(Path file) throws IOException {
    this.file = file;
    // A commit that is lost whole does no harm, so the last of its two flushes is left out.
    env =
        Env.create(DirectBufferProxy.PROXY_DB)
            .setMapSize(SPARE_MAP_BYTES)
            .setMaxDbs(MOST_TABLES)
            .open(
                file.toFile(),
                OWNER_ONLY,
                EnvFlags.MDB_NOSUBDIR,
                EnvFlags.MDB_NOLOCK,
                EnvFlags.MDB_NORDAHEAD,
                EnvFlags.MDB_NOMETASYNC);
    try {
      if (Files.size(file) < usedBytes()) {
        throw new IOException(
            file + " is cut short"); // Reading past its end would end the process.
      }
      List<byte[]> names = env.getDbiNames();
      txn = begin();
      names.forEach(name -> table(new String(name, UTF_8)));
    } catch (IOException | RuntimeException e) {
      env.close();
      throw e;
    }
  }

  private long usedBytes() {
    return (env.info().lastPageNumber + 1) * env.stat().pageSize;
  }

  private Txn<DirectBuffer> begin() {
    long usedBytes = usedBytes();
    if (env.info().mapSize - usedBytes < SPARE_MAP_BYTES / 2) {
      env.setMapSize(usedBytes + SPARE_MAP_BYTES);
    }
    dirtyBytes = 0;
    return env.txnWrite();
  }

  void commit() {
    txn.commit();
    txn.close();
    txn = begin();
    lengthen();
  }

  /** LMDB does not write last pages that are free, so a whole file could seem to be cut short. */
  private void lengthen() {
    try {
      if (Files.size(file) < usedBytes()) {
        try (RandomAccessFile open = new RandomAccessFile(file.toFile(), "rw")) {
          open.setLength(usedBytes());
        }
      }
    } catch (IOException e) {
      throw new LmdbException("cannot lengthen " + file, e);
    }
  }

  private Dbi<DirectBuffer> table(String name) {
    return tables.computeIfAbsent(
        name, _ -> env.openDbi(txn, name.getBytes(UTF_8), null, false, DbiFlags.MDB_CREATE));
  }

  void retainTables(Set<String> names) {
    for (String name : List.copyOf(tables.keySet())) {
      if (!names.contains(name) && !name.equals(NOTE_TABLE)) {
        requireNonNull(tables.remove(name)).drop(txn, /* delete= */ true);
      }
    }
  }

  Optional<String> note() {
    return Optional.ofNullable(table(NOTE_TABLE).get(txn, key.holding(NOTE_KEY, 1)))
        .map(found -> new String(copyOf(found), UTF_8));
  }

  void setNote(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    table(NOTE_TABLE).put(txn, key.holding(NOTE_KEY, 1), value.holding(bytes, bytes.length));
  }

  void change(String name, byte[] entry, boolean adds) {
    boolean isLong = entry.length > START_BYTES;
    byte[] stored = entry;
    if (isLong) {
      stored = Arrays.copyOf(entry, START_BYTES + Digest.BYTES);
      System.arraycopy(entry, entry.length - Digest.BYTES, stored, START_BYTES, Digest.BYTES);
    }
    if (adds) {
      table(name)
          .put(
              txn,
              key.holding(stored, stored.length),
              value.holding(entry, isLong ? entry.length : 0));
    } else if (!isLong || Arrays.equals(entry, longEntryAt(name, stored))) {
      table(name).delete(txn, key.holding(stored, stored.length));
    }
    dirtyBytes += PAGE_BYTES + entry.length;
    if (dirtyBytes > MOST_DIRTY_BYTES) {
      commit();
    }
  }

  private byte @Nullable [] longEntryAt(String name, byte[] stored) {
    DirectBuffer found = table(name).get(txn, key.holding(stored, stored.length));
    return found == null ? null : copyOf(found);
  }

  Search.Found search(String name, Search search) {
    try (Cursor<DirectBuffer> cursor = table(name).openCursor(txn)) {
      Search damaged = new Search(Entry.BEFORE_DAMAGED, Entry.AFTER_DAMAGED, search.wanted(), 16);
      List<byte[]> entries = new ArrayList<>(search(cursor, damaged).entries());
      Search.Found found = search(cursor, search);
      entries.addAll(found.entries());
      return new Search.Found(entries, found.reached());
    }
  }

  private Search.Found search(Cursor<DirectBuffer> cursor, Search search) {
    Gathering found = new Gathering(search.mostEntries());
    byte[] after = search.after();
    byte[] reached = after;
    boolean goesOn =
        cursor.get(key.holding(after, Math.min(after.length, START_BYTES)), GetOp.MDB_SET_RANGE);
    for (int passed = 0; goesOn; goesOn = cursor.next(), passed++) {
      byte[] entry = copyOf(cursor.key().capacity() > START_BYTES ? cursor.val() : cursor.key());
      if (!haveOneStart(entry, reached) && (found.isFull() || passed > MOST_PASSED)) {
        return found.upTo(reached);
      }
      if (Arrays.compareUnsigned(entry, search.before()) >= 0) {
        if (!haveOneStart(entry, search.before())) {
          break;
        }
      } else if (Arrays.compareUnsigned(entry, after) > 0) {
        reached = Arrays.compareUnsigned(entry, reached) > 0 ? entry : reached;
        if (search.wanted().test(entry)) {
          found.add(entry);
        }
      }
    }
    return found.upTo(null);
  }

  private static boolean haveOneStart(byte[] one, byte[] other) {
    return Math.min(one.length, other.length) >= START_BYTES
        && Arrays.equals(one, 0, START_BYTES, other, 0, START_BYTES);
  }

  /** The lowest of some entries that arrive nearly in order. */
  private static final class Gathering {
    private final List<byte[]> entries = new ArrayList<>();
    private final int mostEntries;
    private long bytes;
    private byte @Nullable [] lowestLeftOut;

    Gathering(int mostEntries) {
      this.mostEntries = mostEntries;
    }

    boolean isFull() {
      return lowestLeftOut != null || entries.size() >= mostEntries || bytes > MOST_FOUND_BYTES;
    }

    void add(byte[] entry) {
      if (lowestLeftOut != null && Arrays.compareUnsigned(entry, lowestLeftOut) > 0) {
        return;
      }
      boolean wasFull = isFull();
      int at = entries.size();
      while (at > 0 && Arrays.compareUnsigned(entries.get(at - 1), entry) > 0) {
        at--;
      }
      entries.add(at, entry);
      bytes += entry.length;
      lowestLeftOut = wasFull ? entries.removeLast() : null;
    }

    Search.Found upTo(byte @Nullable [] reached) {
      return new Search.Found(entries, lowestLeftOut == null ? reached : entries.getLast());
    }
  }

  private static byte[] copyOf(DirectBuffer buffer) {
    byte[] bytes = new byte[buffer.capacity()];
    buffer.getBytes(0, bytes);
    return bytes;
  }

  TableSize sizeOf(String name) {
    org.lmdbjava.Stat stat = table(name).stat(txn);
    return new TableSize(
        stat.entries, stat.pageSize * (stat.branchPages + stat.leafPages + stat.overflowPages));
  }

  record TableSize(long entries, long bytes) {}

  /** What has not been committed is dropped. */
  @Override
  public void close() {
    txn.close();
    env.close();
  }
}
