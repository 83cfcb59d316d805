package dev.ramjet.server.config;

import static dev.ramjet.server.config.UserText.quote;
import static java.util.Objects.requireNonNull;

import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Writes settings as a config file that loads back to the same settings from any folder. */
public final class ConfigPrinter {
  private final StringBuilder toml = new StringBuilder();

  private ConfigPrinter() {}

  public static String toToml(NodeConfig config) {
    var printer = new ConfigPrinter();
    printer.node(config);
    Optional.ofNullable(config.tls()).ifPresent(printer::tls);
    Optional.ofNullable(config.users()).ifPresent(printer::users);
    config.namespaces().forEach(printer::namespace);
    return printer.toml.toString();
  }

  private void node(NodeConfig config) {
    line("[node]");
    optionalText("id", config.id(), "made at the first start and kept in data-dir");
    text("listen", HostPort.of(config.listen()));
    text("fabric", HostPort.of(config.fabric()));
    text("control", HostPort.of(config.control()));
    text("http", HostPort.of(config.http()));
    optionalText("jmx", config.jmx() == null ? null : HostPort.of(config.jmx()), "no remote JMX");
    optionalText("advertise", config.advertise(), "the address that each client connected to");
    text("data-dir", config.dataDir());
    line("rack = " + config.rack());
    line("trusted-network = " + config.trustedNetwork());
    line("threads = " + config.threads());
    line("witness = " + config.namespaces().isEmpty());
    line("\n[cluster]");
    text("name", config.clusterName());
    line("seeds = " + config.seeds().stream().map(UserText::quote).toList());
  }

  private void tls(TlsConfig tls) {
    line("\n[tls]");
    text("certificate", tls.certificate());
    text("key", tls.key());
    TlsConfig.Nodes nodes = tls.nodes();
    if (nodes != null) {
      text("ca", nodes.ca());
      text("name", nodes.name());
    }
  }

  private void users(UsersConfig users) {
    line("\n[users]");
    text("admin-password-file", users.adminPasswordFile());
    line("reset-admin = " + users.resetsAdmin());
  }

  private void namespace(NamespaceConfig namespace) {
    line("\n[namespace." + namespace.name() + "]");
    line("replication-factor = " + namespace.copies());
    line("min-copies = " + namespace.minCopies());
    text("consistency", namespace.consistency().name().toLowerCase(Locale.ROOT));
    text("index", namespace.index());
    OptionalLong indexBytes = namespace.indexMemoryBytes();
    optionalText(
        "index-memory",
        indexBytes.isPresent() ? Sizes.format(indexBytes.getAsLong()) : null,
        "under a byte for each key");
    text("index-dir", requireNonNull(namespace.indexDir().getParent()));
    text("cache", Sizes.format(namespace.cacheBytes()));
    text("default-ttl", Ttls.format(namespace.defaultTtlSeconds()));
    text("compression", namespace.compression().name().toLowerCase(Locale.ROOT));
    text("when-full", namespace.evicts() ? "evict" : "refuse");
    line("devices = [");
    namespace.devices().forEach(this::device);
    line("]");
  }

  private void device(DeviceConfig device) {
    toml.append("  { path = ").append(quote(device.path()));
    device
        .sizeBytes()
        .ifPresent(size -> toml.append(", size = ").append(quote(Sizes.format(size))));
    line(" },");
  }

  private void optionalText(String key, @Nullable Object value, String meaningWhenUnset) {
    if (value == null) {
      line("# " + key + ": " + meaningWhenUnset);
    } else {
      text(key, value);
    }
  }

  private void text(String key, Object value) {
    line(key + " = " + quote(value));
  }

  private void line(String text) {
    toml.append(text).append('\n');
  }
}
