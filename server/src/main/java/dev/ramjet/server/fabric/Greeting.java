package dev.ramjet.server.fabric;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import org.jspecify.annotations.Nullable;

/**
 * Opens a connection: a two-byte length, then this as JSON. The other side answers with one byte
 * once the right shard has the connection, or closes it.
 *
 * @param toRun the run that it is meant for, so that a node that has restarted takes nothing meant
 *     for its last run
 * @param namespace whose replication stream follows; null for relayed requests
 */
public record Greeting(
    int version, String fromId, long fromRun, long toRun, int shard, @Nullable String namespace) {
  static final int LENGTH_BYTES = 2;
  static final int MOST_BYTES = 1024;

  private static final Gson GSON = new Gson();

  /** Enough to reach the shard. */
  Greeting anonymous() {
    return new Greeting(version, "", 0, toRun, shard, null);
  }

  ByteBuf encode() {
    byte[] json = GSON.toJson(this).getBytes(UTF_8);
    return Unpooled.buffer().writeShort(json.length).writeBytes(json);
  }

  static @Nullable Greeting decode(ByteBuf json) {
    return GSON.fromJson(json.toString(UTF_8), Greeting.class);
  }
}
