package dev.ramjet.server.command;

import dev.ramjet.server.users.Session;
import java.net.InetSocketAddress;

/** A client's connection, as its calls see it. */
public interface Caller {
  Workbench home();

  Account account();

  Session session();

  InetSocketAddress localAddress();

  InetSocketAddress remoteAddress();

  /**
   * Whether it is another node, which has checked its requests and will itself try them elsewhere.
   */
  boolean isPeer();

  /** Whether all its calls are batch work, marked so or not. */
  default boolean isBatch() {
    return session().isBatch();
  }

  /** Whether the client has gone, so that work not yet begun can be dropped. */
  boolean isClosed();

  /** Puts all further frames, both ways, in envelopes. */
  void switchToEnvelopes();

  /** Says, on the home shard, that a call can advance. */
  void wake();
}
