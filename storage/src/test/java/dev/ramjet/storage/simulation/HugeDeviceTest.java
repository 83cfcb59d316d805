package dev.ramjet.storage.simulation;

import static dev.ramjet.storage.support.NativeBuffer.BLOCK_BYTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ramjet.storage.access.LogWalk;
import dev.ramjet.storage.device.SparseDevice;
import dev.ramjet.storage.format.Checksums;
import dev.ramjet.storage.format.Geometry;
import dev.ramjet.storage.format.SegmentHeader;
import dev.ramjet.storage.format.Stamp;
import dev.ramjet.storage.format.Summary;
import dev.ramjet.storage.index.IndexMemory;
import dev.ramjet.storage.index.IndexMode;
import dev.ramjet.storage.index.IndexShape;
import dev.ramjet.storage.support.NativeBuffer;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/**
 * A device of terabytes that has been written from end to end, and whose old records are all dead.
 * {@code -Dgigabytes=50000} gives it the size of a node in docs/scaling.md.
 */
class HugeDeviceTest {
  private static final long DEVICE_BYTES = Long.getLong("gigabytes", 1250) * 1_000_000_000L;
  private static final Geometry GEOMETRY = Geometry.forCapacity(DEVICE_BYTES);
  private static final int OLD_SEGMENTS = GEOMETRY.segmentsIn(DEVICE_BYTES) - 8;
  private static final int KEYS = 2000;

  @AutoClose private final Machine machine = new Machine(new Random(1));
  @AutoClose private final Summary empty = new Summary();
  private final Client client = new Client(machine);
  private final SparseDevice device = new SparseDevice("huge", DEVICE_BYTES);
  private long storeId;

  @Test
  void itServesCleansRestartsAndRebuildsAtItsFarEnd() throws IOException {
    machine.geometry = GEOMETRY;
    machine.shape = new IndexShape(2, 4, 38);
    machine.indexMemory = new IndexMemory(IndexMode.FLASH, IndexMemory.FOLLOWS_KEYS);
    machine.devices.add(device);
    machine.start();
    storeId = machine.store().superblock().identity().storeId();
    machine.stop();
    device.setPast(this::addOldTrailer);

    machine.start();
    client.putAll(IntStream.range(0, KEYS), key -> "first " + key);
    machine.settle();
    assertThat(machine.store().space(0).freeBytes()).isGreaterThan(8L * GEOMETRY.segmentBytes());
    assertThat(device.written().ceiling(GEOMETRY.positionOf(0)))
        .as("the cleaner finds the oldest, which are last")
        .isGreaterThan(Math.max(1L << 40, DEVICE_BYTES / 10 * 9));
    assertThat(labelsOfNewWrites()).isEqualTo(KEYS);
    machine.kill();

    machine.start();
    client.putAll(IntStream.range(0, KEYS / 2), key -> "second " + key);
    client.delete(7);
    List<String> expected =
        IntStream.range(0, KEYS)
            .mapToObj(key -> key == 7 ? null : (key < KEYS / 2 ? "second " : "first ") + key)
            .toList();
    assertThat(client.getAll(IntStream.range(0, KEYS))).isEqualTo(expected);
    machine.kill();

    machine.indexFolder.deleteAll();
    machine.start();
    assertThat(machine.startedBy("rebuilding the index")).isTrue();
    assertThat(client.getAll(IntStream.range(0, KEYS))).isEqualTo(expected);
  }

  @Test
  void smallSegmentsAreRefusedOnADeviceThatWouldHaveMoreThanTheHeapHolds() {
    machine.devices.add(new SparseDevice("huge", 60L << 40));

    assertThatThrownBy(machine::start)
        .hasMessageContaining("32KiB segments")
        .hasMessageContaining("-Xmx");
  }

  private void addOldTrailer(long position, NativeBuffer into, int offset, int length) {
    int number = GEOMETRY.segmentsIn(position + length) - 1;
    if (number >= 0
        && number < OLD_SEGMENTS
        && GEOMETRY.positionOf(number + 1) == position + length) {
      empty.finish(
          new SegmentHeader(SegmentHeader.Role.LOG, 0, 1, OLD_SEGMENTS - number, Stamp.NONE),
          0,
          Checksums.seal(storeId, ~GEOMETRY.positionOf(number)));
      into.putBytes(offset + length - BLOCK_BYTES, empty.footer(), 0, BLOCK_BYTES);
    }
  }

  /** It must get there with no read of an old segment, as nothing moves the disk meanwhile. */
  private int labelsOfNewWrites() {
    int labels = 0;
    try (LogWalk walk = machine.call(0).walk(Stamp.NONE)) {
      while (walk.advance() == LogWalk.Step.AT_LABEL) {
        labels++;
      }
    }
    return labels;
  }
}
