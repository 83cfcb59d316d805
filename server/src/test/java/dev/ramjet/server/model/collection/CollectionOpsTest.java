package dev.ramjet.server.model.collection;

import static dev.ramjet.protocol.ResultCode.BIN_TYPE;
import static dev.ramjet.protocol.ResultCode.ELEMENT_EXISTS;
import static dev.ramjet.protocol.ResultCode.ELEMENT_NOT_FOUND;
import static dev.ramjet.protocol.ResultCode.NOT_APPLICABLE;
import static dev.ramjet.protocol.ResultCode.PARAMETER;
import static dev.ramjet.protocol.ResultCode.RECORD_TOO_BIG;
import static dev.ramjet.server.model.Plain.NIL;
import static dev.ramjet.server.model.Plain.list;
import static dev.ramjet.server.model.Plain.map;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.ramjet.server.model.Family;
import dev.ramjet.server.model.OneBin;
import dev.ramjet.server.model.Plain;
import dev.ramjet.server.model.Plain.Items;
import dev.ramjet.server.model.Plain.Special;
import dev.ramjet.server.model.value.Item;
import io.netty.buffer.Unpooled;
import java.lang.management.ManagementFactory;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What the twin leaves out: creation, the older ops, limits and cost. */
class CollectionOpsTest {
  @AutoClose private final OneBin bin = new OneBin();

  private Object write(Object... call) {
    return bin.run(Family.COLLECTION, true, list(call));
  }

  private Object read(Object... call) {
    return bin.run(Family.COLLECTION, false, list(call));
  }

  @Test
  void onlyAWriteThatAddsCreatesItsBinAndItsPolicyGivesTheOrder() {
    assertThat(List.of(read(16), write(5, 0), write(75))).containsOnly(NIL);
    assertThat(write(13, 0)).isEqualTo(BIN_TYPE);
    assertThat(bin.plain()).isEqualTo(NIL);

    assertThat(write(2, list(2, 1), 1)).isEqualTo(2L);
    assertThat(bin.plain()).isEqualTo(new Items(1, List.of(1L, 2L)));

    bin.holding(NIL);
    assertThat(write(67, "a", 1, 1, /* update only, no fail */ 6)).isEqualTo(0L);
    assertThat(bin.plain()).isEqualTo(map(1));
  }

  @Test
  void aContextCreatesEveryLevelFromItsFirstMissingOneOrNothing() {
    Items path = list(0xa2, "a", 0x90, 2, 0x22, "b");
    assertThat(write(0xff, path, list(67, "k", 1, 0, 6))).isEqualTo(0L);
    assertThat(write(0xff, list(0x22, "a"), list(1, 5))).isEqualTo(NOT_APPLICABLE);
    assertThat(write(0xff, list(0x50, 2), list(1, 5))).isEqualTo(NOT_APPLICABLE);
    assertThat(write(0xff, list(0x50, 2), list(13, 0))).isEqualTo(NOT_APPLICABLE);
    assertThat(bin.plain()).isEqualTo(NIL);

    assertThat(write(0xff, path, list(1, 5))).isEqualTo(1L);
    assertThat(bin.plain()).isEqualTo(map(1, "a", list(NIL, NIL, map(0, "b", list(5)))));
    assertThat(read(0xff, list(0xa2, "z"), list(16))).isEqualTo(NOT_APPLICABLE);
  }

  @Test
  void equalItemsShareARankUnlessTheWholeListIsSelected() {
    bin.holding(list(5, 3, 5, 1));
    assertThat(read(24, 3, 0, 3)).isEqualTo(list(2, 1, 2));
    assertThat(read(24, 3, 0, 4)).isEqualTo(list(2, 1, 3, 0));
  }

  @Test
  void aValueThatIsNamedOftenAndHeldOftenIsLookedUpInLinearTime() {
    Object[] sevens = Collections.nCopies(20_000, 7).toArray();
    bin.holding(NIL);
    write(2, list(sevens), /* ordered */ 1);
    assertThat(read(23, 5, list(sevens))).isEqualTo(20_000L);
  }

  @Test
  void theOlderOpsAreSelectionsAndPutsWithFixedFlags() {
    bin.holding(list(0, 1, 2, 3, 4, 5, 6, 7));
    assertThat(List.of(read(17, -1), read(18, 6), write(5, 0), write(6, 0, 2), write(7, -1)))
        .containsExactly(7L, list(6, 7), 0L, list(1, 2), 1L);
    assertThat(List.of(write(8, 0, 1), write(10, 1, 1), write(12, 0))).containsExactly(1L, 2L, 6L);
    assertThat(bin.plain()).isEqualTo(list(6));

    bin.holding(map(0, "a", 1));
    assertThat(List.of(write(65, "a", 2, 0), write(69, "b", 2), write(74, "a", 3, 0)))
        .containsExactly(ELEMENT_EXISTS, ELEMENT_NOT_FOUND, -2L);
    assertThat(List.of(write(66, map(0, "b", 1), 0), write(70, map(0, "b", 2)))).containsOnly(2L);
    assertThat(bin.plain()).isEqualTo(map(0, "a", -2, "b", 2));
  }

  @Test
  void aCallMayStartWithTwoBytesOfCode() {
    bin.holding(list(7, 8));
    assertThat(Stream.of("0010", "00119101"))
        .map(hex -> Unpooled.wrappedBuffer(HexFormat.of().parseHex(hex)))
        .map(call -> bin.run(Family.COLLECTION, false, new Item(call, 0, call.writerIndex())))
        .containsExactly(2L, 8L);
  }

  @Test
  void noOpStoresWhatAPutCouldNot() {
    Object deep = list();
    Object ordered = list();
    for (int level = 1; level < 128; level++) {
      deep = list(deep);
      ordered = level <= 4 ? new Items(1, List.of(ordered)) : ordered;
    }
    bin.holding(list(map(0), ordered));

    assertThat(
            List.of(
                write(1, Special.WILDCARD),
                write(9, 0, list(Special.INFINITY)),
                write(1, deep),
                write(0, 1),
                write(
                    0xff,
                    list(0x10, 1, 0x10, 0, 0x10, 0, 0x10, 0),
                    list(1, new Items(1, List.of()))),
                write(0xff, list(0x10, 0), list(67, 1.5, 1, 0)),
                write(0xff, list(0x10, 0, 0x62, true), list(1, 1)),
                write(0xff, list(0x10, 0), list(73, NIL, 1, 0)),
                read(1, 1)))
        .containsOnly(PARAMETER);
    assertThat(write(3, Long.MAX_VALUE, 1)).isEqualTo(RECORD_TOO_BIG);
    assertThat(bin.plain()).isEqualTo(list(map(0), ordered));
  }

  @Test
  void extremePositionsAndCountsAreClipped() {
    bin.holding(list(1, 2));
    assertThat(read(24, 7, 1, Long.MAX_VALUE)).isEqualTo(list(2));
    assertThat(read(24, 7, Long.MIN_VALUE)).isEqualTo(list(1, 2));
    assertThat(read(27, 7, 2, Long.MAX_VALUE, Long.MAX_VALUE)).isEqualTo(list());
  }

  static Stream<Items> callsOnALargeMap() {
    return Stream.of(
        list(67, 5000, "changed", 0), list(73, 9999, 1, 0), list(79, 7, 500), list(86, 5, 10, 20));
  }

  @ParameterizedTest
  @MethodSource("callsOnALargeMap")
  void anOpAllocatesNothingForEachEntryAndItsWorkGrowsWithTheMap(Items call) {
    long small = stepsOf(call, 10_000);
    long large = stepsOf(call, 100_000);
    // Selecting by rank takes between two and about eight passes, by the luck of its pivots.
    assertThat(large).isLessThan(30 * small);
  }

  private long stepsOf(Items call, int entries) {
    bin.holding(
        map(
            0,
            LongStream.range(0, entries)
                .boxed()
                .flatMap(i -> Stream.of(i, i * 7919 % 10_007))
                .toArray()));
    Item packed = Plain.pack(call);
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long allocated = Long.MAX_VALUE;
    for (int run = 0; run < 4; run++) { // The first ones link calls and grow the workspace.
      bin.space.beginOp();
      long before = threads.getCurrentThreadAllocatedBytes();
      assertThat(Family.COLLECTION.run(bin.space, packed, true, bin.value()).changed()).isNotNull();
      allocated = Math.min(allocated, threads.getCurrentThreadAllocatedBytes() - before);
    }
    assertThat(allocated).isLessThan(4096);
    return bin.space.steps();
  }

  @Test
  void aListOfWildcardsCannotStallAShard() {
    bin.holding(list(IntStream.range(0, 20_000).mapToObj(i -> list(i, i)).toArray()));
    Object[] patterns = Collections.nCopies(20_000, list(-1, Special.WILDCARD)).toArray();
    assertThat(read(23, 5, list(patterns))).isEqualTo(PARAMETER);
    assertThat(read(23, 5, list(list(7, Special.WILDCARD)))).isEqualTo(1L);
  }
}
