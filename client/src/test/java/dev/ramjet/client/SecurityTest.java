package dev.ramjet.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.aerospike.client.policy.AdminPolicy;
import dev.ramjet.protocol.AdminMessage;
import dev.ramjet.server.testing.Authority;
import dev.ramjet.server.testing.Await;
import dev.ramjet.server.testing.NodeFixture;
import dev.ramjet.server.testing.Scrape;
import dev.ramjet.server.testing.TestNode;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Both clients against a node that has TLS and users. */
class SecurityTest {
  private static final Key KEY = Key.of("test", "s", 1);
  private static final String LONG_PASSWORD = "pässword ".repeat(10);

  @AutoClose static final TestNode node = new TestNode();
  private static SecurityOptions trusting;

  @BeforeAll
  static void start(@TempDir Path files) throws IOException {
    Authority authority = new Authority();
    node.trust(authority);
    node.start(
        authority.install(
                authority.issue(
                    Authority.NAME + " localhost", Authority.Use.SERVER, "EC", Duration.ofDays(9)),
                files)
            + node.withUsers());
    trusting = SecurityOptions.none().withTls(files.resolve("ca.pem")).withTlsName(Authority.NAME);
    AdminPolicy patient = new AdminPolicy();
    patient.timeout = (int) Await.DEADLINE.toMillis();
    node.client().createUser(patient, "reader", LONG_PASSWORD, List.of("read"));
  }

  private static ClientOptions with(SecurityOptions security) {
    return ClientOptions.seeds(Clients.seed(node.clientAddress()))
        .withConnectTimeout(Await.DEADLINE)
        .withTimeout(Await.DEADLINE)
        .withSecurity(security);
  }

  @Test
  void oneLoginServesEveryConnectionUntilItsSessionIsOver() throws IOException {
    ClientOptions options = with(trusting.withUser("admin", node.passwordFile()));
    try (RamjetClient client = RamjetClient.connect(options)) {
      client.put(KEY, Bins.of("v", new byte[500_000]));
      double before = logins();
      assertThat(client.scan(ScanCursor.start("test", "s"), ScanOptions.defaults())).hasSize(1);
      assertThat(
              PlainClient.of(options).scan(ScanCursor.start("test", "s"), ScanOptions.defaults()))
          .hasSize(1);
      assertThat(logins()).as("with the scrape's own").isEqualTo(before + 1);

      node.clock().advance(Duration.ofDays(2));
      assertThat(client.scan(ScanCursor.start("test", "s"), ScanOptions.defaults())).hasSize(1);
      assertThat(logins()).isEqualTo(before + 3);
    }
  }

  private static double logins() {
    return Scrape.of(node).sum("password_checks_total");
  }

  @Test
  void aRefusalHasItsCodeAndALongPasswordMeansWhatItDoesToTheStockClient() {
    try (RamjetClient client =
        RamjetClient.connect(with(trusting.withUser("reader", LONG_PASSWORD)))) {
      assertThatThrownBy(() -> client.put(KEY, Bins.of("v", 1)))
          .isExactlyInstanceOf(RamjetException.class)
          .hasFieldOrPropertyWithValue("code", ErrorCode.NOT_PERMITTED)
          .hasMessageContaining("no role of this user");
    }
  }

  @Test
  void withNoNameSetThatOfTheSeedServesForNodesThatAreKnownByAddress() throws IOException {
    SecurityOptions unnamed =
        SecurityOptions.none()
            .withTls(trusting.tls().orElseThrow())
            .withUser("admin", node.passwordFile());
    String address = Clients.seed(node.clientAddress());
    ClientOptions byName = ClientOptions.seeds("localhost:" + node.clientAddress().getPort());

    assertThat(PlainClient.of(byName.withSecurity(unnamed)).info(address, "status", Await.DEADLINE))
        .isEqualTo("ok");
    for (ClientOptions strict :
        List.of(with(unnamed), byName.withSecurity(unnamed.withTlsName("other.test")))) {
      assertThatThrownBy(() -> PlainClient.of(strict).info(address, "status", Await.DEADLINE))
          .hasMessageContaining("TLS failed");
    }
  }

  @Test
  void withoutTlsThePasswordIsSentOnlyToANodeThatHasAnsweredInTheClear() throws IOException {
    SecurityOptions clear = SecurityOptions.none().withUser("admin", NodeFixture.PASSWORD);
    assertThatThrownBy(() -> RamjetClient.connect(with(clear)))
        .hasMessageContaining("it may want TLS");
    assertThat(clear.security().opening().has(AdminMessage.Part.CREDENTIAL)).isFalse();

    try (TestNode plain = new TestNode()) {
      plain.start(plain.withUsers());
      ClientOptions options =
          ClientOptions.seeds(Clients.seed(plain.clientAddress()))
              .withConnectTimeout(Await.DEADLINE)
              .withTimeout(Await.DEADLINE);
      try (RamjetClient client = RamjetClient.connect(options.withSecurity(clear))) {
        assertThat(client.get(KEY)).isEmpty();
      }
    }
  }

  @Test
  void eachWayToBeTurnedAwayIsExplained() {
    Map.of(
            SecurityOptions.none(),
            "it may want TLS",
            trusting,
            "it wants a user and a password",
            trusting.withUser("admin", "wrong"),
            "the user or the password is wrong",
            trusting.withTlsName("other.test"),
            "other.test",
            trusting.withTls(new Authority().context()),
            "TLS failed",
            SecurityOptions.none().withTls(trusting.tls().orElseThrow()),
            NodeFixture.HOST + " found")
        .forEach((security, words) -> {
          assertThatThrownBy(() -> RamjetClient.connect(with(security)))
              .hasMessageContaining(words);
          assertThatThrownBy(() -> PlainClient.of(with(security)).nodes())
              .hasMessageContaining(words);
        });
  }
}
