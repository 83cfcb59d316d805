package dev.ramjet.server.config;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.tomlj.Toml;
import org.tomlj.TomlArray;

/** Makes a {@link NodeConfig} from a file, or from nothing. It creates and changes no file. */
public final class ConfigLoader {
  private static final int MAX_ID_LENGTH = 19; // Aerospike's C client keeps no more.
  private static final int MAX_CLUSTER_NAME_LENGTH = 63;
  private static final int MAX_RACK = 1_000_000;
  private static final int MAX_THREADS = 128;

  private ConfigLoader() {}

  /** The settings of a node that has no config file, with its data under a working folder. */
  public static NodeConfig defaults(Path workingDir, Machine machine) {
    Section nothing = Section.top(Toml.parse(""), new Problems(""));
    return read(nothing, workingDir.toAbsolutePath().normalize(), machine);
  }

  /** Reads a config file, and reports all of its problems at once. */
  public static NodeConfig load(Path file, Machine machine) throws ConfigException {
    var problems = new Problems(file.toString());
    Section top = Section.top(TomlFile.parse(file, problems), problems);
    Path folder = requireNonNull(file.toAbsolutePath().normalize().getParent());
    NodeConfig config = read(top, folder, machine);
    problems.throwIfAny();
    return config;
  }

  private static NodeConfig read(Section top, Path folder, Machine machine) {
    Section node = top.table("node", TableKind.NODE);
    Section cluster = top.table("cluster", TableKind.CLUSTER);
    List<HostPort> seeds = cluster.get("seeds", ConfigLoader::seeds).orElse(List.of());
    boolean clustered = !seeds.isEmpty();
    boolean witness = node.get("witness", Values::bool).orElse(false);
    if (witness && (!clustered || top.has("namespace"))) {
      node.reject(
          "witness",
          "a witness only votes, so it needs seeds under [cluster] and has no namespace");
    }
    boolean trustedNetwork = node.get("trusted-network", Values::bool).orElse(false);
    boolean isGuarded = top.has("tls") && top.has("users");
    Addresses addresses = Addresses.read(node, trustedNetwork || isGuarded, clustered);
    Path dataDir = node.get("data-dir", Values.pathFrom(folder)).orElse(folder.resolve("data"));
    return new NodeConfig(
        node.get("id", Values.name(MAX_ID_LENGTH)).orElse(null),
        addresses.listen(),
        addresses.fabric(),
        addresses.control(),
        addresses.http(),
        addresses.jmx(),
        addresses.advertise(),
        trustedNetwork,
        dataDir,
        node.get("rack", Values.integer(0, MAX_RACK)).orElse(0),
        node.get("threads", Values.integer(1, MAX_THREADS))
            .orElse(Math.min(machine.cores(), MAX_THREADS)),
        cluster.get("name", Values.name(MAX_CLUSTER_NAME_LENGTH)).orElse("ramjet"),
        seeds,
        top.has("tls") ? TlsConfig.read(top.table("tls", TableKind.TLS), dataDir, clustered) : null,
        top.has("users")
            ? UsersConfig.read(
                top.table("users", TableKind.USERS), dataDir, clustered && !top.has("tls"))
            : null,
        witness
            ? List.of()
            : NamespaceReader.readAll(top, dataDir, machine.memoryBytes(), clustered));
  }

  private static List<HostPort> seeds(Object value) {
    if (!(value instanceof TomlArray list)) {
      throw new BadValueException("expected a list of addresses, or [] for a single node");
    }
    List<HostPort> seeds = list.toList().stream().map(Addresses::dialable).toList();
    if (Set.copyOf(seeds).size() < seeds.size()) {
      throw new BadValueException("an address is listed twice");
    }
    return seeds;
  }
}
