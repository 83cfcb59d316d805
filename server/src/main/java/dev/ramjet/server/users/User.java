package dev.ramjet.server.users;

import java.net.InetAddress;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A user, as the catalog holds it.
 *
 * @param passwordHash a freshly salted bcrypt of the credential that clients send
 * @param sessionKey signs its tokens, so that a new key ends all its sessions
 * @param kept the session in which it last changed its own password, if it has
 */
record User(String passwordHash, String sessionKey, @Nullable Kept kept, List<String> roles) {
  private static final int KEY_BYTES = 32;

  /** An earlier key, which still counts at one address. */
  record Kept(String sessionKey, String address) {}

  /** One that has no sessions. */
  static User fresh(String passwordHash, List<String> roles) {
    byte[] key = new byte[KEY_BYTES];
    new SecureRandom().nextBytes(key);
    return new User(passwordHash, Base64.getEncoder().encodeToString(key), null, roles);
  }

  User withRoles(List<String> others) {
    return new User(passwordHash, sessionKey, kept, others);
  }

  User keeping(Session session) {
    return new User(
        passwordHash, sessionKey, new Kept(session.key(), session.from().getHostAddress()), roles);
  }

  /** The keys of the sessions that an address may have. */
  List<String> keysAt(InetAddress address) {
    return kept != null && kept.address().equals(address.getHostAddress())
        ? List.of(sessionKey, kept.sessionKey())
        : List.of(sessionKey);
  }

  @Override
  public String toString() {
    return "a user with " + roles;
  }
}
