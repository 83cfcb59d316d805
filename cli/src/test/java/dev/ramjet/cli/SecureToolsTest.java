package dev.ramjet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ramjet.server.testing.Authority;
import dev.ramjet.server.testing.TestNode;
import dev.ramjet.ycsb.RamjetBinding;
import dev.ramjet.ycsb.StockBinding;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import site.ycsb.DB;
import site.ycsb.DBException;
import site.ycsb.Status;

/** The tools against a node that has TLS and users. */
class SecureToolsTest {
  @AutoClose static final TestNode node = new TestNode();
  @TempDir static Path files;

  @BeforeAll
  static void start() {
    Authority authority = new Authority();
    node.start(
        authority.install(authority.forNode(), files)
            + node.withUsers()
            + "[namespace.test]\n[namespace.copy]");
  }

  private static ToolRun as(String user, Path password, String line, Object... more) {
    Stream<String> signIn =
        Stream.of(
            "--user=" + user,
            "--password-file=" + password,
            "--tls-ca=" + files.resolve("ca.pem"),
            "--tls-name=" + Authority.NAME);
    return ToolRun.on(node, line, Stream.concat(Stream.of(more), signIn).toArray());
  }

  private static ToolRun admin(String line, Object... more) {
    return as("admin", node.passwordFile(), line, more);
  }

  @Test
  void usersAndRolesAreManaged() throws IOException {
    Path first = Files.writeString(files.resolve("first"), "first\r\n");
    Path second = Files.writeString(files.resolve("second"), "second");
    admin("role add orders read:test --writes 50").succeeded();
    admin("role grant orders write:test:orders truncate").succeeded();
    admin("role revoke orders truncate").succeeded();
    admin("role limit orders --reads 900 --addresses 127.0.0.0/8").succeeded();
    admin("user add shop orders --new-password-file", first).succeeded();
    admin("user grant shop batch").succeeded();

    assertThat(admin("role list orders").succeeded())
        .containsPattern("orders +read:test write:test:orders +127.0.0.0/8 +900 +50");
    assertThat(admin("user list --json").succeeded())
        .contains("{\"user\":\"shop\",\"roles\":[\"orders\",\"batch\"]}");
    as("shop", first, "user password shop --new-password-file", second).succeeded();
    as("shop", second, "put test orders 1 n=1").succeeded();
    assertThat(as("shop", second, "put test prices 1 n=1").expect(1)).contains("no role");
    assertThat(as("shop", second, "user list").expect(1)).contains("user-admin");
    assertThat(as("shop", first, "status").expect(3)).contains("password is wrong");
    assertThat(admin("role grant orders read:test:").expect(2)).contains("KIND:NAMESPACE");
    assertThat(admin("user remove admin").expect(1)).contains("nobody could manage users");
    admin("user remove shop").succeeded();
    admin("role remove orders").succeeded();
  }

  @Test
  void theOtherToolsSignIn() {
    Path backup = files.resolve("backup");
    admin("put test s ada name=Ada").succeeded();
    admin("backup", backup).succeeded();
    admin("truncate test s --yes").succeeded();
    admin("restore", backup).succeeded();
    admin(
            "import --from-namespace test --namespace copy --set s --from-user admin",
            "--from=" + ToolRun.addressOf(node),
            "--from-password-file=" + node.passwordFile(),
            "--from-tls-ca=" + files.resolve("ca.pem"),
            "--from-tls-name=" + Authority.NAME)
        .succeeded();

    assertThat(List.of("get copy s ada", "scan test s", "export test s"))
        .allSatisfy(line -> assertThat(admin(line).succeeded()).contains("Ada"));
    assertThat(admin("status").succeeded()).contains("healthy");
    assertThat(admin("info").succeeded()).contains("copy");
    assertThat(admin("node drain x").expect(1)).contains("in no cluster");
    admin(
            "bench load --client ramjet,stock-blocking --keys 10 --concurrency 1 --warmup 0s --duration 0.1s")
        .succeeded();
    assertThat(ToolRun.on(node, "backup", backup).expect(3)).contains("TLS");
  }

  @Test
  void ycsbPrefersATypedOptionToAProperty() throws IOException {
    Path wrong = Files.writeString(files.resolve("wrong"), "wrong");
    assertThat(as("nobody", wrong, "ycsb load a -p ramjet.user=other").expect(3))
        .contains("cannot sign in as nobody");
  }

  @Test
  void bothYcsbBindingsSignIn() throws DBException {
    Properties properties = new Properties();
    properties.putAll(
        Map.of(
            "ramjet.hosts",
            ToolRun.addressOf(node),
            "ramjet.timeout",
            "60000",
            "ramjet.user",
            "admin",
            "ramjet.passwordfile",
            node.passwordFile().toString(),
            "ramjet.tls.ca",
            files.resolve("ca.pem").toString(),
            "ramjet.tls.name",
            Authority.NAME));
    for (DB binding : List.of(new RamjetBinding(), new StockBinding())) {
      binding.setProperties(properties);
      binding.init();
      assertThat(binding.read("t", "absent", null, new HashMap<>())).isEqualTo(Status.NOT_FOUND);
      binding.cleanup();
    }
  }
}
