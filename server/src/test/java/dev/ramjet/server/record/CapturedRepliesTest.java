package dev.ramjet.server.record;

import static dev.ramjet.server.record.TestOp.bin;
import static dev.ramjet.server.record.TestOp.read;
import static dev.ramjet.server.record.TestOp.write;
import static dev.ramjet.server.record.TestRequest.operate;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import dev.ramjet.protocol.BatchCursor;
import dev.ramjet.protocol.Frame;
import dev.ramjet.protocol.Refusal;
import dev.ramjet.protocol.Request;
import dev.ramjet.protocol.ScanRequest;
import dev.ramjet.server.record.ScanResultWriter.Outcome;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A real client's requests get the very bytes that Aerospike 8.0 answered with. */
class CapturedRepliesTest {
  private record Capture(String name, String request, String reply) {}

  private static final Map<String, Capture> captures = new HashMap<>();

  @AutoClose private final OneRecord record = new OneRecord();
  private final ByteBuf out = Unpooled.buffer();

  @BeforeAll
  static void readCaptures() throws IOException {
    Gson gson = new Gson();
    for (String line :
        Files.readAllLines(Path.of("../protocol/src/test/resources/wire-captures.jsonl"))) {
      Capture capture = gson.fromJson(line, Capture.class);
      captures.put(capture.name(), capture);
    }
  }

  @Test
  void readsWritesAndFailuresOfOneRecord() {
    replay(
        "get-missing",
        "put-scalars",
        "get-all",
        "get-some",
        "exists",
        "put-create-only",
        "put-wrong-generation",
        "remove-bin",
        "operate-basic");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "list-ordered list-select list-out-of-range",
        "map-put map-return-types map-context",
        "bit-ops",
        "hll-ops"
      })
  void opsInsideBins(String names) {
    for (String name : names.split(" ", 0)) {
      byte[] captured = ByteBufUtil.decodeHexDump(replyBody(name));
      assertThat(TestReply.decode(record.send(requestBody(name))))
          .as(name)
          .usingRecursiveComparison()
          .comparingOnlyFields("code", "results")
          .isEqualTo(TestReply.decode(captured));
    }
  }

  @Test
  void aRecordWithATtl() {
    record.nowMillis = (0x1ffeca1eL - 1000) * 1000;
    replay("put-int-key-ttl", "get-void-time", "touch", "delete");
  }

  @Test
  void batchRowsCarryTheirIndex() {
    Request request = parsed("batch-read");
    BatchCursor cursor = new BatchCursor();
    assertThat(cursor.open(request)).isNull();
    for (Long value : new Long[] {0L, 10L, null}) {
      record.current.absent();
      record.send(operate(write("n", value)).inSet("q"));
      Refusal refusal = cursor.next(request);
      out.writeBytes(record.answer(request, refusal));
    }
    assertThat(replyBody("batch-read")).startsWith(ByteBufUtil.hexDump(out));
  }

  @Test
  void aScannedRecordHasItsSetKeyAndBins() {
    ByteBuf put = operate(write("n", 1L)).inSet("p").withKey("\0\0\0\0\0\0\0\1").encode();
    int keyTypeOffset = put.writerIndex() - 17 - 9;
    record.send(put.setByte(keyTypeOffset, 1));

    assertThat(scan(parsed("scan-partitions"))).isEqualTo(Outcome.WRITTEN);
    assertThat(replyBody("scan-partitions")).startsWith(ByteBufUtil.hexDump(out));
    assertThat(scan(parsed("scan-no-bins"))).isEqualTo(Outcome.WRITTEN);
    // Aerospike echoes the request's first flags byte, which clients do not read.
    assertThat(replyBody("scan-no-bins").substring(4))
        .startsWith(ByteBufUtil.hexDump(out).substring(4));
  }

  @Test
  void aScanLeavesOutRecordsWithoutTheWantedBinsButNotDamagedOnes() {
    ByteBuf body = Unpooled.buffer().writeBytes(requestBody("scan-partitions"));
    read("wanted").encode(body.setShort(20, 1));
    Request scanOfOneBin = new Request();
    assertThat(scanOfOneBin.parse(body, 0, body.writerIndex())).isNull();

    record.send(operate(write("other", 1L)));
    assertThat(scan(scanOfOneBin)).isEqualTo(Outcome.LEFT_OUT);
    assertThat(out.writerIndex()).isZero();
    record.send(operate(write("wanted", 2L)));
    assertThat(scan(scanOfOneBin)).isEqualTo(Outcome.WRITTEN);
    assertThat(TestReply.decode(ByteBufUtil.getBytes(out)).results())
        .containsExactly(bin("wanted", 2L));
    record.current.withoutBody();
    assertThat(scan(scanOfOneBin)).isEqualTo(Outcome.DAMAGED);
  }

  private Outcome scan(Request request) {
    return new ScanResultWriter(new ScanRequest(request), record.evaluator)
        .write(
            0x2b041b53c164b61bL,
            0xdcf9ecbb5cf0c283L,
            0xe79a3bc0,
            record.current,
            OptionalLong.empty(),
            0,
            out.clear());
  }

  private void replay(String... names) {
    for (String name : names) {
      assertThat(ByteBufUtil.hexDump(record.send(requestBody(name))))
          .as(name)
          .isEqualTo(replyBody(name));
    }
  }

  private static Request parsed(String name) {
    ByteBuf body = requestBody(name);
    Request request = new Request();
    assertThat(request.parse(body, 0, body.writerIndex())).isNull();
    return request;
  }

  private static ByteBuf requestBody(String name) {
    String hex = captures.get(name).request().substring(2 * Frame.HEADER_BYTES);
    return Unpooled.wrappedBuffer(ByteBufUtil.decodeHexDump(hex));
  }

  private static String replyBody(String name) {
    return captures.get(name).reply().substring(2 * Frame.HEADER_BYTES);
  }
}
