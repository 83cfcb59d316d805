package dev.ramjet.server.lobby;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.channel.embedded.EmbeddedChannel;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class LobbyTest {
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  private final Lobby lobby = new Lobby("test", 3);
  private final List<String> closed = new ArrayList<>();

  private Lobby.Stay enter(int host, String name) {
    return lobby.enter(InetAddress.ofLiteral("127.0.0." + host), () -> closed.add(name));
  }

  @Test
  void aFloodDisplacesOnlyItsOwnConnections() {
    enter(1, "honest");
    List.of("a", "b", "c", "d").forEach(name -> enter(2, name));
    enter(3, "late");
    assertThat(closed).containsExactly("a", "b", "c");

    enter(4, "later");
    assertThat(closed).as("among equals").endsWith("honest");
  }

  @Test
  void oneThatHasLeftFreesItsPlaceOnce() {
    Lobby.Stay proved = enter(1, "proved");
    enter(1, "a");
    proved.end();
    proved.end();
    List.of("b", "c", "d").forEach(name -> enter(1, name));
    assertThat(closed).containsExactly("a");
  }

  @Test
  void aChannelIsClosedAtItsDeadlineUnlessItsStayHasEnded() {
    EmbeddedChannel silent = newChannel();
    EmbeddedChannel proved = newChannel();
    lobby.enter(silent, PATIENCE);
    lobby.enter(proved, PATIENCE).end();
    for (EmbeddedChannel each : List.of(silent, proved)) {
      each.advanceTimeBy(PATIENCE.toSeconds(), TimeUnit.SECONDS);
      each.runPendingTasks();
    }
    assertThat(List.of(silent.isOpen(), proved.isOpen())).containsExactly(false, true);
  }

  private static EmbeddedChannel newChannel() {
    return new EmbeddedChannel() {
      @Override
      protected SocketAddress remoteAddress0() {
        return new InetSocketAddress(InetAddress.getLoopbackAddress(), 1);
      }
    };
  }
}
