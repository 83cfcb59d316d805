package dev.ramjet.server.config;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The addresses in {@code [node]}: their defaults, their clashes, and who can reach them. */
record Addresses(
    InetSocketAddress listen,
    InetSocketAddress fabric,
    InetSocketAddress control,
    InetSocketAddress http,
    @Nullable InetSocketAddress jmx,
    @Nullable HostPort advertise) {

  private static final InetAddress LOOPBACK = InetAddress.ofLiteral("127.0.0.1");
  private static final InetSocketAddress DEFAULT_LISTEN = new InetSocketAddress(LOOPBACK, 3000);

  /** Stands in for an address that was refused: it clashes with nothing and exposes nothing. */
  private static final InetSocketAddress REFUSED = new InetSocketAddress(LOOPBACK, 0);

  static Addresses read(Section node, boolean mayBeReached, boolean clustered) {
    InetSocketAddress listen =
        node.has("listen")
            ? node.get("listen", Addresses::resolve).orElse(REFUSED)
            : DEFAULT_LISTEN;
    var addresses =
        new Addresses(
            listen,
            readOrDerive(node, "fabric", listen, 1),
            readOrDerive(node, "control", listen, 2),
            readOrDerive(node, "http", listen, 3),
            node.get("jmx", Addresses::resolve).orElse(null),
            node.get("advertise", Addresses::dialable).orElse(null));
    addresses.checkClashes(node);
    if (!mayBeReached) {
      checkLoopback(node, "listen", listen);
      checkLoopback(node, "http", addresses.http);
      checkLoopback(node, "jmx", Objects.requireNonNullElse(addresses.jmx, REFUSED));
    }
    if (clustered) {
      addresses.checkReachable(node, mayBeReached);
    }
    return addresses;
  }

  private static InetSocketAddress readOrDerive(
      Section node, String key, InetSocketAddress listen, int portOffset) {
    if (node.has(key)) {
      return node.get(key, Addresses::resolve).orElse(REFUSED);
    }
    int port = listen.getPort() == 0 ? 0 : listen.getPort() + portOffset;
    if (port > HostPort.MAX_PORT) {
      node.reject(
          "listen",
          "%s would default to port %d, which does not exist; set it, or lower this port"
              .formatted(key, port));
      return REFUSED;
    }
    return new InetSocketAddress(listen.getAddress(), port);
  }

  private static InetSocketAddress resolve(Object value) {
    InetSocketAddress address = HostPort.parse(value).resolve();
    if (address.isUnresolved()) {
      throw new BadValueException("no such host; use a name or an IP address of this machine");
    }
    return address;
  }

  // Not looked up: the name may mean something only on the clients' side of a NAT.
  static HostPort dialable(Object value) {
    HostPort address = HostPort.parse(value);
    if (address.port() == 0 || address.host().matches("[0.:]+")) {
      throw new BadValueException("nobody can dial this; name a real host and port");
    }
    return address;
  }

  private static void checkLoopback(Section node, String key, InetSocketAddress address) {
    if (node.has(key) && !address.getAddress().isLoopbackAddress()) {
      node.reject(
          key,
          "other machines could reach this address; add both [tls] and [users], set trusted-network = true in [node], or use 127.0.0.1");
    }
  }

  /** Other nodes learn these addresses from this one, so each must name a host. */
  private void checkReachable(Section node, boolean mayBeReached) {
    if (!mayBeReached) {
      checkLoopback(node, "fabric", fabric);
      checkLoopback(node, "control", control);
    }
    if (control.getPort() == 0 && !listen.equals(REFUSED)) {
      node.reject("control", "a node in a cluster needs a fixed port here");
    }
    if (!node.has("advertise")
        && Stream.of(listen, fabric, control)
            .anyMatch(address -> address.getAddress().isAnyLocalAddress())) {
      node.reject(
          "advertise",
          "a node in a cluster that listens on every interface needs this, to tell others where it is");
    }
  }

  private void checkClashes(Section node) {
    var byKey = new LinkedHashMap<String, InetSocketAddress>();
    byKey.put("listen", listen);
    byKey.put("fabric", fabric);
    byKey.put("control", control);
    byKey.put("http", http);
    byKey.put("jmx", Objects.requireNonNullElse(jmx, REFUSED));

    // Defaults never clash with each other, so with them taken first the blame falls on a line.
    var taken = new LinkedHashMap<>(byKey);
    taken.keySet().removeIf(node::has);
    byKey.keySet().removeAll(taken.keySet());
    byKey.forEach((key, address) -> {
      userOf(address, taken)
          .map(other -> node.has(other) ? other : other + " by default")
          .ifPresent(other ->
              node.reject(
                  key,
                  "port %d is also used by %s; each needs a port of its own"
                      .formatted(address.getPort(), other)));
      taken.put(key, address);
    });
  }

  private static Optional<String> userOf(
      InetSocketAddress address, Map<String, InetSocketAddress> taken) {
    return taken.entrySet().stream()
        .filter(other -> clash(address, other.getValue()))
        .map(Map.Entry::getKey)
        .findFirst();
  }

  private static boolean clash(InetSocketAddress a, InetSocketAddress b) {
    return a.getPort() != 0
        && a.getPort() == b.getPort()
        && (a.equals(b)
            || a.getAddress().isAnyLocalAddress()
            || b.getAddress().isAnyLocalAddress());
  }
}
