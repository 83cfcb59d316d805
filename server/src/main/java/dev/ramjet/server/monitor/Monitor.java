package dev.ramjet.server.monitor;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import dev.ramjet.cluster.map.ClusterMap;
import dev.ramjet.server.config.NodeConfig;
import dev.ramjet.server.metrics.HotKey;
import dev.ramjet.server.metrics.ShardMeter;
import dev.ramjet.server.metrics.SlowRequest;
import dev.ramjet.server.metrics.SlowRequests;
import dev.ramjet.storage.support.LogLimit;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Answers those who watch a node, from its start on. Any thread may ask, and no call blocks. An
 * answer fails if the shards do not give theirs.
 *
 * <p>Loading Micrometer and JMX would add a third of a second to the start. So Prometheus's part is
 * loaded by the first scrape, and the MBeans appear one period after the node serves.
 */
public final class Monitor implements AutoCloseable {
  /** The info command that answers with {@link #report}. */
  public static final String REPORT_COMMAND = "ramjet-report";

  private static final Logger LOG = LoggerFactory.getLogger(Monitor.class);
  private static final long PERIOD_SECONDS = 5;
  private static final long STATUS_PATIENCE_MILLIS = 500;
  private static final int MOST_HOT_KEYS = 20;

  private final NodeConfig config;
  private final Supplier<Optional<String>> whyNotReady;
  private final long startedAtNanos = System.nanoTime();
  private final ScheduledThreadPoolExecutor thread =
      new ScheduledThreadPoolExecutor(1, new DefaultThreadFactory("ramjet-monitor", true));
  private final Question<String> metrics =
      new Question<>(thread, () -> completedFuture(writeMetrics()));
  private final Question<String> overview = new Question<>(thread, this::gatherOverview);
  private final Question<String> report = asJson(this::makeReport);
  private final Question<String> hotKeys = asJson(() -> stamped("hotKeys", listHotKeys()));
  private final Question<String> slowRequests =
      asJson(() -> stamped("slowRequests", listSlowRequests()));
  private final Question<List<String>> warnings =
      new Question<>(thread, () -> completedFuture(listWarnings()));

  // The monitor's thread only
  private final LogLimit logLimit = new LogLimit();
  private @Nullable Watch watch;
  private @Nullable PrometheusExport prometheus;

  public Monitor(NodeConfig config, Supplier<Optional<String>> whyNotReady) {
    this.config = config;
    this.whyNotReady = whyNotReady;
  }

  /** Says that the node has loaded its data. */
  @SuppressWarnings("FutureReturnValueIgnored") // A period logs its own failure.
  public void watch(Sources sources) {
    thread.execute(() -> watch = new Watch(sources));
    thread.scheduleWithFixedDelay(
        this::endPeriod,
        config.jmx() == null ? PERIOD_SECONDS : 0,
        PERIOD_SECONDS,
        TimeUnit.SECONDS);
  }

  /** In Prometheus's text format. */
  public CompletableFuture<String> metrics() {
    return metrics.ask();
  }

  /** The whole cluster, as the JSON of an {@link Overview}. */
  public CompletableFuture<String> overview() {
    return overview.ask();
  }

  /** This node, as the JSON of a {@link Report}. */
  public CompletableFuture<String> report() {
    return report.ask();
  }

  public CompletableFuture<String> hotKeys() {
    return hotKeys.ask();
  }

  public CompletableFuture<String> slowRequests() {
    return slowRequests.ask();
  }

  /**
   * What is nearly full, or amiss with TLS. Empty if the shards are slow to say: a status must come
   * in any case.
   */
  public CompletableFuture<List<String>> warnings() {
    return warnings
        .ask()
        .exceptionally(_ -> List.of())
        .completeOnTimeout(List.of(), STATUS_PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
  }

  private Question<String> asJson(Supplier<Object> answer) {
    return new Question<>(thread, () -> completedFuture(new Gson().toJson(answer.get())));
  }

  private static Map<String, Object> stamped(String name, List<?> list) {
    return new TreeMap<>(Map.of("version", Report.VERSION, name, list));
  }

  private Sample sample() {
    Sample sample = new Sample((System.nanoTime() - startedAtNanos) / 1e9);
    sample.put(Metric.READY, whyNotReady.get().isEmpty() ? 1 : 0);
    if (watch != null) {
      watch.complete(sample);
    }
    return sample;
  }

  private void endPeriod() {
    try {
      if (watch != null) {
        watch.endPeriod(sample());
      }
    } catch (RuntimeException e) {
      if (logLimit.admitsLine()) {
        LOG.warn("cannot sample the metrics: {}", e.toString());
      }
    }
  }

  private String writeMetrics() {
    if (prometheus == null) {
      prometheus = new PrometheusExport();
    }
    return prometheus.write(sample());
  }

  private Report makeReport() {
    Sample sample = sample();
    return new Report(
        Report.VERSION,
        sample.uptimeSeconds(),
        whyNotReady.get().orElse(null),
        watch == null ? List.of() : watch.sampler.sources().problems(),
        Report.readingsOf(sample),
        sample.latencies().stream().filter(each -> each.seconds() > 0).toList(),
        listHotKeys(),
        listSlowRequests());
  }

  private List<String> listWarnings() {
    List<String> ofTls = watch == null ? List.of() : watch.sampler.sources().tls().problems();
    return Stream.concat(CapacityWarnings.of(config, sample()).stream(), ofTls.stream()).toList();
  }

  private List<HotKey> listHotKeys() {
    return HotKey.merge(fromShards(ShardMeter::hotKeys)).stream().limit(MOST_HOT_KEYS).toList();
  }

  private List<SlowRequest> listSlowRequests() {
    return fromShards(ShardMeter::slowRequests)
        .sorted(Comparator.comparingDouble(SlowRequest::seconds).reversed())
        .limit(SlowRequests.KEPT)
        .toList();
  }

  private <T> Stream<T> fromShards(Function<ShardMeter, List<T>> list) {
    return watch == null
        ? Stream.empty()
        : watch.sampler.fromEachShard(list).stream().flatMap(List::stream);
  }

  private CompletableFuture<String> gatherOverview() {
    Watch serving = watch;
    if (serving == null) {
      return completedFuture(writeOverview(null, MapSummary.of(ClusterMap.EMPTY), Map.of()));
    }
    String self = serving.sampler.sources().membership().nodeId();
    return serving
        .peers
        .ask(REPORT_COMMAND)
        .thenApplyAsync(
            answers -> {
              Map<String, JsonElement> reports = new TreeMap<>();
              reports.put(self, new Gson().toJsonTree(makeReport()));
              answers.forEach((id, answer) -> {
                if (answer.startsWith("{")) {
                  reports.put(id, JsonParser.parseString(answer));
                }
              });
              return writeOverview(self, serving.sampler.map(), reports);
            },
            thread);
  }

  private String writeOverview(
      @Nullable String self, MapSummary map, Map<String, JsonElement> reports) {
    return new Gson()
        .toJson(
            Overview.of(config.clusterName(), self, whyNotReady.get().orElse(null), map, reports));
  }

  /** Call it while the shards still run. */
  @Override
  public void close() {
    thread.execute(() -> CloseHelper.closeAll(prometheus, watch));
    thread.close();
  }

  /** What the monitor keeps once the node serves. */
  private final class Watch implements AutoCloseable {
    final Sampler sampler;
    final Peers peers;
    private final PacingLog pacingLog = new PacingLog();
    private @Nullable JmxExport jmx;
    private @Nullable Sample endOfLastPeriod;

    /** One to two periods old, so that JMX's rates never cover a mere instant. */
    private @Nullable Sample baseline;

    Watch(Sources sources) {
      sampler = new Sampler(sources);
      peers = new Peers(sources);
    }

    void complete(Sample sample) {
      sampler.addTo(sample);
      if (jmx != null && baseline != null) {
        jmx.publish(new Interval(baseline, sample), sampler.map());
      }
    }

    void endPeriod(Sample sample) {
      baseline = endOfLastPeriod == null ? sample : endOfLastPeriod;
      endOfLastPeriod = sample;
      Interval period = new Interval(baseline, sample);
      pacingLog.note(period);
      if (jmx == null) {
        jmx = new JmxExport(config.clusterName(), sampler, whyNotReady, period);
      }
    }

    @Override
    public void close() {
      CloseHelper.close(jmx);
    }
  }
}
