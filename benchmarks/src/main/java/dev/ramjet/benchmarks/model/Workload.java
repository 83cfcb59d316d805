package dev.ramjet.benchmarks.model;

import com.aerospike.client.AerospikeClient;
import java.util.concurrent.CompletableFuture;

/** One kind of request, and the data that it meets. It is the same for every server. */
interface Workload {
  /** Small requests share a flush and a turn of the server's loop among this many. */
  int MANY_LANES = 64;

  /** Enough to keep a core busy with large requests. */
  int FEW_LANES = 8;

  String name();

  /** How many requests are in flight, each on a connection of its own. */
  int lanes();

  /** Writes its records and makes its indexes. */
  void prepare(AerospikeClient client, Place place);

  /** Sends one request. The future fails if the answer is wrong. */
  CompletableFuture<?> send(AerospikeClient client, Place place, int lane);

  /** Drops its indexes. */
  default void cleanUp(AerospikeClient client, Place place) {}

  static void expect(long actual, long expected, String what) {
    if (actual != expected) {
      throw new IllegalStateException(what + " is " + actual + ", and should be " + expected);
    }
  }
}
