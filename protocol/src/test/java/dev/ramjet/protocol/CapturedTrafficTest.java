package dev.ramjet.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ramjet.protocol.Captures.Capture;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CapturedTrafficTest {
  private final Request request = new Request();

  @Test
  void everyFrameAnnouncesItsLength() {
    assertThat(Captures.ALL)
        .isNotEmpty()
        .allSatisfy(capture -> {
          ByteBuf frame = Hex.buffer(capture.request());
          assertThat(Frame.hasKnownVersion(frame, 0)).isTrue();
          assertThat(Frame.bodyLength(frame, 0)).isEqualTo(frame.capacity() - Frame.HEADER_BYTES);
        });
  }

  @ParameterizedTest
  @CsvSource({"info-tend,1", "admin-login,2", "get-all,3", "put-compressed,4"})
  void framesHaveTheirType(String name, int type) {
    assertThat(Frame.type(Hex.buffer(Captures.named(name).request()), 0)).isEqualTo(type);
  }

  @ParameterizedTest
  @CsvSource({
    "get-all,RECORD",
    "get-linearize,RECORD",
    "get-compress-flag,RECORD",
    "delete-durable,RECORD",
    "operate-basic,RECORD",
    "map-put,RECORD",
    "filter-false,RECORD",
    "exp-read-write,RECORD",
    "batch-filtered,BATCH",
    "batch-mixed,BATCH",
    "scan-page-2,SCAN"
  })
  void supportedRequestsParse(String name, Request.Kind kind) {
    assertThat(parse(name)).isNull();
    assertThat(request.kind()).isEqualTo(kind);
  }

  @ParameterizedTest
  @CsvSource({"udf-apply,RECORD"})
  void whatIsNotBuiltIsUnsupported(String name, Request.Kind kind) {
    assertThat(parse(name).code()).isEqualTo(ResultCode.UNSUPPORTED_FEATURE);
    assertThat(request.kind()).isEqualTo(kind);
  }

  @Test
  void aPutShowsItsKeyAndItsBin() {
    assertThat(parse("put-int-key-ttl")).isNull();
    ByteBuf buffer = request.buffer();
    int op = request.firstOp();

    assertThat(request.has(MessageFlags.WRITE)).isTrue();
    assertThat(request.has(MessageFlags.READ | MessageFlags.DELETE)).isFalse();
    assertThat(request.ttl()).isEqualTo(1000);
    assertThat(text(request.namespaceOffset(), request.namespaceLength())).isEqualTo("test");
    assertThat(text(request.setOffset(), request.setLength())).isEqualTo("demo");
    assertThat(ByteBufUtil.hexDump(buffer, request.userKeyOffset(), request.userKeyLength()))
        .isEqualTo("010000000000000007");
    assertThat(new Digest(request.digestFirst(), request.digestSecond(), request.digestThird()))
        .isEqualTo(new Digest(0xc6d8a0c25b592edcL, 0x231be7744d470c29L, 0x6a84ede3));
    assertThat(Partitions.of(request.digestFirst())).isEqualTo(3804);
    assertThat(request.opCount()).isEqualTo(1);
    assertThat(Op.code(buffer, op)).isEqualTo(Op.WRITE);
    assertThat(text(Op.nameOffset(op), Op.nameLength(buffer, op))).isEqualTo("a");
    assertThat(buffer.getLong(Op.valueOffset(buffer, op))).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"put-scalars", "put-collections", "remove-bin"})
  void aClientsValuesAreValid(String name) {
    assertThat(parse(name)).isNull();
    ByteBuf buffer = request.buffer();
    for (int op = request.firstOp(); op < buffer.capacity(); op = Op.next(buffer, op)) {
      int type = Op.valueType(buffer, op);
      assertThat(
              new ValueValidator()
                  .check(type, buffer, Op.valueOffset(buffer, op), Op.valueLength(buffer, op)))
          .isNull();
    }
  }

  @Test
  void repeatedRowsShareAllButIndexAndDigest() {
    assertThat(rowsOf("batch-read"))
        .containsExactly("0 q 1786 read 1 ops", "1 q 2f04 read 1 ops", "2 q efce read 1 ops");
  }

  @Test
  void mixedRowsKeepTheirOwnFlagsAndOps() {
    assertThat(rowsOf("batch-mixed"))
        .containsExactly(
            "0 demo 6cf7 write 2 ops",
            "1 q 2f04 read 0 ops",
            "2 demo df13 write 0 ops",
            "3 demo b747 write 1 ops");
  }

  @Test
  void aScanNamesItsPartitions() {
    assertThat(parse("scan-partitions")).isNull();
    ScanRequest scan = new ScanRequest(request);

    assertThat(scan.namespace()).asString(UTF_8).isEqualTo("test");
    assertThat(scan.set()).asString(UTF_8).isEqualTo("p");
    assertThat(scan.partitions())
        .containsExactly(
            new ScanRequest.Partition(1563, null), new ScanRequest.Partition(1564, null));
    assertThat(scan.maxRecords()).isEqualTo(Long.MAX_VALUE);
    assertThat(scan.namesBins()).isFalse();
  }

  @Test
  void aSecondPageResumesAfterADigest() {
    assertThat(parse("scan-page-2")).isNull();
    ScanRequest scan = new ScanRequest(request);

    Digest last = Digest.read(Hex.buffer("1b9607a720b74c55b48a64108c00ec5ab7fda9f3"), 0);
    assertThat(scan.partitions()).containsExactly(new ScanRequest.Partition(1563, last));
    assertThat(scan.maxRecords()).isEqualTo(2);
  }

  @Test
  void repliesWithoutRecordsMatch() {
    assertThat(messageFrame(out -> Reply.writeResult(out, 0, ResultCode.GENERATION, 1)))
        .isEqualTo(Captures.named("put-wrong-generation").reply());
    assertThat(Captures.named("scan-partition-unavailable").reply())
        .endsWith(messageFrame(out -> Reply.writeLast(out, ResultCode.OK)));
    assertThat(Captures.named("batch-read").reply())
        .contains(Hex.written(out -> Reply.writeResult(out, 2, ResultCode.KEY_NOT_FOUND)));
  }

  @Test
  void infoRepliesMatch() {
    assertInfoReply("info-connect", "A4200", "0", "8.0.0.15", "demo");
    assertInfoReply("info-unknown", Info.error(ResultCode.PARAMETER, "unrecognized command"));
    assertInfoReply("info-replicas", "0", "test:0,1," + Partitions.replicasBitmap(p -> true));
  }

  @Test
  void partitionZeroIsTheTopBitOfABitmap() {
    assertThat(Partitions.replicasBitmap(p -> p == 0 || p == 23))
        .startsWith("gAABAAAA")
        .hasSize(684);
  }

  @Test
  void anAdminReplyDiffersOnlyInSayingThatSecurityIsOff() {
    assertThat(
            Hex.written(out -> {
              int frame = Frame.begin(out);
              AdminMessage.reply(ResultCode.SECURITY_NOT_ENABLED).write(out);
              Frame.finish(out, frame, Frame.TYPE_ADMIN);
            }))
        .isEqualTo(Captures.named("admin-login").reply().replace("33", "34"));
  }

  private Refusal parse(String name) {
    ByteBuf frame = Hex.buffer(Captures.named(name).request());
    return request.parse(frame, Frame.HEADER_BYTES, (int) Frame.bodyLength(frame, 0));
  }

  private String text(int offset, int length) {
    return request.buffer().toString(offset, length, UTF_8);
  }

  private List<String> rowsOf(String name) {
    BatchCursor cursor = new BatchCursor();
    assertThat(parse(name)).isNull();
    assertThat(cursor.open(request)).isNull();
    List<String> rows = new ArrayList<>();
    while (cursor.hasNext()) {
      assertThat(cursor.next(request)).isNull();
      rows.add(
          "%d %s %s %s %d ops"
              .formatted(
                  request.rowIndex(),
                  text(request.setOffset(), request.setLength()),
                  ByteBufUtil.hexDump(request.buffer(), request.digestOffset(), 2),
                  request.has(MessageFlags.WRITE) ? "write" : "read",
                  request.opCount()));
    }
    assertThat(request.buffer().readerIndex()).isZero();
    return rows;
  }

  private static void assertInfoReply(String name, String... values) {
    Capture capture = Captures.named(name);
    ByteBuf body = capture.requestBody();
    List<String> commands = Info.commands(body, 0, body.capacity());
    Consumer<ByteBuf> answers =
        out -> {
          for (int i = 0; i < commands.size(); i++) {
            Info.writeAnswer(out, commands.get(i), values[i]);
          }
        };
    assertThat(frame(Frame.TYPE_INFO, answers)).isEqualTo(capture.reply());
  }

  private static String messageFrame(Consumer<ByteBuf> body) {
    return frame(Frame.TYPE_MESSAGE, body);
  }

  private static String frame(int type, Consumer<ByteBuf> body) {
    return Hex.written(out -> {
      int frame = Frame.begin(out);
      body.accept(out);
      Frame.finish(out, frame, type);
    });
  }
}
