package dev.ramjet.cluster.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ramjet.storage.format.Geometry;
import dev.ramjet.storage.support.NativeBuffer;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Devices that fail, hang or lose blocks. */
class DeviceStoriesTest extends Story {
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aNodeWhoseDeviceHangsOrFailsGivesItsPartitionsUp(boolean hangs) {
    form(3, 2, true);
    Host broken = primary();
    if (hangs) {
      broken.disk.hold(_ -> true);
    } else {
      broken.device.failWrites(Integer.MAX_VALUE);
    }

    underLoad(() -> world.runFor(9 * World.SECOND));

    assertThat(nanosToWrite(IntStream.range(0, KEYS).toArray())).isLessThan(World.SECOND);
    assertThat(broken.process.failure()).get().asString().contains(broken.device.name());

    cluster.kill(broken, true);
    cluster.start(broken);
    checkAll();
  }

  @Test
  void aRecordOnABadBlockIsMendedFromAnotherCopy() {
    form(3, 2, true);
    List<Long> values = clients.readAll();
    Host host = withoutCache(primary());
    assertThat(primary()).isSameAs(host);

    placesOf(host, values.getFirst()).forEach(host.device::spoil);

    assertThat(clients.readAll()).isEqualTo(values);
    assertThat(mendedRecords(host)).isPositive();
  }

  /** Spoils a short value, its batch's header and its segment's summary: all that name its key. */
  private void spoilWithSummary(Host host, long value) {
    long first = cluster.geometry.positionOf(0);
    int size = cluster.geometry.segmentBytes();
    placesOf(host, value)
        .forEach(at -> {
          host.device.spoil(at);
          int segment = (int) (first + (at - first) / size * size);
          int block = at / NativeBuffer.BLOCK_BYTES * NativeBuffer.BLOCK_BYTES;
          host.device.spoil(Math.max(block, segment + Geometry.FIRST_BATCH_OFFSET));
          host.device.spoil(segment + size - 1);
        });
  }

  @Test
  void aPrimaryThatCannotReadGivesWay() {
    form(3, 2, true);
    List<Long> values = clients.readAll();
    withoutCache(primary()).device.failReads(Integer.MAX_VALUE);

    assertThat(clients.readAll()).isEqualTo(values);
  }

  @Test
  void aBackupThatCannotInstallAWriteIsDoneWithout() {
    form(3, 2, true);
    withoutCache(backup()).device.failReads(Integer.MAX_VALUE);

    clients.write(IntStream.of(0));
  }

  @Test
  void aPrimaryWhoseLogHidesAWriteNeitherSkipsItNorEmptiesTheCopyThatReturns() {
    form(3, 2, true);
    Host primary = withoutCache(primary());
    Host away = backup();
    long old = clients.readAll().getFirst();
    cluster.kill(away, false);
    clients.mostBodyBytes = 100;
    IntStream.range(0, 20).forEach(_ -> clients.write(IntStream.of(8)));
    clients.write(IntStream.of(0));
    long value = clients.readAll().getFirst();
    IntStream.range(0, 30).forEach(_ -> clients.write(IntStream.of(8)));
    spoilWithSummary(primary, value);

    cluster.start(away);
    world.runFor(15 * World.SECOND);

    assertThat(cluster.assignment(0).inSync()).doesNotContain(away.id);
    assertThat(clients.contentsOf(away.process).getFirst()).isEqualTo(old);
  }

  @Test
  void aDamagedRecordIsMendedAndNeverCopiedOn() {
    form(3, 2, true);
    List<Long> values = clients.readAll();
    Host host = primary();
    cluster.hosts.forEach(each -> cluster.kill(each, false));
    IntStream.range(0, KEYS)
        .filter(key -> cluster.assignment(clients.partitionOf(key)).target().contains(host.id))
        .limit(20)
        .forEach(key -> placesOf(host, values.get(key)).forEach(host.device::flipBit));
    cluster.startAll();
    cluster.awaitReplicated();
    cluster.start(cluster.add(0, false, true));
    world.runFor(World.SECOND);
    cluster.awaitReplicated();

    assertThat(clients.readAll()).isEqualTo(values);
    assertThat(mendedRecords(host)).isPositive();
  }

  private long mendedRecords(Host host) {
    world.runFor(World.SECOND);
    return host.process.shards().stream()
        .mapToLong(shard -> shard.status().health().mendedRecords())
        .sum();
  }
}
