package dev.ramjet.server.client;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.ramjet.server.command.RefusalLog;
import dev.ramjet.server.lobby.Lobby;
import dev.ramjet.server.monitor.ConnectionFigures;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.lang.management.ManagementFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Turns connections away at once when the process is about to run out of file descriptors, so that
 * those it has, its devices and its HTTP port go on working. It sits on the listening socket.
 */
final class ConnectionLimit extends ChannelInboundHandlerAdapter {
  private static final Logger LOG = LoggerFactory.getLogger(ConnectionLimit.class);

  /** For HTTP, and for whatever the JVM opens later. */
  private static final int SPARE_DESCRIPTORS = 64;

  private static final int MOST_CONNECTIONS = 100_000;

  /** Twice what one can hold in small buffers, which no budget counts. */
  private static final long MEMORY_A_CONNECTION = 1 << 20;

  private static final long ACCEPT_PAUSE_MILLIS = 50;

  private final RefusalLog log;
  private final long limit;
  private final AtomicInteger open = new AtomicInteger();
  private final AtomicLong refused = new AtomicLong();

  /** In a cluster a quarter of the descriptors is kept for Raft and for the other nodes. */
  ConnectionLimit(RefusalLog log, long memoryBytes, boolean clustered) {
    this.log = log;
    var system = (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
    long free = system.getMaxFileDescriptorCount() - system.getOpenFileDescriptorCount();
    limit =
        Math.clamp(
            free - SPARE_DESCRIPTORS - (clustered ? free / 4 : 0),
            1,
            Math.min(MOST_CONNECTIONS, memoryBytes / MEMORY_A_CONNECTION));
    LOG.info(
        "connection limit: {} clients, from the limit of {} open files and the memory",
        limit,
        system.getMaxFileDescriptorCount());
  }

  /** Strangers get half of the connections. */
  Lobby newLobby() {
    return new Lobby("listen", Math.ceilDiv(limit, 2));
  }

  boolean hasClients() {
    return open.get() > 0;
  }

  ConnectionFigures figures(long bufferBytes) {
    return new ConnectionFigures(open.get(), limit, refused.get(), bufferBytes);
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    Channel accepted = (Channel) message;
    if (open.get() < limit) {
      open.incrementAndGet();
      accepted.closeFuture().addListener(closed -> open.decrementAndGet());
      context.fireChannelRead(accepted);
      return;
    }
    accepted.unsafe().closeForcibly();
    refused.incrementAndGet();
    if (log.isDue("connection limit")) {
      LOG.warn("turning clients away at {} connections; raise the limit of open files", limit);
    }
  }

  /** An accept that failed would fail again at once, so wait rather than spin. */
  @Override
  @SuppressWarnings("FutureReturnValueIgnored")
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    if (log.isDue("accept")) {
      LOG.warn("cannot accept a connection: {}", cause.toString());
    }
    Channel listener = context.channel();
    listener.config().setAutoRead(false);
    listener
        .eventLoop()
        .schedule(
            () -> listener.config().setAutoRead(true), ACCEPT_PAUSE_MILLIS, TimeUnit.MILLISECONDS);
  }
}
