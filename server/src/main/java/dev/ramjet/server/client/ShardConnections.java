package dev.ramjet.server.client;

import dev.ramjet.server.command.BufferBudget;
import dev.ramjet.server.command.Workbench;
import dev.ramjet.server.lobby.Lobby;
import dev.ramjet.server.shard.Shard;
import dev.ramjet.server.users.Guard;
import io.netty.channel.Channel;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The connections of one shard: pumps those that have work, and shares memory out among them. */
final class ShardConnections implements Shard.Duty {
  /** How long a client may hold memory that others wait for without using it: about two seconds. */
  private static final int PATIENCE_TICKS = 40;

  /**
   * A turn answers about half of the connections. If it answered all, they would fall into step,
   * and the device would idle while the sockets are served, and the other way round.
   */
  private static final int MOST_A_TURN = 32;

  private static final int FEWEST_A_TURN = 8;

  private static final Duration SIGN_IN_TIME = Duration.ofSeconds(10);

  private final Lobby lobby;
  private final Workbench workbench;
  private final BufferBudget budget;
  private final Set<Connection> all = new HashSet<>();
  private final Set<Connection> awaitingMemory = new LinkedHashSet<>();
  private final ArrayDeque<Connection> awake = new ArrayDeque<>();
  private final ReplyDeflater deflater = new ReplyDeflater();
  private long usedAtLastWake;
  private int ticks;
  private int usersRevision;

  ShardConnections(Workbench workbench, BufferBudget budget, Lobby lobby) {
    this.lobby = lobby;
    this.workbench = workbench;
    this.budget = budget;
  }

  Workbench workbench() {
    return workbench;
  }

  ReplyDeflater deflater() {
    return deflater;
  }

  BufferBudget budget() {
    return budget;
  }

  void add(Channel channel, boolean isPeer) {
    Connection connection = new Connection(channel, this, isPeer);
    all.add(connection);
    channel.pipeline().addLast(connection);
    if (!connection.session().isAdmitted()) {
      connection.session().whenSignedIn(lobby.enter(channel, SIGN_IN_TIME)::end);
    }
  }

  void remove(Connection connection) {
    all.remove(connection);
  }

  void pushMap() {
    all.forEach(Connection::pushMap);
  }

  void schedule(Connection connection) {
    if (awake.isEmpty()) {
      workbench.shard().pollAgain();
    }
    awake.add(connection);
  }

  void awaitMemory(Connection connection) {
    awaitingMemory.add(connection);
  }

  @Override
  public boolean poll() {
    workbench.runArrivals();
    int share = Math.clamp(all.size() / 2, FEWEST_A_TURN, MOST_A_TURN);
    for (int due = Math.min(awake.size(), share); due > 0; due--) {
      awake.remove().pump();
    }
    workbench.runArrivals();
    if (!awaitingMemory.isEmpty()) {
      if (budget.usedBytes() < usedAtLastWake) {
        wakeAwaiting();
      }
      usedAtLastWake = budget.usedBytes();
    }
    return !awake.isEmpty();
  }

  private void wakeAwaiting() {
    awaitingMemory.forEach(Connection::wake);
    awaitingMemory.clear();
  }

  @Override
  public void tick() {
    checkSessions();
    if (++ticks % PATIENCE_TICKS == 0) {
      List<Connection> stalling = all.stream().filter(Connection::isStalling).toList();
      if (budget.isSpent()) {
        stalling.forEach(
            connection -> connection.drop("it stalled while holding memory that others need"));
      }
    }
    wakeAwaiting();
  }

  private void checkSessions() {
    Guard guard = workbench.services().guard();
    int revision = guard.revision();
    boolean isRound = ticks % PATIENCE_TICKS == 0;
    if ((isRound || revision != usersRevision) && guard.isOn()) {
      for (Connection connection : List.copyOf(all)) {
        connection.dropIfLapsed();
        if (isRound) {
          connection.dropIfLongUnknown();
        }
      }
    }
    usersRevision = revision;
  }
}
