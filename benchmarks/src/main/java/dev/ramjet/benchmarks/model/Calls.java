package dev.ramjet.benchmarks.model;

import com.aerospike.client.AerospikeClient;
import com.aerospike.client.AerospikeException;
import com.aerospike.client.Key;
import com.aerospike.client.Operation;
import com.aerospike.client.Record;
import com.aerospike.client.listener.RecordListener;
import com.aerospike.client.listener.RecordSequenceListener;
import com.aerospike.client.policy.QueryPolicy;
import com.aerospike.client.query.Statement;
import java.util.concurrent.CompletableFuture;

/** The stock client's asynchronous calls, as futures. */
final class Calls {
  private Calls() {}

  static CompletableFuture<Record> operate(AerospikeClient client, Key key, Operation... ops) {
    CompletableFuture<Record> answer = new CompletableFuture<>();
    RecordListener listener =
        new RecordListener() {
          @Override
          public void onSuccess(Key answered, Record record) {
            answer.complete(record);
          }

          @Override
          public void onFailure(AerospikeException failure) {
            answer.completeExceptionally(failure);
          }
        };
    client.operate(null, listener, null, key, ops);
    return answer;
  }

  /** Runs a query or a scan, which must find so many records. */
  static CompletableFuture<?> query(
      AerospikeClient client, QueryPolicy policy, Statement statement, int expected) {
    CompletableFuture<Integer> count = new CompletableFuture<>();
    RecordSequenceListener listener =
        new RecordSequenceListener() {
          private int found;

          @Override
          public void onRecord(Key key, Record record) {
            found++;
          }

          @Override
          public void onSuccess() {
            count.complete(found);
          }

          @Override
          public void onFailure(AerospikeException failure) {
            count.completeExceptionally(failure);
          }
        };
    client.query(null, listener, policy, statement);
    return count.thenAccept(found -> Workload.expect(found, expected, "the number of records"));
  }
}
