package dev.ramjet.server.control;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ramjet.cluster.control.ControlState;
import dev.ramjet.cluster.control.Message;
import dev.ramjet.cluster.map.ClusterMap;
import dev.ramjet.cluster.map.NamespaceRules;
import dev.ramjet.cluster.map.Profile;
import io.netty.buffer.Unpooled;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ControlCodecTest {
  @Test
  void aMessageIsItsVersionItsNameAndJson() throws IOException {
    Message message = new Message.OrderAnswered(7, null);
    byte[] bytes = "\1OrderAnswered\n{\"number\":7}".getBytes(UTF_8);

    assertThat(ControlCodec.encode(message)).isEqualTo(bytes);
    assertThat(ControlCodec.decodeMessage(Unpooled.wrappedBuffer(bytes))).isEqualTo(message);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\1Report\n{}",
        "\1OrderGiven\n{\"order\":{}}",
        "\1Pulse\n",
        "\1String\n{}",
        "\2MapWanted\n{}"
      })
  void oneThatLacksAFieldOrIsOfAnotherKindIsRefused(String text) {
    assertThatThrownBy(() -> ControlCodec.decodeMessage(Unpooled.copiedBuffer(text, UTF_8)))
        .isInstanceOf(IOException.class);
  }

  @Test
  void aSnapshotGivesTheStateBack() throws IOException {
    Profile.Store store =
        new Profile.Store(new NamespaceRules("test", 8, 1, 1, true, false), 5, 1, 0, true, false);
    Profile node =
        new Profile(
            "a", 9, new Profile.Addresses("a:1", "a:2", "a:3"), 0, 1, null, List.of(store), false);
    ControlState state = new ControlState(ClusterMap.alone(node), 100, Map.of("a", 99L));

    assertThat(
            ControlState.EMPTY.apply(
                ControlCodec.decodeDecision(
                    new ByteArrayInputStream(ControlCodec.encode(state.snapshot())))))
        .isEqualTo(state);
  }
}
