package dev.ramjet.benchmarks.engines;

import static java.util.Objects.requireNonNull;

import dev.ramjet.server.shard.Shard;
import dev.ramjet.server.shard.Shards;
import dev.ramjet.server.shard.Transport;
import dev.ramjet.storage.Environment;
import dev.ramjet.storage.Store;
import dev.ramjet.storage.StoreOptions;
import dev.ramjet.storage.StoreShard;
import dev.ramjet.storage.access.Change;
import dev.ramjet.storage.access.Operation;
import dev.ramjet.storage.access.Outcome;
import dev.ramjet.storage.compression.Compression;
import dev.ramjet.storage.device.Device;
import dev.ramjet.storage.device.FileDevice;
import dev.ramjet.storage.device.Folder;
import dev.ramjet.storage.format.Digest;
import dev.ramjet.storage.format.Label;
import dev.ramjet.storage.format.StoredRecord;
import dev.ramjet.storage.index.IndexMemory;
import dev.ramjet.storage.index.IndexMode;
import dev.ramjet.storage.index.IndexShape;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.List;
import java.util.OptionalLong;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.agrona.CloseHelper;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/** Ramjet's storage engine on one of the server's shards, with no network and no protocol. */
final class RamjetEngine implements Engine {
  private static final DirectBuffer SET = new UnsafeBuffer(new byte[0]);

  /** With its header and summary entry a record takes 610 bytes, so the device is 2/3 full. */
  private static final long DEVICE_BYTES_A_RECORD = 915;

  private record IndexFolder(Path path) implements Folder {
    @Override
    public Device open(String name) throws IOException {
      return FileDevice.open(path.resolve(name), OptionalLong.empty(), true);
    }

    @Override
    public void delete(String name) throws IOException {
      Files.deleteIfExists(path.resolve(name));
    }
  }

  private final Records records;
  private final Shards shards = new Shards(Transport.best(), 1);
  private final Device device;
  private final Store store;
  private final StoreShard part;
  private final CompletableFuture<Boolean> stopped = new CompletableFuture<>();

  // Only the shard touches these.
  private final ArrayDeque<Call> idle = new ArrayDeque<>();
  private final SplittableRandom random = new SplittableRandom(1);
  private CompletableFuture<Boolean> done = new CompletableFuture<>();
  private Work work = Work.UPDATE;
  private int unsent;
  private int loaded;

  /** Whatever memory the index does not take goes to the record cache. */
  RamjetEngine(Path folder, Records records, long memoryBytes, IndexMode mode) throws IOException {
    this.records = records;
    IndexMemory following = new IndexMemory(mode, IndexMemory.FOLLOWS_KEYS);
    long indexBytes = following.bytesNeededFor(records.count()) + (2 << 20);
    if (indexBytes > memoryBytes) {
      throw new IOException(
          "its index needs %d MiB; raise --memory".formatted((indexBytes >> 20) + 1));
    }
    IndexMemory index = following.isFlash() ? following : new IndexMemory(mode, indexBytes);
    device =
        FileDevice.open(
            folder.resolve("records"),
            OptionalLong.of(records.count() * DEVICE_BYTES_A_RECORD),
            true);
    store =
        Store.open(
            new StoreOptions(
                "test",
                "a",
                false,
                1,
                index,
                memoryBytes - indexBytes,
                Compression.NONE,
                false,
                false,
                IndexShape.STANDARD,
                null),
            List.of(device),
            new IndexFolder(folder),
            new Environment(
                System::currentTimeMillis,
                System::nanoTime,
                new SplittableRandom()::nextLong,
                shards::runBlocking,
                step -> {},
                shards::wakeAll));
    part = store.attach(0, shards.get(0).scheduler());
    Stream.generate(Call::new).limit(IN_FLIGHT).forEach(idle::add);
    shards.get(0).run(() -> shards.get(0).addDuty(new Driver()));
    // The load, then enough updates that the cleaner is at work when the clock starts.
    run(Work.UPDATE, 2 * records.count());
  }

  @Override
  public void run(Work next, int operations) {
    CompletableFuture<Boolean> ended = new CompletableFuture<>();
    shards
        .get(0)
        .run(() -> {
          work = next;
          unsent = operations;
          done = ended;
        });
    ended.join();
  }

  @Override
  public void close() {
    shards.get(0).run(part::stop);
    stopped.join();
    CloseHelper.closeAll(shards, part, store, device);
  }

  private final class Driver implements Shard.Duty {
    @Override
    public boolean poll() {
      for (int calls = Math.min(unsent, idle.size()); calls > 0; calls--) {
        unsent--;
        idle.remove().send();
      }
      boolean more = part.poll();
      if (unsent == 0 && idle.size() == IN_FLIGHT) {
        done.complete(true);
      }
      if (part.isStopped()) {
        stopped.complete(true);
      }
      return more || (unsent > 0 && !idle.isEmpty());
    }

    @Override
    public void tick() {
      part.tick();
    }
  }

  private final class Call implements Operation {
    private final Digest key = new Digest();
    private final UnsafeBuffer keyBytes = new UnsafeBuffer(new byte[Digest.BYTES]);
    private final UnsafeBuffer value = new UnsafeBuffer(new byte[Records.VALUE_BYTES]);
    private int number;
    private boolean loads;

    void send() {
      loads = loaded < records.count();
      number = loads ? loaded++ : random.nextInt(records.count());
      records.writeKey(number, keyBytes);
      key.readFrom(keyBytes, 0);
      part.execute(this);
    }

    @Override
    public Digest key() {
      return key;
    }

    @Override
    public void decide(@Nullable StoredRecord current, Change change) {
      if (loads) {
        Records.writeFirstValue(number, value);
      } else {
        Records.take(number, requireNonNull(current).body(), value);
      }
      if (work == Work.UPDATE) {
        change.store(SET, value, 1, Label.NEVER_EXPIRES);
      }
    }

    @Override
    public void finish(Outcome outcome) {
      if (outcome != Outcome.OK) {
        throw new IllegalStateException("an operation ended with " + outcome);
      }
      idle.add(this);
    }
  }
}
