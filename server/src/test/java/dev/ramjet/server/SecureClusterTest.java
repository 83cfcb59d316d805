package dev.ramjet.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.aerospike.client.AerospikeClient;
import com.aerospike.client.Bin;
import com.aerospike.client.Key;
import com.aerospike.client.policy.AdminPolicy;
import com.aerospike.client.query.IndexType;
import com.google.gson.Gson;
import dev.ramjet.cluster.map.Profile;
import dev.ramjet.cluster.stream.Wire;
import dev.ramjet.protocol.AdminMessage;
import dev.ramjet.server.config.HostPort;
import dev.ramjet.server.fabric.Greeting;
import dev.ramjet.server.testing.Authority;
import dev.ramjet.server.testing.Authority.Issued;
import dev.ramjet.server.testing.Authority.Use;
import dev.ramjet.server.testing.Await;
import dev.ramjet.server.testing.Frames;
import dev.ramjet.server.testing.NodeFixture;
import dev.ramjet.server.testing.RawClient;
import dev.ramjet.server.testing.Records;
import dev.ramjet.server.testing.SignIn;
import dev.ramjet.server.testing.Strangers;
import dev.ramjet.server.testing.TestCluster;
import dev.ramjet.server.testing.TestNode;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Three nodes that take each other, and nobody else, for nodes. */
class SecureClusterTest {
  private static final Authority AUTHORITY = new Authority();
  private static final AdminPolicy PATIENT = new AdminPolicy();
  private static final int WELCOME = 1;
  private static final int START_TLS = 2;

  @AutoClose static final TestCluster CLUSTER = new TestCluster();

  @BeforeAll
  static void start(@TempDir Path files) {
    PATIENT.timeout = (int) Await.DEADLINE.toMillis();
    for (int number = 0; number < 3; number++) {
      TestNode node = CLUSTER.node(number);
      node.trust(AUTHORITY);
      String tls = AUTHORITY.install(AUTHORITY.forNode(), files.resolve("n" + number));
      if (number == 2) {
        setUpAlone(node, tls);
      }
      node.start(CLUSTER.settings(number) + tls + node.withUsers());
    }
    CLUSTER.node(2).reachedAlone();
    CLUSTER.awaitReplicated();
  }

  /** It has no records, so nothing but its catalog makes the others wait for it. */
  private static void setUpAlone(TestNode node, String tls) {
    node.start("id = 'n2'\nthreads = 1\n" + tls + node.withUsers());
    node.client().createUser(PATIENT, "early", NodeFixture.PASSWORD, List.of());
    node.stop();
  }

  @Test
  void aFoundersUsersBecomeTheClustersAndNoOtherAdminIsMade() {
    assertThat(CLUSTER.node(0).client().queryUsers(PATIENT))
        .map(each -> each.name)
        .contains("early");
    assertThat(CLUSTER.node(0).log())
        .filteredOn(line -> line.contains("user admin has the password"))
        .hasSize(1);
  }

  @Test
  void strangersDoNotShutNodesOutOfTheFabricOrTheControlPort() throws IOException {
    TestNode node = CLUSTER.node(1);
    Profile.Addresses at = node.profile().addresses();
    try (Strangers _ = new Strangers(node, "fabric", HostPort.parse(at.fabric()).resolve())) {
      assertThat(greetFabric(AUTHORITY.forNode())).isEqualTo(WELCOME);
    }
    try (Strangers _ = new Strangers(node, "control", HostPort.parse(at.control()).resolve())) {
      assertThat(callControl(AUTHORITY.forNode())).isNotNegative();
    }
  }

  @Test
  void stockClientsFindThePeersAndRequestsAreReplicatedAndPassedOn() {
    AerospikeClient client = CLUSTER.node(0).client();
    Await.until("it knows every node", () -> client.getNodes().length == 3);
    for (int i = 0; i < 50; i++) {
      Key key = new Key("test", "tls", i);
      client.put(null, key, new Bin("v", "x".repeat(i * 1000)));
      assertThat(CLUSTER.node(2).client().get(null, key).getString("v")).hasSize(i * 1000);
    }
    assertThat(CLUSTER.node(0).info("peers-tls-std")).contains("[n1,nodes.test,[127.0.0.1:");
  }

  @Test
  void oneSessionServesEveryNodeAndRightsHoldForWhatIsPassedOn() throws IOException {

    AerospikeClient admin = CLUSTER.node(0).client();
    admin.createUser(PATIENT, "reader", NodeFixture.PASSWORD, List.of("read"));
    byte[] token =
        SignIn.logIn(CLUSTER.node(1).connect(), "reader", SignIn.credential(NodeFixture.PASSWORD))
            .bytes(AdminMessage.Part.TOKEN);
    RawClient socket = CLUSTER.node(2).connect();
    assertThat(SignIn.authenticate(socket, "reader", token)).isZero();
    List<Key> keys = Records.keys("passed-on", 30);

    for (Key key : keys) {
      assertThat(socket.send(Frames.put(key, new Bin("v", 1))).read().code()).isEqualTo(81);
    }
    assertThat(socket.send(Frames.batchGet(keys)).readToLast())
        .map(RawClient.Answer::code)
        .containsOnly(2);
    admin.revokeRoles(PATIENT, "reader", List.of("read"));
    Await.until(
        "the node has the change",
        () -> !CLUSTER.node(2).client().queryUser(PATIENT, "reader").roles.contains("read"));
    assertThat(socket.send(Frames.batchGet(keys)).readToLast())
        .map(RawClient.Answer::code)
        .containsOnly(81);
    assertThat(CLUSTER.node(0).httpGet("/overview").text()).contains("\"n1\":{", "\"n2\":{");
  }

  @Test
  void noOtherAccountCanReadSessionKeysOrRecords() throws IOException {
    CLUSTER
        .node(0)
        .client()
        .createIndex(null, "test", "tls", "v", "v", IndexType.NUMERIC)
        .waitTillComplete(10);
    Path data = CLUSTER.node(0).dataDir();
    try (Stream<Path> files = Files.walk(data)) {
      assertThat(files.filter(Files::isRegularFile))
          .anyMatch(file -> file.toString().contains("raft"))
          .filteredOn(file -> isOpenToOthers(file, data))
          .allMatch(file -> file.getParent().equals(data) && file.toFile().length() < 1000);
    }
  }

  private static boolean isOpenToOthers(Path file, Path top) {
    try {
      return file.equals(top)
          || (!PosixFilePermissions.toString(Files.getPosixFilePermissions(file)).endsWith("------")
              && isOpenToOthers(file.getParent(), top));
    } catch (IOException gone) {
      return false;
    }
  }

  @Test
  void aNodeWithoutTheTableObeysNobodyUntilItKnowsOfTheUsers(@TempDir Path files)
      throws IOException {
    try (TestCluster absent = new TestCluster()) {
      TestNode node = absent.node(0);
      node.trust(AUTHORITY);
      node.start(absent.settings(0) + AUTHORITY.install(AUTHORITY.forNode(), files));
      RawClient stranger = node.connect();

      // Changes would wait for the cluster, and then be carried out.
      for (String command :
          List.of(
              "sets",
              "ramjet-order:kind=drain;node=n1",
              "sindex-delete:ns=test;indexname=v",
              "truncate-namespace:namespace=test")) {
        assertThat(stranger.send(Frames.info(command)).readInfo())
            .contains("ERROR:11:it has yet to join");
      }
      assertThat(stranger.send(Frames.info("node")).readInfo()).contains("n0");
      assertThat(node.httpGet("/metrics").text()).contains("it has yet to join");
      assertThat(node.log()).as("absent seeds").noneMatch(line -> line.contains("SslHandler"));
    }
  }

  @Test
  void onlyANodesCertificateOpensTheFabricOrTheControlPort() throws IOException {
    Duration life = Duration.ofDays(9);
    List<Issued[]> strangers =
        List.of(
            new Issued[0],
            new Issued[] {new Authority().forNode()},
            new Issued[] {AUTHORITY.issue("app.test", Use.CLIENT, "EC", life)},
            new Issued[] {AUTHORITY.issue(Authority.NAME, Use.CLIENT, "EC", life)},
            new Issued[] {AUTHORITY.issue("other-cluster.test", Use.SERVER, "EC", life)},
            new Issued[] {AUTHORITY.issue("*.test", Use.SERVER, "EC", life)},
            new Issued[] {AUTHORITY.issue(Authority.NAME, Use.SERVER, "EC", life.dividedBy(-9))});

    assertThat(greetFabric(AUTHORITY.forNode())).isEqualTo(WELCOME);
    assertThat(callControl(AUTHORITY.forNode())).isNotNegative();
    for (Issued[] stranger : strangers) {
      assertThat(greetFabric(stranger)).isNegative();
      assertThat(callControl(stranger)).isNegative();
    }
  }

  /** The first byte of the answer, or -1. */
  private static int greetFabric(Issued... identity) throws IOException {
    Profile node = CLUSTER.node(1).profile();
    byte[] json =
        new Gson()
            .toJson(new Greeting(Wire.FORMAT_VERSION, "n0", 1, node.run(), 1, null))
            .getBytes(UTF_8);
    byte[] greeting =
        ByteBuffer.allocate(2 + json.length).putShort((short) json.length).put(json).array();
    try (Socket plain = new Socket()) {
      plain.connect(HostPort.parse(node.addresses().fabric()).resolve());
      plain.getOutputStream().write(greeting);
      assertThat(plain.getInputStream().read()).isEqualTo(START_TLS);
      return ask(plain, greeting, identity);
    }
  }

  /** Makes an empty Raft call, which is answered with a failure if it is heard at all. */
  private static int callControl(Issued... identity) throws IOException {
    try (Socket plain =
        new Socket(InetAddress.ofLiteral(NodeFixture.HOST), CLUSTER.controlPort(1))) {
      return ask(plain, ByteBuffer.allocate(13).putInt(9).put((byte) 1).array(), identity);
    }
  }

  private static int ask(Socket plain, byte[] request, Issued... identity) throws IOException {
    plain.setSoTimeout((int) Await.DEADLINE.toMillis());
    try (var secure =
        (SSLSocket)
            AUTHORITY.context(identity).getSocketFactory().createSocket(plain, "", 0, true)) {
      secure.getOutputStream().write(request);
      return secure.getInputStream().read();
    } catch (SSLException | SocketException refused) {
      return -1;
    }
  }
}
