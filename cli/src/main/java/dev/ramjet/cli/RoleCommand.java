package dev.ramjet.cli;

import dev.ramjet.cli.support.ExitStatus;
import dev.ramjet.cli.support.TextTable;
import dev.ramjet.cli.support.Words;
import dev.ramjet.protocol.AdminCommand;
import dev.ramjet.protocol.AdminMessage;
import dev.ramjet.protocol.AdminMessage.Part;
import dev.ramjet.protocol.Privilege;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ramjet role}: what users may do, from where, and how fast. */
@Command(
    name = "role",
    description = {
      "List and change roles.",
      "",
      "  list [NAME]",
      "  add NAME [PRIVILEGE...]",
      "  grant NAME PRIVILEGE...",
      "  revoke NAME PRIVILEGE...",
      "  limit NAME                 with --reads, --writes or --addresses",
      "  remove NAME",
      ""
    },
    footer = {
      "  ramjet role add orders read-write:test:orders read:test:prices --user admin",
      "  ramjet role limit orders --writes 5000 --addresses 10.1.0.0/16 --user admin"
    })
final class RoleCommand extends AdminTool {
  private static final String ANYWHERE = "any";

  private enum Action {
    LIST,
    ADD,
    GRANT,
    REVOKE,
    LIMIT,
    REMOVE
  }

  private record Listed(
      String role, List<String> privileges, List<String> addresses, long reads, long writes) {}

  @Parameters(index = "0", paramLabel = "ACTION", description = "One of those above.")
  private Action action = Action.LIST;

  @Parameters(index = "1", arity = "0..1", paramLabel = "NAME", description = "The role.")
  private String name = "";

  @Parameters(
      index = "2..*",
      paramLabel = "PRIVILEGE",
      description =
          "read, write, read-write or truncate, alone or with :NAMESPACE or :NAMESPACE:SET; or user-admin, sys-admin, data-admin or sindex-admin.")
  private List<String> privileges = List.of();

  @Option(
      names = "--reads",
      paramLabel = "N",
      description = "A second, for each user on each node; 0 for no limit.")
  private @Nullable Integer reads;

  @Option(names = "--writes", paramLabel = "N", description = "The same.")
  private @Nullable Integer writes;

  @Option(
      names = "--addresses",
      paramLabel = "NETWORK",
      split = ",",
      description = "Where its users may connect from, or " + ANYWHERE + ".")
  private @Nullable List<String> addresses;

  @Override
  public Integer call() {
    boolean needsPrivileges = action == Action.GRANT || action == Action.REVOKE;
    boolean hasLimits = hasQuotas() || addresses != null;
    if (name.isEmpty() && action != Action.LIST) {
      throw mistake("name the role");
    } else if (privileges.isEmpty() == needsPrivileges && action != Action.ADD) {
      throw mistake(
          needsPrivileges ? "name a privilege" : "only add, grant and revoke take privileges");
    } else if (hasLimits != (action == Action.LIMIT) && action != Action.ADD) {
      throw mistake(
          hasLimits ? "only add and limit take limits" : "give --reads, --writes or --addresses");
    } else if (addresses != null
        && (addresses.isEmpty() || addresses.stream().anyMatch(String::isBlank))) {
      throw mistake("--addresses is empty; name some, or " + ANYWHERE);
    } else if (Stream.of(reads, writes).anyMatch(quota -> quota != null && quota < 0)) {
      throw mistake("a quota is 0 or more");
    }
    return switch (action) {
      case LIST -> print();
      case ADD -> change(withLimits(withPrivileges(AdminCommand.CREATE_ROLE)));
      case GRANT -> change(withPrivileges(AdminCommand.GRANT_PRIVILEGES));
      case REVOKE -> change(withPrivileges(AdminCommand.REVOKE_PRIVILEGES));
      case LIMIT -> limit();
      case REMOVE -> change(about(AdminCommand.DROP_ROLE));
    };
  }

  private boolean hasQuotas() {
    return reads != null || writes != null;
  }

  private int limit() {
    if (addresses != null) {
      send(withLimits(about(AdminCommand.SET_ADDRESSES)));
    }
    if (hasQuotas()) {
      send(withLimits(about(AdminCommand.SET_QUOTAS)));
    }
    return done();
  }

  private AdminMessage about(AdminCommand command) {
    AdminMessage request = AdminMessage.request(command);
    return name.isEmpty() ? request : request.with(Part.ROLE, name);
  }

  private AdminMessage withPrivileges(AdminCommand command) {
    return typed(
        "PRIVILEGE",
        () -> about(command).withPrivileges(privileges.stream().map(Privilege::parse).toList()));
  }

  private AdminMessage withLimits(AdminMessage request) {
    if (reads != null) {
      request.with(Part.READ_QUOTA, reads);
    }
    if (writes != null) {
      request.with(Part.WRITE_QUOTA, writes);
    }
    return addresses == null || addresses.equals(List.of(ANYWHERE))
        ? request
        : request.withAddresses(addresses);
  }

  private int print() {
    Stream<Listed> roles =
        list(about(AdminCommand.QUERY_ROLES))
            .map(each ->
                new Listed(
                    each.text(Part.ROLE),
                    each.privileges().stream().map(Privilege::toString).toList(),
                    each.addresses(),
                    each.number(Part.READ_QUOTA),
                    each.number(Part.WRITE_QUOTA)));
    if (json.isWanted()) {
      roles.forEach(this::printJson);
    } else {
      TextTable.print(
          List.of("ROLE", "PRIVILEGES", "ADDRESSES", "READS/S", "WRITES/S"),
          roles.map(each ->
              List.of(
                  each.role(),
                  String.join(" ", each.privileges()),
                  each.addresses().isEmpty() ? ANYWHERE : String.join(" ", each.addresses()),
                  each.reads() == 0 ? "-" : Words.number(each.reads()),
                  each.writes() == 0 ? "-" : Words.number(each.writes()))),
          out()::println);
    }
    return ExitStatus.OK;
  }
}
