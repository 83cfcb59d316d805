package dev.ramjet.server;

import static dev.ramjet.server.testing.Records.keys;
import static dev.ramjet.server.testing.Results.resultOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.aerospike.client.Bin;
import com.aerospike.client.Key;
import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.ramjet.server.testing.Await;
import dev.ramjet.server.testing.Frames;
import dev.ramjet.server.testing.RawClient;
import dev.ramjet.server.testing.Records;
import dev.ramjet.server.testing.Scrape;
import dev.ramjet.server.testing.TestNode;
import dev.ramjet.storage.StoreShard;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import javax.management.Attribute;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanServerConnection;
import javax.management.MalformedObjectNameException;
import javax.management.ObjectName;
import javax.management.openmbean.CompositeData;
import javax.management.openmbean.TabularData;
import javax.management.remote.JMXConnector;
import javax.management.remote.JMXConnectorFactory;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What one node tells Prometheus, JMX and the tools. Each case has a namespace of its own. */
class MetricsTest {
  @AutoClose static final TestNode node = new TestNode();

  private static final Bin BIN = new Bin("n", 1);
  private static final String AWKWARD = "<b>\"a\";b=c\n\t\\";

  @BeforeAll
  static void start() {
    node.start(
        """
        id = 'watched'
        jmx = '127.0.0.1:0'
        [namespace.test]
        [namespace.counted]
        [namespace.hot]
        [namespace.slow]
        [namespace.beans]
        devices = [{ path = 'beans.dat', size = '16MiB' }]
        """);
  }

  @Test
  void requestsAreCountedByKindAndResultInTheirNamespace() {
    Key key = new Key("counted", "s", 1);
    Key absent = new Key("counted", "s", 2);
    node.client().put(null, key, BIN);
    node.client().put(null, new Key("counted", "s", 3), BIN);
    resultOf(() -> node.client().append(null, key, new Bin("n", "text")));
    node.client().get(null, key);
    node.client().get(null, absent);
    node.client().get(null, new Key[] {key, key, absent});
    node.client().scanAll(null, "counted", null, (_, _) -> {});
    node.client().delete(null, key);

    Scrape scrape = Scrape.of(node);
    String in = "namespace=counted";
    assertThat(scrape.sum("requests_total", in, "op=write", "result=ok")).isEqualTo(2);
    assertThat(scrape.sum("requests_total", in, "op=write", "result=bin_type")).isOne();
    assertThat(scrape.sum("requests_total", in, "op=read", "result=key_not_found")).isOne();
    assertThat(scrape.sum("requests_total", in, "op=batch_read")).isEqualTo(3);
    assertThat(scrape.sum("requests_total", in, "op=delete", "result=ok")).isOne();
    assertThat(scrape.sum("requests_total", in, "op=scan", "result=ok")).isOne();
    assertThat(scrape.sum("requests_total", in)).isEqualTo(10);
    assertThat(scrape.sum("request_duration_seconds_bucket", in, "le=+Inf")).isEqualTo(10);
    assertThat(scrape.sum("request_duration_seconds_sum", in))
        .isCloseTo(scrape.sum("request_stage_seconds_total", in), within(1e-6));
    assertThat(scrape.sum("request_stage_seconds_total", in, "op=write", "stage=device"))
        .isPositive();
    assertThat(scrape.sum("request_stage_seconds_total", in, "stage=replication")).isZero();
    assertThat(scrape.sum("scanned_records_total", in)).isEqualTo(2);
    assertThat(scrape.sum("records", in)).isOne();
    assertThat(scrape.sum("cache_hits_total", in)).isPositive();
  }

  @Test
  void aRequestForNoNamespaceIsCountedWithoutItsName() throws IOException {
    node.connect().send(Frames.get(new Key("nowhere", "s", 1))).read();

    Scrape scrape = Scrape.of(node);
    assertThat(scrape.sum("requests_rejected_total", "result=invalid_namespace")).isOne();
    assertThat(scrape.lines()).noneMatch(line -> line.contains("nowhere"));
  }

  @Test
  void everyMetricHasThePrefixAndIsInTheManual() throws IOException {
    String manual = Files.readString(Path.of("../docs/monitoring.md"));

    assertThat(Scrape.of(node).metricNames())
        .contains("ramjet_jvm_memory_used_bytes")
        .allMatch(name -> name.startsWith("ramjet_"))
        .filteredOn(name -> !name.matches("ramjet_(jvm|process|system)_.*"))
        .allSatisfy(name -> assertThat(manual).contains("`" + name.substring(7) + "`"));
  }

  @Test
  void theHottestKeyIsListedByInfoAndOverHttpWithItsNamesAsText() {
    Key hot = new Key("hot", AWKWARD, AWKWARD);

    for (int i = 0; i < 300; i++) {
      node.client().get(null, hot);
      node.client().get(null, new Key("hot", "cold", i));
    }

    for (String json : List.of(node.info("ramjet-hot-keys"), node.httpGet("/hot-keys").text())) {
      List<JsonObject> listed = entriesIn("hot", json, "hotKeys");
      assertThat(listed).hasSize(1);
      JsonObject key = listed.getFirst().getAsJsonObject("key");
      assertThat(key.get("set").getAsString()).isEqualTo(AWKWARD);
      assertThat(key.get("digest").getAsString()).isEqualTo(HexFormat.of().formatHex(hot.digest));
      assertThat(listed.getFirst().get("readsPerSecond").getAsDouble()).isPositive();
      assertThat(listed.getFirst().get("writesPerSecond").getAsDouble()).isZero();
    }
  }

  @Test
  void aWriteThatWaitsForItsDeviceNamesItAsTheCauseAndIsListedAsSlow() throws IOException {
    node.devices().holdWrites();
    RawClient writer = node.connect().send(Frames.put(new Key("slow", "s", 1), BIN));
    Await.until(
        "the wait shows before it is over",
        () -> Scrape.of(node).sum("paced_seconds_total", "namespace=slow", "cause=device") > 0.2);
    node.devices().heal();
    writer.read();

    for (String json :
        List.of(node.info("ramjet-slow-requests"), node.httpGet("/slow-requests").text())) {
      JsonObject slow = entriesIn("slow", json, "slowRequests").getFirst();
      assertThat(slow.get("op").getAsString()).isEqualTo("write");
      assertThat(slow.get("client").getAsString()).startsWith("127.0.0.1:");
      assertThat(slow.getAsJsonObject("secondsByStage").get("device").getAsDouble())
          .isBetween(0.2, slow.get("seconds").getAsDouble());
    }
    Scrape scrape = Scrape.of(node);
    assertThat(scrape.sum("request_duration_seconds_bucket", "namespace=slow", "le=0.2")).isZero();
    assertThat(scrape.sum("paced_seconds_total", "namespace=slow"))
        .isEqualTo(scrape.sum("paced_seconds_total", "namespace=slow", "cause=device"));
  }

  private static List<JsonObject> entriesIn(String namespace, String json, String list) {
    JsonArray all = JsonParser.parseString(json).getAsJsonObject().getAsJsonArray(list);
    return all.asList().stream()
        .map(JsonObject.class::cast)
        .filter(
            each -> each.getAsJsonObject("key").get("namespace").getAsString().equals(namespace))
        .toList();
  }

  @Test
  void aConnectionThatIsHeldBackCountsAsPacedUntilItCloses() throws IOException {
    List<Key> all = keys("big", 300);
    new Records(node).put(all, 100 << 10);

    try (RawClient stalled = node.connect().send(Frames.batchGet(all))) {
      Scrape.awaitPacing(node, "slow_client");
      assertThat(stalled.hasBytesWaiting()).isTrue();
    }

    Await.until(
        "it no longer counts",
        () -> {
          double before = Scrape.of(node).pacedSeconds("slow_client");
          LockSupport.parkNanos(3 * StoreShard.TICK.toNanos());
          return Scrape.of(node).pacedSeconds("slow_client") == before;
        });
  }

  @Test
  void keysAreNotShownToASiteThatPointsItsNameAtThisMachine() throws IOException {
    for (String path : List.of("/overview", "/hot-keys", "/slow-requests")) {
      assertThat(statusLine(path, "rebound.example:3003")).contains("403");
      assertThat(statusLine(path, "localhost:3003")).contains("200");
      assertThat(statusLine(path, "[::1]:3003")).contains("200");
    }
    assertThat(statusLine("/metrics", "db1.example:3003")).contains("200");
  }

  private static String statusLine(String path, String host) throws IOException {
    try (var socket = new Socket(node.httpAddress().getAddress(), node.httpAddress().getPort())) {
      String request = "GET %s HTTP/1.1\r\nHost: %s\r\n\r\n".formatted(path, host);
      socket.getOutputStream().write(request.getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8).lines().findFirst().get();
    }
  }

  @Test
  void aJmxClientReadsStateAndMetrics() throws Exception {
    for (int i = 0; i < 50; i++) {
      node.client().put(null, new Key("beans", "s", i), new Bin("a", new byte[10_000]));
    }
    Scrape scrape = Scrape.of(node);

    try (JMXConnector connector = connectJmx()) {
      MBeanServerConnection beans = connector.getMBeanServerConnection();
      assertThat(beans.getAttribute(bean("type=Node"), "Readiness")).isEqualTo("ready");
      assertThat((TabularData) beans.getAttribute(bean("type=Cluster"), "Members"))
          .extracting(members -> members.get(new String[] {"watched"}).get("value"))
          .isEqualTo("up");
      ObjectName namespace = bean("type=Namespace,name=beans");
      assertThat(beans.getAttribute(namespace, "Records")).isEqualTo(50L);
      assertThat(beans.getAttribute(namespace, "Fullness"))
          .isEqualTo(scrape.sum("fullness_ratio", "namespace=beans"));
      assertThat((Double) beans.getAttribute(namespace, "SecondsUntilFull")).isFinite();
      assertThat((CompositeData[]) beans.getAttribute(namespace, "Traffic"))
          .singleElement()
          .matches(each -> each.get("op").equals("write") && (Double) each.get("p99Seconds") > 0);
      ObjectName writes =
          bean("type=Metric,name=requests_total,namespace=beans,op=write,result=ok");
      assertThat(beans.getAttribute(writes, "Count")).isEqualTo(50L);
      for (ObjectName each : beans.queryNames(new ObjectName("dev.ramjet:*"), null)) {
        String[] names =
            Stream.of(beans.getMBeanInfo(each).getAttributes())
                .map(MBeanAttributeInfo::getName)
                .toArray(String[]::new);
        assertThat(beans.getAttributes(each, names)).hasSameSizeAs(names);
      }
    }
  }

  @Test
  void aJmxClientCanChangeNothing() throws Exception {
    ObjectName memory = new ObjectName("java.lang:type=Memory");

    try (JMXConnector connector = connectJmx()) {
      MBeanServerConnection beans = connector.getMBeanServerConnection();
      assertThat(beans.getAttribute(memory, "Verbose")).isEqualTo(false);
      assertThatThrownBy(() -> beans.invoke(memory, "gc", null, null))
          .hasMessageContaining("only reads");
      assertThatThrownBy(() -> beans.setAttribute(memory, new Attribute("Verbose", true)))
          .isInstanceOfAny(SecurityException.class, IOException.class);
      assertThatThrownBy(() -> beans.unregisterMBean(bean("type=Node")))
          .hasMessageContaining("only reads");
      assertThat(beans.getAttribute(memory, "Verbose")).isEqualTo(false);
    }
  }

  @SuppressWarnings("BanJNDI") // It is how jconsole connects.
  private static JMXConnector connectJmx() throws IOException {
    return JMXConnectorFactory.connect(node.jmxUrl());
  }

  private static ObjectName bean(String keys) throws MalformedObjectNameException {
    return new ObjectName("dev.ramjet:node=watched," + keys);
  }
}
