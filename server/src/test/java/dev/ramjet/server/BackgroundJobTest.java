package dev.ramjet.server;

import static dev.ramjet.server.testing.IndexedSet.key;
import static dev.ramjet.server.testing.Results.resultOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.aerospike.client.BatchRecord;
import com.aerospike.client.BatchWrite;
import com.aerospike.client.Bin;
import com.aerospike.client.Operation;
import com.aerospike.client.ResultCode;
import com.aerospike.client.query.Filter;
import com.aerospike.client.query.Statement;
import dev.ramjet.protocol.Digest;
import dev.ramjet.protocol.Frame;
import dev.ramjet.protocol.IndexRange;
import dev.ramjet.protocol.Op;
import dev.ramjet.protocol.Request;
import dev.ramjet.protocol.ScanRequest;
import dev.ramjet.protocol.ScanWriter;
import dev.ramjet.protocol.ValueType;
import dev.ramjet.server.testing.Await;
import dev.ramjet.server.testing.Frames;
import dev.ramjet.server.testing.IndexedSet;
import dev.ramjet.server.testing.RawClient;
import dev.ramjet.server.testing.TestNode;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BackgroundJobTest {
  private static final Operation ADD_ONE = Operation.add(new Bin("number", 1));

  @AutoClose final TestNode node = new TestNode();

  private final IndexedSet set = new IndexedSet(node, 1);

  /** Each record's number is its id. */
  private void load(int count) {
    node.start();
    List<BatchRecord> rows = new ArrayList<>();
    for (int id = 0; id < count; id++) {
      Operation[] bins = {Operation.put(new Bin("id", id)), Operation.put(new Bin("number", id))};
      rows.add(new BatchWrite(key(id), bins));
    }
    assertThat(node.client().operate(null, rows)).isTrue();
    set.createIndexes();
    IndexedSet.awaitIndexes(node);
  }

  private String start(Statement statement, Operation operation) {
    long id = node.client().execute(null, statement, operation).getTaskId();
    return "trid=" + Long.toUnsignedString(id);
  }

  private String awaitEnd(String job) {
    Await.until("it ends", () -> node.info("query-show:" + job).contains("status=done"));
    return node.info("query-show:" + job);
  }

  /** The larger range is more than a job gathers. */
  @ParameterizedTest
  @ValueSource(ints = {2000, 36_000})
  void aJobThatMovesRecordsAheadInItsRangeWritesEachOnce(int count) {
    load(count);

    Statement allButTen = IndexedSet.statement(Filter.range("number", 10, 10L * count));
    String status = awaitEnd(start(allButTen, Operation.add(new Bin("number", count))));

    assertThat(status).contains("done(ok)", "recs-succeeded=" + (count - 10) + ":");
    assertThat(set.query(Filter.range("number", 0, count), count)).hasSize(10);
    assertThat(set.query(Filter.range("number", 2L * count, 10L * count), count)).isEmpty();
  }

  @Test
  void aSlowJobIsListedAndCanBeAborted() {
    load(1000);
    Statement slow = IndexedSet.statement(Filter.range("number", 0, 999));
    slow.setRecordsPerSecond(1);
    String job = start(slow, Operation.delete());
    Await.until("it has begun", () -> node.figure("objects") < 1000);
    assertThat(node.info("query-show")).contains(job + ":ns=test:set=indexed", "status=active");

    assertThat(node.info("query-abort:" + job)).isEqualTo("OK");

    assertThat(awaitEnd(job)).contains("done(user-aborted)");
    assertThat(node.figure("objects")).isGreaterThan(500);
    assertThat(node.info("query-abort:" + job)).startsWith("ERROR:2:");
  }

  @Test
  void aJobIsRefusedIfItsOpsOrItsIndexAreWrongOrItHasRunBefore() {
    load(10);
    Statement once = IndexedSet.statement(null);
    once.setTaskId(7);
    awaitEnd(start(once, ADD_ONE));

    assertThat(resultOf(() -> start(once, ADD_ONE))).isEqualTo(ResultCode.PARAMETER_ERROR);
    assertThat(resultOf(() -> start(IndexedSet.statement(null), Operation.add(Bin.asNull("n")))))
        .isEqualTo(ResultCode.PARAMETER_ERROR);
    assertThat(resultOf(() -> start(IndexedSet.statement(Filter.equal("other", 1)), ADD_ONE)))
        .isEqualTo(ResultCode.INDEX_NOTFOUND);
    Statement ofNothing = IndexedSet.statement(Filter.equal("other", 1));
    ofNothing.setSetName("never written");
    assertThat(resultOf(() -> start(ofNothing, ADD_ONE))).isEqualTo(ResultCode.OK);
    assertThat(node.client().get(null, key(3)).getLong("number")).isEqualTo(4);
  }

  @Test
  void aJobsWriteIsRefusedByARecordThatNoLongerMatches() throws IOException {
    load(10);
    byte[] three = ByteBuffer.allocate(Long.BYTES).putLong(3).array();
    ByteBuf job = Unpooled.buffer();
    ScanWriter.job(job, "test".getBytes(UTF_8), new byte[0], 1, 0)
        .where(
            new IndexRange(
                "number".getBytes(UTF_8),
                IndexRange.Source.VALUE,
                new byte[0],
                ValueType.INTEGER,
                three,
                three))
        .finish(1);
    Op.finish(job, Op.begin(job, Op.DELETE, new byte[0]), ValueType.NULL);
    Request parsed = new Request();
    assertThat(parsed.parse(job, 0, job.writerIndex())).isNull();

    List<Integer> results = new ArrayList<>();
    for (int id : List.of(2, 3)) {
      ByteBuf write = Unpooled.buffer();
      Digest digest = Digest.read(Unpooled.wrappedBuffer(key(id).digest), 0);
      new ScanRequest(parsed).writeUpdate(write, IndexedSet.SET.getBytes(UTF_8), digest);
      RawClient raw = node.connect().send(Frames.header(Frame.TYPE_MESSAGE, write.writerIndex()));
      results.add(raw.send(ByteBufUtil.getBytes(write)).read().code());
    }

    assertThat(results).containsExactly(ResultCode.FILTERED_OUT, ResultCode.OK);
  }
}
