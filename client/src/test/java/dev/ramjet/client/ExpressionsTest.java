package dev.ramjet.client;

import static dev.ramjet.client.Clients.assertFails;
import static dev.ramjet.client.Exp.doubleBin;
import static dev.ramjet.client.Exp.longBin;
import static dev.ramjet.client.Exp.stringBin;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.ramjet.server.testing.Await;
import dev.ramjet.server.testing.TestNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Expressions as operations and as filters, against a real node. */
class ExpressionsTest {
  private static final LongExp N = longBin("n");
  private static final DoubleExp X = doubleBin("x");
  private static final Condition YES = N.eq(-22);
  private static final Condition NO = N.eq(0);
  private static final ListBin<Long> LIST = ListBin.of("l", Long.class);
  private static final MapBin<Object, Object> MAP = MapBin.of("m", Object.class, Object.class);

  @AutoClose static final TestNode node = new TestNode();
  @AutoClose static RamjetClient client;
  private final Key key = Key.of("test", "exp", "ada");

  @TempDir Path folder;

  @BeforeAll
  static void connect() {
    node.start();
    client = RamjetClient.connect(Clients.optionsFor(node.clientAddress()));
  }

  @BeforeEach
  void store() {
    client.put(
        key,
        Bins.of("n", -22, "x", 6.25, "s", "Ada")
            .with("t", true)
            .with("b", new byte[] {1, 2})
            .with("l", List.of(5, 7))
            .with("m", new TreeMap<>(Map.of("Ada", 1815, "in", List.of("deep")))),
        WriteOptions.defaults()
            .withMode(WriteMode.REPLACE)
            .storingKey()
            .withTtl(Duration.ofHours(1)));
  }

  /** Unknown is "?". */
  private List<Object> valuesOf(Exp<?>... expressions) {
    return Stream.of(expressions)
        .<Object>map(each -> client.run(key, each.read("r")).map(Object.class::cast).orElse("?"))
        .toList();
  }

  @Test
  void integerArithmeticIsJavas() {
    LongExp three = Exp.of(3);
    assertThat(
            valuesOf(
                N.plus(3),
                N.minus(3),
                N.times(3),
                N.dividedBy(3),
                N.plus(N),
                N.minus(three),
                N.times(N),
                N.dividedBy(three),
                N.remainder(three),
                N.min(three),
                N.max(three),
                N.negated(),
                N.abs()))
        .containsExactly(-19L, -25L, -66L, -7L, -44L, -25L, 484L, -7L, -1L, -22L, 3L, 22L, 22L);
    assertThat(
            valuesOf(
                N.bitAnd(three),
                N.bitOr(three),
                N.bitXor(three),
                N.bitNot(),
                N.shiftLeft(three),
                N.shiftRight(three),
                N.shiftRightUnsigned(three),
                N.countOnes(),
                N.firstBit(false),
                N.lastBit(true),
                N.toDouble(),
                N.dividedBy(0)))
        .containsExactly(
            -22L & 3,
            -22L | 3,
            -22L ^ 3,
            21L,
            -22L << 3,
            -22L >> 3,
            -22L >>> 3,
            61L,
            59L,
            62L,
            -22.0,
            "?");
  }

  @Test
  void doubleArithmeticIsJavas() {
    assertThat(
            valuesOf(
                X.plus(1),
                X.minus(1),
                X.times(2),
                X.dividedBy(2),
                X.pow(Exp.of(0.5)),
                X.log(Exp.of(2.5)),
                X.floor(),
                X.ceil(),
                X.toLong()))
        .containsExactly(7.25, 5.25, 12.5, 3.125, 2.5, 2.0, 6.0, 7.0, 6L);
  }

  @ParameterizedTest
  @ValueSource(longs = {-23, -22, -21})
  void comparisonsAreJavas(long other) {
    Object[] expected = {
      -22 == other, -22 != other, -22 > other, -22 >= other, -22 < other, -22 <= other
    };
    LongExp exp = Exp.of(other);
    DoubleExp real = N.toDouble();
    double bound = (double) other;
    assertThat(
            valuesOf(N.eq(other), N.ne(other), N.gt(other), N.ge(other), N.lt(other), N.le(other)))
        .containsExactly(expected);
    assertThat(valuesOf(N.eq(exp), N.ne(exp), N.gt(exp), N.ge(exp), N.lt(exp), N.le(exp)))
        .containsExactly(expected);
    assertThat(
            valuesOf(
                real.eq(bound),
                real.ne(bound),
                real.gt(bound),
                real.ge(bound),
                real.lt(bound),
                real.le(bound)))
        .containsExactly(expected);
  }

  @Test
  void logicHasThreeValues() {
    Condition unknown = longBin("absent").eq(1);
    assertThat(
            valuesOf(
                YES.and(NO),
                YES.or(NO),
                YES.not(),
                unknown.not(),
                unknown.or(YES),
                Condition.exactlyOneOf(List.of(YES, NO, YES)),
                Condition.allOf(List.of()),
                Condition.anyOf(List.of()),
                Condition.anyOf(List.of(YES))))
        .containsExactly(false, true, false, "?", true, false, true, false, true);
    assertThat(
            valuesOf(
                YES.choose(N, Exp.of(1)).plus(1),
                NO.choose(Exp.of("a"), Exp.of("b")),
                YES.then(X),
                NO.then(X),
                Exp.let("twice", N.times(2), twice -> twice.plus(twice)).abs()))
        .containsExactly(-21L, "b", 6.25, "?", 88L);
  }

  @Test
  void binsAndMetadataHaveTheirTypes() {
    assertThat(
            valuesOf(
                stringBin("s").matches("^A.a$"),
                stringBin("s").matchesIgnoringCase("(ADA|x)"),
                stringBin("s").matches("ADA").not(),
                Exp.booleanBin("t"),
                Exp.bytesBin("b").eq(new byte[] {1, 2}),
                Exp.listBin("l").eq(List.of(5, 7)),
                Exp.listBin("l").lt(Exp.of(List.of(6))),
                Exp.mapBin("m").ne(Exp.of(new TreeMap<>(Map.of("a", 1)))),
                Exp.hasBin("x"),
                Exp.hasBin("absent").not(),
                Exp.binType("s").eq(3),
                Exp.stringKey().eq("ada"),
                Exp.hasStoredKey(),
                Exp.setName().eq("exp"),
                Exp.digestModulo(1).eq(0),
                Exp.sizeBytes().gt(30),
                Exp.ttlSeconds().minus(3000).abs().le(601),
                Exp.millisSinceUpdate().lt(600_000),
                Exp.expiryEpochNanos().gt(Exp.lastUpdateEpochNanos())))
        .containsOnly(true);
    assertThat(valuesOf(Exp.longKey(), Exp.bytesKey(), stringBin("n"))).containsOnly("?");
  }

  @Test
  void operationsInsideBinsWorkInsideExpressions() {
    ListBin<Long> longer = ListBin.of(Exp.after(LIST.appendAll(List.of(1L, 2L))), Long.class);
    SketchBin sketch = SketchBin.of("h");
    client.operate(key, sketch.addAll(List.of("a", "b")), SketchBin.of("g").addAll(List.of("c")));

    assertThat(
            valuesOf(
                Exp.longOf(MAP.byKey(stringBin("s")).value()),
                Exp.stringOf(MAP.byKey("in").list(String.class).byIndex(0).value()),
                Exp.booleanOf(LIST.byValue(7L).exists()),
                Exp.longOf(LIST.byIndex(N.plus(23)).value()),
                Exp.listOf(longer.byRankRange(0, 2).values()),
                Exp.after(MAP.byKey("in").list(Object.class).append(N)),
                Exp.longOf(BitsBin.of("b").range(0, 16).getLong()),
                Exp.longOf(sketch.and(Exp.sketchBin("g")).unionCount()),
                sketch.mayContainAll(List.of("a")),
                sketch.mayContainAll(List.of("z"))))
        .containsExactly(
            1815L,
            "deep",
            true,
            7L,
            List.of(1L, 2L),
            Map.of("Ada", 1815L, "in", List.of("deep", -22L)),
            258L,
            3L,
            true,
            false);
    assertThat(client.run(key, LIST.size())).contains(2L);
    assertThatIllegalArgumentException().isThrownBy(() -> Exp.longOf(LIST.append(1L)));
    assertThatIllegalArgumentException().isThrownBy(() -> Exp.after(LIST.size()));
  }

  @Test
  void storesAValueAsItsFlagsAllow() {
    client.operate(
        key,
        N.abs().storeIn("n"),
        NO.then(X).storeIn("s", WriteFlag.SKIP_UNKNOWN),
        N.storeIn("x", WriteFlag.CREATE_ONLY, WriteFlag.NO_FAIL));

    assertThat(valuesOf(N, stringBin("s"), X)).containsExactly(22L, "Ada", 6.25);
    assertFails(ErrorCode.NOT_APPLICABLE, () -> client.operate(key, NO.then(X).storeIn("s")));
    assertFails(
        ErrorCode.BIN_EXISTS, () -> client.operate(key, N.storeIn("x", WriteFlag.CREATE_ONLY)));
    assertFails(
        ErrorCode.BIN_NOT_FOUND, () -> client.operate(key, N.storeIn("y", WriteFlag.UPDATE_ONLY)));
  }

  @Test
  void filterGuardsEveryCall() {
    ReadOptions read =
        ReadOptions.defaults().withFilter(NO).withBins("n").withTimeout(Await.DEADLINE);
    WriteOptions write = WriteOptions.defaults().withFilter(NO).keepingExpiry().storingKey();
    Bins bins = Bins.of("s", "changed");
    int generation = client.get(key).orElseThrow().generation();

    List.<ThrowingCallable>of(
            () -> client.get(key, read),
            () -> client.exists(key, read),
            () -> client.put(key, bins, write),
            () -> client.delete(key, write),
            () -> client.touch(key, write),
            () -> client.add(key, "n", 1, write),
            () -> client.run(key, LIST.size(), write),
            () -> client.run(key, LIST.clear(), write),
            () -> client.compareAndSet(key, generation, bins, write),
            () -> client.update(key, _ -> Bins.of(), write),
            () -> client.getAll(List.of(key), read).get(0).record(),
            () -> client.batch(List.of(BatchEntry.put(key, bins, write))).get(0).record())
        .forEach(call -> assertFails(ErrorCode.FILTERED_OUT, call));

    assertThat(client.put(key, bins, write.withFilter(YES))).isEqualTo(generation + 1);
  }

  @Test
  void scanLeavesOutWhatItsFilterDoesNotPass() {
    IntStream.range(0, 20).forEach(i -> client.put(Key.of("test", "numbers", i), Bins.of("n", i)));

    try (var found =
        client.scan(
            ScanCursor.start("test", "numbers"),
            ScanOptions.defaults().withFilter(N.ge(17)).withBins("n"))) {
      assertThat(found.map(record -> record.getLong("n"))).containsExactlyInAnyOrder(17L, 18L, 19L);
    }
  }

  @Test
  void mixingTypesDoesNotCompile() throws IOException {
    List<String> mistakes =
        List.of(
            "n.eq(\"a\")",
            "n.eq(s)",
            "s.lt(1)",
            "n.plus(Exp.of(1.5))",
            "n.eq(1).and(n)",
            "n.eq(1).choose(n, s)",
            "ReadOptions.defaults().withFilter(n)",
            "Exp.stringOf(ListBin.of(\"l\", Long.class).size())");
    Path source =
        Files.writeString(
            folder.resolve("Mixed.java"),
            "import dev.ramjet.client.*; class Mixed { void f(LongExp n, StringExp s) { n.eq(1).choose(s, s);\n"
                + String.join(";\n", mistakes)
                + ";}}");
    var messages = new ByteArrayOutputStream();
    String classes =
        Path.of(
                URI.create(
                    Exp.class.getProtectionDomain().getCodeSource().getLocation().toString()))
            .toString();

    ToolProvider.getSystemJavaCompiler()
        .run(null, messages, messages, "-cp", classes, source.toString());

    assertThat(
            Pattern.compile("Mixed.java:(\\d+): error").matcher(messages.toString(UTF_8)).results())
        .map(error -> Integer.parseInt(error.group(1)))
        .isEqualTo(IntStream.range(2, 2 + mistakes.size()).boxed().toList());
  }
}
