package dev.ramjet.server.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ramjet.storage.access.Scan;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class TagStretchTest {
  @Test
  void aSplitGivesEachGroupItsOwnStartsInTheirOrder() {
    TagStretch whole =
        new TagStretch(
            IntStream.of(5, 0, 3, 1, 4, 2).mapToObj(id -> new Scan.Start(id, null, id)).toList());
    List<BitSet> groups =
        LongStream.of(0b100101, 0b001010, 0b1000000)
            .mapToObj(bits -> BitSet.valueOf(new long[] {bits}))
            .toList();
    assertThat(whole.split(groups)).isEqualTo(groups.stream().map(whole::only).toList());
  }
}
