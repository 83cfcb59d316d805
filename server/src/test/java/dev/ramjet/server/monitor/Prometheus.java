package dev.ramjet.server.monitor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.ramjet.server.config.HostPort;
import dev.ramjet.server.testing.Await;
import dev.ramjet.server.testing.NodeFixture;
import dev.ramjet.server.testing.Programs;
import dev.ramjet.server.testing.TestCluster;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A real Prometheus with the config that ships, but for its targets and its pace. */
final class Prometheus implements AutoCloseable {
  static final Path SHIPPED = Path.of("../config/monitoring");

  private final HttpClient http =
      HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
  private final Path log;
  private final Process process;
  private final String address;

  Prometheus(Path folder, InetSocketAddress node) throws IOException {
    Path program = Programs.require("prometheus");
    String config =
        Files.readString(SHIPPED.resolve("prometheus.yml"))
            .replace("15s", "500ms")
            .replaceAll("targets: .*", "targets: ['" + HostPort.of(node) + "']");
    Files.copy(SHIPPED.resolve("alerts.yml"), folder.resolve("alerts.yml"));
    address = NodeFixture.HOST + ":" + TestCluster.freePort();
    log = folder.resolve("prometheus.log");
    process =
        new ProcessBuilder(
                program.toString(),
                "--config.file=" + Files.writeString(folder.resolve("prometheus.yml"), config),
                "--storage.tsdb.path=" + folder.resolve("data"),
                "--web.listen-address=" + address,
                "--scrape.discovery-reload-interval=1s")
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
  }

  void awaitReady() {
    Await.until(
        "Prometheus is ready",
        () -> {
          assertThat(process.isAlive()).as(() -> contentOf(log.toFile())).isTrue();
          return contentOf(log.toFile()).contains("Server is ready");
        });
  }

  /** The labels of each series that a query gives. */
  List<JsonObject> query(String expression) {
    return listIn(get("query?query=" + URLEncoder.encode(expression, UTF_8)), "result")
        .map(series -> series.getAsJsonObject("metric"))
        .toList();
  }

  List<JsonObject> rules() {
    return listIn(get("rules"), "groups").flatMap(group -> listIn(group, "rules")).toList();
  }

  static Stream<JsonObject> listIn(JsonObject parent, String name) {
    return parent.has(name)
        ? parent.getAsJsonArray(name).asList().stream().map(JsonElement::getAsJsonObject)
        : Stream.empty();
  }

  private JsonObject get(String path) {
    var request = HttpRequest.newBuilder(URI.create("http://" + address + "/api/v1/" + path));
    var response = http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()).join();
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    return JsonParser.parseString(response.body()).getAsJsonObject().getAsJsonObject("data");
  }

  @Override
  public void close() {
    http.close();
    process.destroyForcibly().onExit().join();
  }
}
