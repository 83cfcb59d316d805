package dev.ramjet.server;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.aerospike.client.AerospikeClient;
import com.aerospike.client.AerospikeException;
import com.aerospike.client.Bin;
import com.aerospike.client.Key;
import dev.ramjet.server.testing.Authority;
import dev.ramjet.server.testing.Authority.Issued;
import dev.ramjet.server.testing.Authority.Use;
import dev.ramjet.server.testing.Await;
import dev.ramjet.server.testing.Frames;
import dev.ramjet.server.testing.IoPath;
import dev.ramjet.server.testing.NodeFixture;
import dev.ramjet.server.testing.RawClient;
import dev.ramjet.server.testing.Scrape;
import dev.ramjet.server.testing.TestNode;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.Certificate;
import java.time.Duration;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** TLS on a single node's ports, and what it makes of its files. */
class TlsTest {
  private static final Key KEY = new Key("test", "s", 1);

  private final Authority authority = new Authority();
  @AutoClose final TestNode node = new TestNode();
  @TempDir Path files;

  private void configure(Issued certificate) {

    node.trust(authority);
    node.configure(authority.install(certificate, files));
  }

  @ParameterizedTest
  @EnumSource(IoPath.class)
  void stockClientsAndHttpUseTlsAndNothingElse(IoPath path) throws IOException {
    configure(authority.forNode());
    node.on(path).start();
    byte[] large = new byte[900_000];
    new Random(1).nextBytes(large);

    node.client().put(null, KEY, new Bin("v", large));

    assertThat(node.client().get(null, KEY).getValue("v")).isEqualTo(large);
    assertThat(node.httpGet("/ready").text()).isEqualTo("ready");
    assertThatThrownBy(() -> new AerospikeClient(NodeFixture.HOST, node.clientAddress().getPort()))
        .isInstanceOf(AerospikeException.class);
    node.trust(null);
    assertThat(node.httpGet("/ready").status()).isZero();
    assertThat(node.log()).anyMatch(line -> line.contains("it does not speak TLS"));
  }

  @Test
  void aDamagedRecordGetsAnAlertAndHarmsNobodyElse() throws IOException {
    configure(authority.forNode());
    node.start();
    try (Socket plain =
        new Socket(InetAddress.ofLiteral(NodeFixture.HOST), node.clientAddress().getPort())) {
      var secure =
          (SSLSocket) authority.context().getSocketFactory().createSocket(plain, "", 0, false);
      secure.startHandshake();
      plain.getOutputStream().write(HexFormat.of().parseHex("1703030020" + "ab".repeat(32)));
      plain.setSoTimeout((int) Await.DEADLINE.toMillis());
      assertThatThrownBy(secure.getInputStream()::read).isInstanceOf(SSLException.class);
    }
    assertThat(node.client().exists(null, KEY)).isFalse();
    assertThat(Scrape.of(node).sum("tls_handshakes_total", "result=ok")).isPositive();
  }

  @Test
  void takesNewFilesWhileItRunsAndKeepsTheOldUntilTheyMatch() throws IOException {
    Issued first = authority.issue(Authority.NAME, Use.SERVER, "EC", Duration.ofHours(1));
    Issued second = authority.forNode();
    configure(first);
    node.start();
    RawClient open = node.connect().send(Frames.get(KEY));
    open.read();
    assertThat(node.info("ramjet-status")).contains("put a new one in its place");

    Files.writeString(files.resolve("node.pem"), second.certificatePem());
    Await.until("it objects", () -> node.info("ramjet-status").contains("is not the key of"));
    assertThat(served()).isEqualTo(first.certificate());

    Files.writeString(files.resolve("node.key"), second.keyPem());
    Await.until("it is content", () -> node.info("ramjet-status").contains("\"problems\":[]"));
    assertThat(served()).isEqualTo(second.certificate());
    assertThat(open.send(Frames.get(KEY)).read().code()).isEqualTo(2);
    assertThat(Scrape.of(node).sum("tls_certificate_seconds")).isGreaterThan(29 * 86400);
  }

  private Certificate served() throws IOException {
    try (var socket = (SSLSocket) node.dial(node.clientAddress())) {
      return socket.getSession().getPeerCertificates()[0];
    }
  }

  @ParameterizedTest
  @CsvSource({"RSA, 26", "EC, 28"})
  void readsOpenSslsOlderKeysHoweverTheyWereSaved(String algorithm, int wrapperBytes)
      throws IOException {
    Issued issued = authority.issue(Authority.NAME, Use.SERVER, algorithm, Duration.ofDays(9));
    configure(issued);
    byte[] pkcs8 = issued.keys().getPrivate().getEncoded();
    String bare =
        Authority.pem(
            algorithm + " PRIVATE KEY", Arrays.copyOfRange(pkcs8, wrapperBytes, pkcs8.length));
    Files.writeString(files.resolve("node.key"), "\uFEFF" + bare.replace("\n", "\r\n"));
    Files.writeString(
        files.resolve("node.pem"), "Bag-Attributes\n" + issued.certificatePem(), UTF_16);

    node.start();

    assertThat(node.client().exists(null, KEY)).isFalse();
  }

  @Test
  void refusesToStartWithFilesThatCannotServe() throws IOException {
    configure(authority.issue(Authority.NAME, Use.SERVER, "EC", Duration.ofDays(-1)));
    assertThatThrownBy(node::start).hasMessageContaining("node.pem expired at");
    configure(authority.issue("other.test", Use.SERVER, "EC", Duration.ofDays(9)));
    assertThatThrownBy(node::start).hasMessageContaining("lacks tls.name, nodes.test");
    configure(new Authority().forNode());
    assertThatThrownBy(node::start).hasMessageContaining("not a server's that tls.ca has signed");
    Files.writeString(
        files.resolve("node.key"), Authority.pem("ENCRYPTED PRIVATE KEY", new byte[9]));
    assertThatThrownBy(node::start).hasMessageContaining("openssl pkey");
    Files.writeString(files.resolve("node.pem"), "");
    assertThatThrownBy(node::start).hasMessageContaining("node.pem holds no certificate");
    Files.delete(files.resolve("ca.pem"));
    assertThatThrownBy(node::start).hasMessageContaining("ca.pem does not exist");
  }
}
