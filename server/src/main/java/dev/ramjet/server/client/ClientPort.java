package dev.ramjet.server.client;

import dev.ramjet.server.command.BufferBudget;
import dev.ramjet.server.command.RefusalLog;
import dev.ramjet.server.command.Workbench;
import dev.ramjet.server.lobby.Lobby;
import dev.ramjet.server.monitor.ConnectionFigures;
import dev.ramjet.server.shard.Shard;
import dev.ramjet.server.shard.Shards;
import dev.ramjet.server.tls.Tls;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.WriteBufferWaterMark;
import java.util.List;

/** The port that clients connect to. Their connections are dealt out to the shards in turn. */
public final class ClientPort {
  private static final WriteBufferWaterMark UNSENT_BYTES =
      new WriteBufferWaterMark(128 << 10, 256 << 10);

  /** What all connections together may hold in large requests and replies. */
  private static final int BUFFER_SHARE_OF_MEMORY = 16;

  private final Shards shards;
  private final ConnectionLimit limit;
  private final List<BufferBudget> budgets;
  private volatile List<ShardConnections> connections = List.of();

  /**
   * Call it once all else that the node keeps open has been opened.
   *
   * @param memoryBytes what the process may use
   */
  public ClientPort(Shards shards, RefusalLog refusals, long memoryBytes, boolean clustered) {
    this.shards = shards;
    limit = new ConnectionLimit(refusals, memoryBytes, clustered);
    budgets =
        shards.onEach(
            shard -> new BufferBudget(memoryBytes / BUFFER_SHARE_OF_MEMORY / shards.count()));
  }

  /** Any thread may ask. */
  public ConnectionFigures figures() {
    return limit.figures(budgets.stream().mapToLong(BufferBudget::usedBytes).sum());
  }

  /**
   * Sends every client of Ramjet's own protocol the node's map, as info commands now give it. Any
   * thread may call it, once the map or the list of peers has changed.
   */
  public void pushMap() {
    connections.forEach(each -> each.workbench().shard().run(each::pushMap));
  }

  /** Sets the shards to serve connections, and returns what accepts them once it is bound. */
  public ServerBootstrap prepare(List<Workbench> workbenches, Tls tls) {
    Lobby lobby = limit.newLobby();
    connections =
        shards.onEach(shard -> {
          var own =
              new ShardConnections(
                  workbenches.get(shard.number()), budgets.get(shard.number()), lobby);
          shard.addDuty(own);
          return own;
        });
    return shards
        .transport()
        .configure(new ServerBootstrap())
        .group(shards)
        .option(ChannelOption.SO_REUSEADDR, true)
        .handler(limit)
        .childOption(ChannelOption.TCP_NODELAY, true)
        .childOption(ChannelOption.SO_KEEPALIVE, true)
        .childOption(ChannelOption.WRITE_BUFFER_WATER_MARK, UNSENT_BYTES)
        .childHandler(
            new ChannelInitializer<>() {
              @Override
              protected void initChannel(Channel channel) {
                tls.secure(channel, Tls.Side.ACCEPTS_CLIENT);
                connections.get(((Shard) channel.eventLoop()).number()).add(channel, false);
              }
            });
  }

  /** Serves the requests that another node passes on over a connection. Call it on that shard. */
  public void acceptPeer(Shard shard, Channel channel) {
    channel.config().setWriteBufferWaterMark(UNSENT_BYTES);
    connections.get(shard.number()).add(channel, true);
  }

  /** Any thread may ask. */
  public boolean hasClients() {
    return limit.hasClients();
  }
}
