package dev.ramjet.client;

import static dev.ramjet.client.Clients.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.ramjet.protocol.ResultCode;
import dev.ramjet.server.testing.Await;
import dev.ramjet.server.testing.TestCluster;
import dev.ramjet.server.testing.TestNode;
import java.time.Duration;
import java.util.List;
import java.util.NavigableSet;
import java.util.Random;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Ordered scans beside a sorted set, on one node through a proxy and on three. */
class OrderedScanTest {
  private static final OrderedSet<Long> EVEN = OrderedSet.of("test", "even", Long.class);
  private static final NavigableSet<Long> TWIN =
      LongStream.range(-600, 600)
          .map(i -> 2 * i)
          .boxed()
          .collect(Collectors.toCollection(TreeSet::new));

  @AutoClose static final TestNode node = new TestNode();
  @AutoClose final Proxy proxy = new Proxy(node);
  @AutoClose RamjetClient client;

  @BeforeAll
  static void load() {
    node.start("threads = 2");
    try (var loader = RamjetClient.connect(Clients.optionsFor(node.clientAddress()))) {
      fill(loader);
    }
  }

  private static void fill(RamjetClient loader) {
    loader
        .batch(
            TWIN.stream()
                .map(n -> BatchEntry.put(EVEN.key(n), Bins.of("n", n, "other", 1)))
                .toList())
        .forEach(BatchResult::record);
    order(loader, "even");
  }

  private static void order(RamjetClient loader, String set) {
    Index<Void> index = Index.named("test", set, set).onStoredKey();
    loader.indexes().create(index);
    loader.indexes().await(index, Await.DEADLINE);
  }

  @BeforeEach
  void connect() {
    client = RamjetClient.connect(proxy.options());
  }

  private static List<Object> keysOf(List<StoredRecord> records) {
    return records.stream().map(record -> Clients.plain(Clients.nameOf(record.key()))).toList();
  }

  private static void assertAgreesWithTwin(RamjetClient client, long seed, int scans) {
    Random random = new Random(seed);
    for (int i = 0; i < scans; i++) {
      long low = random.nextLong(-1250, 1250);
      long high = low + random.nextLong(400);
      boolean withLow = random.nextBoolean();
      boolean withHigh = random.nextBoolean();
      int limit = 1 + random.nextInt(120);
      OrderedSet<Long> tail = withLow ? EVEN.from(low) : EVEN.after(low);
      assertThat(keysOf(client.scan(withHigh ? tail.to(high) : tail.below(high), limit)))
          .as("scan %d of seed %d", i, seed)
          .isEqualTo(TWIN.subSet(low, withLow, high, withHigh).stream().limit(limit).toList());
    }
    assertThat(keysOf(client.scan(EVEN, Integer.MAX_VALUE))).isEqualTo(List.copyOf(TWIN));
  }

  @Test
  void rangesAgreeWithASortedSetOnThePooledConnections() {
    Await.until("each shard has its connection", () -> client.stats().connections() == 2);
    int dialed = proxy.accepted.get();

    assertAgreesWithTwin(client, 1, 60);

    assertThat(proxy.accepted).hasValue(dialed);
    assertThat(proxy.requests).hasValue(60 + 2);
    assertThat(client.stats().pendingCalls()).isZero();
  }

  @Test
  void pagesFollowEachOtherAndOptionsNarrowThem() {
    ReadOptions options =
        ReadOptions.defaults()
            .withBins("n")
            .withFilter(Exp.longBin("n").remainder(Exp.of(10)).eq(0));

    List<StoredRecord> first = client.scan(EVEN.from(1L), 2, options);
    List<StoredRecord> second =
        client.async().scan(EVEN.afterRecord(first.getLast()), 2, options).join();

    assertThat(first).map(StoredRecord::bins).containsExactly(Bins.of("n", 10), Bins.of("n", 20));
    assertThat(keysOf(second)).containsExactly(30L, 40L);
  }

  @Test
  void everyKindOfWriteStoresTheKeyAndTypesHaveTheirOrder() {
    OrderedSet<Object> mixed = OrderedSet.of("test", "mixed", Object.class);
    order(client, "mixed");
    client.put(mixed.key(new byte[] {1}), Bins.of("a", 1));
    client.add(mixed.key("é"), "a", 1);
    client.run(mixed.key("a\0"), ListBin.of("a", Long.class).append(1L));
    client.update(mixed.key("a"), _ -> Bins.of("a", 1));
    client.compareAndSet(mixed.key(Long.MAX_VALUE), 0, Bins.of("a", 1));
    Key scanned = client.scan(mixed, 1).getFirst().key();
    client.delete(scanned);
    client.put(scanned, Bins.of("a", 2));

    assertThat(keysOf(client.scan(mixed, 10)))
        .containsExactly(Long.MAX_VALUE, "a", "a\0", "é", "01");
    assertThat(keysOf(client.scan(mixed.to("a"), 10))).containsExactly(Long.MAX_VALUE, "a");
    assertThat(keysOf(client.scan(mixed.to(Long.MAX_VALUE), 10))).containsExactly(Long.MAX_VALUE);
    assertThatIllegalArgumentException().isThrownBy(() -> mixed.key(1.5));
  }

  @Test
  void setbacksNeverLeaveAResultShortOrRepeatARecord() {
    proxy.refuseNext(ResultCode.PARTITION_UNAVAILABLE);
    proxy.refuseNext(ResultCode.INDEX_NOT_READY);
    assertAgreesWithTwin(client, 2, 1);

    proxy.loseOneReplyIn(7);
    assertAgreesWithTwin(client, 3, 12);
  }

  @Test
  void scanThatCannotBeWholeFails() {
    assertFails(
        ErrorCode.INDEX_NOT_FOUND,
        () -> client.scan(OrderedSet.of("test", "plain", Long.class), 1));
    assertFails(
        ErrorCode.NO_SUCH_NAMESPACE,
        () -> client.scan(OrderedSet.of("tset", "even", Long.class), 1));
    proxy.holdReplies();
    assertFails(
        ErrorCode.TIMEOUT,
        () -> client.scan(EVEN, 1, ReadOptions.defaults().withTimeout(Duration.ofMillis(50))));
    proxy.resume();
    assertThat(client.stats().pendingCalls()).isZero();
  }

  @Test
  void threeNodesAreMergedAndOneMayStopMeanwhile() throws Throwable {
    try (TestCluster cluster = new TestCluster()) {
      cluster.start();
      try (var wide = RamjetClient.connect(Clients.optionsFor(cluster.node(0).clientAddress()))) {
        fill(wide);
        assertAgreesWithTwin(wide, 4, 100);
        Job job =
            wide.jobs()
                .update(
                    Query.all("test", "even"),
                    List.of(Operation.add("other", 1)),
                    ScanOptions.defaults());
        assertThat(job.await(Await.DEADLINE).succeeded()).isEqualTo(TWIN.size());

        CompletableFuture<Void> stopped = CompletableFuture.runAsync(cluster.node(1)::stop);
        for (int seed = 5; !stopped.isDone(); seed++) {
          assertAgreesWithTwin(wide, seed, 10);
        }
        Clients.await(stopped);
        assertAgreesWithTwin(wide, 0, 10);
      }
    }
  }
}
