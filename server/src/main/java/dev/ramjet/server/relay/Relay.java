package dev.ramjet.server.relay;

import dev.ramjet.cluster.map.ClusterMap;
import dev.ramjet.cluster.map.Member;
import dev.ramjet.protocol.Envelope;
import dev.ramjet.protocol.Frame;
import dev.ramjet.server.shard.Fatal;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.LengthFieldBasedFrameDecoder;
import io.netty.util.ReferenceCountUtil;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.agrona.collections.Long2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/**
 * One connection on which requests are passed on. The calls in flight on this node bound what it
 * holds.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write closes the channel.
final class Relay extends SimpleChannelInboundHandler<ByteBuf> {
  private static final int MOST_FRAME_BYTES = 64 << 20;

  /**
   * An idle connection is checked this often, since a cut one would say nothing: about a second.
   */
  private static final int TICKS_BETWEEN_CHECKS = 20;

  private static final int MOST_SILENT_TICKS = 3 * TICKS_BETWEEN_CHECKS;

  /** A minute. One scan opens a connection to every shard of every node. */
  private static final int MOST_UNUSED_TICKS = 60 * TICKS_BETWEEN_CHECKS;

  private static final Relays.Answer IGNORED =
      new Relays.Answer() {
        @Override
        public void onReply(ByteBuf body, String reason) {}

        @Override
        public void onLost(boolean wasSent) {}
      };

  private final Member peer;
  private final Long2ObjectHashMap<Relays.Answer> pending = new Long2ObjectHashMap<>();
  private @Nullable Channel channel;
  private @Nullable ByteBuf unsent;
  private long lastId;
  private long lastSentId;
  private int silentTicks;
  private int unusedTicks;
  private boolean closed;

  Relay(Member peer) {
    this.peer = peer;
  }

  /** Returns whether it had nothing to flush before. */
  boolean add(int bodyType, Consumer<ByteBuf> body, Relays.Answer answer) {
    unusedTicks = bodyType == Relays.TYPE_PING ? unusedTicks : 0;
    boolean isFirst = unsent == null;
    ByteBuf out = unsent == null ? ByteBufAllocator.DEFAULT.directBuffer() : unsent;
    unsent = out;
    int frame = Envelope.begin(out, ++lastId, bodyType, /* more= */ false, "");
    body.accept(out);
    Envelope.finish(out, frame);
    pending.put(lastId, answer);
    return isFirst;
  }

  void onConnected(@Nullable Channel connected) {
    channel = connected;
    if (connected == null || closed) {
      close();
    } else {
      // A frame's length is the end of its header.
      connected
          .pipeline()
          .addLast(
              new LengthFieldBasedFrameDecoder(
                  MOST_FRAME_BYTES, Frame.HEADER_BYTES - Integer.BYTES, Integer.BYTES),
              this);
      flush();
    }
  }

  void flush() {
    if (channel != null && unsent != null) {
      ByteBuf out = unsent;
      unsent = null;
      lastSentId = lastId;
      channel.writeAndFlush(out, channel.voidPromise());
    }
  }

  @Override
  protected void channelRead0(ChannelHandlerContext context, ByteBuf frame) {
    silentTicks = 0;
    int start = frame.readerIndex();
    Relays.Answer answer = pending.remove(Envelope.id(frame, start));
    if (answer != null) {
      String reason = Envelope.reason(frame, start);
      answer.onReply(frame.skipBytes(Envelope.bytesBeforeBody(frame, start)), reason);
    }
  }

  /** Gives up on a member that is down, has restarted, answers nothing or is asked nothing. */
  void tick(ClusterMap map) {
    if (!map.admits(peer.profile())
        || !map.member(peer.id()).isRunning()
        || ++silentTicks > MOST_SILENT_TICKS
        || (++unusedTicks > MOST_UNUSED_TICKS && pending.isEmpty())) {
      close();
    } else if (!closed && silentTicks == TICKS_BETWEEN_CHECKS) {
      add(Relays.TYPE_PING, out -> {}, IGNORED);
      flush();
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    close();
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    Fatal.unlessBroken(context.channel(), cause);
  }

  boolean isClosed() {
    return closed;
  }

  private void close() {
    closed = true;
    ReferenceCountUtil.release(unsent);
    unsent = null;
    if (channel != null) {
      channel.close();
    }
    Map<Long, Relays.Answer> lost = new TreeMap<>(pending);
    pending.clear();
    lost.forEach((id, answer) -> answer.onLost(id <= lastSentId));
  }
}
