package dev.ramjet.cluster.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.LongSummaryStatistics;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * A cluster with the nodes that a petabyte takes. {@code -Dpartitions=4096} gives it a real map.
 */
class LargeClusterTest extends Story {
  private static final int NODES = Integer.getInteger("nodes", 91);
  private static final int PARTITIONS = Integer.getInteger("partitions", 128);

  @Test
  void itSpreadsItsCopiesEvenlyAndOutlastsALostNodeAndItsReturn() {
    form(NODES, 2, true, PARTITIONS);
    LongSummaryStatistics copies =
        cluster.hosts.stream()
            .mapToLong(host ->
                cluster.map().namespace("test").count(each -> each.inSync().contains(host.id)))
            .summaryStatistics();
    assertThat(copies.getMax() - copies.getMin()).isLessThanOrEqualTo(1);

    Host lost = primary();
    cluster.kill(lost, true);
    assertThat(nanosToWrite(IntStream.range(0, KEYS).toArray())).isLessThan(3 * World.SECOND);
    cluster.start(lost);

    checkAll();
  }
}
