package dev.ramjet.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.aerospike.client.AerospikeClient;
import com.aerospike.client.Bin;
import com.aerospike.client.Key;
import com.aerospike.client.Operation;
import com.aerospike.client.ResultCode;
import com.aerospike.client.policy.BatchPolicy;
import com.aerospike.client.policy.Policy;
import com.aerospike.client.policy.ScanPolicy;
import com.aerospike.client.policy.WritePolicy;
import dev.ramjet.protocol.Frame;
import dev.ramjet.server.command.Dispatcher;
import dev.ramjet.server.testing.Await;
import dev.ramjet.server.testing.Frames;
import dev.ramjet.server.testing.RawClient;
import dev.ramjet.server.testing.Records;
import dev.ramjet.server.testing.TestNode;
import dev.ramjet.storage.Profiles;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Frames of type 4, both ways. */
class CompressedMessagesTest {
  private static final Key KEY = new Key("test", "s", 1);
  private static final int FIRST_FLAGS = Frame.HEADER_BYTES + 1;

  @AutoClose static final TestNode node = new TestNode();

  @BeforeAll
  static void start() {
    node.start("threads = 1");
  }

  private static <T extends Policy> T compressing(T policy) {
    policy.compress = true;
    return policy;
  }

  private static byte[] deflated(byte[] frame) throws IOException {
    var data = new ByteArrayOutputStream();
    try (var zlib = new DeflaterOutputStream(data)) {
      zlib.write(frame);
    }
    return data.toByteArray();
  }

  private static byte[] framed(long claimedBytes, byte[] data) {
    return Frames.join(
        List.of(
            Frames.header(Frame.TYPE_COMPRESSED_MESSAGE, Long.BYTES + data.length),
            ByteBuffer.allocate(Long.BYTES).putLong(claimedBytes).array(),
            data));
  }

  private static byte[] compressed(byte[] frame) throws IOException {
    return framed(frame.length, deflated(frame));
  }

  private static byte[] askingForCompression(byte[] frame) {
    frame[FIRST_FLAGS] |= (byte) 0x80;
    return frame;
  }

  @Test
  void theStockClientWritesReadsBatchesAndScansWithCompressionOn() {
    AerospikeClient client = node.client();
    WritePolicy write = compressing(new WritePolicy(client.getWritePolicyDefault()));
    List<Key> keys = Records.keys("stock", 300);
    List<String> values = new ArrayList<>();
    for (Key key : keys) {
      values.add(Profiles.of(values.size()).repeat(values.isEmpty() ? 10_000 : 1));
      Bin bin = new Bin("v", values.getLast());
      assertThat(client.operate(write, key, Operation.put(bin), Operation.get("v")).getString("v"))
          .isEqualTo(values.getLast());
    }

    BatchPolicy batch = compressing(new BatchPolicy(client.getBatchPolicyDefault()));
    assertThat(client.get(batch, keys.toArray(Key[]::new)))
        .extracting(record -> record.getString("v"))
        .isEqualTo(values);
    List<String> scanned = new ArrayList<>();
    ScanPolicy scan = compressing(new ScanPolicy(client.getScanPolicyDefault()));
    client.scanAll(scan, "test", "stock", (_, record) -> scanned.add(record.getString("v")));
    assertThat(scanned).containsExactlyInAnyOrderElementsOf(values);
  }

  @Test
  void onlyTheRepliesThatWereAskedToBeCompressedAre() throws IOException {
    RawClient socket = node.connect();
    Bin bin = new Bin("v", "x".repeat(5000));
    assertThat(socket.send(compressed(Frames.put(KEY, bin))).read().code()).isZero();
    for (byte[] request : List.of(Frames.get(KEY), Frames.batchGet(List.of(KEY)))) {
      socket.send(Frames.join(List.of(askingForCompression(request.clone()), request)));

      byte[] small = socket.readFrame();
      var data = new ByteArrayInputStream(small, Long.BYTES, small.length);
      byte[] inflated = new InflaterInputStream(data).readAllBytes();

      assertThat(small.length).isLessThan(200);
      assertThat(inflated).hasSize((int) ByteBuffer.wrap(small).getLong());
      assertThat(Arrays.copyOfRange(inflated, Frame.HEADER_BYTES, inflated.length))
          .isEqualTo(socket.readFrame());
    }
  }

  @Test
  void aReplyThatWouldNotShrinkStaysPlain() throws IOException {
    byte[] noise = new byte[5000];
    new Random(1).nextBytes(noise);
    node.client().put(null, KEY, new Bin("v", noise));

    RawClient socket = node.connect().send(askingForCompression(Frames.get(KEY)));

    assertThat(socket.read().bins().get("v")).isEqualTo(noise);
  }

  @Test
  void aFrameThatLiesIsRefusedAndTheNextIsServed() throws IOException {
    Key key = new Key("test", "s", "never written");
    byte[] put = Frames.put(key, new Bin("v", "x".repeat(200_000)));
    byte[] data = deflated(put);
    byte[] flipped = data.clone();
    flipped[data.length - 1] ^= 1;
    Map<String, byte[]> lies =
        Map.of(
            "no size", Frames.header(Frame.TYPE_COMPRESSED_MESSAGE, 0),
            "a negative size", framed(-1, data),
            "too small a size", framed(100, data),
            "too large a size", framed(put.length + 1, data),
            "cut short", framed(put.length, Arrays.copyOf(data, data.length - 1)),
            "bytes after the end", framed(put.length, Arrays.copyOf(data, data.length + 1)),
            "a wrong checksum", framed(put.length, flipped),
            "two messages", compressed(Frames.join(List.of(put, put))),
            "an info request", compressed(Frames.info("build")),
            "compressed twice", compressed(compressed(put)));
    RawClient socket = node.connect();

    for (var lie : lies.entrySet()) {
      socket.send(Frames.join(List.of(lie.getValue(), Frames.get(key))));
      assertThat(socket.read().code()).as(lie.getKey()).isEqualTo(ResultCode.PARAMETER_ERROR);
      assertThat(socket.read().code()).isEqualTo(ResultCode.KEY_NOT_FOUND_ERROR);
    }
    socket.send(framed(Frame.HEADER_BYTES + Dispatcher.MAX_MESSAGE_BYTES + 1, data));
    assertThat(socket.read().code()).isEqualTo(ResultCode.RECORD_TOO_BIG);
    assertThat(node.bufferBytes()).isZero();
  }

  @Test
  void manySmallFramesThatInflateToMuchKeepToTheNodesMemory() throws IOException {
    int messageBytes = 16 << 20;
    byte[] header = Frames.header(Frame.TYPE_MESSAGE, messageBytes);
    byte[] frame = compressed(Arrays.copyOf(header, header.length + messageBytes));
    List<RawClient> sockets = new ArrayList<>();
    for (int i = 0; i < 14; i++) {
      sockets.add(node.connect().send(frame));
    }
    node.connect().send(frame).close();

    long mostBytes = 0;
    for (RawClient socket : sockets) {
      while (!socket.hasBytesWaiting()) {
        mostBytes = Math.max(mostBytes, node.bufferBytes());
      }
      assertThat(socket.read().code()).isEqualTo(ResultCode.PARAMETER_ERROR);
    }

    // One connection may overdraw, by the frame and its call's copy.
    assertThat(mostBytes).isBetween(1L, TestNode.BUFFER_BYTES + 3L * messageBytes);
    Await.until("the memory is given back", () -> node.bufferBytes() == 0);
  }
}
