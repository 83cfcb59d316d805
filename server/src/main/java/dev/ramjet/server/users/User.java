package dev.ramjet.server.users;

import java.security.SecureRandom;
import java.util.Base64;
import java.util.List;

/**
 * A user, as the catalog holds it.
 *
 * @param passwordHash a freshly salted bcrypt of the credential that clients send
 * @param sessionKey signs its tokens, so that a new key ends all its sessions
 */
record User(String passwordHash, String sessionKey, List<String> roles) {
  private static final int KEY_BYTES = 32;

  /** One that has no sessions. */
  static User fresh(String passwordHash, List<String> roles) {
    byte[] key = new byte[KEY_BYTES];
    new SecureRandom().nextBytes(key);
    return new User(passwordHash, Base64.getEncoder().encodeToString(key), roles);
  }

  User withRoles(List<String> others) {
    return new User(passwordHash, sessionKey, others);
  }

  @Override
  public String toString() {
    return "a user with " + roles;
  }
}
