package dev.ramjet.server.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import com.aerospike.client.AerospikeException;
import com.aerospike.client.BatchDelete;
import com.aerospike.client.BatchRead;
import com.aerospike.client.BatchRecord;
import com.aerospike.client.BatchWrite;
import com.aerospike.client.Bin;
import com.aerospike.client.Key;
import com.aerospike.client.Operation;
import com.aerospike.client.Record;
import com.aerospike.client.ResultCode;
import com.aerospike.client.Value;
import com.aerospike.client.command.ParticleType;
import com.aerospike.client.policy.BatchWritePolicy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Writes many records to a node's namespace {@code test}, and remembers what it must now hold.
 * Every value is different, and starts with its key and version. For one thread.
 */
public final class Records {
  public static final String BIN = "value";

  private static final int BATCH_BYTES = 2 << 20;
  private static final int BATCH_ROWS = 1000;
  private static final int BATCHES_AT_ONCE = 16;
  private static final int CHURN_RECORD_BYTES = 4 << 10;
  private static final Executor SENDERS =
      Executors.newCachedThreadPool(Thread.ofPlatform().daemon().factory());

  private record Version(int number, int bytes) {}

  private final NodeFixture node;
  private final Map<Key, Version> live = new HashMap<>();
  private final Map<Key, Version> inDoubt = new HashMap<>();
  private final Set<Key> used = new HashSet<>();
  private int writes;

  public Records(NodeFixture node) {
    this.node = node;
  }

  public static List<Key> keys(String set, int count) {
    return keys(set, 0, count);
  }

  public static List<Key> keys(String set, int first, int end) {
    return IntStream.range(first, end).mapToObj(i -> new Key("test", set, i)).toList();
  }

  /** Every second key, from the given one. */
  public static List<Key> everySecond(List<Key> keys, int first) {
    return IntStream.iterate(first, i -> i < keys.size(), i -> i + 2).mapToObj(keys::get).toList();
  }

  public void put(List<Key> keys, int bytes) {
    put(keys, bytes, new BatchWritePolicy());
  }

  public void put(List<Key> keys, int bytes, BatchWritePolicy policy) {
    assertThat(tryPut(keys, bytes, policy)).as("results of refused writes").isEmpty();
  }

  /** Returns the result code of each write that failed. One in doubt may turn out either way. */
  public List<Integer> tryPut(List<Key> keys, int bytes) {
    return tryPut(keys, bytes, new BatchWritePolicy());
  }

  private List<Integer> tryPut(List<Key> keys, int bytes, BatchWritePolicy policy) {
    used.addAll(keys);
    List<Integer> refusals = new ArrayList<>();
    int batchRows = Math.clamp(BATCH_BYTES / bytes, 1, BATCH_ROWS);
    for (List<Key> round : rounds(keys, batchRows)) {
      int number = writes;
      Function<Key, BatchRecord> write =
          key -> {
            Bin bin = binOf(value(key, new Version(writes++, bytes)));
            return new BatchWrite(policy, key, Operation.array(Operation.put(bin)));
          };
      for (BatchRecord row : run(round, batchRows, write)) {
        Version version = new Version(number++, bytes);
        if (row.resultCode == ResultCode.OK) {
          live.put(row.key, version);
        } else {
          refusals.add(row.resultCode);
          if (Results.leavesDoubt(row.resultCode)) {
            inDoubt.put(row.key, version);
          }
        }
      }
    }
    return refusals;
  }

  /** Overwrites keys of a set of its own, so that the cleaner reuses what is older. */
  public void churn(int totalBytes) {
    List<Key> keys = keys("churn", BATCH_BYTES / CHURN_RECORD_BYTES);
    for (int written = 0; written < totalBytes; written += BATCH_BYTES) {
      put(keys, CHURN_RECORD_BYTES);
    }
  }

  public void delete(List<Key> keys) {
    for (List<Key> round : rounds(keys, BATCH_ROWS)) {
      assertThat(run(round, BATCH_ROWS, BatchDelete::new))
          .allMatch(row -> row.resultCode == ResultCode.OK);
    }
    expectGone(keys);
  }

  public void truncate(String set) {
    node.client().truncate(null, "test", set, null);
    live.keySet().removeIf(key -> key.setName.equals(set));
  }

  /** Notes that something else has removed them. */
  public void expectGone(List<Key> keys) {
    keys.forEach(live::remove);
  }

  public boolean holds(Key key) {
    return live.containsKey(key);
  }

  /** Null if the record must be absent. */
  public String valueOf(Key key) {
    return holds(key) ? value(key, live.get(key)) : null;
  }

  /** Checks every key that was ever written by a read, and then a scan and the record count. */
  public void verify() {
    verifyContents();
    assertThat(node.figure("objects")).as("record count").isEqualTo(live.size());
  }

  /** The same but for the count, which is one node's. */
  public void verifyContents() {
    for (List<Key> round : rounds(List.copyOf(used), BATCH_ROWS)) {
      for (BatchRecord row : run(round, BATCH_ROWS, key -> new BatchRead(key, true))) {
        if (row.resultCode != ResultCode.OK && row.resultCode != ResultCode.KEY_NOT_FOUND_ERROR) {
          fail("a read of %s gave result %d", row.key, row.resultCode);
        }
        settleDoubt(row.key, row.record);
        check("read", row.key, row.record);
      }
    }
    Map<Key, Key> unseen = new ConcurrentHashMap<>(); // Each node of a cluster has a thread.
    live.keySet().forEach(key -> unseen.put(key, key));
    node.client()
        .scanAll(
            null,
            "test",
            null,
            (scanned, record) -> {
              Key key = unseen.remove(scanned);
              if (key == null) {
                fail("a scan gave a record that is not live, or gave it twice: %s", record);
              }
              check("scan", key, record);
            });
    assertThat(unseen.size()).as("records that a scan missed").isZero();
  }

  private void settleDoubt(Key key, Record found) {
    Version version = inDoubt.remove(key);
    if (version != null && found != null && value(key, version).equals(found.getString(BIN))) {
      live.put(key, version);
    }
  }

  private void check(String how, Key key, Record record) {
    String found = record == null ? null : record.getString(BIN);
    if (!Objects.equals(found, valueOf(key))) { // An assertion for each record would be slow.
      assertThat(found).as("%s of %s", how, key).isEqualTo(valueOf(key));
    }
  }

  /** Sends batches side by side, as one waits for the device. A key's rows stay in one batch. */
  private List<BatchRecord> run(List<Key> keys, int batchRows, Function<Key, BatchRecord> row) {
    List<BatchRecord> rows = keys.stream().map(row).toList();
    int batches = Math.ceilDiv(rows.size(), batchRows);
    rows.stream()
        .collect(Collectors.groupingBy(each -> Math.floorMod(each.key.hashCode(), batches)))
        .values()
        .stream()
        .map(batch -> CompletableFuture.runAsync(() -> send(batch), SENDERS))
        .toList()
        .forEach(CompletableFuture::join);
    return rows;
  }

  private void send(List<BatchRecord> rows) {
    try {
      node.client().operate(null, rows);
    } catch (AerospikeException e) {
      rows.stream()
          .filter(each -> each.resultCode == ResultCode.NO_RESPONSE)
          .forEach(each -> each.resultCode = e.getResultCode());
    }
  }

  /** It takes ASCII only, and spares the client two passes that go a character at a time. */
  private static Bin binOf(String text) {
    return new Bin(BIN, new Value.BytesValue(text.getBytes(ISO_8859_1), ParticleType.STRING));
  }

  private static String value(Key key, Version version) {
    String start = "<" + key.setName + " " + key.userKey + " v" + version.number + ">";
    return start.repeat(Math.ceilDiv(version.bytes, start.length())).substring(0, version.bytes);
  }

  private static List<List<Key>> rounds(List<Key> keys, int batchRows) {
    int size = batchRows * BATCHES_AT_ONCE;
    return IntStream.iterate(0, i -> i < keys.size(), i -> i + size)
        .mapToObj(i -> keys.subList(i, Math.min(keys.size(), i + size)))
        .toList();
  }
}
