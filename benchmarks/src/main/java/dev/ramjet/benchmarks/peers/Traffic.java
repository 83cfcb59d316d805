package dev.ramjet.benchmarks.peers;

import dev.ramjet.bench.workload.Distribution;
import dev.ramjet.benchmarks.wire.Call;
import dev.ramjet.benchmarks.wire.Dataset;
import dev.ramjet.benchmarks.wire.Script;
import java.util.List;

/**
 * The load of a cell, which is the same for all its sides.
 *
 * @param calls each as frequent as any other
 * @param depth the calls in flight on each connection
 */
record Traffic(
    Dataset dataset, List<Call> calls, Distribution distribution, int connections, int depth) {
  static final int BASE_CONNECTIONS = 64;

  static Traffic of(Dataset dataset, Call... calls) {
    return new Traffic(dataset, List.of(calls), Distribution.UNIFORM, BASE_CONNECTIONS, 1);
  }

  Traffic zipfian() {
    return new Traffic(dataset, calls, Distribution.ZIPFIAN, connections, depth);
  }

  Traffic over(int connectionCount) {
    return new Traffic(dataset, calls, distribution, connectionCount, depth);
  }

  Traffic pipelined() {
    return new Traffic(dataset, calls, distribution, 16, 32);
  }

  boolean has(Call call) {
    return calls.contains(call);
  }

  Script script() {
    return has(Call.INSERT) || has(Call.DELETE)
        ? Script.inOrder(dataset, calls.getFirst())
        : Script.atRandom(dataset, distribution, calls);
  }
}
