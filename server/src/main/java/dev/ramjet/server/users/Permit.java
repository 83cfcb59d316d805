package dev.ramjet.server.users;

import dev.ramjet.protocol.Refusal;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What a scan, a job or a backup runs under. It stays with the user who began it, whatever that
 * connection does next, and outlives the connection. One thread at a time uses it.
 */
public final class Permit {
  private final Session session;
  private final Predicate<Rights> need;

  Permit(Session own, Predicate<Rights> need) {
    session = own;
    this.need = need;
  }

  /** Why the work may not go on, or null. */
  public @Nullable Refusal check() {
    return session.check(need);
  }
}
