package dev.ramjet.benchmarks.wire;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.aerospike.client.Bin;
import com.aerospike.client.query.IndexType;
import dev.ramjet.bench.workload.Distribution;
import dev.ramjet.server.testing.TestNode;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class WireLoadTest {
  private static final int KEYS = 120;
  private static final TestNode NODE = new TestNode();
  private static int sets;

  private final Dataset dataset = new Dataset("set" + sets++, KEYS, 3000);

  @BeforeAll
  static void start() {
    NODE.start();
  }

  @AfterAll
  static void close() {
    NODE.close();
  }

  private WireLoad connect(int connections, int depth) throws IOException {
    var endpoints = List.of(Endpoint.forAllKeys(NODE.clientAddress()));
    return new WireLoad(new AerospikeDialect(dataset), endpoints, connections, depth);
  }

  /** Makes a call on each of the first keys, and returns the records that they came to. */
  private long run(Call call, int keys) throws IOException {
    try (WireLoad load = connect(2, 4)) {
      return load.runToEnd(Script.inOrder(new Dataset("", keys, 0), call)).records();
    }
  }

  @Test
  void everyCallIsUnderstoodAndCounted() throws IOException {
    for (Call call : List.of(Call.INSERT, Call.REPLACE, Call.UPDATE, Call.MAP_PUT, Call.EXISTS)) {
      assertThat(run(call, KEYS)).isEqualTo(KEYS);
    }
    NODE.client()
        .createIndex(null, "test", dataset.set(), "n", "n", IndexType.NUMERIC)
        .waitTillComplete(10, 0);
    assertThat(run(Call.GET, KEYS)).isEqualTo(KEYS);
    assertThat(run(Call.BATCH, 3)).isEqualTo(300);
    assertThat(run(Call.SCAN, 64)).isEqualTo(KEYS);
    assertThat(run(Call.QUERY, 2)).isEqualTo(200);
    assertThat(run(Call.DELETE, KEYS)).isEqualTo(KEYS);
    assertThatThrownBy(() -> run(Call.GET, 1)).hasMessage("GET of key 0 got result code 2");
  }

  @Test
  void oneWrongBitInOneRecordIsNoticed() throws IOException {
    run(Call.INSERT, KEYS);
    NODE.client()
        .scanAll(
            null,
            "test",
            dataset.set(),
            (key, record) -> {
              if (record.getLong("n") == 7) {
                byte[] value = (byte[]) record.getValue("v");
                value[value.length - 1] ^= 1;
                NODE.client().put(null, key, new Bin("v", value));
              }
            });
    for (Call call : List.of(Call.GET, Call.BATCH, Call.SCAN)) {
      assertThatThrownBy(() -> run(call, KEYS)).hasMessageEndingWith("key 7 was never given");
    }
  }

  @Test
  void aScanThatLeavesOutARecordIsNoticed() throws IOException {
    run(Call.INSERT, KEYS - 1);
    assertThatThrownBy(() -> run(Call.SCAN, 64)).hasMessageContaining("records of");
  }

  @Test
  void callsThatWaitForAConnectionAreChargedFromWhenTheyWereDue() throws IOException {
    run(Call.INSERT, KEYS);
    try (WireLoad load = connect(1, 1)) {
      Script gets = Script.atRandom(dataset, Distribution.UNIFORM, List.of(Call.GET));
      Outcome outcome = load.runAtRate(gets, Duration.ofNanos(100), 1e9);
      assertThat(outcome.records()).isEqualTo(100);
      // Call by call, the latencies would add up to no more than the whole run.
      assertThat(outcome.latencyNanos().getMean() * 100)
          .isGreaterThan((double) outcome.elapsed().toNanos());
    }
  }

  @Test
  void aTextAnswerMustHoldTheValueOfItsOwnKey() {
    Dialect resp = TextDialect.resp(dataset);
    ByteBuf answer = Unpooled.buffer().writeBytes("$3000\r\n".getBytes(US_ASCII));
    resp.writeValue(answer, 5);
    Exchange get = new Exchange();
    get.begin(Call.GET, 5, 0);
    assertThat(resp.readAnswer(answer, get)).isFalse();
    answer.writeBytes("\r\n".getBytes(US_ASCII));
    assertThat(resp.readAnswer(answer.duplicate(), get)).isTrue();

    get.begin(Call.GET, 6, 0);
    assertThatThrownBy(() -> resp.readAnswer(answer, get)).hasMessageEndingWith("never given");
    assertThatThrownBy(() -> resp.readAnswer(Unpooled.copiedBuffer("$-1\r\n", US_ASCII), get))
        .hasMessage("GET of key 6 got $-1");
  }
}
