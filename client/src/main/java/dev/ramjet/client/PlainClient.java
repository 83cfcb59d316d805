package dev.ramjet.client;

import dev.ramjet.client.cluster.Security;
import dev.ramjet.client.cluster.Settings;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A client for tools, which asks info commands and scans. It uses nothing that Ramjet adds to the
 * wire protocol, so it also reads an Aerospike cluster, and the records that it finds can be
 * written through a {@link RamjetClient} byte for byte. It keeps no thread or connection between
 * calls, and any thread may use it.
 */
public final class PlainClient {
  private final List<InetSocketAddress> seeds;
  private final Security security;

  private PlainClient(List<InetSocketAddress> seeds, Security security) {
    this.seeds = seeds;
    this.security = security;
  }

  /**
   * A client of the cluster that any of these nodes belongs to. See {@link ClientOptions#seeds}.
   */
  public static PlainClient of(String... seeds) {
    return of(ClientOptions.seeds(seeds));
  }

  /** The same with the seeds and the security of some options. It ignores the rest. */
  public static PlainClient of(ClientOptions options) {
    Settings settings = options.settings();
    return new PlainClient(settings.seeds(), settings.security());
  }

  /** A client with this one's security, and other seeds. */
  public PlainClient withSeeds(String... others) {
    return new PlainClient(of(others).seeds, security);
  }

  /**
   * A connection to one node that is signed in, for a tool's own frames. It has a {@link
   * Socket#getChannel channel}, which carries the same bytes unless there is TLS.
   */
  public Socket openSocket(String address) throws IOException {
    PlainSocket socket = new PlainSocket(security, SocketChannel.open().socket());
    try {
      socket.connect(of(address).seeds.get(0));
      return socket.socket();
    } catch (IOException | RuntimeException e) {
      socket.close();
      throw e;
    }
  }

  /**
   * One node's answer to an info command, such as {@code statistics}. The node need not be ready.
   * An answer that starts with {@code ERROR:} is returned like any other.
   */
  public String info(String address, String command, Duration timeout) {
    if (command.isEmpty() || command.chars().anyMatch(Character::isISOControl)) {
      throw new IllegalArgumentException(
          "an info command is one line of text, unlike " + Checks.quote(command));
    }
    try {
      return PlainSocket.info(
              security, of(address).seeds.get(0), List.of(command), Checks.timeout(timeout))
          .getOrDefault(command, "");
    } catch (IOException e) {
      throw new RamjetException(
          ErrorCode.CONNECTION, "no answer from %s (%s)".formatted(address, e.getMessage()));
    }
  }

  /** The address of each node by its id, as the first seed that answers knows them now. */
  public SortedMap<String, String> nodes() {
    SortedMap<String, String> nodes = new TreeMap<>();
    map().addressesById().forEach((id, address) -> nodes.put(id, PlainSocket.nameOf(address)));
    return nodes;
  }

  /** As {@link RamjetClient#scan(ScanCursor, ScanOptions)}. */
  public Stream<StoredRecord> scan(ScanCursor cursor, ScanOptions options) {
    return Scan.stream(source(), cursor, options);
  }

  /** As {@link RamjetClient#indexes}, with 30 seconds for each call. */
  public Indexes indexes() {
    return new Indexes(this::source, ScanOptions.defaults().timeout);
  }

  private ScanSource source() {
    return new PlainScanSource(seeds, map());
  }

  private PlainMap map() {
    PlainMap map = new PlainMap(seeds, security);
    if (map.addressesById().isEmpty()) {
      throw RamjetException.noSeed(map.problems());
    }
    return map;
  }
}
