package dev.ramjet.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.aerospike.client.Bin;
import com.aerospike.client.Key;
import com.aerospike.client.policy.WritePolicy;
import dev.ramjet.cluster.replica.WritePause;
import dev.ramjet.protocol.Refusal;
import dev.ramjet.protocol.ResultCode;
import dev.ramjet.server.testing.Await;
import dev.ramjet.server.testing.Frames;
import dev.ramjet.server.testing.RawClient;
import dev.ramjet.server.testing.TestCluster;
import dev.ramjet.server.testing.TestNode;
import dev.ramjet.server.transfer.Batch;
import dev.ramjet.server.transfer.Lane;
import dev.ramjet.server.transfer.Marks;
import dev.ramjet.server.transfer.TransferCodec;
import dev.ramjet.server.transfer.TransferRequest;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** A node's side of backup and restore, request by request. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class TransferTest {
  private static final int TTL_OFFSET = 18;
  private static final int RECORDS = 50;
  private static final Key KEY = new Key("test", null, 1);
  private static final BitSet ALL = Marks.NOTHING.partitions();

  /** Its segments are small enough that a few records close some. */
  private static final String SECOND_NAMESPACE =
      "[namespace.closed]\ndevices = [{ path = 'closed.dat', size = '16MiB' }]";

  @AutoClose private static final TestNode node = new TestNode();
  private static Lane lane;

  @BeforeAll
  static void start() throws IOException {
    node.start("threads = 1");
    lane = firstLaneOf(node, "test");
  }

  private static Lane firstLaneOf(TestNode host, String namespace) throws IOException {
    ByteBuf answer = ask(host.connect(), new TransferRequest.Describe());
    return new Lane(TransferCodec.readLayout(answer).run(), namespace, 0);
  }

  private static byte[] bytesOf(TransferRequest request) {
    ByteBuf body = Unpooled.buffer();
    TransferCodec.write(body, request);
    return ByteBufUtil.getBytes(body);
  }

  private static byte[] framed(byte[] body) {
    return Frames.join(List.of(Frames.header(TransferCodec.FRAME_TYPE, body.length), body));
  }

  private static ByteBuf send(RawClient socket, byte[] body) throws IOException {
    return Unpooled.wrappedBuffer(socket.send(framed(body)).readFrame());
  }

  private static ByteBuf ask(RawClient socket, TransferRequest request) throws IOException {
    ByteBuf reply = send(socket, bytesOf(request));
    assertThat(TransferCodec.readRefusal(reply)).isNull();
    return reply;
  }

  private static TransferRequest export(Duration pause) {
    return new TransferRequest.Export(lane, Marks.NOTHING, null, pause, false);
  }

  private static byte[] surveyAfter(Batch batch) {
    return bytesOf(new TransferRequest.Survey(lane, ALL, batch.cursor().upTo()));
  }

  @Test
  void aPauseHoldsWritesAndReadsThatRenewATtl() {
    WritePolicy expiring = new WritePolicy();
    expiring.expiration = 1000;
    byte[] renewingRead = Frames.get(KEY);
    Unpooled.wrappedBuffer(renewingRead).setInt(TTL_OFFSET, 100);

    for (byte[] write : List.of(Frames.put(KEY, new Bin("v", 2)), renewingRead)) {
      // A node declines to pause soon after its last pause.
      Await.until(
          "the write is held",
          () -> {
            node.client().put(expiring, KEY, new Bin("v", 1));
            node.clock().advance(Duration.ofSeconds(5));
            return isHeld(write);
          });
    }
  }

  /** A write that is not held is done before the survey that follows it on its connection. */
  private static boolean isHeld(byte[] write) {
    try (RawClient socket = node.connect()) {
      byte[] survey = surveyAfter(TransferCodec.readBatch(ask(socket, export(WritePause.LONGEST))));
      socket.send(Frames.join(List.of(write, framed(survey))));
      assertThat(socket.read().code()).isZero();
      boolean wasHeld = isStill(Unpooled.wrappedBuffer(socket.readFrame()));
      assertThat(isStill(send(socket, survey))).isFalse();
      return wasHeld;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean isStill(ByteBuf reply) {
    assertThat(TransferCodec.readRefusal(reply)).isNull();
    return TransferCodec.readStanding(reply).still();
  }

  /** It comes first, so that no earlier pause makes the node decline this one. */
  @Test
  @Order(1)
  void aToolThatDiesInItsBarrierLeavesNoWriterHeld() throws IOException {
    try (RawClient tool = node.connect()) {
      ask(tool, export(Duration.ofMillis(200)));
    }

    assertThat(node.connect().send(Frames.put(KEY, new Bin("v", 1))).read().code()).isZero();
  }

  @Test
  void mutatedRequestsAreRefusedOrLeaveRecordsThatCanBeRead() throws IOException {
    WritePolicy storing = new WritePolicy();
    storing.sendKey = true;
    node.client().put(storing, KEY, new Bin("a", List.of(1, "x")), new Bin("b", 2));
    RawClient socket = node.connect();
    Batch batch = TransferCodec.readBatch(ask(socket, export(Duration.ZERO)));
    byte[] valid = bytesOf(new TransferRequest.Import(lane, batch.records()));
    Random random = new Random(1);

    for (byte[] request : List.of(valid, bytesOf(export(Duration.ZERO)))) {
      for (int length = 0; length < request.length; length += length < 200 ? 1 : 50) {
        Refusal refusal = TransferCodec.readRefusal(send(socket, Arrays.copyOf(request, length)));
        boolean isEmptyImport = length == valid.length - batch.records().readableBytes();
        assertThat(refusal != null || isEmptyImport).as("cut at %d", length).isTrue();
      }
    }
    int refused = 0;
    for (int i = 0; i < 400; i++) {
      byte[] mutated = valid.clone();
      mutated[random.nextInt(2, mutated.length)] ^= (byte) (1 << random.nextInt(8));
      refused += TransferCodec.readRefusal(send(socket, mutated)) == null ? 0 : 1;
      if (node.client().exists(null, KEY)) {
        node.client().put(null, KEY, new Bin("c", 3), new Bin("d", 4));
        assertThat(node.client().get(null, KEY).getInt("d")).isEqualTo(4);
      }
    }

    assertThat(refused).isBetween(50, 350);
    node.client().scanAll(null, "test", null, (_, record) -> assertThat(record.bins).isNotEmpty());
    node.client().truncate(null, "test", null, null);
  }

  @Test
  void aRequestForAnotherRunOrReleaseIsRefused() throws IOException {
    var elsewhere = new TransferRequest.Survey(new Lane(lane.run() + 1, "test", 0), ALL, null);
    byte[] newer = bytesOf(new TransferRequest.Describe());
    newer[0]++;

    assertThat(TransferCodec.readRefusal(send(node.connect(), bytesOf(elsewhere))).code())
        .isEqualTo(ResultCode.PARTITION_UNAVAILABLE);
    assertThat(TransferCodec.readRefusal(send(node.connect(), newer)).reason())
        .contains("another release");
  }

  @Test
  void anExportThatCannotReadHasTheToolAskAgainIfAnotherCopyIsInSync() throws IOException {
    try (TestCluster cluster = new TestCluster()) {
      for (int i = 0; i < 3; i++) {
        cluster.node(i).start(cluster.settings(i).replace("1MiB", "0") + SECOND_NAMESPACE);
      }
      cluster.awaitReplicated();
      TestNode failing = cluster.node(0).reachedAlone();
      fillAndFailReads(failing);

      // In this order, since the node gives way once it has failed to read a record.
      for (String namespace : List.of("closed", "test")) {
        assertThat(TransferCodec.readRefusal(exportAll(failing, namespace)))
            .as(namespace)
            .extracting(Refusal::code)
            .isEqualTo(ResultCode.PARTITION_UNAVAILABLE);
      }
    }
  }

  @Test
  void anExportThatCannotReadTheOnlyCopySaysWhatIsLost() throws IOException {
    try (TestNode only = new TestNode()) {
      only.start("threads = 1\n[namespace.test]\ncache = '0'\n" + SECOND_NAMESPACE);
      fillAndFailReads(only);

      assertThat(TransferCodec.readRefusal(exportAll(only, "closed")))
          .extracting(Refusal::code)
          .isEqualTo(ResultCode.SERVER_ERROR);
      ByteBuf reply = exportAll(only, "test");
      assertThat(TransferCodec.readRefusal(reply)).isNull();
      assertThat(TransferCodec.readBatch(reply).lost()).hasSize(RECORDS);
    }
  }

  /**
   * The records of {@code test} stay in an open segment, whose keys are known without a read. In
   * {@code closed} an export must read even to learn the keys.
   */
  private static void fillAndFailReads(TestNode host) {
    for (int i = 0; i < RECORDS; i++) {
      host.client().put(null, new Key("closed", null, i), new Bin("v", new byte[30 << 10]));
      host.client().put(null, new Key("test", null, i), new Bin("v", i));
    }
    host.devices().failReads();
  }

  /** Returns the first reply. */
  private static ByteBuf exportAll(TestNode host, String namespace) throws IOException {
    Lane first = firstLaneOf(host, namespace);
    return send(
        host.connect(),
        bytesOf(new TransferRequest.Export(first, Marks.NOTHING, null, Duration.ZERO, false)));
  }
}
