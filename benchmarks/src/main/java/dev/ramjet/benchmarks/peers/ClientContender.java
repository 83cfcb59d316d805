package dev.ramjet.benchmarks.peers;

import dev.ramjet.bench.Benchmark;
import dev.ramjet.bench.Result;
import dev.ramjet.bench.Settings;
import dev.ramjet.bench.Trial;
import dev.ramjet.bench.driver.ClientKind;
import dev.ramjet.bench.driver.Target;
import dev.ramjet.bench.driver.UnreachableException;
import dev.ramjet.bench.workload.Load;
import dev.ramjet.bench.workload.Mix;
import dev.ramjet.bench.workload.Workload;
import dev.ramjet.benchmarks.peers.report.Sample;
import dev.ramjet.benchmarks.wire.Dataset;
import dev.ramjet.benchmarks.wire.Outcome;
import dev.ramjet.client.SecurityOptions;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import org.HdrHistogram.Histogram;

/** Takes turns at gets through a full client, as {@code ramjet bench} does. */
final class ClientContender implements Contender {
  private final Traffic traffic;
  private final ClientKind client;
  private final Target target;
  private final Meter meter;

  ClientContender(Traffic traffic, ClientKind client, InetSocketAddress server, Meter meter) {
    this.traffic = traffic;
    this.client = client;
    this.meter = meter;
    String host = server.getHostString() + ":" + server.getPort();
    target = new Target(host, SecurityOptions.none(), Dataset.NAMESPACE, traffic.dataset().set());
  }

  /** The lean generator's records are of no use here, since their digests are not the clients'. */
  void load() throws IOException, InterruptedException {
    run(new Load(traffic.dataset().keys()), Duration.ZERO, OptionalDouble.empty());
  }

  @Override
  public Sample turn(Duration time, OptionalDouble callsPerSecond)
      throws IOException, InterruptedException {
    Workload gets = new Mix("gets", traffic.dataset().keys(), traffic.distribution(), 100);
    return meter.measure(() -> run(gets, time, callsPerSecond));
  }

  private Outcome run(Workload workload, Duration time, OptionalDouble callsPerSecond)
      throws IOException, InterruptedException {
    OptionalInt rate = callsPerSecond.stream().mapToInt(each -> (int) each).findAny();
    Settings settings =
        new Settings(
            traffic.dataset().valueBytes(), traffic.connections(), rate, Duration.ZERO, time);
    try {
      Result result =
          new Benchmark(settings, (_, _, _, _) -> {})
              .run(new Trial(workload, client, target, Optional.empty()));
      if (!result.problems().isEmpty()) {
        throw new IOException(result.problems().toString());
      }
      Histogram latencyNanos = new Histogram(3);
      result.latencyNanos().values().forEach(latencyNanos::add);
      return new Outcome(result.calls(), 0, result.elapsed(), latencyNanos);
    } catch (UnreachableException e) {
      throw new IOException(e);
    }
  }
}
