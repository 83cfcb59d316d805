package dev.ramjet.server.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ramjet.protocol.Refusal;
import dev.ramjet.server.namespace.Namespace;
import dev.ramjet.server.relay.Cut;
import dev.ramjet.server.relay.Relays;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import org.jspecify.annotations.Nullable;

/**
 * A request that only another node sends: a window of a scan, a truncation or a ping. It runs on
 * the shard that it arrives on.
 */
final class PeerCall implements Call {
  private final Caller caller;
  private final int type;
  private final ByteBuf reply = Unpooled.buffer();
  private @Nullable Refusal failure;
  private boolean answered;

  PeerCall(Caller caller, int type, ByteBuf body) {
    this.caller = caller;
    this.type = type;
    if (type == Relays.TYPE_PING) {
      answered = true;
    } else if (type == Relays.TYPE_SCAN_WINDOW) {
      ScanWindow window = ScanWindow.read(body);
      window.fetch(
          caller.home(),
          namespaceOf(new String(window.request().namespace(), UTF_8)),
          result -> {
            result.write(reply);
            failure = result.failure();
            answer();
          });
    } else {
      Cut cut = Cut.read(body);
      cut.run(
          namespaceOf(cut.namespace()).on(caller.home().shard()),
          committed -> {
            reply.writeBytes(committed.toByteArray());
            answer();
          });
    }
  }

  private Namespace namespaceOf(String namespace) {
    return caller.home().services().namespaces().named(namespace).orElseThrow();
  }

  private void answer() {
    answered = true;
    caller.wake();
  }

  @Override
  public boolean mayOvertake() {
    return answered;
  }

  @Override
  public boolean advance(Replies out) {
    if (answered) {
      out.writeFrame(type, reply, failure);
    }
    return answered;
  }
}
