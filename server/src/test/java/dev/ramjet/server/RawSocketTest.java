package dev.ramjet.server;

import static dev.ramjet.server.testing.Records.keys;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.aerospike.client.Bin;
import com.aerospike.client.Key;
import com.aerospike.client.Operation;
import com.aerospike.client.ResultCode;
import dev.ramjet.protocol.Frame;
import dev.ramjet.server.testing.Await;
import dev.ramjet.server.testing.Frames;
import dev.ramjet.server.testing.Garbage;
import dev.ramjet.server.testing.RawClient;
import dev.ramjet.server.testing.RawClient.Answer;
import dev.ramjet.server.testing.Records;
import dev.ramjet.server.testing.TestNode;
import io.netty.util.ResourceLeakDetector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Clients that no stock client resembles. After each, the node must have freed every buffer. */
class RawSocketTest {
  private static final Key KEY = new Key("test", "s", "key");
  private static final ResourceLeakDetector.Level USUAL_LEVEL = ResourceLeakDetector.getLevel();

  @AutoClose final TestNode node = new TestNode();

  private final Records records = new Records(node);

  @BeforeEach
  void start() {
    ResourceLeakDetector.setLevel(ResourceLeakDetector.Level.PARANOID);
    node.start();
    node.client().put(null, KEY, new Bin("n", 1));
  }

  @AfterEach
  void othersAreServedAndNothingIsLeft() {
    try {
      node.disconnectRawClients();
      Await.until("no buffer is held", () -> node.bufferBytes() == 0);
      // Netty reports a lost buffer once it is collected and another is allocated.
      Garbage.collect();
      for (int i = 0; i < 10; i++) {
        assertThat(node.client().get(null, KEY).getInt("n")).isOne();
      }
      assertThat(node.log()).noneMatch(line -> line.contains("LEAK") || line.contains("\tat "));
    } finally {
      ResourceLeakDetector.setLevel(USUAL_LEVEL);
    }
  }

  @Test
  void requestsOfEveryKindAreAnsweredInOrderHoweverTheyAreCutUp() throws IOException {
    Key key = new Key("test", "cut", 0);
    byte[] requests =
        Frames.join(
            List.of(
                Frames.put(key, new Bin("a", "first")),
                Frames.info("sets/test/cut"),
                Frames.batchGet(keys("cut", 2)),
                Frames.scan(node, "test", "cut"),
                Frames.delete(key),
                Frames.get(key)));
    RawClient client = node.connect();

    for (int pieceBytes : new int[] {requests.length, 1, 61}) {
      for (int at = 0; at < requests.length; at += pieceBytes) {
        client.send(Arrays.copyOfRange(requests, at, Math.min(requests.length, at + pieceBytes)));
      }

      assertThat(client.read().code()).isZero();
      assertThat(client.readInfo()).contains("objects=1;");
      assertThat(client.readToLast()).map(Answer::code).containsExactly(0, 2);
      assertThat(client.readToLast()).map(Answer::bins).containsExactly(Map.of("a", "first"));
      assertThat(client.read().code()).isZero();
      assertThat(client.read().code()).isEqualTo(ResultCode.KEY_NOT_FOUND_ERROR);
    }
  }

  /** Large requests are checked on another thread, and large replies wait for memory. */
  @Test
  void aSmallRequestNeverOvertakesALargeOneOnItsKey() throws IOException {
    List<Key> both = keys("large", 2);
    String large = "x".repeat(3 << 20);
    List<byte[]> requests = new ArrayList<>();
    for (Key key : both) {
      requests.add(Frames.put(key, new Bin("large", large)));
      requests.add(Frames.put(key, new Bin("large", "small")));
      requests.add(Frames.get(key));
      requests.add(Frames.put(key, new Bin("large", large)));
    }
    for (int round = 0; round < 8; round++) {
      for (Key key : both) {
        requests.add(Frames.operate(key, Operation.add(new Bin("n", 1))));
        requests.add(Frames.get(key));
      }
    }
    RawClient client = node.connect();

    client.sendInBackground(Frames.join(requests));

    for (int key = 0; key < 2; key++) {
      assertThat(client.read().generation()).isEqualTo(1);
      assertThat(client.read().generation()).isEqualTo(2);
      assertThat(client.read().bins().equals(Map.of("large", "small"))).isTrue();
      assertThat(client.read().generation()).isEqualTo(3);
    }
    for (long round = 1; round <= 8; round++) {
      for (int key = 0; key < 2; key++) {
        assertThat(client.read().generation()).isEqualTo(3 + round);
        assertThat(client.read().bins().get("n")).isEqualTo(round);
      }
    }
  }

  @Test
  void bytesOfAnotherProtocolCloseTheConnectionWithOneLogLine() throws IOException {
    byte[] noise = new byte[4096];
    new Random(1).nextBytes(noise);
    for (byte[] garbage :
        List.of(
            "GET / HTTP/1.1\r\n\r\n".getBytes(UTF_8),
            new byte[100],
            noise,
            Frames.header(99, 0),
            Frames.header(Frame.TYPE_MESSAGE, 1L << 31),
            Frames.header(Frame.TYPE_INFO, (1L << 48) - 1))) {
      assertThat(node.connect().send(garbage).isClosedByNode()).isTrue();
    }

    assertThat(node.log()).filteredOn(line -> line.contains("closed the connection")).hasSize(1);
  }

  @Test
  void aMalformedMessageGetsAnErrorAndTheConnectionGoesOn() throws IOException {
    byte[] valid = Frames.put(KEY, new Bin("n", 2));
    RawClient client = node.connect();

    for (int length = 0; length < valid.length - Frame.HEADER_BYTES; length++) {
      client.send(Frames.header(Frame.TYPE_MESSAGE, length));
      client.send(Arrays.copyOfRange(valid, Frame.HEADER_BYTES, Frame.HEADER_BYTES + length));
      assertThat(client.read().code()).isEqualTo(ResultCode.PARAMETER_ERROR);
    }

    assertThat(client.send(Frames.get(KEY)).read().bins()).isEqualTo(Map.of("n", 1L));
  }

  @Test
  void everyMutatedRequestGetsAnAnswer() throws IOException {
    List<Key> three = keys("mutated", 3);
    records.put(three, 100);
    List<byte[]> valid =
        List.of(
            Frames.operate(three.getFirst(), Operation.add(new Bin("n", 1)), Operation.get()),
            Frames.batchGet(three),
            Frames.scan(node, "test", "mutated"),
            Frames.info("sets/test/mutated\ntruncate:namespace=test;set=none;lut=1"));
    Random random = new Random(1);

    for (int i = 0; i < 400; i++) {
      byte[] request = valid.get(i % valid.size()).clone();
      for (int changes = 1 + random.nextInt(3); changes > 0; changes--) {
        int bodyBytes = Math.min(request.length - Frame.HEADER_BYTES, 100);
        request[Frame.HEADER_BYTES + random.nextInt(bodyBytes)] ^= (byte) (1 << random.nextInt(8));
      }
      try (RawClient client = node.connect()) {
        assertThat(client.send(request).isClosedByNode()).isFalse();
      }
    }
  }

  @Test
  void anUnknownNamespaceFailsOnlyTheRequestOrRowThatNamesIt() throws IOException {
    Key nowhere = new Key("nowhere", "s", 1);
    RawClient client = node.connect();

    assertThat(client.send(Frames.get(nowhere)).read().code())
        .isEqualTo(ResultCode.INVALID_NAMESPACE);
    assertThat(client.send(Frames.batchGet(List.of(nowhere, KEY))).readToLast())
        .map(answer -> List.of(answer.row(), answer.code()))
        .containsExactly(List.of(0, ResultCode.INVALID_NAMESPACE), List.of(1, ResultCode.OK));
  }

  @Test
  void anAnnouncedLengthReservesNothing() throws IOException {
    for (int i = 0; i < 100; i++) {
      byte[] claim = Frames.header(Frame.TYPE_MESSAGE, 60 << 20);
      // The reply to the get shows that the node has seen the claim behind it.
      node.connect().send(Frames.join(List.of(Frames.get(KEY), claim, new byte[100]))).read();
    }

    assertThat(node.bufferBytes()).isZero();
  }

  @Test
  void aFrameOverTheLimitIsSkippedAndRefused() throws IOException {
    byte[] mebibyte = new byte[1 << 20];
    RawClient client = node.connect().send(Frames.header(Frame.TYPE_MESSAGE, 65 << 20));
    for (int i = 0; i < 64; i++) {
      client.send(mebibyte);
    }
    assertThat(node.bufferBytes()).isLessThan(mebibyte.length);

    assertThat(client.send(mebibyte).read().code()).isEqualTo(ResultCode.RECORD_TOO_BIG);
    assertThat(client.send(Frames.info("x".repeat(20_000))).readInfo()).contains("over 16 KiB");
    assertThat(client.send(Frames.get(KEY)).read().code()).isZero();
  }

  @Test
  void aHalfSentWriteChangesNothing() throws IOException {
    byte[] write = Frames.put(KEY, new Bin("n", new byte[1 << 20]));

    for (int length : new int[] {3, 40, write.length - 1}) {
      node.connect().send(Arrays.copyOf(write, length));
    }

    Await.until("the node holds the half", () -> node.bufferBytes() >= write.length - 1);
  }

  @Test
  void clientsMayVanishInTheMiddleOfAnyRequest() throws IOException {
    records.put(keys("many", 2000), 5 << 10);
    records.put(keys("large", 4), 3 << 20);
    List<byte[]> requests =
        List.of(
            Frames.batchGet(keys("many", 2000)),
            Frames.batchGet(keys("large", 4)),
            Frames.scan(node, "test", null),
            Frames.put(new Key("test", "s", "large"), new Bin("a", new byte[300 << 10])),
            Frames.info("statistics"));

    for (byte[] request : requests) {
      byte[] thrice = Frames.join(Collections.nCopies(3, request));
      node.connect().send(request).close();
      RawClient later = node.connect();
      later.sendInBackground(thrice);
      assertThat(later.isClosedByNode()).isFalse();
      later.close();
    }
  }
}
