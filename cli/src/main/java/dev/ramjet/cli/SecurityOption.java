package dev.ramjet.cli;

import dev.ramjet.cli.support.ExitStatus;
import dev.ramjet.cli.support.Failure;
import dev.ramjet.client.SecurityOptions;
import dev.ramjet.client.SecuritySettings;
import java.io.Console;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * How a command signs in, and whom it trusts. No option takes a password, as others could see it.
 */
final class SecurityOption {
  @Option(
      names = "--user",
      paramLabel = "NAME",
      defaultValue = "${env:RAMJET_USER}",
      description =
          "Sign in, with the password in RAMJET_PASSWORD or as typed. Default: RAMJET_USER.")
  private @Nullable String user;

  @Option(
      names = "--password-file",
      paramLabel = "FILE",
      defaultValue = "${env:RAMJET_PASSWORD_FILE}",
      description = "Read the password from here. Default: RAMJET_PASSWORD_FILE.")
  private @Nullable Path passwordFile;

  @Option(
      names = "--tls-ca",
      paramLabel = "FILE",
      defaultValue = "${env:RAMJET_TLS_CA}",
      description = "Use TLS, and trust this PEM file. Default: RAMJET_TLS_CA.")
  private @Nullable Path authorities;

  @Option(
      names = "--tls-name",
      paramLabel = "NAME",
      defaultValue = "${env:RAMJET_TLS_NAME}",
      description =
          "Use TLS, and expect this name in place of the host's. Default: RAMJET_TLS_NAME.")
  private @Nullable String tlsName;

  SecuritySettings settings() {
    return new SecuritySettings(user, passwordFile, authorities, tlsName);
  }

  /** Reads the files, and asks for a password that is given nowhere. */
  static SecurityOptions resolve(SecuritySettings settings, String variable, String fileOption) {
    try {
      return settings.resolve(() ->
          Objects.requireNonNullElseGet(
              System.getenv(variable),
              () ->
                  ask(
                      "Password of " + settings.user(),
                      "set " + variable + ", or give " + fileOption)));
    } catch (IOException | IllegalArgumentException e) {
      throw new Failure(ExitStatus.BAD_INPUT, String.valueOf(e.getMessage()), e);
    }
  }

  /** Reads a line from the terminal without showing it. */
  @SuppressWarnings("SystemConsoleNull") // Java 25 has no console without a terminal.
  static String ask(String prompt, String otherWay) {
    Console console = System.console();
    char[] typed = console == null ? null : console.readPassword("%s: ", prompt);
    if (typed == null) {
      throw new Failure(ExitStatus.BAD_INPUT, "no terminal to ask for a password on; " + otherWay);
    }
    return new String(typed);
  }
}
