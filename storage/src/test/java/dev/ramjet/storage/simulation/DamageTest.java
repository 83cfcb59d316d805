package dev.ramjet.storage.simulation;

import static dev.ramjet.storage.support.NativeBuffer.BLOCK_BYTES;
import static java.util.stream.IntStream.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ramjet.storage.ShardStats;
import dev.ramjet.storage.access.Outcome;
import dev.ramjet.storage.device.FakeDevice;
import dev.ramjet.storage.format.Geometry;
import dev.ramjet.storage.format.StoredRecord;
import dev.ramjet.storage.index.IndexMode;
import dev.ramjet.storage.recovery.StoreOpenException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Damaged bytes are never served, and never taken for "not found" or an older version. */
class DamageTest extends InEachIndexMode {
  private static final int SEGMENTS = 16;
  private static final int HEADER_BYTES = StoredRecord.lengthOf(1, 0);
  private static final List<String> VALUES = List.of("first value", "second value", "third value");

  /** Shares no factor with the size of any structure, so it meets every field of some of them. */
  private static final int STRIDE = 7;

  private FakeDevice device;

  DamageTest(IndexMode mode) {
    super(mode);
  }

  /** Keys 0 to 2 get their values in place of older ones, and key 3 is deleted. */
  private void writeRecords() throws IOException {
    device = machine.addDevice(SEGMENTS);
    machine.start();
    client.putAll(range(0, 4), key -> "stale");
    client.delete(3);
    client.putAll(range(0, 3), VALUES::get);
  }

  private void writeRecordsAndEnd(boolean cleanly) throws IOException {
    takeNewMachine();
    writeRecords();
    if (cleanly) {
      machine.stop();
    } else {
      machine.seal();
      machine.cutPower();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aBitFlippedAnywhereCostsOnlyTheRecordThatHoldsIt(boolean cleanly) throws IOException {
    writeRecordsAndEnd(cleanly);
    byte[] intact = device.bytes();
    int[] bodies = VALUES.stream().mapToInt(device::positionOf).toArray();
    int[] written = range(0, intact.length).filter(at -> intact[at] != 0).toArray();

    for (int i = 0; i < written.length; i += STRIDE) {
      int position = written[i];
      writeRecordsAndEnd(cleanly);
      device.flipBit(position);
      machine.start();

      List<String> expected = new ArrayList<>();
      for (int key = 0; key < bodies.length; key++) {
        int offset = position - bodies[key];
        boolean hit = offset >= -HEADER_BYTES && offset < VALUES.get(key).length();
        expected.add(hit ? Client.DAMAGED : VALUES.get(key));
      }
      expected.add(null);
      assertThat(client.getAll(range(0, 4))).as("a flip at byte %d", position).isEqualTo(expected);
    }
  }

  @Test
  void aDamagedRecordStaysAnErrorThroughCleaningAndARebuild() throws IOException {
    writeRecords();
    device.flipBit(device.positionOf(VALUES.get(1)));
    churn(SEGMENTS);
    machine.cutPower();
    machine.indexFolder.deleteAll();
    machine.start();

    assertThat(client.getAll(range(0, 3)))
        .containsExactly(VALUES.get(0), Client.DAMAGED, VALUES.get(2));
    assertThat(client.scan()).containsOnlyOnce(Client.DAMAGED);
  }

  @Test
  void aBlockThatCannotBeReadCostsOnlyItsRecordsAndIsCleaned() throws IOException {
    writeRecords();
    client.put(4, "on a bad block");
    client.put(5, "x".repeat(40_000) + "in an extent" + "x".repeat(40_000));
    machine.stop();
    machine.start();
    Stream.of("on a bad block", "in an extent").map(device::positionOf).forEach(device::spoil);

    assertThat(client.getAll(range(4, 6))).containsOnly(Client.DAMAGED);
    client.put(5, "replaced");
    churn(SEGMENTS);
    machine.cutPower();
    machine.indexFolder.deleteAll();
    machine.start();
    assertThat(client.getAll(range(2, 6)))
        .containsExactly(VALUES.get(2), null, Client.DAMAGED, "replaced");
  }

  /** The first segment holds the stale values; the second, which this returns, the current ones. */
  private int writeTwoSegmentsAndEnd(boolean cleanly) throws IOException {
    takeNewMachine();
    device = machine.addDevice(SEGMENTS);
    machine.start();
    client.putAll(range(0, 3), key -> "stale");
    machine.stop();
    machine.start();
    client.putAll(range(0, 3), VALUES::get);
    if (cleanly) {
      machine.stop();
    } else {
      machine.seal();
      machine.cutPower();
    }
    machine.indexFolder.deleteAll();
    int offset = device.positionOf(VALUES.getFirst()) - Geometry.FIRST_SEGMENT_POSITION;
    return (int) machine.geometry.positionOf(offset / machine.geometry.segmentBytes());
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aBadBlockAnywhereLetsTheNodeStartAndNeverUncoversAnOlderValueUnasked(boolean cleanly)
      throws IOException {
    int refusals = 0;
    for (int offset = 0; offset < machine.geometry.segmentBytes(); offset += BLOCK_BYTES) {
      int segment = writeTwoSegmentsAndEnd(cleanly);
      device.spoil(segment + offset);
      try {
        machine.start();
        List<String> found = client.getAll(range(0, 3));
        for (int key = 0; key < found.size(); key++) {
          assertThat(found.get(key))
              .as("at offset %d", offset)
              .isIn(VALUES.get(key), Client.DAMAGED);
        }
      } catch (StoreOpenException e) {
        refusals++;
        assertThat(e).hasMessageContaining("--accept-loss");
        acceptLossOnce();
      }
    }
    int blocks = machine.geometry.segmentBytes() / BLOCK_BYTES;
    assertThat(refusals).isEqualTo(cleanly ? 0 : blocks - 1);
  }

  /** Its erasure may be what is lost, and the deletes of its records may be gone. */
  @Test
  void aBadLastBlockInTheOldestSegmentStopsTheStartUntilTheLossIsAccepted() throws IOException {
    writeTwoSegmentsAndEnd(true);
    device.spoil((int) machine.geometry.positionOf(1) - 1);

    assertThatThrownBy(machine::start).hasMessageContaining("--accept-loss");
    acceptLossOnce();
    assertThat(client.getAll(range(0, 3))).isEqualTo(VALUES);
  }

  private void acceptLossOnce() throws IOException {
    machine.acceptLoss = true;
    machine.start();
    machine.stop();
    machine.acceptLoss = false;
    machine.start();
  }

  @Test
  void aDeviceThatFailsReadsForAWhileLosesNothing() throws IOException {
    writeRecords();
    for (int failures = 1; failures < 40; failures++) {
      device.failReads(failures);
      Client.Call get = client.send(0, _ -> {});
      assertThat(client.await(get) == Outcome.UNREADABLE || VALUES.get(0).equals(get.saw)).isTrue();
      for (int i = 0; i < 8; i++) {
        client.await(client.sendPut(-1, "x".repeat(8000)));
      }
    }
    device.failReads(0);

    assertThat(client.getAll(range(0, 3))).isEqualTo(VALUES);
  }

  @Test
  void aDamagedRecordCanBeReplacedOrDeleted() throws IOException {
    writeRecordsAndEnd(true);
    device.flipBit(device.positionOf(VALUES.get(0)));
    device.flipBit(device.positionOf(VALUES.get(1)) - HEADER_BYTES / 2);
    machine.start();
    assertThat(client.getAll(range(0, 2))).containsOnly(Client.DAMAGED);
    assertThat(machine.total(ShardStats::damagedReads)).isEqualTo(2);

    client.put(0, "mended");
    client.delete(1);
    machine.cutPower();
    machine.start();

    assertThat(client.getAll(range(0, 3))).containsExactly("mended", null, VALUES.get(2));
  }

  @Test
  void aDamagedExtentMakesItsRecordAnError() throws IOException {
    writeRecords();
    client.put(0, "x".repeat(40_000) + "middle" + "x".repeat(40_000));
    device.flipBit(device.positionOf("middle"));

    assertThat(client.get(0)).isEqualTo(Client.DAMAGED);
  }

  /** Their lengths share no bit, so the parity of both looks like one label of their joint size. */
  @Test
  void twoDamagedRecordsThatNoSummaryNamesStopTheStartUntilTheLossIsAccepted() throws IOException {
    writeRecords();
    List<String> values = List.of("s".repeat(128 - HEADER_BYTES), "l".repeat(256 - HEADER_BYTES));
    client.putAll(range(4, 6), key -> values.get(key - 4));
    machine.seal();
    machine.cutPower();
    values.stream().mapToInt(device::positionOf).forEach(device::flipBit);

    assertThatThrownBy(machine::start).hasMessageContaining("--accept-loss");
    machine.acceptLoss = true;
    machine.start();
    assertThat(client.get(2)).isEqualTo(VALUES.get(2));
  }

  @Test
  void aDeviceThatLostBothSuperblocksIsRefusedAndLeftAsItIs() throws IOException {
    writeRecordsAndEnd(true);
    device.flipBit(100);
    device.flipBit(BLOCK_BYTES + 100);
    byte[] before = device.bytes().clone();

    assertThatThrownBy(machine::start).hasMessageContaining("lost both copies of its superblock");
    assertThat(Arrays.mismatch(device.bytes(), before)).isNegative();
  }

  @Test
  void aDamagedIndexPageIsRebuiltFromTheDevice() throws IOException {
    writeRecords();
    churn(SEGMENTS); // The cleaner asks for checkpoints.
    machine.stop();
    machine.start();
    assertThat(machine.startedBy("rebuilding")).isFalse();
    machine.stop();
    machine.indexFolder.files().forEach(file -> file.flipBit(BLOCK_BYTES / 2));
    machine.start();

    assertThat(machine.startedBy("rebuilding")).isTrue();
    assertThat(client.getAll(range(0, 3))).isEqualTo(VALUES);
    assertThat(client.get(3)).isNull();
  }

  @Test
  void aTornBatchIsNotTakenForDamageWhenItsSegmentLaterLosesItsTrailer() throws IOException {
    writeRecords();
    machine.seal();
    client.putAll(range(4, 6), key -> "torn " + key);
    machine.cutPower();
    range(4, 6).forEach(key -> device.flipBit(device.positionOf("torn " + key)));
    machine.start();
    machine.cutPower();
    device.flipBit((int) machine.geometry.positionOf(1) - 1);
    machine.start();

    assertThat(client.getAll(range(2, 6))).containsExactly(VALUES.get(2), null, null, null);
  }

  @Test
  void theSummaryThatATornErasureLeftIsNotTakenForTheSegmentsNextUse() throws IOException {
    device = machine.addDevice(SEGMENTS);
    machine.start();
    client.put(-1, "soon replaced");
    machine.stop();
    int lastBlock = (int) machine.geometry.positionOf(1) - BLOCK_BYTES;
    byte[] closed = Arrays.copyOfRange(device.bytes(), lastBlock, lastBlock + BLOCK_BYTES);
    machine.start();
    while (Arrays.equals(
        device.bytes(), lastBlock, lastBlock + BLOCK_BYTES, closed, 0, BLOCK_BYTES)) {
      client.put(-1, "x".repeat(8000));
    }
    machine.stop();
    // Of the erasure, only the second sector reached the device.
    System.arraycopy(device.bytes(), lastBlock + 512, closed, 512, 512);
    System.arraycopy(closed, 0, device.bytes(), lastBlock, BLOCK_BYTES);

    machine.start();
    client.put(1, "acknowledged");
    assertThat(device.positionOf("acknowledged")).isLessThan(lastBlock);
    machine.cutPower();
    machine.start();

    assertThat(client.get(1)).isEqualTo("acknowledged");
  }
}
