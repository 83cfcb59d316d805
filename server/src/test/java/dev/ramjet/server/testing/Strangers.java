package dev.ramjet.server.testing;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import org.agrona.CloseHelper;

/** Connections to one of a node's ports that say nothing. */
public final class Strangers implements AutoCloseable {
  /** More than any port of a {@link TestNode} has room for. */
  private static final int COUNT = 1100;

  private final List<Socket> sockets = new ArrayList<>();

  /** Returns once the node has logged that the port, named by its key, has no room for more. */
  public Strangers(NodeFixture node, String key, InetSocketAddress port) throws IOException {
    for (int i = 0; i < COUNT; i++) {
      sockets.add(new Socket(port.getAddress(), port.getPort()));
    }
    Await.until(
        "strangers fill the port",
        () -> node.log().stream().anyMatch(line -> line.contains("the " + key + " port has")));
  }

  @Override
  public void close() {
    CloseHelper.closeAll(sockets);
  }
}
