package dev.ramjet.server;

import dev.ramjet.server.config.HostPort;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import java.io.IOException;
import java.net.InetSocketAddress;

/** Steps of a start whose failure is told to the operator, with what it concerns. */
final class Steps {
  private Steps() {}

  interface Step<T> {
    T run() throws IOException;
  }

  static <T> T step(String subject, Step<T> step) throws StartupException {
    try {
      return step.run();
    } catch (IOException e) {
      throw new StartupException(subject + ": " + e.getMessage(), e);
    }
  }

  static Channel bind(ServerBootstrap port, InetSocketAddress address, String key)
      throws StartupException {
    ChannelFuture bound = port.bind(address).awaitUninterruptibly();
    if (!bound.isSuccess()) {
      throw cannotListen(address, key, bound.cause());
    }
    return bound.channel();
  }

  static StartupException cannotListen(InetSocketAddress address, String key, Throwable cause) {
    return new StartupException(
        "cannot listen on %s (%s); stop whatever uses it, or set %s under [node] in a file given with --config (listen moves every port)"
            .formatted(HostPort.of(address), cause.getMessage(), key),
        cause);
  }
}
