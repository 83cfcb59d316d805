package dev.ramjet.server.users;

import dev.ramjet.protocol.Privilege;
import dev.ramjet.protocol.Privilege.Kind;
import io.netty.handler.ipfilter.IpFilterRuleType;
import io.netty.handler.ipfilter.IpSubnetFilterRule;
import java.net.InetAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A role, as the catalog holds it.
 *
 * @param addresses where its users may connect from, as IP addresses or networks; none for anywhere
 * @param readQuota a second, for each user on each node; 0 for none
 */
record Role(List<Privilege> privileges, List<String> addresses, long readQuota, long writeQuota) {
  static final String ADMIN = "admin";

  /** Grants nothing, and marks its users' requests as work that can wait. */
  static final String BATCH = "batch";

  static final Map<String, Role> BUILT_IN = builtIn();

  private static Map<String, Role> builtIn() {
    Map<String, Role> roles = new HashMap<>();
    for (Kind kind : Kind.values()) {
      roles.put(kind.toString(), of(kind));
    }
    roles.put(ADMIN, of(Kind.USER_ADMIN, Kind.SYS_ADMIN, Kind.READ_WRITE));
    roles.put(BATCH, of());
    return Map.copyOf(roles);
  }

  private static Role of(Kind... kinds) {
    return new Role(Stream.of(kinds).map(Privilege::everywhere).toList(), List.of(), 0, 0);
  }

  Role withPrivileges(List<Privilege> others) {
    return new Role(others, addresses, readQuota, writeQuota);
  }

  Role withAddresses(List<String> others) {
    return new Role(privileges, others, readQuota, writeQuota);
  }

  Role withQuotas(long reads, long writes) {
    return new Role(privileges, addresses, reads, writes);
  }

  /** Reads an address or a network, and looks nothing up. */
  static IpSubnetFilterRule network(String text) {
    String[] parts = text.split("/", 2);
    InetAddress address = InetAddress.ofLiteral(parts[0]);
    int bits =
        parts.length == 2 ? Integer.parseInt(parts[1]) : address.getAddress().length * Byte.SIZE;
    return new IpSubnetFilterRule(address, bits, IpFilterRuleType.ACCEPT);
  }
}
