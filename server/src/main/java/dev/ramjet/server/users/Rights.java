package dev.ramjet.server.users;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ramjet.protocol.MessageFlags;
import dev.ramjet.protocol.Op;
import dev.ramjet.protocol.Privilege;
import dev.ramjet.protocol.Privilege.Kind;
import dev.ramjet.protocol.Request;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.handler.ipfilter.IpSubnetFilterRule;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.function.Predicate;

/** What all of a user's roles come to. Any thread may use it. */
public final class Rights {
  private static final int READ = bitOf(Kind.READ);
  private static final int WRITE = bitOf(Kind.WRITE);

  /** A privilege, in the form that a request's bytes are compared with. */
  private static final class Grant {
    final int kinds;
    final byte[] namespace;
    final byte[] set;

    Grant(Privilege privilege) {
      kinds = impliedBy(privilege.kind());
      namespace = privilege.namespace().getBytes(UTF_8);
      set = privilege.set().getBytes(UTF_8);
    }
  }

  private final User user;
  private final Grant[] grants;
  private final List<IpSubnetFilterRule> networks;
  private final Quotas quotas;
  private final boolean isBatch;

  /** Roles that name no addresses have no say in those. */
  Rights(User user, List<Role> roles, Quotas quotas) {
    this.user = user;
    grants =
        roles.stream()
            .flatMap(role -> role.privileges().stream())
            .map(Grant::new)
            .toArray(Grant[]::new);
    networks =
        roles.stream().flatMap(role -> role.addresses().stream()).map(Role::network).toList();
    this.quotas = quotas;
    isBatch = user.roles().contains(Role.BATCH);
  }

  @SuppressWarnings("EnumOrdinal") // The bits are never stored.
  private static int bitOf(Kind kind) {
    return 1 << kind.ordinal();
  }

  private static int impliedBy(Kind kind) {
    return bitOf(kind)
        | switch (kind) {
          case SYS_ADMIN -> impliedBy(Kind.DATA_ADMIN);
          case DATA_ADMIN ->
              bitOf(Kind.SINDEX_ADMIN) | bitOf(Kind.UDF_ADMIN) | bitOf(Kind.TRUNCATE);
          case READ_WRITE, READ_WRITE_UDF -> READ | WRITE;
          case USER_ADMIN, UDF_ADMIN, SINDEX_ADMIN, READ, WRITE, TRUNCATE -> 0;
        };
  }

  /** In every namespace. */
  public boolean has(Kind kind) {
    return has(kind, "", "");
  }

  /** In one set, or if its name is empty in the whole namespace. */
  public boolean has(Kind kind, String namespace, String set) {
    return (grantedOn(namespace, set) & bitOf(kind)) != 0;
  }

  private int grantedOn(String namespace, String set) {
    ByteBuf names = Unpooled.wrappedBuffer((namespace + set).getBytes(UTF_8));
    int split = ByteBufUtil.utf8Bytes(namespace);
    return grantedOn(names, 0, split, split, names.writerIndex() - split);
  }

  /** For figures that name records of any namespace, such as the hottest keys. */
  public boolean maySeeKeys() {
    return has(Kind.SYS_ADMIN) || has(Kind.READ);
  }

  /** Any privilege on a set will do. An index or a job of a whole namespace names none. */
  boolean mayKnowOf(String namespace, String set) {
    return set.isEmpty() || grantedOn(namespace, set) != 0;
  }

  /** What {@link #allow} asks, in a form that outlives the request's bytes. */
  static Predicate<Rights> neededBy(Request request) {
    ByteBuf buffer = request.buffer();
    String namespace = buffer.toString(request.namespaceOffset(), request.namespaceLength(), UTF_8);
    String set = buffer.toString(request.setOffset(), request.setLength(), UTF_8);
    int needed = kindsFor(request);
    return rights -> (rights.grantedOn(namespace, set) & needed) == needed;
  }

  private static int kindsFor(Request request) {
    return !request.has(MessageFlags.WRITE) ? READ : isBlind(request) ? WRITE : READ | WRITE;
  }

  /** A request on one record, a scan or a job. One that names no set needs the whole namespace. */
  boolean allow(Request request) {
    int granted =
        grantedOn(
            request.buffer(),
            request.namespaceOffset(),
            request.namespaceLength(),
            request.setOffset(),
            request.setLength());
    int needed = kindsFor(request);
    return (granted & needed) == needed;
  }

  /** Whether a write tells nothing of a record's bins, as a filter or a pop from a list would. */
  private static boolean isBlind(Request request) {
    ByteBuf buffer = request.buffer();
    for (int i = 0, op = request.firstOp(); i < request.opCount(); i++, op = Op.next(buffer, op)) {
      switch (Op.code(buffer, op)) {
        case Op.WRITE, Op.ADD, Op.APPEND, Op.PREPEND, Op.TOUCH, Op.DELETE -> {}
        default -> {
          return false;
        }
      }
    }
    return !request.has(MessageFlags.READ) && request.filterLength() == 0 && !request.hasRange();
  }

  private int grantedOn(ByteBuf names, int namespace, int namespaceLength, int set, int setLength) {
    int granted = 0;
    for (Grant grant : grants) {
      if (covers(grant.namespace, names, namespace, namespaceLength)
          && covers(grant.set, names, set, setLength)) {
        granted |= grant.kinds;
      }
    }
    return granted;
  }

  private static boolean covers(byte[] scope, ByteBuf buffer, int offset, int length) {
    boolean same = scope.length == length;
    for (int i = 0; same && i < length; i++) {
      same = scope[i] == buffer.getByte(offset + i);
    }
    return same || scope.length == 0;
  }

  boolean allowAddress(InetAddress address) {
    var socket = new InetSocketAddress(address, 0);
    return networks.isEmpty() || networks.stream().anyMatch(network -> network.matches(socket));
  }

  Quota quotaOf(Request request) {
    return request.has(MessageFlags.WRITE) ? quotas.writes() : quotas.reads();
  }

  User user() {
    return user;
  }

  boolean isBatch() {
    return isBatch;
  }
}
