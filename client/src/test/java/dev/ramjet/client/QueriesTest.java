package dev.ramjet.client;

import static dev.ramjet.client.Clients.assertFails;
import static dev.ramjet.client.Clients.assertInDoubt;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.ramjet.server.testing.Await;
import dev.ramjet.server.testing.TestNode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;

/** Secondary indexes, their queries and background jobs, on one node. */
class QueriesTest {
  private static final int RECORDS = 200;
  private static final ScanOptions ALL = ScanOptions.defaults();
  private static final MapBin<String, Object> HOME = MapBin.of("home", String.class, Object.class);

  @AutoClose static final TestNode node = new TestNode();
  @AutoClose static RamjetClient client;
  private String set;

  @BeforeAll
  static void connect() {
    node.start("threads = 2");
    client = RamjetClient.connect(Clients.optionsFor(node.clientAddress()));
  }

  @BeforeEach
  void store(TestInfo test) {
    set = test.getTestMethod().orElseThrow().getName().substring(0, 20);
    client
        .batch(
            IntStream.range(0, RECORDS)
                .mapToObj(i ->
                    BatchEntry.put(
                        Key.of("test", set, i),
                        binsOf(i),
                        WriteOptions.defaults().withTtl(Duration.ofHours(1))))
                .toList())
        .forEach(BatchResult::record);
  }

  private static Bins binsOf(int i) {
    return Bins.of("n", i, "name", "name-" + i % 50, "raw", new byte[] {(byte) i})
        .with("tags", List.of("t" + i, "all"))
        .with("home", Map.of("zip", i + 1000, "rooms", Map.of("r" + i, -i)));
  }

  private Index.Draft named(String name) {
    return Index.named("test", set, set + "-" + name);
  }

  private static <T> Index<T> built(Index<T> index) {
    client.indexes().create(index);
    client.indexes().await(index, Await.DEADLINE);
    return index;
  }

  private static List<Long> numbersOf(Query query, ScanOptions options) {
    try (var found = client.scan(query.start(), options)) {
      return found.map(record -> record.getLong("n")).sorted().toList();
    }
  }

  @Test
  void eachKindOfIndexFindsItsRecords() {
    MapBin<String, Integer> rooms = HOME.byKey("rooms").map(String.class, Integer.class);
    Index<Integer> byNumber = built(named("n").onBin("n", Integer.class));
    Map<Query, List<Long>> expected =
        Map.of(
            byNumber.between(-5, 2), List.of(0L, 1L, 2L),
            built(named("name").onBin("name", String.class)).equalTo("name-7"),
                List.of(7L, 57L, 107L, 157L),
            built(named("raw").onBin("raw", byte[].class)).equalTo(new byte[] {9}), List.of(9L),
            built(named("tags").onItems(ListBin.of("tags", String.class))).equalTo("t8"),
                List.of(8L),
            built(named("keys").onKeys(rooms)).equalTo("r3"), List.of(3L),
            built(named("values").onValues(rooms)).between(-5, -4), List.of(4L, 5L),
            built(named("zip").onElement(MapBin.of("home", String.class, Long.class).byKey("zip")))
                    .equalTo(1006L),
                List.of(6L));

    expected.forEach(
        (query, numbers) -> assertThat(numbersOf(query, ALL)).as("%s", query).isEqualTo(numbers));
    assertThat(
            numbersOf(byNumber.between(0, 9), ALL.withBins("n").withFilter(Exp.longBin("n").gt(7))))
        .containsExactly(8L, 9L);
    assertThat(client.indexes().status(byNumber)).isEqualTo(new Indexes.Status(100, RECORDS));
  }

  @Test
  void pagesGoOnFromASavedCursorWithinAPartition() {
    // Their values descend as their keys ascend, so neither order alone says where to go on.
    List<Key> neighbours =
        IntStream.range(1000, 1_000_000)
            .mapToObj(i -> Key.of("test", set, i))
            .filter(key -> key.partition() == 5)
            .limit(9)
            .toList();
    IntStream.range(0, 9).forEach(i -> client.put(neighbours.get(i), Bins.of("n", -1 - i / 2)));
    String saved = built(named("n").onBin("n", Long.class)).between(-100L, 9L).start().save();

    List<Key> seen = new ArrayList<>();
    for (int pages = 0; pages < 19 && !ScanCursor.restore(saved).isDone(); pages++) {
      ScanCursor cursor = ScanCursor.restore(saved);
      try (var page = client.scan(cursor)) {
        page.limit(2).forEach(record -> seen.add(record.key()));
      }
      saved = cursor.save();
    }

    assertThat(seen).hasSize(19).doesNotHaveDuplicates().containsAll(neighbours);
  }

  @Test
  void indexesAreListedAsTheyWereDefinedAndCanBeDropped() {
    Indexes indexes = client.indexes();
    Index<String> odd =
        Index.named("test", "a:b=%41", "odd:name=%41")
            .onKeys(HOME.byKey("rooms").map(String.class, Object.class));
    Index<Long> everywhere = Index.named("test", "", "everywhere").onBin("nowhere", Long.class);
    Index<Void> order = named("order").onStoredKey();
    Stream.of(odd, odd, everywhere, order).forEach(indexes::create);

    assertThat(PlainClient.of(Clients.seed(node.clientAddress())).indexes().list("test"))
        .map(Object.class::cast)
        .contains(odd, everywhere, order);
    Index<Object> restored = Index.restore(odd.save());
    assertThat(
            List.of(
                restored.set(),
                restored.name(),
                restored.bin(),
                restored.path(),
                restored.type(),
                restored.source()))
        .containsExactly(
            "a:b=%41",
            "odd:name=%41", "home", List.of("key=\"rooms\""), "string", Index.Source.MAP_KEYS);
    assertFails(
        ErrorCode.INDEX_EXISTS, () -> indexes.create(named("order").onBin("n", Long.class)));

    indexes.drop("test", everywhere.name());

    assertFails(ErrorCode.INDEX_NOT_FOUND, () -> indexes.await(everywhere, Await.DEADLINE));
    assertFails(ErrorCode.INDEX_NOT_FOUND, () -> numbersOf(everywhere.equalTo(1L), ALL));
    assertFails(ErrorCode.NO_SUCH_NAMESPACE, () -> indexes.list("tset"));
  }

  @Test
  void whatCannotWorkIsRefusedBeforeItIsSent() {
    Index<String> byName = named("name").onBin("name", String.class);
    List.<ThrowingCallable>of(
            () -> byName.between("a", "b"),
            () -> Index.restore(byName.save()).equalTo(7),
            () -> named("n").onBin("n", Long.class).between(2L, 1L),
            () -> named("x").onBin("x", Double.class),
            () -> named("a;set=other"),
            () -> client.indexes().drop("test", "a\ntruncate-namespace:namespace=test"),
            () -> client.jobs().cancel("1\nstatus"),
            () -> client.jobs().update(Query.all("test", set), List.of(Operation.get("n")), ALL))
        .forEach(call -> assertThatIllegalArgumentException().isThrownBy(call));
  }

  @Test
  void jobsUpdateTouchAndDeleteJustTheirRecords() {
    Index<Long> byNumber = built(named("n").onBin("n", Long.class));
    Key first = Key.of("test", set, 0);
    Instant expiry = client.get(first).orElseThrow().expiresAt().orElseThrow();
    Jobs jobs = client.jobs();

    Job update =
        jobs.update(
            byNumber.between(0L, 9L), List.of(ListBin.of("tags", String.class).append("new")), ALL);
    Job.Status updated = update.await(Await.DEADLINE);
    assertThat(updated)
        .isEqualTo(new Job.Status(update.id(), "test", set, true, Job.State.DONE, 100, 10, 0, ""));
    assertThat(client.get(first).orElseThrow().getList("tags", String.class))
        .endsWith("all", "new");
    assertThat(client.get(first).orElseThrow().expiresAt()).contains(expiry);
    assertThat(jobs.list()).contains(updated);

    jobs.touch(byNumber.equalTo(0L), Duration.ofDays(2), ALL).await(Await.DEADLINE);
    assertThat(client.get(first).orElseThrow().expiresAt().orElseThrow())
        .isAfter(expiry.plus(Duration.ofDays(1)));

    jobs.delete(Query.all("test", set), ALL.withFilter(Exp.longBin("n").ge(3)))
        .await(Await.DEADLINE);
    assertThat(numbersOf(Query.all("test", set), ALL)).containsExactly(0L, 1L, 2L);
  }

  @Test
  void cancelledJobIsNotTakenForDone() {
    Job job = client.jobs().delete(Query.all("test", set), ALL.withRecordsPerSecond(2));
    assertThat(job.status().state()).isEqualTo(Job.State.RUNNING);

    assertThat(job.cancel()).isTrue();

    assertInDoubt(ErrorCode.ABORTED, () -> job.await(Await.DEADLINE));
    assertThat(numbersOf(Query.all("test", set), ALL)).isNotEmpty();
    assertThat(client.jobs().cancel(job.id())).isFalse();
    assertFails(
        ErrorCode.INDEX_NOT_FOUND,
        () -> client.jobs().delete(named("none").onBin("none", Long.class).equalTo(1L), ALL));
  }
}
