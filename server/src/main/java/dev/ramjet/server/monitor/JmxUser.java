package dev.ramjet.server.monitor;

import dev.ramjet.protocol.Privilege;
import dev.ramjet.protocol.Refusal;
import dev.ramjet.server.users.DeniedException;
import dev.ramjet.server.users.Guard;
import dev.ramjet.server.users.Session;
import java.net.InetAddress;
import java.rmi.server.RemoteServer;
import java.rmi.server.ServerNotActiveException;
import java.security.Principal;
import java.util.Set;
import java.util.concurrent.CompletionException;
import javax.security.auth.Subject;
import org.jspecify.annotations.Nullable;

/** Who is at the other end of a JMX connection. Its rights are checked anew for every call. */
record JmxUser(Session session) implements Principal {
  /** Runs on RMI's thread for the connection, which may block. */
  static Subject signIn(Guard guard, @Nullable Object credentials) {
    try {
      InetAddress from = InetAddress.ofLiteral(RemoteServer.getClientHost());
      JmxUser user = new JmxUser(new Session(guard, from, false));
      if (guard.isOn() && credentials instanceof String[] given && given.length == 2) {
        guard.signIn(user.session(), String.valueOf(given[0]), String.valueOf(given[1])).join();
      }
      user.check();
      return new Subject(true, Set.of(user), Set.of(), Set.of());
    } catch (CompletionException | ServerNotActiveException e) {
      // A cause would be of a class that the client lacks.
      throw new SecurityException(DeniedException.refusalOf(e).reason());
    }
  }

  /** The connector's own calls have no subject. */
  static void checkCaller() {
    Subject caller = Subject.current();
    if (caller != null) {
      caller.getPrincipals(JmxUser.class).forEach(JmxUser::check);
    }
  }

  private synchronized void check() {
    Refusal refusal = session.check(rights -> rights.has(Privilege.Kind.SYS_ADMIN));
    if (refusal != null) {
      throw new SecurityException(refusal.reason());
    }
  }

  @Override
  public String getName() {
    return "client";
  }
}
