package dev.ramjet.server;

import static com.aerospike.client.ResultCode.EXPIRED_SESSION;
import static com.aerospike.client.ResultCode.ILLEGAL_STATE;
import static com.aerospike.client.ResultCode.INVALID_CREDENTIAL;
import static com.aerospike.client.ResultCode.INVALID_FIELD;
import static com.aerospike.client.ResultCode.INVALID_PRIVILEGE;
import static com.aerospike.client.ResultCode.INVALID_QUOTA;
import static com.aerospike.client.ResultCode.INVALID_ROLE;
import static com.aerospike.client.ResultCode.INVALID_USER;
import static com.aerospike.client.ResultCode.INVALID_WHITELIST;
import static com.aerospike.client.ResultCode.KEY_NOT_FOUND_ERROR;
import static com.aerospike.client.ResultCode.NOT_AUTHENTICATED;
import static com.aerospike.client.ResultCode.NOT_WHITELISTED;
import static com.aerospike.client.ResultCode.QUOTA_EXCEEDED;
import static com.aerospike.client.ResultCode.ROLE_ALREADY_EXISTS;
import static com.aerospike.client.ResultCode.USER_ALREADY_EXISTS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.aerospike.client.AerospikeClient;
import com.aerospike.client.Bin;
import com.aerospike.client.Key;
import com.aerospike.client.Operation;
import com.aerospike.client.admin.Privilege;
import com.aerospike.client.admin.PrivilegeCode;
import com.aerospike.client.admin.Role;
import com.aerospike.client.policy.AdminPolicy;
import com.aerospike.client.query.Statement;
import dev.ramjet.protocol.AdminCommand;
import dev.ramjet.protocol.AdminMessage;
import dev.ramjet.protocol.AdminMessage.Part;
import dev.ramjet.protocol.Frame;
import dev.ramjet.protocol.KeyRange;
import dev.ramjet.protocol.Partitions;
import dev.ramjet.protocol.ScanWriter;
import dev.ramjet.server.testing.Await;
import dev.ramjet.server.testing.Frames;
import dev.ramjet.server.testing.NodeFixture;
import dev.ramjet.server.testing.RawClient;
import dev.ramjet.server.testing.Records;
import dev.ramjet.server.testing.Results;
import dev.ramjet.server.testing.Scrape;
import dev.ramjet.server.testing.SignIn;
import dev.ramjet.server.testing.Strangers;
import dev.ramjet.server.testing.TestNode;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.agrona.CloseHelper;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Users and roles on a single node, as the stock client manages them. */
class UsersTest {
  private static final AdminPolicy PATIENT = new AdminPolicy();
  private static final Key KEY = new Key("test", "s", 1);
  private static final String PASSWORD = "pässword of a user";

  @AutoClose static final TestNode node = new TestNode();
  private static String settings;
  private final AerospikeClient admin = node.client();

  @BeforeAll
  static void start() {
    PATIENT.timeout = (int) Await.DEADLINE.toMillis();
    settings = node.withUsers();
    node.clock().freeze();
    node.start(settings);
  }

  private static Privilege privilege(PrivilegeCode code, String namespace, String set) {
    Privilege privilege = new Privilege();
    privilege.code = code;
    privilege.namespace = namespace;
    privilege.setName = set;
    return privilege;
  }

  private static int logIn(String user, String credential) throws IOException {
    return SignIn.logIn(node.connect(), user, credential).result().code();
  }

  private RawClient newUser(String name, String... roles) throws IOException {
    admin.createUser(PATIENT, name, PASSWORD, List.of(roles));
    RawClient socket = node.connect();
    assertThat(SignIn.logIn(socket, name, SignIn.credential(PASSWORD)).result().code()).isZero();
    return socket;
  }

  @Test
  void theStockClientManagesRolesAndUsers() {
    List<Privilege> privileges =
        List.of(
            privilege(PrivilegeCode.READ, "test", "a"),
            privilege(PrivilegeCode.SINDEX_ADMIN, null, null));
    admin.createRole(PATIENT, "shop", privileges, List.of("127.0.0.0/8", "::1"), 100, 200);
    admin.grantPrivileges(PATIENT, "shop", List.of(privilege(PrivilegeCode.WRITE, "test", null)));
    admin.revokePrivileges(PATIENT, "shop", privileges.subList(1, 2));
    admin.createUser(PATIENT, "ada", PASSWORD, List.of("shop"));
    admin.grantRoles(PATIENT, "ada", List.of("truncate", "batch"));
    admin.revokeRoles(PATIENT, "ada", List.of("truncate"));

    Role role = admin.queryRole(PATIENT, "shop");
    assertThat(role.privileges)
        .map(each -> each.code + " " + each.namespace + " " + each.setName)
        .containsExactly("read test a", "write test ");
    assertThat(role.whitelist).containsExactly("127.0.0.0/8", "::1");
    assertThat(List.of(role.readQuota, role.writeQuota)).containsExactly(100, 200);
    assertThat(admin.queryRoles(PATIENT)).map(each -> each.name).contains("shop", "read", "admin");
    assertThat(admin.queryUser(PATIENT, "ada").roles).containsExactly("shop", "batch");

    try (AerospikeClient ada = node.newClient("ada", PASSWORD)) {
      ada.changePassword(PATIENT, "ada", "another");
      ada.put(null, KEY, new Bin("v", 1));
    }
    admin.dropRole(PATIENT, "shop");
    assertThat(admin.queryUser(PATIENT, "ada").roles).containsExactly("batch");
    assertThatThrownBy(() -> node.newClient("ada", PASSWORD)).hasMessageContaining("Error 65");
    admin.dropUser(PATIENT, "ada");
    assertThat(admin.queryUsers(PATIENT))
        .map(each -> each.name)
        .contains("admin")
        .doesNotContain("ada");
  }

  @Test
  void badChangesAreRefusedWithTheirOwnCodes() {
    List<Privilege> read = List.of(privilege(PrivilegeCode.READ, "test", null));
    admin.createRole(PATIENT, "plain", read);
    Map<Runnable, Integer> expected = new LinkedHashMap<>();
    expected.put(() -> admin.createRole(PATIENT, "read", read), ROLE_ALREADY_EXISTS);
    expected.put(() -> admin.createRole(PATIENT, "a;b\n", read), INVALID_ROLE);
    expected.put(() -> admin.dropRole(PATIENT, "admin"), INVALID_ROLE);
    expected.put(() -> admin.grantRoles(PATIENT, "admin", List.of("nothing")), INVALID_ROLE);
    expected.put(
        () -> admin.createUser(PATIENT, "admin", PASSWORD, List.of()), USER_ALREADY_EXISTS);
    expected.put(() -> admin.queryUser(PATIENT, "nobody"), INVALID_USER);
    expected.put(() -> admin.dropUser(PATIENT, "admin"), ILLEGAL_STATE);
    expected.put(() -> admin.revokeRoles(PATIENT, "admin", List.of("admin")), ILLEGAL_STATE);
    expected.put(
        () -> admin.setWhitelist(PATIENT, "plain", List.of("localhost")), INVALID_WHITELIST);
    expected.put(
        () -> admin.setWhitelist(PATIENT, "plain", List.of("10.0.0.0/33")), INVALID_WHITELIST);
    expected.put(() -> admin.setQuotas(PATIENT, "plain", -1, 0), INVALID_QUOTA);
    expected.put(
        () ->
            admin.grantPrivileges(
                PATIENT, "plain", List.of(privilege(PrivilegeCode.READ, "tset", null))),
        INVALID_PRIVILEGE);
    expected.put(
        () ->
            admin.revokePrivileges(
                PATIENT, "plain", List.of(privilege(PrivilegeCode.READ, "test", "s"))),
        INVALID_PRIVILEGE);

    assertThat(expected.keySet().stream().map(Results::resultOf))
        .containsExactlyElementsOf(expected.values());
  }

  @Test
  void sessionsExpireAndEndWithANewPassword() throws IOException {
    RawClient open = newUser("bob", "read");
    byte[] token = SignIn.logIn(open, "bob", SignIn.credential(PASSWORD)).bytes(Part.TOKEN);
    assertThat(SignIn.authenticate(node.connect(), "bob", token)).isZero();
    assertThat(SignIn.authenticate(node.connect(), "admin", token)).isEqualTo(EXPIRED_SESSION);
    assertThat(SignIn.authenticate(node.connect(), "bob", new byte[0])).isEqualTo(EXPIRED_SESSION);
    byte[] longer = token.clone();
    longer[4]++;
    assertThat(SignIn.authenticate(node.connect(), "bob", longer)).isEqualTo(EXPIRED_SESSION);

    node.clock().advance(Duration.ofDays(1));
    assertThat(SignIn.authenticate(node.connect(), "bob", token)).isEqualTo(EXPIRED_SESSION);
    node.stop(); // The admin's own client has a session of that age.
    node.start(settings);
    open = node.connect();
    token = SignIn.logIn(open, "bob", SignIn.credential(PASSWORD)).bytes(Part.TOKEN);

    node.client().changePassword(PATIENT, "bob", "another");
    assertThat(SignIn.authenticate(node.connect(), "bob", token)).isEqualTo(EXPIRED_SESSION);
    assertThat(open.isClosedByNode()).isTrue();
  }

  @Test
  void aScanEndsWhenItsRightIsRevoked() throws IOException {
    new Records(node).put(Records.keys("long", 100), 100);
    admin.createRole(PATIENT, "slow", null, null, 1, 0);
    RawClient scanner = newUser("scanner", "read", "slow");
    scanner.send(Frames.scan(node, "test", "long")).read(); // Its quota leaves the rest for later.

    admin.revokeRoles(PATIENT, "scanner", List.of("read"));

    assertThatThrownBy(scanner::readToLast).hasMessageContaining("result 81");
  }

  private static byte[] message(Consumer<ByteBuf> body) {
    ByteBuf out = Unpooled.buffer();
    int frame = Frame.begin(out);
    body.accept(out);
    Frame.finish(out, frame, Frame.TYPE_MESSAGE);
    return ByteBufUtil.getBytes(out);
  }

  @Test
  void soDoesAShortOneThatOtherRequestsHaveFollowed() throws IOException {
    node.info("sindex-create:ns=test;set=ordered;indexname=keys;indextype=key");
    Await.until("it is built", () -> node.info("sindex/test/keys").contains("load_pct=100"));
    RawClient scanner = newUser("pipeliner", "read-write");
    for (Key key : Records.keys("ordered", 10)) {
      scanner.send(Frames.putWithKey(key, new Bin("v", 1))).read();
    }
    BitSet all = Partitions.all();
    byte[] scan =
        message(out ->
            ScanWriter.reading(out, "test".getBytes(UTF_8), "ordered".getBytes(UTF_8), 0)
                .keys(new KeyRange(all, new byte[0], true, new byte[0]))
                .limit(1000)
                .rate(1)
                .finish(0));
    scanner.send(Frames.join(List.of(scan, Frames.get(KEY)))).read();

    admin.revokeRoles(PATIENT, "pipeliner", List.of("read-write"));

    assertThatThrownBy(scanner::readToLast).hasMessageContaining("result 81");
  }

  @Test
  void aBackgroundJobEndsWithItsUser() throws IOException {
    new Records(node).put(Records.keys("doomed", 10), 10);
    newUser("leaver", "write");
    Statement statement = new Statement();
    statement.setNamespace("test");
    statement.setSetName("doomed");
    statement.setRecordsPerSecond(1);
    statement.setTaskId(77);
    try (AerospikeClient leaver = node.newClient("leaver", PASSWORD)) {
      leaver.execute(null, statement, Operation.delete());
    }

    admin.dropUser(PATIENT, "leaver");

    Await.until("it ends", () -> node.info("query-show:id=77").contains("status=done"));
    assertThat(node.info("query-show:id=77")).contains("abandoned-80");
    assertThat(node.figure("sets/test/doomed", "objects")).isPositive();
  }

  @Test
  void aUsersScansShareItsQuota() throws IOException {
    new Records(node).put(Records.keys("shared", 20), 10);
    admin.createRole(PATIENT, "paced", null, null, 200, 0);
    newUser("many", "read", "paced");
    List<RawClient> sockets = new ArrayList<>();
    for (int i = 0; i < 10; i++) {
      sockets.add(node.connect());
      SignIn.logIn(sockets.getLast(), "many", SignIn.credential(PASSWORD));
    }
    byte[] scan = Frames.scan(node, "test", "shared");

    long startNanos = System.nanoTime();
    for (int round = 0; round < 2; round++) {
      for (RawClient socket : sockets) {
        socket.send(scan);
      }
      for (RawClient socket : sockets) {
        assertThat(socket.readToLast()).hasSize(20);
      }
    }

    // The second round has to wait for the first one's 200 records, however fast the machine.
    assertThat(Duration.ofNanos(System.nanoTime() - startNanos))
        .isGreaterThan(Duration.ofMillis(900));
  }

  @Test
  void changingOnesOwnPasswordEndsTheSessionsOfOtherAddresses() throws IOException {
    RawClient own = newUser("robbed", "read");
    RawClient thief = node.connectFrom("127.0.0.2");
    byte[] token = SignIn.logIn(thief, "robbed", SignIn.credential(PASSWORD)).bytes(Part.TOKEN);

    String old = SignIn.credential(PASSWORD);
    for (String next : List.of(SignIn.credential("another"), SignIn.credential("a third"))) {
      AdminMessage change =
          AdminMessage.request(AdminCommand.CHANGE_PASSWORD)
              .with(Part.USER, "robbed")
              .with(Part.OLD_PASSWORD, old)
              .with(Part.PASSWORD, next);
      assertThat(SignIn.ask(own, change).result().code()).isZero();
      old = next;
    }

    assertThat(SignIn.authenticate(node.connectFrom("127.0.0.2"), "robbed", token))
        .isEqualTo(EXPIRED_SESSION);
    assertThat(thief.isClosedByNode()).isTrue();
    assertThat(SignIn.authenticate(node.connect(), "robbed", token)).isZero();
    assertThat(own.send(Frames.get(new Key("test", "none", 1))).read().code())
        .isEqualTo(KEY_NOT_FOUND_ERROR);
  }

  @Test
  void signInsThatWereAbandonedAreNeitherKeptNorChecked() throws IOException {
    double before = Scrape.of(node).sum("password_checks_total", "result=wrong");
    for (int i = 0; i < 50; i++) {
      try (RawClient client = node.connect();
          Socket browser = node.dial(node.httpAddress())) {
        client.send(SignIn.frameOfLogin("gone" + i));
        String basic = Base64.getEncoder().encodeToString(("left" + i + ":x").getBytes(UTF_8));
        browser
            .getOutputStream()
            .write(
                ("GET / HTTP/1.1\r\nAuthorization: Basic " + basic + "\r\n\r\n").getBytes(UTF_8));
      }
    }

    assertThat(Scrape.of(node).sum("password_checks_total", "result=wrong") - before)
        .isLessThan(40);
  }

  @Test
  void quotasCountEachRowOnEveryConnectionAndOnlyTheNextSecondStartsThemAfresh()
      throws IOException {
    admin.createRole(PATIENT, "metered", null, null, 5, 1);
    RawClient first = newUser("meter", "read-write", "metered");
    RawClient second = node.connect();
    SignIn.logIn(second, "meter", SignIn.credential(PASSWORD));
    byte[] put = Frames.put(KEY, new Bin("v", 1));

    assertThat(first.send(put).read().code()).isZero();
    admin.createRole(PATIENT, "unrelated", null, null, 9, 9);
    admin.setQuotas(PATIENT, "metered", 5, 1);
    admin.grantRoles(PATIENT, "meter", List.of("truncate"));
    assertThat(second.send(put).read().code()).isEqualTo(QUOTA_EXCEEDED);
    assertThat(second.send(Frames.batchGet(Collections.nCopies(7, KEY))).readToLast())
        .map(RawClient.Answer::code)
        .containsExactly(0, 0, 0, 0, 0, QUOTA_EXCEEDED, QUOTA_EXCEEDED);
    node.clock().advance(Duration.ofSeconds(1));
    assertThat(second.send(put).read().code()).isZero();
    assertThat(Scrape.of(node).sum("requests_rejected_total", "result=quota_exceeded"))
        .isGreaterThanOrEqualTo(3);
  }

  @Test
  void theCallsOfAUserWithTheRoleBatchAreBatchWork() throws IOException {
    RawClient user = newUser("patient", "read-write", "batch");
    List<byte[]> calls = List.of(Frames.put(KEY, new Bin("v", 1)), Frames.get(KEY));
    for (byte[] call : calls) {
      assertThat(batchSecondsOf(user, call)).isPositive();
    }
    admin.revokeRoles(PATIENT, "patient", List.of("batch"));
    for (byte[] call : calls) {
      assertThat(batchSecondsOf(user, call)).isZero();
    }
  }

  private static double batchSecondsOf(RawClient user, byte[] call) throws IOException {
    double before = Scrape.of(node).sum("background_seconds_total", "priority=batch");
    assertThat(user.send(call).read().code()).isZero();
    return Scrape.of(node).sum("background_seconds_total", "priority=batch") - before;
  }

  @Test
  void aKnownAddressSignsInAheadOfAFloodFromManyOthers() throws IOException {
    List<RawClient> flood = new ArrayList<>();
    try {
      for (int host = 10; host < 110; host++) {
        flood.add(node.connectFrom("127.0.0." + host).send(SignIn.frameOfLogin("admin")));
      }
      assertThat(logIn("admin", SignIn.credential(NodeFixture.PASSWORD))).isZero();
      assertThat(flood).filteredOn(UsersTest::isAnswered).hasSizeLessThan(80);
    } finally {
      CloseHelper.closeAll(flood);
    }
  }

  private static boolean isAnswered(RawClient client) {
    try {
      return client.hasBytesWaiting();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Test
  void strangersLeaveUsersTheirConnections() throws IOException {
    RawClient user = newUser("early", "read");
    try (Strangers _ = new Strangers(node, "listen", node.clientAddress())) {
      assertThat(user.send(Frames.info("node")).readInfo()).startsWith("node");
      assertThat(logIn("early", SignIn.credential(PASSWORD))).isZero();
    }
  }

  @Test
  void aRolesAddressesHoldForOpenConnectionsToo() throws IOException {
    admin.createRole(PATIENT, "near", null, List.of("127.0.0.1"), 0, 0);
    RawClient open = newUser("near", "near");

    admin.setWhitelist(PATIENT, "near", List.of("192.0.2.0/24"));

    assertThat(open.isClosedByNode()).isTrue();
    assertThat(logIn("near", SignIn.credential(PASSWORD))).isEqualTo(NOT_WHITELISTED);
  }

  @Test
  void guessesAreSlowedButOneStalePasswordLocksNobodyOut() throws IOException {
    newUser("target");
    String right = SignIn.credential(PASSWORD);
    for (int i = 0; i < 20; i++) {
      assertThat(logIn("target", "stale")).isEqualTo(INVALID_CREDENTIAL);
    }
    assertThat(logIn("target", right)).isZero();

    for (int i = 0; i < 4; i++) {
      assertThat(logIn("target", "guess " + i)).isEqualTo(INVALID_CREDENTIAL);
    }
    assertThat(logIn("target", "one more")).isEqualTo(QUOTA_EXCEEDED);
    assertThat(logIn("target", right)).isEqualTo(QUOTA_EXCEEDED);
    assertThat(logIn("no such user", right)).isEqualTo(INVALID_CREDENTIAL);
    assertThat(Scrape.of(node).sum("password_checks_total", "result=slowed")).isEqualTo(2);

    node.clock().advance(Duration.ofSeconds(2));
    assertThat(logIn("target", right)).isZero();
  }

  @Test
  void neitherTheCatalogNorTheLogHoldsAPasswordOrItsCredential() throws IOException {
    newUser("quiet");
    logIn(PASSWORD, SignIn.credential(PASSWORD));
    String catalog = Files.readString(node.dataDir().resolve("catalog.json"));

    assertThat(catalog).contains("user/quiet", "$2a$10$");
    assertThat(catalog + String.join("\n", node.log()))
        .contains("create user quiet")
        .doesNotContain(
            PASSWORD, NodeFixture.PASSWORD, SignIn.credential(PASSWORD).substring(7, 29));
  }

  @Test
  void malformedAdminMessagesGetAnAnswer() throws IOException {
    RawClient socket = node.connect();
    SignIn.logIn(socket, "admin", SignIn.credential(NodeFixture.PASSWORD));
    ByteBuf whole = Unpooled.buffer();
    AdminMessage.request(AdminCommand.GRANT_PRIVILEGES)
        .with(Part.ROLE, "absent")
        .with(Part.PRIVILEGES, new byte[] {1, 10, 9})
        .write(whole);
    for (int length = 0; length < whole.writerIndex(); length++) {
      assertThat(SignIn.ask(socket, ByteBufUtil.getBytes(whole, 0, length)).result().code())
          .isEqualTo(INVALID_FIELD);
    }
    assertThat(SignIn.ask(socket, new byte[20_000]).result().code()).isEqualTo(INVALID_FIELD);
  }

  @Test
  void usersOutlastTheirTableAndOnlyAResetTakesANewPasswordFile() throws IOException {
    try (TestNode own = new TestNode()) {
      String users = own.withUsers();
      Files.delete(own.passwordFile());
      assertThatThrownBy(() -> own.start(users)).hasMessageContaining("admin.password");
      Files.writeString(own.passwordFile(), "\uFEFFfirst\r\n");
      own.start(users);
      own.stop();

      own.withUsers();
      CompletableFuture<Integer> whileLoading = new CompletableFuture<>();
      own.devices()
          .beforeEachRead(() -> {
            if (!whileLoading.isDone()) {
              whileLoading.complete(own.httpGet("/", null).status());
            }
          });
      own.start("");
      assertThat(whileLoading).isCompletedWithValue(401);
      assertThat(own.connect().send(Frames.get(KEY)).read().code()).isEqualTo(NOT_AUTHENTICATED);
      assertThat(own.httpGet("/metrics", "admin:first").status()).isEqualTo(200);
      own.stop();
      own.start(users + "reset-admin = true");
      assertThat(own.httpGet("/metrics", "admin:first").status()).isEqualTo(401);
      own.stop();

      own.start("");
      own.client().dropUser(PATIENT, "admin");
      assertThat(own.connect().send(Frames.get(KEY)).read().code()).isEqualTo(KEY_NOT_FOUND_ERROR);
    }
  }
}
