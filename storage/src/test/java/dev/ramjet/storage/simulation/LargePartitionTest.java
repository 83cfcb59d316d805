package dev.ramjet.storage.simulation;

import static java.util.stream.IntStream.range;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ramjet.storage.ShardStats;
import dev.ramjet.storage.access.Clearing;
import dev.ramjet.storage.access.Outcome;
import dev.ramjet.storage.format.Label;
import dev.ramjet.storage.index.IndexMemory;
import dev.ramjet.storage.index.IndexMode;
import dev.ramjet.storage.index.IndexShape;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A flash index whose one partition has many ranges, as on a node of a large cluster. */
class LargePartitionTest {
  private static final int KEYS = 2000;

  @AutoClose private final Machine machine = new Machine(new Random(1));
  private final Client client = new Client(machine);

  @BeforeEach
  void loadTwoSetsAndRestart() throws IOException {
    machine.shape = new IndexShape(1, 4, 38);
    machine.indexMemory = new IndexMemory(IndexMode.FLASH, IndexMemory.FOLLOWS_KEYS);
    machine.cacheBytes = 1 << 20;
    machine.addDevice(32);
    machine.start();
    client.completeAll(
        range(0, KEYS), key -> client.sendPut(key, setOf(key), setOf(key), Label.NEVER_EXPIRES));
    machine.stop();
    machine.start();
  }

  private static String setOf(int key) {
    return key % 2 == 0 ? "a" : "b";
  }

  /** The disk stands still meanwhile, so it cannot have read the index. */
  private void truncateWithNoRead() {
    List<Outcome> outcomes = new ArrayList<>();
    machine.call(0).clear(Clearing.truncate(0, Client.bytes("a"), () -> true).then(outcomes::add));
    while (outcomes.isEmpty() && machine.pollOne()) {}
    assertThat(outcomes).containsExactly(Outcome.OK);
  }

  private void expectOnlyTheOtherSetAndOneNewRecord() {
    assertThat(client.getAll(range(0, KEYS)))
        .isEqualTo(
            range(0, KEYS).mapToObj(key -> key == 0 ? "new" : key % 2 == 0 ? null : "b").toList());
  }

  @Test
  void aTruncationHoldsAtOnceEvenForCachedRecords() {
    client.getAll(range(0, KEYS));

    truncateWithNoRead();
    client.sendPut(0, "new");

    expectOnlyTheOtherSetAndOneNewRecord();
  }

  @Test
  void aTruncationFreesItsRecordsThoughNobodyAsksForThem() {
    long liveBytes = machine.total(ShardStats::liveBytes);

    truncateWithNoRead();
    machine.settle();

    assertThat(machine.total(ShardStats::records)).isEqualTo(KEYS / 2);
    assertThat(machine.total(ShardStats::liveBytes)).isEqualTo(liveBytes / 2);
  }

  @Test
  void aTruncationOutlastsACrashAndARebuildInPieces() throws IOException {
    truncateWithNoRead();
    client.put(0, "new");

    machine.cutPower();
    machine.start();
    expectOnlyTheOtherSetAndOneNewRecord();

    machine.kill();
    machine.indexFolder.deleteAll();
    machine.start();
    assertThat(machine.startedBy("counting the log's summaries")).isTrue();
    expectOnlyTheOtherSetAndOneNewRecord();
  }
}
