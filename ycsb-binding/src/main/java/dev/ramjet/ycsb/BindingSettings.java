package dev.ramjet.ycsb;

import dev.ramjet.client.SecurityOptions;
import dev.ramjet.client.SecuritySettings;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import site.ycsb.workloads.CoreWorkload;

/**
 * The YCSB properties that start with {@code ramjet.}
 *
 * @param checksGeneration whether an update reads first, and writes only if nobody came between
 * @param scannedTable the workload's table, if the workload has scans
 */
public record BindingSettings(
    List<String> hosts,
    SecuritySettings security,
    String namespace,
    Duration timeout,
    boolean checksGeneration,
    Optional<String> scannedTable) {
  public static final String HOSTS = "ramjet.hosts";

  public static final String USER = "ramjet.user";
  public static final String PASSWORD_FILE = "ramjet.passwordfile";
  public static final String TLS_CA = "ramjet.tls.ca";
  public static final String TLS_NAME = "ramjet.tls.name";
  private static final String NAMESPACE = "ramjet.namespace";
  private static final String TIMEOUT = "ramjet.timeout";
  private static final String CHECK_GENERATION = "ramjet.checkgeneration";
  private static final List<String> NAMES =
      List.of(HOSTS, USER, PASSWORD_FILE, TLS_CA, TLS_NAME, NAMESPACE, TIMEOUT, CHECK_GENERATION);

  /** Throws for a name or a value that it does not know, which would measure the wrong thing. */
  public static BindingSettings of(Properties properties) {
    for (String name : properties.stringPropertyNames()) {
      if (name.startsWith("ramjet.") && !NAMES.contains(name)) {
        throw new IllegalArgumentException(name + " is not one of " + String.join(", ", NAMES));
      }
    }
    String millis = properties.getProperty(TIMEOUT, "10000").strip();
    if (!millis.matches("[1-9]\\d{0,7}")) {
      throw new IllegalArgumentException(
          TIMEOUT + " must be from 1 to 99999999 milliseconds, not " + millis);
    }
    String checks = properties.getProperty(CHECK_GENERATION, "false").strip();
    if (!checks.matches("(?i)true|false")) {
      throw new IllegalArgumentException(
          CHECK_GENERATION + " must be true or false, not " + checks);
    }
    return new BindingSettings(
        List.of(properties.getProperty(HOSTS, "127.0.0.1:3000").strip().split("\\s*,\\s*", -1)),
        new SecuritySettings(
            text(properties, USER).orElse(null),
            text(properties, PASSWORD_FILE).map(Path::of).orElse(null),
            text(properties, TLS_CA).map(Path::of).orElse(null),
            text(properties, TLS_NAME).orElse(null)),
        properties.getProperty(NAMESPACE, "test").strip(),
        Duration.ofMillis(Long.parseLong(millis)),
        Boolean.parseBoolean(checks),
        scannedTableIn(properties));
  }

  private static Optional<String> scannedTableIn(Properties properties) {
    String share = properties.getProperty(CoreWorkload.SCAN_PROPORTION_PROPERTY, "0");
    return Optional.of(
            properties.getProperty(
                CoreWorkload.TABLENAME_PROPERTY, CoreWorkload.TABLENAME_PROPERTY_DEFAULT))
        .filter(table -> Double.parseDouble(share) > 0);
  }

  private static Optional<String> text(Properties properties, String name) {
    return Optional.ofNullable(properties.getProperty(name)).map(String::strip);
  }

  /** No property holds the password, since YCSB prints those of its command line. */
  SecurityOptions securityOptions() {
    try {
      return security.resolve(() ->
          Optional.ofNullable(System.getenv("RAMJET_PASSWORD"))
              .orElseThrow(() ->
                  new IllegalArgumentException(
                      "set RAMJET_PASSWORD, or name a file with " + PASSWORD_FILE)));
    } catch (IOException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }
}
