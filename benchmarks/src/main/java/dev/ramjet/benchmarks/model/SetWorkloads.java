package dev.ramjet.benchmarks.model;

import com.aerospike.client.AerospikeClient;
import com.aerospike.client.BatchRecord;
import com.aerospike.client.BatchWrite;
import com.aerospike.client.Bin;
import com.aerospike.client.Operation;
import com.aerospike.client.exp.Exp;
import com.aerospike.client.policy.QueryDuration;
import com.aerospike.client.policy.QueryPolicy;
import com.aerospike.client.query.Filter;
import com.aerospike.client.query.IndexType;
import com.aerospike.client.query.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;

/** Scans, queries and indexed writes, on records of three integers and 100 further bytes. */
final class SetWorkloads {
  private static final int RECORDS = 100_000;
  private static final List<String> NUMBER_BINS = List.of("a", "b", "c");
  private static final Operation PADDING = Operation.put(new Bin("rest", new byte[100]));
  private static final int BATCH_ROWS = 1000;
  private static final int POLL_MILLIS = 100;

  private SetWorkloads() {}

  static List<Workload> all() {
    return List.of(
        new FilteredScan(),
        new Query(1),
        new Query(100),
        new Query(10_000),
        new IndexedWrite(1),
        new IndexedWrite(3));
  }

  private static Operation[] binsOf(int number) {
    return Operation.array(
        Operation.put(new Bin(NUMBER_BINS.get(0), number)),
        Operation.put(new Bin(NUMBER_BINS.get(1), Integer.reverse(number))),
        Operation.put(new Bin(NUMBER_BINS.get(2), number % 1000)),
        PADDING);
  }

  /** Each record starts with its own number in the first bin. */
  private interface OnSet extends Workload {
    int indexes();

    @Override
    default void prepare(AerospikeClient client, Place place) {
      IntStream.range(0, RECORDS)
          .<BatchRecord>mapToObj(number -> new BatchWrite(place.key(number), binsOf(number)))
          .gather(Gatherers.windowFixed(BATCH_ROWS))
          .forEach(rows -> {
            if (!client.operate(null, rows)) {
              throw new IllegalStateException("the server refused some of the records");
            }
          });
      for (String bin : NUMBER_BINS.subList(0, indexes())) {
        client
            .createIndex(
                null, place.namespace(), place.set(), place.set() + bin, bin, IndexType.NUMERIC)
            .waitTillComplete(POLL_MILLIS, /* timeout= */ 0);
      }
    }

    @Override
    default void cleanUp(AerospikeClient client, Place place) {
      for (String bin : NUMBER_BINS.subList(0, indexes())) {
        client.dropIndex(null, place.namespace(), place.set(), place.set() + bin);
      }
    }
  }

  /** One record in a hundred passes. */
  private record FilteredScan() implements OnSet {
    @Override
    public String name() {
      return "filtered-scan";
    }

    @Override
    public int lanes() {
      return 2;
    }

    @Override
    public int indexes() {
      return 0;
    }

    @Override
    public CompletableFuture<?> send(AerospikeClient client, Place place, int lane) {
      QueryPolicy policy = new QueryPolicy();
      policy.filterExp =
          Exp.build(Exp.lt(Exp.intBin(NUMBER_BINS.getFirst()), Exp.val(RECORDS / 100)));
      return Calls.query(client, policy, place.statement(), RECORDS / 100);
    }
  }

  /** Asks for a random range that holds so many records. */
  private record Query(int records) implements OnSet {
    /** The stock client's advice is to call a query short below this. */
    private static final int LONG_QUERY_RECORDS = 100;

    @Override
    public String name() {
      return "query-" + records;
    }

    @Override
    public int lanes() {
      return FEW_LANES;
    }

    @Override
    public int indexes() {
      return 1;
    }

    @Override
    public CompletableFuture<?> send(AerospikeClient client, Place place, int lane) {
      int first = ThreadLocalRandom.current().nextInt(RECORDS - records);
      Statement statement = place.statement();
      statement.setFilter(Filter.range(NUMBER_BINS.getFirst(), first, first + records - 1));
      QueryPolicy policy = new QueryPolicy();
      policy.expectedDuration =
          records <= LONG_QUERY_RECORDS ? QueryDuration.SHORT : QueryDuration.LONG;
      return Calls.query(client, policy, statement, records);
    }
  }

  /** Gives a random record new values in every indexed bin. */
  private record IndexedWrite(int indexes) implements OnSet {
    @Override
    public String name() {
      return "write-indexes-" + indexes;
    }

    @Override
    public int lanes() {
      return MANY_LANES;
    }

    @Override
    public CompletableFuture<?> send(AerospikeClient client, Place place, int lane) {
      ThreadLocalRandom random = ThreadLocalRandom.current();
      return Calls.operate(client, place.key(random.nextInt(RECORDS)), binsOf(random.nextInt()));
    }
  }
}
