package dev.ramjet.server.relay;

import dev.ramjet.cluster.map.ClusterMap;
import dev.ramjet.cluster.map.Member;
import dev.ramjet.server.fabric.Fabric;
import dev.ramjet.server.shard.Shard;
import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** One shard's connections for passing requests on. */
public final class Relays implements Shard.Duty {
  /** The body types that only another node may send, beside those of a {@link Frame}. */
  public static final int TYPE_SCAN_WINDOW = 0x57;

  public static final int TYPE_TRUNCATION = 0x54;
  public static final int TYPE_PING = 0x50;

  /** Hears once how a request ended. */
  public interface Answer {
    /** The body is valid during the call. */
    void onReply(ByteBuf body, String reason);

    /**
     * The connection broke or the member went down. The request may have run only if it was sent.
     */
    void onLost(boolean wasSent);
  }

  private record Name(long run, int shard) {}

  private final Shard shard;
  private final Fabric fabric;
  private final Supplier<ClusterMap> map;
  private final Map<Name, Relay> relays = new HashMap<>();
  private final List<Relay> unflushed = new ArrayList<>();

  public Relays(Shard shard, Fabric fabric, Supplier<ClusterMap> map) {
    this.shard = shard;
    this.fabric = fabric;
    this.map = map;
  }

  /**
   * Sends a request to the shard that owns a partition on a member. The answer comes later, never
   * now.
   */
  public void send(
      Member peer, int partition, int bodyType, Consumer<ByteBuf> body, Answer answer) {
    Name name = new Name(peer.profile().run(), peer.shardOf(partition));
    Relay relay = relays.get(name);
    if (relay == null || relay.isClosed()) {
      relay = new Relay(peer);
      relays.put(name, relay);
      fabric.dial(shard, peer, name.shard(), null, relay::onConnected);
    }
    if (relay.add(bodyType, body, answer)) {
      unflushed.add(relay);
      shard.pollAgain();
    }
  }

  @Override
  public boolean poll() {
    for (int i = 0; i < unflushed.size(); i++) {
      unflushed.get(i).flush();
    }
    unflushed.clear();
    return false;
  }

  @Override
  public void tick() {
    if (!relays.isEmpty()) {
      List.copyOf(relays.values()).forEach(relay -> relay.tick(map.get()));
      relays.values().removeIf(Relay::isClosed);
    }
  }
}
