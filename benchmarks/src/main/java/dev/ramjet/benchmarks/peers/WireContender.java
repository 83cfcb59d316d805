package dev.ramjet.benchmarks.peers;

import dev.ramjet.benchmarks.peers.report.Sample;
import dev.ramjet.benchmarks.wire.Call;
import dev.ramjet.benchmarks.wire.Dataset;
import dev.ramjet.benchmarks.wire.Dialect;
import dev.ramjet.benchmarks.wire.Endpoint;
import dev.ramjet.benchmarks.wire.Outcome;
import dev.ramjet.benchmarks.wire.Script;
import dev.ramjet.benchmarks.wire.WireLoad;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.OptionalDouble;

/** Takes turns through the lean generator, whose connections last as long as the cell. */
final class WireContender implements Contender {
  private final Traffic traffic;
  private final WireLoad load;
  private final Meter meter;
  private Script script;

  WireContender(Traffic traffic, WireLoad load, Meter meter) {
    this.traffic = traffic;
    this.load = load;
    this.meter = meter;
    script = traffic.script();
  }

  /** Makes a call on each key that the endpoint takes. */
  static void pass(Dataset dataset, Call call, Dialect dialect, Endpoint endpoint)
      throws IOException {
    try (WireLoad load = new WireLoad(dialect, List.of(endpoint), 16, 16)) {
      requireAll(load.runToEnd(Script.inOrder(dataset, call)));
    }
  }

  private static void requireAll(Outcome outcome) throws IOException {
    if (outcome.overloads() > 0) {
      throw new IOException("the server turned away " + outcome.overloads() + " of its records");
    }
  }

  @Override
  public Sample turn(Duration time, OptionalDouble callsPerSecond)
      throws IOException, InterruptedException {
    if (traffic.has(Call.DELETE)) {
      requireAll(load.runToEnd(Script.inOrder(traffic.dataset(), Call.REPLACE)));
      meter.awaitIdle();
      script = traffic.script();
    }
    return meter.measure(() ->
        callsPerSecond.isPresent()
            ? load.runAtRate(script, time, callsPerSecond.getAsDouble())
            : load.run(script, time));
  }

  @Override
  public void close() {
    load.close();
  }
}
