package dev.ramjet.cli;

import dev.ramjet.client.PlainClient;
import dev.ramjet.client.RamjetException;
import java.io.IOException;
import java.time.Duration;

/**
 * Asks one node one info command. It needs no partition map, so it reaches a node that is not
 * ready.
 */
final class InfoSocket {

  private InfoSocket() {}

  static String ask(PlainClient client, String address, String command, Duration timeout)
      throws IOException {
    try {
      return client.info(address, command, timeout);
    } catch (RamjetException | IllegalArgumentException e) {
      throw new IOException(e.getMessage(), e);
    }
  }
}
