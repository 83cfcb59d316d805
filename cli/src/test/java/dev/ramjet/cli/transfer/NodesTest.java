package dev.ramjet.cli.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ramjet.client.PlainClient;
import dev.ramjet.protocol.Frame;
import dev.ramjet.server.transfer.Layout;
import dev.ramjet.server.transfer.TransferCodec;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class NodesTest {
  /** A request's version and kind. */
  private static final int DESCRIBE_BYTES = Frame.HEADER_BYTES + 2;

  @Test
  void aNodeThatIsCutOffWithAnOldMapIsNotBelieved() throws Exception {
    try (ServerSocket cutOff = listen();
        ServerSocket current = listen();
        ServerSocket reused = listen()) {
      List<Layout.Node> all = List.of(nodeAt(cutOff, 1), nodeAt(current, 2), nodeAt(reused, 3));
      answer(cutOff, new Layout(1, 5, all, List.of()));
      answer(current, new Layout(2, 6, List.of(all.get(1)), List.of()));
      answer(reused, new Layout(44, 99, List.of(), List.of())); // Of another cluster.

      try (Nodes nodes =
          new Nodes(PlainClient.of(all.getFirst().address()), List.of(all.getFirst().address()))) {
        assertThat(nodes.layout().version()).isEqualTo(6);
        assertThat(nodes.refresh().version()).isEqualTo(6);
      }
    }
  }

  private static ServerSocket listen() throws IOException {
    return new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
  }

  private static Layout.Node nodeAt(ServerSocket listener, long run) {
    return new Layout.Node("n" + run, run, "127.0.0.1:" + listener.getLocalPort(), 1);
  }

  private static void answer(ServerSocket listener, Layout layout) {
    ByteBuf reply = Unpooled.buffer();
    int frame = Frame.begin(reply);
    TransferCodec.write(TransferCodec.writeSuccess(reply), layout);
    Frame.finish(reply, frame, TransferCodec.FRAME_TYPE);
    Thread.ofPlatform()
        .daemon()
        .start(
            new FutureTask<>(() -> {
              try (Socket socket = listener.accept()) {
                while (socket.getInputStream().readNBytes(DESCRIBE_BYTES).length > 0) {
                  reply.getBytes(0, socket.getOutputStream(), reply.writerIndex());
                }
              }
              return null;
            }));
  }
}
