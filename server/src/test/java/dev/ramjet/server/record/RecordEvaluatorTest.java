package dev.ramjet.server.record;

import static dev.ramjet.protocol.MessageFlags.CREATE_ONLY;
import static dev.ramjet.protocol.MessageFlags.CREATE_OR_REPLACE;
import static dev.ramjet.protocol.MessageFlags.DELETE;
import static dev.ramjet.protocol.MessageFlags.GENERATION_EQUAL;
import static dev.ramjet.protocol.MessageFlags.GET_ALL;
import static dev.ramjet.protocol.MessageFlags.NO_BIN_DATA;
import static dev.ramjet.protocol.MessageFlags.READ;
import static dev.ramjet.protocol.MessageFlags.REPLACE_ONLY;
import static dev.ramjet.protocol.MessageFlags.RESPOND_ALL_OPS;
import static dev.ramjet.protocol.MessageFlags.WRITE;
import static dev.ramjet.protocol.ResultCode.BIN_NAME;
import static dev.ramjet.protocol.ResultCode.GENERATION;
import static dev.ramjet.protocol.ResultCode.KEY_EXISTS;
import static dev.ramjet.protocol.ResultCode.KEY_NOT_FOUND;
import static dev.ramjet.protocol.ResultCode.OK;
import static dev.ramjet.protocol.ResultCode.PARAMETER;
import static dev.ramjet.protocol.ResultCode.SERVER_ERROR;
import static dev.ramjet.server.record.TestOp.add;
import static dev.ramjet.server.record.TestOp.bin;
import static dev.ramjet.server.record.TestOp.read;
import static dev.ramjet.server.record.TestOp.write;
import static dev.ramjet.server.record.TestRequest.GET;
import static dev.ramjet.server.record.TestRequest.flagged;
import static dev.ramjet.server.record.TestRequest.operate;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ramjet.protocol.Request;
import dev.ramjet.protocol.ResultCode;
import dev.ramjet.protocol.Ttl;
import dev.ramjet.protocol.VoidTime;
import dev.ramjet.server.record.RecordEvaluator.Effect;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class RecordEvaluatorTest {
  private static final TestRequest PUT = operate(write("a", 1L));
  private static final TestRequest REMOVE = flagged(WRITE | DELETE);
  private static final int START_SECONDS = 1_000_000;

  @AutoClose private final OneRecord record = new OneRecord();

  @Test
  void theStoredBodyHasAFixedLayout() {
    record.send(PUT);
    assertThat(ByteBufUtil.hexDump(record.evaluator.body()))
        .isEqualTo("02" + "0001" + "0000000d01010001610000000000000001");

    record.send(operate(write("bc", "x")).withKey("k"));
    assertThat(ByteBufUtil.hexDump(record.evaluator.body()))
        .isEqualTo(
            "03"
                + "0002"
                + "00000002036b"
                + "0000000d01010001610000000000000001"
                + "0000000701030002626378");
  }

  @Test
  void aBodyOfAnUnknownVersionIsNotServed() {
    record
        .current
        .present(1, VoidTime.NEVER, 0)
        .withBody(Unpooled.wrappedBuffer(new byte[] {4, 0, 0}), 0, 3);
    assertThat(codeOf(GET.inSet(""))).isEqualTo(SERVER_ERROR);
  }

  @Test
  void aBodyFromOutsideMustHaveItsMapsSortedAndIsKeptAsItIs() {
    String bin = "0000000a011300016d";
    ByteBuf unsorted =
        Unpooled.wrappedBuffer(ByteBufUtil.decodeHexDump("020001" + bin + "8202000100"));
    ByteBuf body = Unpooled.wrappedBuffer(ByteBufUtil.decodeHexDump("020001" + bin + "8201000200"));

    assertThat(new BodyValidator().isValid(unsorted, 0, unsorted.writerIndex())).isFalse();
    assertThat(new BodyValidator().isValid(body, 0, body.writerIndex())).isTrue();
    record.current.present(1, VoidTime.NEVER, 0).withBody(body, 0, body.writerIndex());
    record.send(PUT.inSet(""));
    assertThat(ByteBufUtil.hexDump(record.evaluator.body()))
        .startsWith("020002" + bin + "8201000200");
  }

  static Stream<TestRequest> contradictions() {
    return Stream.of(
        flagged(0),
        flagged(READ),
        flagged(WRITE),
        flagged(READ | GET_ALL | DELETE),
        operate(read("")),
        operate(add("a", null)),
        new TestRequest(READ, 0, 0, "s", null, PUT.ops()),
        new TestRequest(WRITE, 0, 0, "s", null, List.of(write("a", 1L), read("a"))),
        PUT.with(READ | GET_ALL),
        operate(write("a", 1L), read("")).with(GET_ALL | RESPOND_ALL_OPS),
        PUT.withTtl(-3),
        PUT.withTtl(Ttl.MAX_SECONDS + 1),
        GET.withTtl(101));
  }

  @ParameterizedTest
  @MethodSource("contradictions")
  void aContradictionIsRefusedWithoutTheRecord(TestRequest request) {
    ByteBuf body = request.encode();
    try (RequestValidator validator = new RequestValidator()) {
      assertThat(validator.validate(parsed(body)).code()).isEqualTo(PARAMETER);
    }
  }

  @Test
  void aBinNameIsRefusedAndNeverShortened() {
    assertThat(codeOf(operate(write("n".repeat(15), 1L), write("", 2L)))).isEqualTo(OK);
    assertThat(codeOf(operate(write("n".repeat(16), 3L)))).isEqualTo(BIN_NAME);
    assertThat(codeOf(operate(read("n".repeat(16))))).isEqualTo(BIN_NAME);
    assertThat(codeOf(operate(write("n\0", 3L)))).isEqualTo(BIN_NAME);
    assertThat(record.send(GET).results()).containsExactly(bin("n".repeat(15), 1L), bin("", 2L));
  }

  @Test
  void onlyAWriteMustNameTheSet() {
    record.send(PUT);
    assertThat(codeOf(GET.inSet("t"))).isEqualTo(PARAMETER);
    assertThat(codeOf(REMOVE.inSet("t"))).isEqualTo(PARAMETER);
    assertThat(codeOf(PUT.inSet("t"))).isEqualTo(PARAMETER);
    assertThat(codeOf(PUT.inSet(""))).isEqualTo(PARAMETER);
    assertThat(codeOf(GET.inSet(""))).isEqualTo(OK);
    assertThat(codeOf(REMOVE.inSet(""))).isEqualTo(OK);
  }

  @Test
  void theGenerationWrapsToOne() {
    record.send(PUT);
    record.current.present(65534, VoidTime.NEVER, 0);
    assertThat(record.send(PUT.inSet("")).generation()).isEqualTo(65535);
    assertThat(record.send(PUT.inSet("")).generation()).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 999})
  void aRecordLivesItsTtlRoundedDownToASecond(int millisIntoASecond) {
    record.nowMillis += millisIntoASecond;
    record.send(PUT.withTtl(2));
    record.nowMillis = START_SECONDS * 1000L + 1999;
    assertThat(record.send(GET).expiry()).isEqualTo(START_SECONDS + 2);
    record.nowMillis++;
    assertThat(codeOf(GET)).isEqualTo(KEY_NOT_FOUND);
  }

  @Test
  void theDefaultTtlAppliesUnlessAnotherIsGivenOrKept() {
    record.defaultTtlSeconds = 50;
    assertThat(record.send(PUT.withTtl(Ttl.KEEP_EXPIRY)).expiry()).isEqualTo(START_SECONDS + 50);
    assertThat(record.send(PUT.withTtl(Ttl.NEVER_EXPIRE)).expiry()).isEqualTo(VoidTime.NEVER);
    assertThat(record.send(PUT.withTtl(Ttl.KEEP_EXPIRY)).expiry()).isEqualTo(VoidTime.NEVER);
    assertThat(record.send(PUT).expiry()).isEqualTo(START_SECONDS + 50);
  }

  @Test
  void aLateReadRenewsTheTtlAndNothingElse() {
    record.send(PUT.withTtl(100));
    record.nowMillis += 60_000;

    assertThat(record.send(GET.withTtl(39)).expiry()).isEqualTo(START_SECONDS + 100);
    assertThat(record.lastEffect).isEqualTo(Effect.NOTHING);
    Request touching = parsed(GET.withTtl(40).encode());
    assertThat(
            record.evaluator.evaluateWithoutReadTouch(
                touching, record.current, record.nowMillis, 0, Unpooled.buffer()))
        .isEqualTo(Effect.NOTHING);
    assertThat(record.send(flagged(READ | NO_BIN_DATA).withTtl(40)).expiry())
        .isEqualTo(START_SECONDS + 100);
    assertThat(record.lastEffect).isEqualTo(Effect.STORE);
    assertThat(record.send(GET))
        .isEqualTo(new TestReply(OK, 1, START_SECONDS + 160, List.of(bin("a", 1L))));
  }

  @Test
  void aDamagedRecordIsNeitherServedNorTakenForAbsent() {
    record.damage(7);
    assertThat(List.of(GET, flagged(READ | NO_BIN_DATA), PUT, operate(TestOp.TOUCH)))
        .allMatch(request -> codeOf(request) == SERVER_ERROR);
    assertThat(codeOf(PUT.with(CREATE_ONLY))).isEqualTo(KEY_EXISTS);
    assertThat(codeOf(REMOVE.withGeneration(GENERATION_EQUAL, 6))).isEqualTo(GENERATION);
    record.send(REMOVE);
    assertThat(record.lastEffect).isEqualTo(Effect.DELETE);
  }

  @ParameterizedTest
  @ValueSource(ints = {REPLACE_ONLY, CREATE_OR_REPLACE})
  void aReplaceHealsADamagedRecord(int policy) {
    record.damage(7);
    record.send(PUT.with(policy));
    assertThat(record.send(GET))
        .isEqualTo(new TestReply(OK, 8, VoidTime.NEVER, List.of(bin("a", 1L))));
  }

  private ResultCode codeOf(TestRequest request) {
    return record.send(request).code();
  }

  private static Request parsed(ByteBuf body) {
    Request request = new Request();
    assertThat(request.parse(body, 0, body.writerIndex())).isNull();
    return request;
  }
}
