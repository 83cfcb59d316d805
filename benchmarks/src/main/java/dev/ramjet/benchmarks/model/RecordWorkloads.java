package dev.ramjet.benchmarks.model;

import com.aerospike.client.AerospikeClient;
import com.aerospike.client.Value;
import com.aerospike.client.cdt.ListOperation;
import com.aerospike.client.cdt.MapOperation;
import com.aerospike.client.cdt.MapOrder;
import com.aerospike.client.cdt.MapPolicy;
import com.aerospike.client.cdt.MapReturnType;
import com.aerospike.client.cdt.MapWriteFlags;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;

/** Operations inside a record. Each lane has a record of its own. */
final class RecordWorkloads {
  private static final String BIN = "v";
  private static final int LARGE_ENTRIES = 10_000;

  /** The value of each rank is this many times that rank. */
  private static final int VALUE_SPACING = 1000;

  private static final MapPolicy BY_KEY =
      new MapPolicy(MapOrder.KEY_ORDERED, MapWriteFlags.DEFAULT);

  /** Aerospike then stores each entry's offset and rank with the map. */
  private static final MapPolicy INDEXED =
      new MapPolicy(MapOrder.KEY_VALUE_ORDERED, MapWriteFlags.DEFAULT, /* persistIndex= */ true);

  private RecordWorkloads() {}

  static List<Workload> all() {
    List<Workload> all = new ArrayList<>();
    for (int entries : List.of(10, 1000, 100_000)) {
      all.add(new MapPut("map-put-" + entries, BY_KEY, entries));
      all.add(new MapRank("map-rank-" + entries, BY_KEY, entries));
    }
    // Its index would take a larger map past Aerospike's default limit on a record.
    all.add(new MapPut("indexed-map-put-50000", INDEXED, 50_000));
    all.add(new MapRank("indexed-map-rank-50000", INDEXED, 50_000));
    all.add(new AppendAndTrim(10));
    all.add(new AppendAndTrim(1000));
    return all;
  }

  /** On a map from the numbers below its size to shuffled numbers. */
  private interface OnMap extends Workload {
    MapPolicy policy();

    int entries();

    @Override
    default int lanes() {
      return entries() < LARGE_ENTRIES ? MANY_LANES : FEW_LANES;
    }

    @Override
    default void prepare(AerospikeClient client, Place place) {
      List<Integer> ranks = new ArrayList<>(IntStream.range(0, entries()).boxed().toList());
      Collections.shuffle(ranks, new Random(1));
      Map<Value, Value> pairs = new HashMap<>();
      for (int key = 0; key < entries(); key++) {
        pairs.put(Value.get(key), Value.get(VALUE_SPACING * ranks.get(key)));
      }
      var fill = MapOperation.putItems(policy(), BIN, pairs);
      IntStream.range(0, lanes()).forEach(lane -> client.operate(null, place.key(lane), fill));
    }
  }

  private record MapPut(String name, MapPolicy policy, int entries) implements OnMap {
    @Override
    public CompletableFuture<?> send(AerospikeClient client, Place place, int lane) {
      Value key = Value.get(ThreadLocalRandom.current().nextInt(entries));
      Value value = Value.get(ThreadLocalRandom.current().nextInt(VALUE_SPACING * entries));
      return Calls.operate(client, place.key(lane), MapOperation.put(policy, BIN, key, value))
          .thenAccept(record -> Workload.expect(record.getLong(BIN), entries, "the map's size"));
    }
  }

  private record MapRank(String name, MapPolicy policy, int entries) implements OnMap {
    @Override
    public CompletableFuture<?> send(AerospikeClient client, Place place, int lane) {
      int rank = ThreadLocalRandom.current().nextInt(entries);
      long value = (long) VALUE_SPACING * rank;
      return Calls.operate(
              client, place.key(lane), MapOperation.getByRank(BIN, rank, MapReturnType.VALUE))
          .thenAccept(record -> Workload.expect(record.getLong(BIN), value, "a rank's value"));
    }
  }

  /** Keeps a list of the latest so many timestamps. */
  private record AppendAndTrim(int entries) implements Workload {
    @Override
    public String name() {
      return "list-append-trim-" + entries;
    }

    @Override
    public int lanes() {
      return MANY_LANES;
    }

    @Override
    public void prepare(AerospikeClient client, Place place) {
      var fill = ListOperation.appendItems(BIN, Collections.nCopies(entries, now()));
      IntStream.range(0, lanes()).forEach(lane -> client.operate(null, place.key(lane), fill));
    }

    @Override
    public CompletableFuture<?> send(AerospikeClient client, Place place, int lane) {
      return Calls.operate(
              client,
              place.key(lane),
              ListOperation.append(BIN, now()),
              ListOperation.trim(BIN, -entries, entries))
          .thenAccept(record ->
              Workload.expect(
                  (Long) record.getList(BIN).getFirst(), entries + 1, "the list's size"));
    }

    private static Value now() {
      return Value.get(System.currentTimeMillis());
    }
  }
}
