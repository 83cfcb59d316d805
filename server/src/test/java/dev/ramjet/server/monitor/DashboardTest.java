package dev.ramjet.server.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import com.aerospike.client.Bin;
import com.aerospike.client.Key;
import dev.ramjet.server.config.HostPort;
import dev.ramjet.server.testing.Frames;
import dev.ramjet.server.testing.RawClient;
import dev.ramjet.server.testing.TestCluster;
import dev.ramjet.server.testing.TestNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The page in a real browser, over the life of one cluster. It leaves screenshots in target. */
class DashboardTest {
  private static final String MARKUP = "<img src=x onerror=alert(1)>";
  private static final Key HOT = new Key("test", MARKUP, "</bdi><script>alert(2)</script>");
  private static final int DESKTOP = 1280;
  private static final int PHONE = 375;

  @AutoClose final Browser browser = new Browser();
  @AutoClose final TestCluster cluster = new TestCluster();

  private final TestNode first = cluster.node(0);
  private volatile boolean loading = true;

  @Test
  void itTellsHowTheWholeClusterIsDoing() throws IOException {
    browser.look(DESKTOP, "light");
    cluster.start(0);
    browser.open(first.httpAddress());
    browser.awaitText("#verdict", "not serving yet: .+");
    browser.screenshot("not-joined");

    cluster.node(1).start(cluster.settings(1) + "compression = 'lz4'");
    cluster.start(2);
    cluster.awaitReplicated();
    browser.awaitText("#verdict", "All 3 nodes are up, and every partition has all its copies");
    assertThat(browser.textOf("#throughput")).contains("No requests");
    assertThat(browser.textOf("main")).doesNotContain("NaN", "undefined", "null");
    browser.screenshot("no-data");

    CompletableFuture<Void> load =
        CompletableFuture.runAsync(this::load, Thread.ofVirtual()::start);
    try {
      showsTrafficAndKeysAsText();
      fitsAPhoneAndFollowsADarkTheme();
    } finally {
      loading = false;
      load.join();
    }
    assertThat(browser.complaints()).isEmpty();

    cluster.node(2).kill();
    browser.awaitText("#verdict", "Node n2 is down, and [\\d,]+ partitions of test are served");
    assertThat(browser.textOf("#nodes")).containsPattern("n2\\s+down");
    browser.screenshot("node-down");

    first.kill();
    browser.awaitText("#verdict", "The node that served this page does not answer");
    browser.screenshot("own-node-down");
  }

  private void load() {
    try (RawClient client = cluster.node(1).connect()) {
      for (int i = 0; loading; i++) {
        client.send(Frames.putWithKey(HOT, new Bin("n", i))).read();
        client.send(Frames.get(new Key("test", "s", i))).read();
        client.send(Frames.put(new Key("test", "text", i), new Bin("t", "x".repeat(500)))).read();
        LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The load goes to another node than the page's. */
  private void showsTrafficAndKeysAsText() throws IOException {
    browser.awaitText("#hot-keys", Pattern.quote("test / " + MARKUP + " / " + HOT.userKey));
    browser.awaitText("#write-latency", "p50\\s*[\\d.]+ [µm]?s");
    assertThat(browser.textOf("#throughput")).containsPattern("write\\s*[\\d.]*[1-9]");
    browser.awaitText("#capacity", "Compression saves [1-9]\\d% of the bytes written");
    assertThat(browser.textOf("#stages")).contains("forwarding");
    assertThat(browser.textOf("#slow-requests")).contains(MARKUP);
    assertThat(browser.evaluate("document.querySelectorAll('main img, main script').length"))
        .isEqualTo(0L);
    assertThat(browser.evaluate("document.querySelectorAll('#partitions .bar').length"))
        .isEqualTo(3L);
    assertThat(
            (List<?>) browser.evaluate("performance.getEntriesByType('resource').map(r => r.name)"))
        .isNotEmpty()
        .allMatch(url -> url.toString().startsWith("http://" + HostPort.of(first.httpAddress())));
    browser.screenshot("light");
  }

  private void fitsAPhoneAndFollowsADarkTheme() throws IOException {
    String background = "getComputedStyle(document.body).backgroundColor";
    Object light = browser.evaluate(background);
    browser.look(PHONE, "dark");
    assertThat(browser.evaluate(background)).isNotEqualTo(light);
    assertThat(browser.evaluate("document.documentElement.scrollWidth")).isEqualTo((long) PHONE);
    assertThat(
            browser.evaluate(
                "[...document.querySelectorAll('.scrolls')].some(e => e.scrollWidth > e.clientWidth)"))
        .isEqualTo(false);
    browser.screenshot("phone");
    browser.look(DESKTOP, "dark");
    browser.screenshot("dark");
  }
}
