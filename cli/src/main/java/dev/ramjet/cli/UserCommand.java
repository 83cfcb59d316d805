package dev.ramjet.cli;

import dev.ramjet.cli.support.ExitStatus;
import dev.ramjet.cli.support.Failure;
import dev.ramjet.cli.support.TextTable;
import dev.ramjet.protocol.AdminCommand;
import dev.ramjet.protocol.AdminMessage;
import dev.ramjet.protocol.AdminMessage.Part;
import dev.ramjet.protocol.Password;
import dev.ramjet.protocol.ResultCode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.security.crypto.bcrypt.BCrypt;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ramjet user}: who may sign in, and with which roles. */
@Command(
    name = "user",
    description = {
      "List and change users.",
      "",
      "  list [NAME]           users and their roles",
      "  add NAME [ROLE...]    asks for its password",
      "  password NAME         asks for a new one",
      "  grant NAME ROLE...",
      "  revoke NAME ROLE...",
      "  remove NAME",
      ""
    },
    footer = {
      "  ramjet user list --user admin",
      "  ramjet user add shop orders --user admin --new-password-file shop.password"
    })
final class UserCommand extends AdminTool {
  private enum Action {
    LIST,
    ADD,
    PASSWORD,
    GRANT,
    REVOKE,
    REMOVE
  }

  private record Listed(String user, List<String> roles) {}

  @Parameters(index = "0", paramLabel = "ACTION", description = "One of those above.")
  private Action action = Action.LIST;

  @Parameters(index = "1", arity = "0..1", paramLabel = "NAME", description = "The user.")
  private String name = "";

  @Parameters(index = "2..*", paramLabel = "ROLE", description = "As ramjet role list shows them.")
  private List<String> roles = List.of();

  @Option(names = "--new-password-file", paramLabel = "FILE", description = "In place of asking.")
  private @Nullable Path newPasswordFile;

  @Override
  public Integer call() {
    boolean needsRoles = action == Action.GRANT || action == Action.REVOKE;
    if (name.isEmpty() && action != Action.LIST) {
      throw mistake("name the user");
    } else if (roles.isEmpty() == needsRoles && action != Action.ADD) {
      throw mistake(needsRoles ? "name a role" : "only add, grant and revoke take roles");
    } else if (newPasswordFile != null && action != Action.ADD && action != Action.PASSWORD) {
      throw mistake("only add and password take --new-password-file");
    }
    hosts.security(); // Its own password is asked for first.
    return switch (action) {
      case LIST -> print();
      case ADD -> change(withRoles(AdminCommand.CREATE_USER).with(Part.PASSWORD, newCredential()));
      case PASSWORD -> changePassword();
      case GRANT -> change(withRoles(AdminCommand.GRANT_ROLES));
      case REVOKE -> change(withRoles(AdminCommand.REVOKE_ROLES));
      case REMOVE -> change(about(AdminCommand.DROP_USER));
    };
  }

  private AdminMessage about(AdminCommand command) {
    AdminMessage request = AdminMessage.request(command);
    return name.isEmpty() ? request : request.with(Part.USER, name);
  }

  private AdminMessage withRoles(AdminCommand command) {
    return typed("ROLE", () -> about(command).withRoles(roles));
  }

  /** Setting it ends the user's sessions, so whoever may do that does. */
  private int changePassword() {
    String credential = newCredential();
    boolean mayOnlyChangeOwn =
        name.equals(hosts.security().user())
            && ask(AdminMessage.request(AdminCommand.QUERY_USERS)).getFirst().result()
                == ResultCode.NOT_PERMITTED;
    AdminMessage request =
        mayOnlyChangeOwn
            ? about(AdminCommand.CHANGE_PASSWORD)
                .with(Part.OLD_PASSWORD, credentialOf(hosts.security().password()))
            : about(AdminCommand.SET_PASSWORD);
    return change(request.with(Part.PASSWORD, credential));
  }

  private String newCredential() {
    if (newPasswordFile != null) {
      try {
        return credentialOf(Password.read(newPasswordFile));
      } catch (IOException e) {
        throw mistake("--new-password-file: " + e.getMessage());
      }
    }
    String otherWay = "give --new-password-file";
    String password = SecurityOption.ask("New password of " + name, otherWay);
    if (password.isBlank() || !password.equals(SecurityOption.ask("Again", otherWay))) {
      throw new Failure(ExitStatus.BAD_INPUT, "the two differ, or are empty; nothing was changed");
    }
    return credentialOf(password);
  }

  private static String credentialOf(String password) {
    return Password.credential(password, BCrypt::hashpw);
  }

  private int print() {
    Stream<Listed> users =
        list(about(AdminCommand.QUERY_USERS))
            .map(each -> new Listed(each.text(Part.USER), each.roles()));
    if (json.isWanted()) {
      users.forEach(this::printJson);
    } else {
      TextTable.print(
          List.of("USER", "ROLES"),
          users.map(each -> List.of(each.user(), String.join(" ", each.roles()))),
          out()::println);
    }
    return ExitStatus.OK;
  }
}
