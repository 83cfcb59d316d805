package dev.ramjet.server.monitor;

import static dev.ramjet.server.monitor.Prometheus.listIn;
import static dev.ramjet.server.testing.Records.keys;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.ramjet.server.testing.Await;
import dev.ramjet.server.testing.Garbage;
import dev.ramjet.server.testing.Records;
import dev.ramjet.server.testing.Scrape;
import dev.ramjet.server.testing.TestNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The files in config/monitoring, against a Prometheus that scrapes a node. */
class PrometheusTest {
  private static final String THRESHOLD = " (==|<|>) [\\d.]+$";

  @AutoClose final TestNode node = new TestNode();

  private final Records records = new Records(node);

  @Test
  void everyQueryFindsItsSeriesAndAlertsFollowFaults(@TempDir Path folder) throws IOException {
    node.start("[namespace.test]\ndevices = [{ path = 'a.dat', size = '16MiB' }]");
    try (Prometheus prometheus = new Prometheus(folder, node.httpAddress())) {
      Scrape.of(node);
      Garbage.collect(); // The collector's series appear with its first pause after a scrape.
      prometheus.awaitReady();
      Await.until(
          "it has scraped twice",
          () -> !prometheus.query("rate(ramjet_jvm_gc_pause_seconds_sum[1m])").isEmpty());

      assertThat(grafanaQueries())
          .hasSizeGreaterThan(30)
          .allSatisfy(query -> assertThat(prometheus.query(query)).as(query).isNotEmpty());
      String manual = Files.readString(Path.of("../docs/operations.md"));
      assertThat(prometheus.rules()).hasSizeGreaterThan(10);
      for (JsonObject rule : prometheus.rules()) {
        String measured = rule.get("query").getAsString().replaceFirst(THRESHOLD, "");
        assertThat(prometheus.query(measured)).as(measured).isNotEmpty();
        assertThat(manual).contains("`" + rule.get("name").getAsString() + "`");
      }
      assertThat(alerts(prometheus)).isEmpty();

      assertThat(records.tryPut(keys("s", 200), 100 << 10)).isNotEmpty();
      awaitAlerts(prometheus, "RamjetNearlyFull", "RamjetFullSoon", "RamjetRequestsFailing");
      node.devices().failWrites();
      awaitAlerts(prometheus, "RamjetDeviceFailed", "RamjetNodeHasProblems", "RamjetNodeNotReady");
      node.stop();
      awaitAlerts(prometheus, "RamjetNodeDown");
    }
  }

  /** Those of its panels and of its variables, as Grafana would send them. */
  private static List<String> grafanaQueries() throws IOException {
    JsonObject dashboard =
        JsonParser.parseString(Files.readString(Prometheus.SHIPPED.resolve("grafana.json")))
            .getAsJsonObject();
    Stream<String> ofPanels =
        listIn(dashboard, "panels")
            .flatMap(panel -> listIn(panel, "targets"))
            .map(target -> target.get("expr").getAsString());
    Stream<String> ofVariables =
        listIn(dashboard.getAsJsonObject("templating"), "list")
            .filter(variable -> variable.get("type").getAsString().equals("query"))
            .map(variable -> variable.get("query").getAsString())
            .map(query -> query.replaceFirst("label_values\\((.*), \\w+\\)", "$1"));
    return Stream.concat(ofPanels, ofVariables)
        .map(query -> query.replace("$job", "ramjet").replace("$__rate_interval", "1m"))
        .map(query -> query.replace("$instance", ".+").replace("$namespace", "test"))
        .toList();
  }

  /** Those that are pending too. Their summaries must have been filled in. */
  private static List<String> alerts(Prometheus prometheus) {
    List<JsonObject> alerts =
        prometheus.rules().stream().flatMap(rule -> listIn(rule, "alerts")).toList();
    assertThat(alerts)
        .noneMatch(alert -> alert.get("annotations").toString().contains("error expanding"));
    return alerts.stream()
        .map(alert -> alert.getAsJsonObject("labels").get("alertname").getAsString())
        .toList();
  }

  private static void awaitAlerts(Prometheus prometheus, String... names) {
    Await.until(
        "it raises " + List.of(names), () -> alerts(prometheus).containsAll(List.of(names)));
  }
}
