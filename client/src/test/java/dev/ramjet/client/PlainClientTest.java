package dev.ramjet.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ramjet.protocol.Frame;
import dev.ramjet.protocol.Info;
import dev.ramjet.protocol.Partitions;
import dev.ramjet.server.testing.Await;
import dev.ramjet.server.testing.TestNode;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.DataInputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class PlainClientTest {
  @AutoClose private static final TestNode NODE = new TestNode();
  private static final List<Key> KEYS = Clients.keys("plain", 2000);

  private final PlainClient plain = PlainClient.of(Clients.seed(NODE.clientAddress()));

  /** They are more than the sockets' buffers hold. */
  @BeforeAll
  static void start() {
    NODE.start("id = 'lone'\nthreads = 1");
    try (RamjetClient client = RamjetClient.connect(Clients.optionsFor(NODE.clientAddress()))) {
      Clients.storeNames(client, KEYS, Bins.of("padding", new byte[10_000]));
    }
  }

  @Test
  void aScanGoesOnWhereItWasWhenItsNodeRestarts() {
    List<Key> seen = new ArrayList<>();

    try (Stream<StoredRecord> records =
        plain.scan(ScanCursor.start("test", "plain"), ScanOptions.defaults())) {
      records.forEach(record -> {
        seen.add(record.key());
        if (seen.size() == 10) {
          NODE.killAndRestart();
        }
      });
    }

    assertThat(seen).hasSameSizeAs(KEYS);
    assertThat(Set.copyOf(seen)).isEqualTo(Set.copyOf(KEYS));
  }

  @Test
  void partsHoldEveryRecordOnce() {
    List<List<Key>> parts =
        IntStream.range(0, 7)
            .mapToObj(part -> {
              try (Stream<StoredRecord> records =
                  plain.scan(
                      ScanCursor.startOfPart("test", "plain", part, 7),
                      ScanOptions.defaults().withBins())) {
                return records.map(StoredRecord::key).toList();
              }
            })
            .toList();

    assertThat(parts).allSatisfy(part -> assertThat(part).hasSizeBetween(200, 400));
    assertThat(parts.stream().flatMap(List::stream).toList())
        .hasSameSizeAs(KEYS)
        .doesNotHaveDuplicates();
  }

  /** The answers are those of Aerospike's Community Edition 8.0, which refuses much else. */
  @Test
  void aServerWithOnlyAerospikesOwnAnswersIsUnderstood() throws Exception {
    Map<String, String> answers =
        Map.of(
            "node",
            "A4200",
            "cluster-name",
            "null",
            "peers-clear-std",
            "0,3000,[]",
            "replicas",
            "test:0,1," + Partitions.replicasBitmap(any -> true));
    try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String address = Clients.seed((InetSocketAddress) server.getLocalSocketAddress());
      var nodes = CompletableFuture.supplyAsync(PlainClient.of(address)::nodes);
      try (Socket socket = server.accept()) {
        DataInputStream in = new DataInputStream(socket.getInputStream());
        byte[] request = in.readNBytes((int) in.readLong());
        ByteBuf reply = Unpooled.buffer();
        int frame = Frame.begin(reply);
        Info.commands(Unpooled.wrappedBuffer(request), 0, request.length)
            .forEach(command ->
                Info.writeAnswer(
                    reply, command, answers.getOrDefault(command, "ERROR:25:enterprise only")));
        Frame.finish(reply, frame, Frame.TYPE_INFO);
        socket.getOutputStream().write(ByteBufUtil.getBytes(reply));
      }

      assertThat(nodes.get()).isEqualTo(Map.of("A4200", address));
    }
  }

  @Test
  void infoNamesTheNodesAndRefusesWhatIsNoNode() {
    String address = Clients.seed(NODE.clientAddress());

    assertThat(plain.nodes()).isEqualTo(Map.of("lone", address));
    assertThat(plain.info(address, "node", Await.DEADLINE)).isEqualTo("lone");
    assertThatThrownBy(() -> plain.info(address, "node\nbuild", Await.DEADLINE))
        .isInstanceOf(IllegalArgumentException.class);
    Clients.assertFails(
        ErrorCode.CONNECTION, () -> PlainClient.of(Clients.seed(NODE.httpAddress())).nodes());
  }
}
