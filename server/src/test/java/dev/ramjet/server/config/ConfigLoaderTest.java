package dev.ramjet.server.config;

import static dev.ramjet.server.config.Sizes.MIB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.ramjet.storage.compression.Compression;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigLoaderTest {
  /** Leaves a round 8,000 MiB once a fifth is set aside. */
  private static final Machine MACHINE = new Machine(10_000 * MIB, 4);

  private static final String EVERY_KEY =
      """
      [node]
      id = "a"
      listen = "0.0.0.0:4000"
      fabric = "127.0.0.1:5001"
      control = "[::1]:5002"
      http = "127.0.0.1:4001"
      jmx = "127.0.0.1:4002"
      advertise = "db1.example:14000"
      data-dir = 'state "one"'
      rack = 7
      trusted-network = true
      threads = 3

      [cluster]
      name = "demo"
      seeds = []

      [tls]
      certificate = "node.pem"
      key = "/etc/node.key"
      ca = "ca.pem"
      name = "db.example"

      [users]
      admin-password-file = "admin.password"
      reset-admin = true

      [namespace.users]
      replication-factor = 1
      consistency = "Available"
      index = "RAM"
      index-memory = "1GiB"
      index-dir = "../fast"
      cache = 0
      default-ttl = "30d"
      compression = "Zstd"
      when-full = "evict"
      devices = [{ path = "1.dat", size = "4GiB" }, { path = "/mnt/2.dat", size = 16777217 }]
      """;

  @TempDir Path folder;

  @Test
  void withNoFileANodeServesNamespaceTestOnLoopback() {
    Path data = folder.resolve("data");
    var test =
        new NamespaceConfig(
            "test",
            1,
            1,
            Consistency.STRONG,
            IndexPlace.RAM,
            OptionalLong.of(4800 * MIB),
            2000 * MIB,
            false,
            0,
            Compression.NONE,
            data.resolve("index/test"),
            List.of(new DeviceConfig(data.resolve("test.dat"), OptionalLong.empty())));

    assertThat(ConfigLoader.defaults(folder, MACHINE))
        .isEqualTo(
            new NodeConfig(
                null,
                address("127.0.0.1", 3000),
                address("127.0.0.1", 3001),
                address("127.0.0.1", 3002),
                address("127.0.0.1", 3003),
                null,
                null,
                false,
                data,
                0,
                4,
                "ramjet",
                List.of(),
                null,
                null,
                List.of(test)));
  }

  @Test
  void anEmptyFileMeansTheDefaults() throws Exception {
    assertThat(load("")).isEqualTo(ConfigLoader.defaults(folder, MACHINE));
  }

  @Test
  void everyKeyIsRead() throws Exception {
    Path data = folder.resolve("state \"one\"");
    var users =
        new NamespaceConfig(
            "users",
            1,
            1,
            Consistency.AVAILABLE,
            IndexPlace.RAM,
            OptionalLong.of(1024 * MIB),
            0,
            true,
            30 * 86_400,
            Compression.ZSTD,
            folder.resolve("fast/users"),
            List.of(
                new DeviceConfig(data.resolve("1.dat"), OptionalLong.of(4096 * MIB)),
                new DeviceConfig(Path.of("/mnt/2.dat"), OptionalLong.of(16 * MIB + 1))));

    assertThat(load(EVERY_KEY))
        .isEqualTo(
            new NodeConfig(
                "a",
                address("0.0.0.0", 4000),
                address("127.0.0.1", 5001),
                address("::1", 5002),
                address("127.0.0.1", 4001),
                address("127.0.0.1", 4002),
                new HostPort("db1.example", 14_000),
                true,
                data,
                7,
                3,
                "demo",
                List.of(),
                new TlsConfig(
                    data.resolve("node.pem"),
                    Path.of("/etc/node.key"),
                    new TlsConfig.Nodes(data.resolve("ca.pem"), "db.example")),
                new UsersConfig(data.resolve("admin.password"), true),
                List.of(users)));
  }

  @Test
  void onlyTlsAndUsersTogetherStandInForATrustedNetwork() throws Exception {
    String node = "node.listen = '0.0.0.0:3000'\n";
    String tls = "tls = { certificate = 'c', key = 'k' }\n";
    String users = "users.admin-password-file = 'p'\n";
    String cluster = "cluster.seeds = ['127.0.0.1:3002']\n";

    assertThat(load(node + tls + users).trustedNetwork()).isFalse();
    assertThatThrownBy(() -> load(node + tls)).hasMessageContaining("both [tls] and [users]");
    assertThatThrownBy(() -> load(node + users)).hasMessageContaining("both [tls] and [users]");
    assertThatThrownBy(() -> load(cluster + users)).hasMessageContaining("pass for a node");
    assertThatThrownBy(() -> load(cluster + tls)).hasMessageContainingAll("tls.ca", "tls.name");
    assertThatThrownBy(() -> load("[users]")).hasMessageContaining("admin-password-file");
  }

  @Test
  void loadingCreatesNothing() throws Exception {
    load(EVERY_KEY);

    assertThat(folder.toFile().list()).containsExactly("node.toml");
  }

  @Test
  void aFileSavedOnWindowsMeansTheSame() throws Exception {
    assertThat(load("\uFEFF" + EVERY_KEY.replace("\n", "\r\n"))).isEqualTo(load(EVERY_KEY));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", EVERY_KEY, "node.listen = '[::1]:0'\n[namespace.b]\n[namespace.a]"})
  void printedSettingsLoadBackUnchanged(String toml) throws Exception {
    NodeConfig config = load(toml);
    Path elsewhere = Files.createDirectory(folder.resolve("elsewhere")).resolve("printed.toml");
    Files.writeString(elsewhere, ConfigPrinter.toToml(config));

    assertThat(ConfigLoader.load(elsewhere, new Machine(64_000 * MIB, 9))).isEqualTo(config);
  }

  @ParameterizedTest
  @CsvSource({"4000, 4001, 4002, 4003", "0, 0, 0, 0"})
  void otherAddressesFollowListen(int listen, int fabric, int control, int http) throws Exception {
    NodeConfig config = load("node.listen = '[::1]:" + listen + "'");

    assertThat(List.of(config.fabric(), config.control(), config.http()))
        .containsExactly(address("::1", fabric), address("::1", control), address("::1", http));
  }

  @Test
  void aWildcardAddressNeedsNoAdvertise() throws Exception {
    assertThat(load("[node]\nlisten = '0.0.0.0:3000'\ntrusted-network = true").advertise())
        .isNull();
  }

  @Test
  void defaultThreadsStopAtTheLimit() {
    assertThat(ConfigLoader.defaults(folder, new Machine(1024 * MIB, 384)).threads())
        .isEqualTo(128);
  }

  @Test
  void namespacesShareTheMemoryThatNoLimitClaims() throws Exception {
    NodeConfig config =
        load(
            """
            [namespace.c]
            index-memory = "2000MiB"
            [namespace.b]
            cache = "0"
            [namespace.a]
            """);

    assertThat(config.namespaces())
        .extracting(
            NamespaceConfig::name,
            each -> each.indexMemoryBytes().orElseThrow(),
            NamespaceConfig::cacheBytes)
        .containsExactly(
            tuple("c", 2000 * MIB, 750 * MIB),
            tuple("b", 1800 * MIB, 0L),
            tuple("a", 1800 * MIB, 750 * MIB));
  }

  @Test
  void aFlashIndexLeavesItsShareOfMemoryToTheOthers() throws Exception {
    NodeConfig config = load("[namespace.a]\nindex = 'Flash'\n[namespace.b]");

    assertThat(config.namespaces())
        .extracting(NamespaceConfig::index, NamespaceConfig::indexMemoryBytes)
        .containsExactly(
            tuple(IndexPlace.FLASH, OptionalLong.empty()),
            tuple(IndexPlace.RAM, OptionalLong.of(4800 * MIB)));
  }

  @ParameterizedTest
  @CsvSource({"512, 153, 64", "256, 8, 1", "128, 8, 1"})
  void aSmallContainerKeepsRoomForTheHeap(long memoryMib, long indexMib, long cacheMib) {
    NamespaceConfig test =
        ConfigLoader.defaults(folder, new Machine(memoryMib * MIB, 1)).namespaces().get(0);

    assertThat(test.indexMemoryBytes()).hasValue(indexMib * MIB);
    assertThat(test.cacheBytes()).isEqualTo(cacheMib * MIB);
  }

  @Test
  void severalDeviceNodesNeedNoSizes() throws Exception {
    // These are on every machine, and loading only asks whether a path is a special file.
    NodeConfig config =
        load("namespace.a.devices = [{ path = '/dev/null' }, { path = '/dev/zero' }]");

    assertThat(config.namespaces().get(0).devices())
        .extracting(DeviceConfig::sizeBytes)
        .containsExactly(OptionalLong.empty(), OptionalLong.empty());
  }

  private NodeConfig load(String toml) throws IOException, ConfigException {
    return ConfigLoader.load(Files.writeString(folder.resolve("node.toml"), toml), MACHINE);
  }

  private static InetSocketAddress address(String ip, int port) {
    return new InetSocketAddress(InetAddress.ofLiteral(ip), port);
  }
}
