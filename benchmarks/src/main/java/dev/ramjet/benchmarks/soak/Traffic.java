package dev.ramjet.benchmarks.soak;

import dev.ramjet.benchmarks.soak.Version.Fate;
import dev.ramjet.client.Bins;
import dev.ramjet.client.ErrorCode;
import dev.ramjet.client.Key;
import dev.ramjet.client.RamjetClient;
import dev.ramjet.client.RamjetException;
import dev.ramjet.client.ScanCursor;
import dev.ramjet.client.StoredRecord;
import dev.ramjet.client.WriteOptions;
import dev.ramjet.protocol.Digest;
import dev.ramjet.protocol.Partitions;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.Stream;

/** The soak's calls, each of which blocks and has its answer checked. */
final class Traffic {
  /** A periodic scan takes one of these, so that every sample has the same work in it. */
  static final int PARTS = 32;

  private static final String NAMESPACE = "test";
  private static final String SET = "soak";
  private static final String BIN = "value";

  private final RamjetClient client;
  private final Expected expected;
  private final byte[] partOfKey;

  Traffic(RamjetClient client, Expected expected) {
    this.client = client;
    this.expected = expected;
    partOfKey = new byte[expected.keyCount()];
    for (int key = 0; key < partOfKey.length; key++) {
      int partition =
          Partitions.of(Digest.read(Unpooled.wrappedBuffer(keyOf(key).digest()), 0).first());
      partOfKey[key] = (byte) (partition * PARTS / Partitions.COUNT);
    }
  }

  static Key keyOf(int key) {
    return Key.of(NAMESPACE, SET, key);
  }

  static Bins binsOf(Version version) {
    return Bins.of(BIN, version.value());
  }

  void create(int key) {
    write(key, 0);
  }

  /** Returns the record's generation, or 0 if there is none. */
  int read(int key) {
    int askedSeconds = expected.nowSeconds();
    Optional<StoredRecord> found = client.get(keyOf(key));
    if (found.isEmpty()) {
      expected.onAbsent(key);
      return 0;
    }
    expected.onFound(key, valueOf(found.get()), found.get().generation(), askedSeconds);
    return found.get().generation();
  }

  void update(int key) {
    write(key, read(key));
  }

  private void write(int key, int generation) {
    Version next = expected.beginWrite(key);
    WriteOptions options = WriteOptions.defaults().ifGeneration(generation);
    int sentSeconds = expected.nowSeconds();
    try {
      if (next.fate() != Fate.DELETES) {
        Expected.checkGeneration(key, put(next, options), generation + 1);
      } else if (!client.delete(keyOf(key), options)) {
        expected.onAbsent(key);
      }
      expected.onWritten(next, generation + 1, sentSeconds);
    } catch (RamjetException e) {
      if (e.code() != ErrorCode.GENERATION_MISMATCH || generation == 0) {
        throw e;
      }
      expected.onVanished(key);
    }
  }

  private int put(Version version, WriteOptions options) {
    return client.put(
        keyOf(version.key()),
        binsOf(version),
        version.fate() == Fate.EXPIRES
            ? options.withTtl(Duration.ofSeconds(version.ttlSeconds()))
            : options);
  }

  void scanPart(int part) {
    scan(ScanCursor.startOfPart(NAMESPACE, SET, part, PARTS), key -> partOfKey[key] == part);
  }

  void scanAll() {
    scan(ScanCursor.start(NAMESPACE, SET), _ -> true);
  }

  private void scan(ScanCursor cursor, IntPredicate covered) {
    Expected.ScanCheck check = expected.beginScan(covered);
    try (Stream<StoredRecord> records = client.scan(cursor)) {
      records.forEach(record -> {
        byte[] value = valueOf(record);
        int key = ByteBuffer.wrap(value).getInt();
        if (!keyOf(key).equals(record.key())) {
          throw new WrongAnswerException(key, "has its value under " + record.key() + " in a scan");
        }
        check.onRecord(key, value);
      });
    }
    check.onEnd();
  }

  private static byte[] valueOf(StoredRecord record) {
    return record.get(BIN, byte[].class);
  }
}
