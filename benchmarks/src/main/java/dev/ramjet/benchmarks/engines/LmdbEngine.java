package dev.ramjet.benchmarks.engines;

import static dev.ramjet.storage.support.NativeBuffer.BLOCK_BYTES;
import static java.util.Objects.requireNonNull;

import dev.ramjet.benchmarks.PageCache;
import dev.ramjet.benchmarks.engines.BlockingClients.Item;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.agrona.CloseHelper;
import org.agrona.DirectBuffer;
import org.lmdbjava.Dbi;
import org.lmdbjava.DirectBufferProxy;
import org.lmdbjava.Env;
import org.lmdbjava.EnvFlags;
import org.lmdbjava.PutFlags;
import org.lmdbjava.Txn;

/**
 * LMDB, kept cold. Its memory is the kernel's page cache, which only root can limit. So before each
 * round, off the clock, its file is dropped from that cache and random gets fill half its share
 * again, which brings the tree's inner pages back. A round then reads one more share.
 */
final class LmdbEngine implements Engine {
  private static final long MAP_BYTES = 1L << 40;

  private final Path folder;
  private final BlockingClients clients;
  private final int warmingGets;
  private final Queue<List<Item>> uncommitted = new ConcurrentLinkedQueue<>();
  private Env<DirectBuffer> env;
  private Dbi<DirectBuffer> db;

  LmdbEngine(Path folder, Records records, long memoryBytes) {
    this.folder = folder;
    clients = new BlockingClients(records);
    warmingGets = Math.toIntExact(memoryBytes / 2 / BLOCK_BYTES);
    env = open(folder);
    db = mainDatabaseOf(env);
    load();
  }

  private static Env<DirectBuffer> open(Path folder) {
    return Env.create(DirectBufferProxy.PROXY_DB)
        .setMapSize(MAP_BYTES)
        .open(folder.toFile(), EnvFlags.MDB_NORDAHEAD, EnvFlags.MDB_NOTLS);
  }

  private static Dbi<DirectBuffer> mainDatabaseOf(Env<DirectBuffer> env) {
    return env.openDbi((byte[]) null);
  }

  private void load() {
    try (Txn<DirectBuffer> txn = env.txnWrite()) {
      clients.forEachRecord(item -> db.put(txn, item.key, item.value, PutFlags.MDB_APPEND));
      txn.commit();
    }
  }

  @Override
  public void run(Work work, int operations) {
    clients.run(operations, batch -> serve(work, batch));
  }

  /** Updates read outside the one write transaction, so that their page faults overlap. */
  private void serve(Work work, List<Item> batch) {
    try (Txn<DirectBuffer> txn = env.txnRead()) {
      for (Item item : batch) {
        Records.take(item.number, requireNonNull(db.get(txn, item.key)), item.value);
      }
    }
    if (work == Work.UPDATE) {
      uncommitted.add(batch);
      commitThrough(batch);
    }
  }

  /** Group commit: whichever thread has the turn writes what all have queued. */
  private synchronized void commitThrough(List<Item> own) {
    if (!uncommitted.contains(own)) {
      return;
    }
    try (Txn<DirectBuffer> txn = env.txnWrite()) {
      for (List<Item> batch = uncommitted.poll(); batch != null; batch = uncommitted.poll()) {
        batch.forEach(item -> db.put(txn, item.key, item.value));
      }
      txn.commit();
    }
  }

  @Override
  public void trimMemory() throws IOException {
    env.close(); // Pages that are mapped would stay.
    PageCache.drop(folder.resolve("data.mdb"));
    env = open(folder);
    db = mainDatabaseOf(env);
    run(Work.GET, warmingGets);
  }

  @Override
  public void close() {
    CloseHelper.closeAll(clients, env);
  }
}
