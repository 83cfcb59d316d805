package dev.ramjet.server.users;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.ramjet.protocol.AdminCommand;
import dev.ramjet.protocol.AdminMessage;
import dev.ramjet.protocol.AdminMessage.Part;
import dev.ramjet.protocol.Privilege;
import dev.ramjet.protocol.Privilege.Kind;
import dev.ramjet.protocol.Refusal;
import dev.ramjet.protocol.ResultCode;
import dev.ramjet.server.users.Passwords.Attempt;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries out one admin message. It starts on its connection's thread. */
public final class Administration {
  private static final Logger LOG = LoggerFactory.getLogger(Administration.class);
  private static final Predicate<Rights> MANAGES_USERS = rights -> rights.has(Kind.USER_ADMIN);

  private final Guard guard;
  private final Session session;
  private final Executor home;
  private final Executor elsewhere;
  private final AdminMessage request;
  private final String user;
  private final String role;

  /**
   * @param home the thread that uses the session
   * @param elsewhere for listings, which may be long
   */
  public Administration(
      Guard guard, Session session, Executor home, Executor elsewhere, AdminMessage request) {
    this.guard = guard;
    this.session = session;
    this.home = home;
    this.elsewhere = elsewhere;
    this.request = request;
    user = request.text(Part.USER);
    role = request.text(Part.ROLE);
  }

  /** Gives the messages of the reply, or fails as {@link DeniedException#refusalOf} explains. */
  public CompletableFuture<List<AdminMessage>> run() {
    if (!guard.isOn()) {
      return completedFuture(List.of(AdminMessage.reply(ResultCode.SECURITY_NOT_ENABLED)));
    }
    return completedFuture(request.command())
        .thenCompose(command ->
            run(
                command.orElseThrow(
                    () -> new DeniedException(ResultCode.BAD_COMMAND, "unknown admin command"))));
  }

  private CompletableFuture<List<AdminMessage>> run(AdminCommand command) {
    Refusal refusal =
        switch (command) {
          case LOGIN, AUTHENTICATE -> null;
          case CHANGE_PASSWORD -> session.check(_ -> isSelf());
          case QUERY_USERS -> session.check(MANAGES_USERS.or(_ -> isSelf()));
          case QUERY_ROLES ->
              session.check(MANAGES_USERS.or(own -> own.user().roles().contains(role)));
          default -> session.check(MANAGES_USERS);
        };
    if (refusal != null) {
      throw new DeniedException(refusal);
    }
    return switch (command) {
      case LOGIN -> logIn();
      case AUTHENTICATE -> completedFuture(authenticate());
      case QUERY_USERS -> list(Part.USER, Directory::userNames, Administration::describeUser);
      case QUERY_ROLES -> list(Part.ROLE, Directory::roleNames, Administration::describeRole);
      case CREATE_USER ->
          newHash()
              .thenCompose(hash -> {
                User made = User.fresh(hash, Edit.with(List.of(), request.roles()));
                return edit(
                    edit -> edit.createUser(user, made.withRoles(edit.known(made.roles()))));
              });
      case DROP_USER -> edit(edit -> edit.dropUser(user));
      case SET_PASSWORD ->
          newHash().thenCompose(hash -> changeUser(old -> User.fresh(hash, old.roles())));
      case CHANGE_PASSWORD -> changeOwnPassword();
      case GRANT_ROLES -> changeRolesOfUser(Edit::with);
      case REVOKE_ROLES -> changeRolesOfUser(Edit::without);
      case CREATE_ROLE -> {
        Role made =
            withQuotas(new Role(Edit.with(List.of(), grantable()), request.addresses(), 0, 0));
        yield edit(edit -> edit.createRole(role, made));
      }
      case DROP_ROLE -> edit(edit -> edit.dropRole(role));
      case GRANT_PRIVILEGES ->
          changeRole(old -> old.withPrivileges(Edit.with(old.privileges(), grantable())));
      case REVOKE_PRIVILEGES ->
          changeRole(old -> old.withPrivileges(Edit.without(old.privileges(), heldBy(old))));
      case SET_ADDRESSES -> changeRole(old -> old.withAddresses(request.addresses()));
      case SET_QUOTAS -> changeRole(this::withQuotas);
    };
  }

  private boolean isSelf() {
    return user.equals(session.name());
  }

  private CompletableFuture<List<AdminMessage>> logIn() {
    session.become("", "");
    return verify(Part.CREDENTIAL)
        .thenApplyAsync(
            found -> {
              guard.enter(session, user, found.sessionKey());
              return List.of(
                  AdminMessage.reply(ResultCode.OK)
                      .with(Part.TOKEN, Token.issue(found.sessionKey(), guard.wallClock()))
                      .with(Part.TOKEN_SECONDS, Token.LIFE.toSeconds()));
            },
            home);
  }

  private CompletableFuture<User> verify(Part credential) {
    return guard.verify(
        session, new Attempt(session.from(), user, request.text(credential), false));
  }

  private List<AdminMessage> authenticate() {
    session.become("", "");
    String key =
        guard.knownUsers().rightsOf(user).stream()
            .flatMap(rights -> rights.user().keysAt(session.from()).stream())
            .filter(each -> Token.isValid(request.bytes(Part.TOKEN), each, guard.wallClock()))
            .findAny()
            .orElseThrow(() ->
                new DeniedException(
                    ResultCode.EXPIRED_SESSION, "the session is over; log in again"));
    guard.enter(session, user, key);
    return List.of(AdminMessage.reply(ResultCode.OK));
  }

  /**
   * Sessions end, but for those at the caller's address: a stock client expects its own to go on.
   */
  private CompletableFuture<List<AdminMessage>> changeOwnPassword() {
    return verify(Part.OLD_PASSWORD)
        .thenCompose(verified ->
            newHash()
                .thenCompose(hash ->
                    changeUser(old -> {
                      if (!old.sessionKey().equals(verified.sessionKey())) {
                        throw new DeniedException(
                            Session.NOT_SIGNED_IN); // It was set anew meanwhile.
                      }
                      return User.fresh(hash, old.roles()).keeping(session);
                    })));
  }

  private CompletableFuture<String> newHash() {
    return guard.hash(session, request.text(Part.PASSWORD));
  }

  private List<Privilege> grantable() {
    Set<String> namespaces = guard.membership().map().namespaces().keySet();
    List<Privilege> privileges = request.privileges();
    if (!privileges.stream()
        .allMatch(each -> each.namespace().isEmpty() || namespaces.contains(each.namespace()))) {
      throw new DeniedException(ResultCode.BAD_PRIVILEGE, "a privilege names no known namespace");
    }
    return privileges;
  }

  /** Revoking one set out of a whole namespace would take nothing away, and must not seem to. */
  private List<Privilege> heldBy(Role holder) {
    List<Privilege> privileges = request.privileges();
    if (!holder.privileges().containsAll(privileges)) {
      throw new DeniedException(ResultCode.BAD_PRIVILEGE, "the role has no such privilege");
    }
    return privileges;
  }

  /** A quota that is left out stays as it is. */
  private Role withQuotas(Role old) {
    return old.withQuotas(
        quota(Part.READ_QUOTA, old.readQuota()), quota(Part.WRITE_QUOTA, old.writeQuota()));
  }

  private long quota(Part part, long old) {
    if (request.number(part) > Integer.MAX_VALUE) {
      throw new DeniedException(ResultCode.BAD_QUOTA, "a quota is negative");
    }
    return request.has(part) ? request.number(part) : old;
  }

  private CompletableFuture<List<AdminMessage>> changeRolesOfUser(
      BinaryOperator<List<String>> change) {
    return edit(edit ->
        edit.changeUser(
            user, old -> old.withRoles(change.apply(old.roles(), edit.known(request.roles())))));
  }

  private CompletableFuture<List<AdminMessage>> changeUser(UnaryOperator<User> change) {
    return edit(edit -> edit.changeUser(user, change));
  }

  private CompletableFuture<List<AdminMessage>> changeRole(UnaryOperator<Role> change) {
    return edit(edit -> edit.changeRole(role, change));
  }

  private CompletableFuture<List<AdminMessage>> edit(Consumer<Edit> steps) {
    return guard
        .membership()
        .amend(catalog -> {
          Edit edit = new Edit(catalog);
          steps.accept(edit);
          return edit.finish(!guard.isConfigured());
        })
        .thenApply(_ -> {
          AdminCommand command = request.command().orElseThrow();
          LOG.info(
              "user {} at {}: {} {}",
              session.name(),
              session.from().getHostAddress(),
              command.name().toLowerCase(Locale.ROOT).replace('_', ' '),
              command.compareTo(AdminCommand.CREATE_ROLE) < 0 ? user : role);
          return List.of(AdminMessage.reply(ResultCode.OK));
        });
  }

  private CompletableFuture<List<AdminMessage>> list(
      Part name,
      Function<Directory, List<String>> all,
      BiFunction<Directory, String, AdminMessage> describe) {
    Directory directory = guard.directory();
    String wanted = request.text(name);
    return CompletableFuture.supplyAsync(
        () ->
            Stream.concat(
                    (wanted.isEmpty() ? all.apply(directory) : List.of(wanted))
                        .stream().map(each -> describe.apply(directory, each)),
                    Stream.of(AdminMessage.reply(ResultCode.END_OF_LIST)))
                .toList(),
        elsewhere);
  }

  private static AdminMessage describeUser(Directory directory, String name) {
    return AdminMessage.reply(ResultCode.OK)
        .with(Part.USER, name)
        .withRoles(Edit.userIn(directory, name).roles());
  }

  private static AdminMessage describeRole(Directory directory, String name) {
    Role found = Edit.roleIn(directory, name);
    return AdminMessage.reply(ResultCode.OK)
        .with(Part.ROLE, name)
        .withPrivileges(found.privileges())
        .withAddresses(found.addresses())
        .with(Part.READ_QUOTA, found.readQuota())
        .with(Part.WRITE_QUOTA, found.writeQuota());
  }
}
