package dev.ramjet.server.model.expression;

import static dev.ramjet.protocol.ResultCode.PARAMETER;
import static dev.ramjet.protocol.ResultCode.UNSUPPORTED_FEATURE;
import static dev.ramjet.server.model.Plain.NIL;
import static dev.ramjet.server.model.Plain.blob;
import static dev.ramjet.server.model.Plain.list;
import static dev.ramjet.server.model.Plain.map;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.ramjet.protocol.Request;
import dev.ramjet.server.model.OneBin;
import dev.ramjet.server.model.Plain;
import dev.ramjet.server.model.Plain.Name;
import dev.ramjet.server.model.Plain.Special;
import dev.ramjet.server.model.value.Item;
import java.util.Collections;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ExpressionTest {
  private static final Object MAP = list(81, 5, new Name("v"));
  private static final Object NO_INTEGER = list(81, 2, new Name("absent"));
  private static final Object UNKNOWN = list(1, NO_INTEGER, 0);
  private static final Name X = new Name("x");

  @AutoClose private final OneBin bin = new OneBin().holding(map(1, "a", 2, "b", 1, "c", list(5)));

  private static Object quote(Object... items) {
    return list(126, list(items));
  }

  static Stream<Arguments> values() {
    return Stream.of(
        arguments(list(5, "a", "b"), true),
        arguments(list(2, Double.NaN, Double.NaN), true),
        arguments(list(4, Double.NaN, 0.0), false),
        arguments(list(3, blob("ff"), blob("0102")), true),
        arguments(list(1, quote(1, 2, 3), quote(1, Special.WILDCARD)), true),
        arguments(list(1, map(0, 1, 1), map(0, 1, 1)), null),
        arguments(list(16, UNKNOWN, false), false),
        arguments(list(16, UNKNOWN, true), null),
        arguments(list(17, UNKNOWN, true), true),
        arguments(list(18, UNKNOWN), null),
        arguments(list(1, list(0), true), null),
        arguments(list(19, true, false, false), true),
        arguments(list(123, false, 1, true, 2, list(0)), 2L),
        arguments(list(123, UNKNOWN, 1, 2), null),
        arguments(list(20, Long.MAX_VALUE, 1), Long.MIN_VALUE),
        arguments(list(21, 10, 2, 3), 5L),
        arguments(list(21, 2.5), -2.5),
        arguments(list(22, 6, 7), 42L),
        arguments(list(23, 42, 2, 4), 5L),
        arguments(list(23, 4.0), 0.25),
        arguments(list(23, 1, 0), null),
        arguments(list(23, Long.MIN_VALUE, -1), Long.MIN_VALUE),
        arguments(list(24, 2.0, 3.0), 8.0),
        arguments(list(25, 4.0, 2.0), 2.0),
        arguments(list(26, -7, 3), -1L),
        arguments(list(30, list(28, list(27, -2.5))), 2L),
        arguments(list(29, list(31, 3)), 3.0),
        arguments(list(34, list(32, 6, 3), list(33, 8, 2)), 8L),
        arguments(list(39, list(35, 0)), 64L),
        arguments(list(20, list(36, 1, 4), list(37, -1, 62), list(38, -8, 1)), 15L),
        arguments(list(22, list(40, 42, true), list(41, 42, true)), 58L * 62),
        arguments(list(50, list(51, 1, 5), 9), 5L),
        arguments(list(125, X, 3, new Name("y"), list(124, X), list(124, new Name("y"))), 3L),
        arguments(list(125, X, NO_INTEGER, 5), 5L),
        arguments(list(64, 10), 5L),
        arguments(list(66), 1_262_304_002_000_000_000L),
        arguments(list(67), 3000L),
        arguments(list(68), 1_262_304_065_000_000_000L),
        arguments(list(69), 60L),
        arguments(list(7, 0, new Name("^s.t$"), list(70)), true),
        arguments(list(80, 2), 7L),
        arguments(list(80, 3), null),
        arguments(list(82, new Name("v")), 19L),
        arguments(list(81, 4, new Name("v")), null),
        arguments(list(127, 2, 0, list(97, 7, list(123, true, "a", "b")), MAP), 2L),
        arguments(list(127, 3, 0, list(97, 7, "a"), MAP), null),
        arguments(list(127, 2, 0, list(98, 7, 9), MAP), null),
        arguments(list(127, 2, 0, list(105, 5, 2, Special.INFINITY), MAP), 2L),
        arguments(
            list(127, 5, 0x40, list(0xff, list(0x22, "c"), list(1, map(0, 2, 0, 1, 0))), MAP),
            map(1, "a", 2, "b", 1, "c", list(5, map(0, 1, 0, 2, 0)))),
        // The inner selection has b before a.
        arguments(list(127, 2, 0, list(97, 7, "a"), list(127, 5, 0, list(106, 8, 0, 2), MAP)), 2L),
        arguments(list(127, 6, 0x41, list(7, 0, 4, 0), blob("0f")), blob("ff")),
        arguments(
            list(127, 2, 2, list(50), list(127, 9, 0x42, list(1, quote(1, 2), 8, -1, 0), NIL)),
            2L));
  }

  @ParameterizedTest
  @MethodSource("values")
  void anExpressionHasItsValueOrIsUnknown(Object expression, Object value) {
    assertThat(bin.evaluate(expression)).isEqualTo(value);
  }

  static Stream<Object> invalid() {
    Object deep = true;
    for (int level = 0; level <= Parser.MAX_DEPTH; level++) {
      deep = list(18, deep);
    }
    return Stream.of(
        list(),
        list(99, 1),
        list(1, 42, 42.0),
        list(1, 1),
        list(16, true, 1),
        list(20, "a", "b"),
        list(123, true, 1, "two"),
        list(124, X),
        list(125, X, 1, list(125, X, 2, 3)),
        list(20, list(125, X, 1, 1), list(124, X)),
        list(64, 0),
        list(81, 2, new Name("a name too long.")),
        list(7, 0, new Name("[a"), "a"),
        list(127, 2, 1, list(51, 0, 1), MAP),
        Special.WILDCARD,
        deep,
        list(Collections.nCopies(Parser.MAX_NODES, list(20, 1)).toArray()),
        list(Collections.nCopies(Parser.MAX_NODES + 1, 20).toArray()),
        "x".repeat(Request.MAX_EXPRESSION_BYTES));
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("invalid")
  void whatIsMalformedIllTypedOrTooLargeIsRefusedBeforeItRuns(Object expression) {
    assertThat(bin.evaluate(list(125, new Name("unused"), expression, 1))).isEqualTo(PARAMETER);
  }

  @Test
  void aFilterThatIsOnlyUnknownAdmitsNothing() {
    var packed = Plain.pack(list(0));
    var filter = bin.cache.filter(bin.space, packed.buffer(), packed.offset(), packed.length());
    assertThat(filter.admits(bin, bin.space)).isFalse();
  }

  @Test
  void aGeospatialComparisonIsUnsupported() {
    assertThat(bin.evaluate(list(8, 1, 2))).isEqualTo(UNSUPPORTED_FEATURE);
  }

  @Test
  void runningOutOfWorkIsAnErrorAndNeverUnknown() {
    bin.holding(list(Collections.nCopies(200_000, 1).toArray()));
    Object count = list(127, 2, 0, list(22, 5, 1), list(81, 4, new Name("v")));
    Object[] sum = Collections.nCopies(1000, count).toArray();
    sum[0] = 20;
    assertThat(bin.evaluate(list(sum))).isEqualTo(PARAMETER);
    assertThat(bin.evaluate(count)).isEqualTo(200_000L);
  }

  @Test
  void anExpressionIsParsedOnceAndKeepsNothingOfTheRequest() {
    Item bytes = Plain.pack(list(1, list(70), "set"));
    Expression first = filter(bytes);
    bytes.buffer().setZero(0, bytes.end());

    assertThat(first.admits(bin, bin.space)).isTrue();
    assertThat(filter(Plain.pack(list(1, list(70), "set")))).isSameAs(first);

    IntStream.range(0, 100).forEach(i -> filter(Plain.pack(list(1, i, i))));
    assertThat(filter(Plain.pack(list(1, list(70), "set")))).isNotSameAs(first);
  }

  private Expression filter(Item bytes) {
    return bin.cache.filter(bin.space, bytes.buffer(), bytes.offset(), bytes.length());
  }
}
