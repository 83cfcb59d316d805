package dev.ramjet.server.users;

import dev.ramjet.cluster.map.Catalog;
import dev.ramjet.protocol.AdminMessage;
import dev.ramjet.protocol.Privilege.Kind;
import dev.ramjet.protocol.ResultCode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** One change of users and roles, made from one revision of the catalog. Each step may refuse. */
final class Edit {
  private static final int MOST_OF_A_KIND = 1000;
  private static final int MOST_ADDRESSES = 32;

  private final Directory before;
  private final Map<String, String> puts = new HashMap<>();
  private final List<String> removals = new ArrayList<>();

  Edit(Catalog catalog) {
    before = new Directory(catalog);
  }

  void createUser(String name, User user) {
    checkNew(name, Directory.USERS, ResultCode.BAD_USER);
    if (before.userNames().contains(name)) {
      throw new DeniedException(ResultCode.USER_EXISTS, "there is such a user already");
    }
    put(name, user);
  }

  void changeUser(String name, UnaryOperator<User> change) {
    put(name, change.apply(userIn(before, name)));
  }

  void dropUser(String name) {
    userIn(before, name);
    removals.add(Directory.USERS + name);
  }

  void createRole(String name, Role role) {
    checkNew(name, Directory.ROLES, ResultCode.BAD_ROLE);
    if (before.roleNames().contains(name)) {
      throw new DeniedException(ResultCode.ROLE_EXISTS, "there is such a role already");
    }
    put(name, role);
  }

  void changeRole(String name, UnaryOperator<Role> change) {
    put(name, change.apply(changeableRole(name)));
  }

  /** Its users lose it, or a later role of that name would be theirs. */
  void dropRole(String name) {
    changeableRole(name);
    removals.add(Directory.ROLES + name);
    for (String holder : before.userNames()) {
      before
          .user(holder)
          .filter(user -> user.roles().contains(name))
          .ifPresent(user -> put(holder, user.withRoles(without(user.roles(), List.of(name)))));
    }
  }

  /** Fails unless all of them exist. */
  List<String> known(List<String> roles) {
    roles.forEach(role -> roleIn(before, role));
    return roles;
  }

  static User userIn(Directory directory, String name) {
    return directory
        .user(name)
        .orElseThrow(() -> new DeniedException(ResultCode.BAD_USER, "there is no such user"));
  }

  static Role roleIn(Directory directory, String name) {
    return directory
        .role(name)
        .orElseThrow(() -> new DeniedException(ResultCode.BAD_ROLE, "there is no such role"));
  }

  private Role changeableRole(String name) {
    if (Role.BUILT_IN.containsKey(name)) {
      throw new DeniedException(ResultCode.BAD_ROLE, "a built-in role cannot be changed");
    }
    return roleIn(before, name);
  }

  private void checkNew(String name, String kind, ResultCode ifUnfit) {
    if (!name.matches("[\\w.@$-]{1,63}")) {
      throw new DeniedException(ifUnfit, "a name is 1 to 63 ASCII letters, digits or _ - . @ $");
    }
    if (before.catalog().under(kind).size() >= MOST_OF_A_KIND) {
      throw tooMany();
    }
  }

  private void put(String name, User user) {
    puts.put(Directory.USERS + name, Directory.encode(user));
  }

  private void put(String name, Role role) {
    if (role.addresses().size() > MOST_ADDRESSES) {
      throw tooMany();
    }
    try {
      role.addresses().forEach(Role::network);
    } catch (IllegalArgumentException _) {
      throw new DeniedException(
          ResultCode.BAD_ADDRESSES, "expected IP addresses, or networks such as 10.1.0.0/16");
    }
    puts.put(Directory.ROLES + name, Directory.encode(role));
  }

  static <T> List<T> with(List<T> some, List<T> more) {
    List<T> all = Stream.concat(some.stream(), more.stream()).distinct().toList();
    if (all.size() > AdminMessage.MAX_ITEMS) {
      throw tooMany();
    }
    return all;
  }

  static <T> List<T> without(List<T> some, List<T> fewer) {
    return some.stream().filter(each -> !fewer.contains(each)).toList();
  }

  private static DeniedException tooMany() {
    return new DeniedException(
        ResultCode.SERVER_FULL, "that would pass a limit on users, roles or what they list");
  }

  /**
   * @param mayLeaveNobody whether the very last user may go, which ends signing in
   */
  Catalog.Amendment finish(boolean mayLeaveNobody) {
    Catalog catalog = before.catalog();
    var amendment = new Catalog.Amendment(catalog.revision(), puts, removals);
    Directory after = new Directory(catalog.amended(amendment, catalog.revision()).orElseThrow());
    boolean isManaged =
        after.userNames().stream()
            .flatMap(name -> after.rightsOf(name).stream())
            .anyMatch(rights -> rights.has(Kind.USER_ADMIN));
    if (!isManaged && (after.hasUsers() || !mayLeaveNobody)) {
      throw new DeniedException(
          ResultCode.BAD_STATE, "nobody could manage users after that; grant user-admin first");
    }
    return amendment;
  }
}
