package dev.ramjet.client;

import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * {@link SecurityOptions} as a command line or a file of properties gives them. Each is null if it
 * is not set. Either of the last two turns TLS on.
 */
public record SecuritySettings(
    @Nullable String user,
    @Nullable Path passwordFile,
    @Nullable Path tlsAuthorities,
    @Nullable String tlsName) {
  /**
   * Reads the files.
   *
   * @param password is asked only for a user that has no file
   */
  public SecurityOptions resolve(Supplier<String> password) throws IOException {
    SecurityOptions options = SecurityOptions.none();
    if (tlsAuthorities != null) {
      options = options.withTls(tlsAuthorities);
    }
    if (tlsName != null) {
      options = options.withTlsName(tlsName);
    }
    if (user == null) {
      return options;
    }
    return passwordFile == null
        ? options.withUser(user, password.get())
        : options.withUser(user, passwordFile);
  }
}
