package dev.ramjet.server;

import static dev.ramjet.server.testing.IndexedSet.key;
import static dev.ramjet.server.testing.Results.resultOf;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.aerospike.client.Bin;
import com.aerospike.client.ResultCode;
import com.aerospike.client.cdt.CTX;
import com.aerospike.client.policy.RecordExistsAction;
import com.aerospike.client.policy.WritePolicy;
import com.aerospike.client.query.Filter;
import com.aerospike.client.query.IndexCollectionType;
import com.aerospike.client.query.IndexType;
import dev.ramjet.server.testing.Await;
import dev.ramjet.server.testing.Frames;
import dev.ramjet.server.testing.IndexSetup;
import dev.ramjet.server.testing.IndexedSet;
import dev.ramjet.server.testing.Records;
import dev.ramjet.server.testing.TestNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Queries and ordered scans on one node, through all that can happen to it. */
class SecondaryIndexTest {
  private static final String SMALL_DEVICE =
      "\n[namespace.test]\ndevices = [{ path = 'a.dat', size = '32MiB' }]";

  @AutoClose final TestNode node = new TestNode();

  private final IndexedSet set = new IndexedSet(node, 1);

  private void verify() {
    IndexedSet.awaitIndexes(node);
    set.verify();
  }

  private Path file() {
    return node.indexDir().resolve("secondary-0.mdb");
  }

  @ParameterizedTest
  @EnumSource(IndexSetup.class)
  void queriesAgreeWithAPlainMap(IndexSetup index) throws IOException {
    node.use(index);
    node.start("threads = 2" + SMALL_DEVICE);
    set.change(1000);
    set.createIndexes();
    List<Runnable> events =
        List.of(
            () -> {},
            node::killAndRestart,
            () -> {
              node.clock().advance(Duration.ofSeconds(200));
              set.expectExpired();
              Await.until("they have expired", () -> node.figure("objects") == set.size());
            },
            () -> new Records(node).churn(32 << 20),
            node::killAndRestart,
            set::truncate,
            node::restart,
            () -> {
              node.stop();
              node.start("threads = 1" + SMALL_DEVICE);
            });
    for (Runnable event : events) {
      set.change(1000);
      event.run();
      verify();
    }

    for (UnaryOperator<byte[]> damage :
        List.<UnaryOperator<byte[]>>of(
            whole -> new byte[whole.length], whole -> Arrays.copyOf(whole, whole.length / 2))) {
      node.stop();
      Files.write(file(), damage.apply(Files.readAllBytes(file())));
      node.start();
      set.change(1000);
      verify();
    }
  }

  @Test
  void aRestartReadsLittleOfTheLogAndALostFileIsBuiltAgain() throws IOException {
    node.start();
    set.createIndexes();
    set.change(20_000);
    node.restart();
    verify();

    node.stop();
    node.devices().countEverything();
    long afterRestart = bytesReadToBeReady();
    node.stop();
    Files.delete(file());
    long afterLoss = bytesReadToBeReady();

    assertThat(afterRestart).isLessThan(afterLoss / 3);
    set.verify();
  }

  private long bytesReadToBeReady() {
    long before = node.devices().bytesRead();
    node.start();
    IndexedSet.awaitIndexes(node);
    return node.devices().bytesRead() - before;
  }

  /** Leaves one record in a part of the log that a restart will not read again. */
  private void storeOneForGood(String settings) {
    node.start(settings);
    set.createIndexes();
    set.put(1, new Bin("id", 1), new Bin("number", 5));
    node.restart();
    IndexedSet.awaitIndexes(node);
  }

  @Test
  void aWriteThatIsLostInACrashTakesNoEntryWithIt() throws IOException {
    storeOneForGood("threads = 1");

    node.devices().holdWrites();
    node.connect().send(Frames.put(key(1), new Bin("number", 6)));
    Await.until("it is being flushed", () -> node.figure("client_write_bytes") > 0);
    node.info("sindex-delete:ns=test;indexname=text"); // A change of the catalog commits the file.
    node.connect().send(Frames.info("sindex/test/number"));
    node.info("sets");
    node.killAndRestart();

    assertThat(set.query(Filter.equal("number", 5), 10)).containsExactly(1L);
  }

  @Test
  void anOldCopyOfTheDevicesGetsANewIndex() throws IOException {
    storeOneForGood(SMALL_DEVICE);
    node.stop();
    Path device = node.dataDir().resolve("a.dat");
    Path copy = Files.copy(device, node.dataDir().resolve("copy"));
    node.start();
    set.put(1, new Bin("number", 6));
    IndexedSet.awaitIndexes(node);
    assertThat(set.query(Filter.equal("number", 5), 10)).isEmpty();
    node.stop();

    Files.copy(copy, device, StandardCopyOption.REPLACE_EXISTING);
    node.start();

    assertThat(set.query(Filter.equal("number", 5), 10)).containsExactly(1L);
  }

  @Test
  void entriesOfRecordsThatLeftWithoutADeleteAreReclaimed() {
    node.start("threads = 1");
    set.createIndexes();
    set.change(6000);
    IndexedSet.awaitIndexes(node);
    assertThat(node.figure("sindex/test/number", "entries")).isEqualTo(set.size());

    set.truncate();
    set.change(100);

    Await.until(
        "they are gone", () -> node.figure("sindex/test/number", "entries") < 1000 + set.size());
    set.verify();
  }

  @Test
  void aDamagedRecordFailsAQueryUntilItIsDeleted() throws IOException {
    node.start(SMALL_DEVICE);
    String marker = "a value that is on the device once";
    set.put(1, new Bin("id", 1), new Bin("number", 5), new Bin("m", marker));
    set.put(2, new Bin("id", 2), new Bin("number", 5));
    node.stop();
    Path device = node.dataDir().resolve("a.dat");
    byte[] bytes = Files.readAllBytes(device);
    bytes[new String(bytes, ISO_8859_1).indexOf(marker)] ^= 1;
    Files.write(device, bytes);
    node.start();
    set.createIndexes();
    IndexedSet.awaitIndexes(node);

    assertThat(resultOf(() -> set.query(Filter.equal("number", 5), 10)))
        .isEqualTo(ResultCode.SERVER_ERROR);
    WritePolicy replaceWithoutKey = new WritePolicy();
    replaceWithoutKey.recordExistsAction = RecordExistsAction.REPLACE;
    assertThat(resultOf(() -> node.client().put(replaceWithoutKey, key(1), new Bin("id", 1))))
        .isEqualTo(ResultCode.PARAMETER_ERROR);
    node.client().delete(null, key(1));
    assertThat(set.query(Filter.equal("number", 5), 10)).containsExactly(2L);
  }

  @Test
  void anOrderedSetRefusesANewRecordWithoutItsKey() {
    node.start();
    set.put(1, new Bin("id", 1));
    node.info("sindex-create:ns=test;set=indexed;indexname=keys;indextype=key");

    assertThat(resultOf(() -> node.client().put(null, key(2), new Bin("id", 2))))
        .isEqualTo(ResultCode.PARAMETER_ERROR);
    assertThat(resultOf(() -> node.client().put(null, key(1), new Bin("id", 2))))
        .isEqualTo(ResultCode.OK);
    assertThat(node.figure("objects")).isOne();
  }

  @Test
  void largeRecordsAndLongListsArriveOnce() {
    node.start();
    set.createIndexes();
    List<Long> longList = LongStream.range(0, 50_000).boxed().toList();
    for (long id = 0; id < 20; id++) {
      Bin bulk = id < 2 ? new Bin("list", longList) : new Bin("bulk", new byte[300 << 10]);
      set.put(id, new Bin("id", id), new Bin("number", id % 3), bulk);
    }

    assertThat(set.query(Filter.range("number", 0, 2), 7)).hasSize(20).doesNotHaveDuplicates();
    assertThat(set.query(Filter.range("list", IndexCollectionType.LIST, 9, 40_000), 7))
        .containsExactlyInAnyOrder(0L, 1L);
  }

  @Test
  void anElementIsFoundOnceWhileItsNeighbourChanges() {
    node.start("threads = 1");
    set.createIndexes();
    LongConsumer write =
        step ->
            set.put(step % 20, new Bin("id", step % 20), new Bin("list", List.of(step % 499, 500)));
    LongStream.range(0, 20).forEach(write);

    CompletableFuture<Void> writer =
        CompletableFuture.runAsync(() -> LongStream.range(20, 1000).forEach(write));
    do {
      assertThat(set.query(Filter.contains("list", IndexCollectionType.LIST, 500), 1000))
          .hasSize(20)
          .doesNotHaveDuplicates();
    } while (!writer.isDone());
    writer.join();
  }

  @Test
  void aRecordThatTakesTooMuchWorkToIndexFailsQueriesAndNothingElse() {
    node.start();
    CTX[] path = Collections.nCopies(100, CTX.listIndex(0)).toArray(CTX[]::new);
    node.client()
        .createIndex(
            null,
            "test",
            IndexedSet.SET,
            "deep",
            "v",
            IndexType.NUMERIC,
            IndexCollectionType.LIST,
            path);
    List<?> deep = Collections.nCopies(1_500_000, 1);
    for (int level = 0; level < path.length; level++) {
      deep = List.of(deep, 0);
    }

    set.put(1, new Bin("v", deep));

    assertThat(
            resultOf(() -> set.query(Filter.contains("v", IndexCollectionType.LIST, 1, path), 10)))
        .isEqualTo(ResultCode.PARAMETER_ERROR);
  }
}
