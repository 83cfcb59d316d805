package dev.ramjet.server.config;

import java.nio.file.Path;

/**
 * The table {@code [users]}, which makes clients sign in.
 *
 * @param adminPasswordFile read only if there is no user yet, or to reset the first one
 */
public record UsersConfig(Path adminPasswordFile, boolean resetsAdmin) {
  static UsersConfig read(Section users, Path dataDir, boolean lacksNodeTls) {
    users.require("admin-password-file", "name a file with the password of the first user, admin");
    if (lacksNodeTls) {
      users.rejectTable("anyone could pass for a node and skip signing in; add a table [tls]");
    }
    return new UsersConfig(
        users.get("admin-password-file", Values.pathFrom(dataDir)).orElse(dataDir),
        users.get("reset-admin", Values::bool).orElse(false));
  }
}
