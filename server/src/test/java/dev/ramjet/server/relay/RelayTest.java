package dev.ramjet.server.relay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ramjet.cluster.map.ClusterMap;
import dev.ramjet.cluster.map.Profile;
import dev.ramjet.protocol.Envelope;
import dev.ramjet.protocol.Frame;
import dev.ramjet.storage.StoreShard;
import io.netty.buffer.ByteBuf;
import io.netty.channel.embedded.EmbeddedChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RelayTest implements Relays.Answer {
  private final ClusterMap map =
      ClusterMap.alone(
          new Profile("n", 1, new Profile.Addresses("", "", ""), 0, 1, null, List.of(), false));
  private final Relay relay = new Relay(map.member("n"));
  private final EmbeddedChannel channel = new EmbeddedChannel();
  private final List<String> endings = new ArrayList<>();

  @BeforeEach
  void connect() {
    relay.onConnected(channel);
  }

  @Test
  void itClosesAMinuteAfterItsLastRequest() {
    for (int round = 0; round < 2; round++) {
      channel.writeInbound(ask());
      answerPingsFor(59);
      assertThat(channel.isOpen()).isTrue();
    }
    answerPingsFor(2);
    assertThat(channel.isOpen()).isFalse();
    assertThat(endings).containsExactly("reply", "reply");
  }

  @Test
  void itStaysOpenForARequestThatTakesLonger() {
    ByteBuf request = ask();
    answerPingsFor(90);
    channel.writeInbound(request);
    assertThat(endings).containsExactly("reply");
  }

  /** Returns the frame that was sent, which also serves as its answer. */
  private ByteBuf ask() {
    relay.add(Frame.TYPE_MESSAGE, _ -> {}, this);
    relay.flush();
    return channel.readOutbound();
  }

  private void answerPingsFor(int seconds) {
    for (long left = Duration.ofSeconds(seconds).dividedBy(StoreShard.TICK); left > 0; left--) {
      relay.tick(map);
      if (channel.readOutbound() instanceof ByteBuf ping) {
        assertThat(Envelope.bodyType(ping, 0)).isEqualTo(Relays.TYPE_PING);
        channel.writeInbound(ping);
      }
    }
  }

  @Override
  public void onReply(ByteBuf body, String reason) {
    endings.add("reply");
  }

  @Override
  public void onLost(boolean wasSent) {
    endings.add("lost");
  }
}
