package dev.ramjet.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.aerospike.client.AerospikeClient;
import com.aerospike.client.BatchRead;
import com.aerospike.client.BatchRecord;
import com.aerospike.client.BatchWrite;
import com.aerospike.client.Bin;
import com.aerospike.client.Key;
import com.aerospike.client.Operation;
import com.aerospike.client.cdt.ListOperation;
import com.aerospike.client.exp.Exp;
import com.aerospike.client.policy.WritePolicy;
import com.aerospike.client.query.Filter;
import com.aerospike.client.query.IndexType;
import com.aerospike.client.query.RecordSet;
import com.aerospike.client.query.Statement;
import dev.ramjet.protocol.AdminCommand;
import dev.ramjet.protocol.AdminMessage;
import dev.ramjet.protocol.AdminMessage.Part;
import dev.ramjet.protocol.Frame;
import dev.ramjet.protocol.Handshake;
import dev.ramjet.protocol.Privilege;
import dev.ramjet.protocol.Refusal;
import dev.ramjet.protocol.Request;
import dev.ramjet.protocol.ResultCode;
import dev.ramjet.server.testing.Frames;
import dev.ramjet.server.testing.NodeFixture;
import dev.ramjet.server.testing.RawClient;
import dev.ramjet.server.testing.Records;
import dev.ramjet.server.testing.Results;
import dev.ramjet.server.testing.SignIn;
import dev.ramjet.server.testing.TestNode;
import dev.ramjet.server.transfer.Lane;
import dev.ramjet.server.transfer.Marks;
import dev.ramjet.server.transfer.TransferCodec;
import dev.ramjet.server.transfer.TransferRequest;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.constantpool.StringEntry;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import javax.management.MBeanServerConnection;
import javax.management.remote.JMXConnector;
import javax.management.remote.JMXConnectorFactory;
import org.agrona.CloseHelper;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Every way to ask a node for something, and who may. The ways are found by trying all frame types,
 * all admin commands, and every string in the server's classes, so a new one fails these tests
 * until it is listed. One user keeps its connections while its privileges change.
 */
class GuardedRequestsTest {
  private static final int NOT_SIGNED_IN = 80;
  private static final int NOT_PERMITTED = 81;
  private static final String PASSWORD = "of the user";
  private static final String ANYONE = "";
  private static final String ADMINS = "user-admin sys-admin data-admin udf-admin sindex-admin";

  /** The privileges of which each info command needs one. */
  private static final Map<String, String> INFO =
      Map.of(
          """
          node build edition version features status cluster-name partitions service services \
          service-clear-std service-clear-alt service-tls-std service-tls-alt peers-clear-std \
          peers-clear-alt peers-tls-std peers-tls-alt cluster-stable partition-generation \
          rebalance-generation peers-generation namespaces replicas rack-ids racks statistics \
          namespace sets sindex sindex-list sindex-exists sindex-stat query-show udf-list \
          get-config roster ramjet-protocol ramjet-status\
          """,
          ANYONE,
          "ramjet-report ramjet-hot-keys ramjet-slow-requests",
          "sys-admin read read-write read-write-udf",
          "truncate truncate-namespace",
          "sys-admin data-admin truncate",
          "sindex-create sindex-delete",
          "sys-admin data-admin sindex-admin",
          "udf-put udf-remove",
          "sys-admin data-admin udf-admin",
          "query-abort truncate-undo",
          "sys-admin data-admin",
          "ramjet-order set-config",
          "sys-admin");

  private static final Key MINE = new Key("test", "mine", 1);
  private static final Key THEIRS = new Key("test", "theirs", 1);
  private static final Bin BIN = new Bin("v", 1);

  @AutoClose static final TestNode node = new TestNode();
  @AutoClose static AerospikeClient client;
  private static RawClient admin;
  private static RawClient user;
  private static List<Privilege> held = List.of();

  @BeforeAll
  static void start() throws IOException {
    node.start("jmx = '127.0.0.1:0'\n" + node.withUsers() + "[namespace.test]\n[namespace.other]");
    admin = node.connect();
    SignIn.logIn(admin, "admin", SignIn.credential(NodeFixture.PASSWORD));
    change(AdminMessage.request(AdminCommand.CREATE_ROLE));
    change(
        AdminMessage.request(AdminCommand.CREATE_USER)
            .with(Part.USER, "user")
            .with(Part.PASSWORD, SignIn.credential(PASSWORD))
            .withRoles(List.of("role")));
    user = node.connect();
    SignIn.logIn(user, "user", SignIn.credential(PASSWORD));
    client = node.newClient("user", PASSWORD);
    node.client()
        .createIndex(null, "test", null, "all", "v", IndexType.NUMERIC)
        .waitTillComplete(10);
  }

  private static void change(AdminMessage request) {
    assertThat(SignIn.ask(admin, request.with(Part.ROLE, "role")).result())
        .isEqualTo(ResultCode.OK);
  }

  /** Gives the user these privileges and no others. */
  private static void grant(String privileges) {
    change(AdminMessage.request(AdminCommand.REVOKE_PRIVILEGES).withPrivileges(held));
    held = words(privileges).stream().map(Privilege::parse).toList();
    change(AdminMessage.request(AdminCommand.GRANT_PRIVILEGES).withPrivileges(held));
  }

  private static List<String> words(String text) {
    return text.isEmpty() ? List.of() : List.of(text.split(" ", 0));
  }

  private static List<String> stringsOfTheServer(String form) throws Exception {
    Path classes = Path.of(Node.class.getResource("Node.class").toURI()).getParent();
    SortedSet<String> found = new TreeSet<>(List.of(Handshake.NAME));
    try (Stream<Path> files = Files.walk(classes)) {
      for (Path file : files.filter(each -> each.toString().endsWith(".class")).toList()) {
        StreamSupport.stream(ClassFile.of().parse(file).constantPool().spliterator(), false)
            .filter(StringEntry.class::isInstance)
            .forEach(entry -> found.add(((StringEntry) entry).stringValue()));
      }
    }
    return found.stream().filter(text -> text.matches(form)).toList();
  }

  private static String info(RawClient socket, String command) {
    try {
      return socket.send(Frames.info(command)).readInfo().substring(command.length() + 1);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Test
  void everyInfoCommandIsListed() throws Exception {
    try (TestNode open = new TestNode()) {
      open.start();
      RawClient socket = open.connect();
      assertThat(stringsOfTheServer("[a-z][\\w-]*"))
          .filteredOn(name -> !info(socket, name).contains("unrecognized command"))
          .containsExactlyInAnyOrderElementsOf(words(String.join(" ", INFO.keySet())));
    }
  }

  @Test
  void infoCommandsNeedWhatIsListed() throws IOException {
    RawClient stranger = node.connect();
    words(String.join(" ", INFO.keySet()) + " unknown")
        .forEach(command -> assertThat(info(stranger, command)).startsWith("ERROR:80:"));
    for (Privilege.Kind kind : Privilege.Kind.values()) {
      grant(kind.toString());
      INFO.forEach((commands, needs) -> {
        boolean allowed = needs.equals(ANYONE) || words(needs).contains(kind.toString());
        for (String command : words(commands)) {
          String answer = info(user, command);
          assertThat(answer).doesNotContain("unrecognized command");
          assertThat(answer.startsWith("ERROR:81:"))
              .as("%s with %s", command, kind)
              .isEqualTo(!allowed);
        }
      });
    }
    grant("truncate:test:mine read:test");
    assertThat(info(user, "truncate:namespace=test;set=mine")).isEqualTo("ok\n");
    assertThat(
            List.of(
                "truncate:namespace=test;set=theirs",
                "truncate:namespace=other;set=mine",
                "truncate:namespace=test;set=mine;set=theirs",
                "truncate-namespace:namespace=test",
                "truncate-namespace:namespace=test;set=mine",
                "ramjet-hot-keys"))
        .allMatch(command -> info(user, command).startsWith("ERROR:81:"));
  }

  @Test
  void everyFrameTypeIsListedAndRefusedToStrangers() throws IOException {
    Map<Integer, byte[]> answers = new TreeMap<>();
    for (int type = 0; type < 256; type++) {
      try (RawClient stranger = node.connect()) {
        stranger.send(
            Frames.join(
                List.of(Frames.header(type, 16), "node\n".repeat(4).substring(4).getBytes(UTF_8))));
        answers.put(type, stranger.readFrame());
      } catch (IOException closed) {
        assertThat(closed).isNotInstanceOf(java.net.SocketTimeoutException.class);
      }
    }
    assertThat(answers)
        .containsOnlyKeys(
            Frame.TYPE_INFO,
            Frame.TYPE_ADMIN,
            Frame.TYPE_MESSAGE,
            Frame.TYPE_COMPRESSED_MESSAGE,
            TransferCodec.FRAME_TYPE);
    assertThat(
            TransferCodec.readRefusal(Unpooled.wrappedBuffer(answers.get(TransferCodec.FRAME_TYPE)))
                .code())
        .isEqualTo(ResultCode.NOT_AUTHENTICATED);
    byte[] large = Frames.put(MINE, new Bin("v", new byte[100_000]));
    for (byte[] request :
        List.of(
            Frames.get(MINE),
            large,
            Frames.batchGet(List.of(MINE)),
            Frames.scan(node, "test", "mine"))) {
      assertThat(node.connect().send(request).read().code()).isEqualTo(NOT_SIGNED_IN);
    }
  }

  @Test
  void everyAdminCommandButSigningInNeedsUserAdmin() throws IOException {
    grant(ADMINS.replace("user-admin", "read-write"));
    RawClient stranger = node.connect();
    Set<Integer> signingIn = Set.of(0, 20);
    for (int command = 0; command < 256; command++) {
      byte[] request = new byte[16];
      request[2] = (byte) command;
      if (!signingIn.contains(command)) {
        boolean isKnown = AdminMessage.read(Unpooled.wrappedBuffer(request)).command().isPresent();
        assertThat(
                Stream.of(stranger, user)
                    .map(socket -> SignIn.ask(socket, request).result().code()))
            .as("command %d", command)
            .isEqualTo(isKnown ? List.of(NOT_SIGNED_IN, NOT_PERMITTED) : List.of(54, 54));
      }
    }
    assertThat(client.queryUser(null, "user").roles).containsExactly("role");
    assertThat(Results.resultOf(() -> client.queryUser(null, "admin"))).isEqualTo(NOT_PERMITTED);
  }

  /** Each kind of message, on one set. */
  private static Map<String, Runnable> callsOn(Key key) {
    assertThat(Request.Kind.values()).hasSize(3);
    WritePolicy filtered = new WritePolicy(client.getWritePolicyDefault());
    filtered.filterExp = Exp.build(Exp.eq(Exp.intBin("v"), Exp.val(1)));
    Operation[] put = {Operation.put(BIN)};
    Map<String, Runnable> calls = new LinkedHashMap<>();
    calls.put("get", () -> client.get(null, key));
    calls.put("exists", () -> client.exists(null, key));
    calls.put("batch-read", () -> runRow(new BatchRead(key, true)));
    calls.put("scan", () -> client.scanAll(null, key.namespace, key.setName, (_, _) -> {}));
    calls.put("query", () -> query(key));
    calls.put("put", () -> client.put(null, key, BIN));
    calls.put("delete", () -> client.delete(null, key));
    calls.put("batch-write", () -> runRow(new BatchWrite(key, put)));
    calls.put("job", () -> client.execute(null, statementOn(key), put));
    calls.put("put-and-get", () -> client.operate(null, key, put[0], Operation.get()));
    calls.put("pop", () -> client.operate(null, key, ListOperation.pop("list", 0)));
    calls.put("filtered-put", () -> client.put(filtered, key, BIN));
    calls.put("filtered-job", () -> client.execute(filtered, statementOn(key), put));
    return calls;
  }

  /** Two rows, as the client would send one as a plain request. */
  private static void runRow(BatchRecord row) {
    BatchRecord other = new BatchRead(new Key("other", "any", 1), true);
    client.operate(null, List.of(row, other));
    if (row.resultCode != 0) {
      throw new com.aerospike.client.AerospikeException(row.resultCode);
    }
  }

  private static Statement statementOn(Key key) {
    Statement statement = new Statement();
    statement.setNamespace(key.namespace);
    statement.setSetName(key.setName);
    return statement;
  }

  private static List<String> query(Key key) {
    Statement statement = statementOn(key);
    statement.setFilter(Filter.range("v", 0, 9));
    List<String> sets = new ArrayList<>();
    try (RecordSet found = client.query(null, statement)) {
      found.forEach(each -> sets.add(each.key.setName));
    }
    return sets;
  }

  private static List<String> allowedOn(Key key) {
    return callsOn(key).entrySet().stream()
        .filter(call -> Results.resultOf(call.getValue()) != NOT_PERMITTED)
        .map(Map.Entry::getKey)
        .toList();
  }

  @Test
  void recordsBatchRowsScansQueriesAndJobsNeedRightsOnTheirSet() {
    grant("read:test:mine");
    assertThat(allowedOn(MINE)).containsExactly("get", "exists", "batch-read", "scan", "query");
    grant("write:test:mine");
    assertThat(allowedOn(MINE)).containsExactly("put", "delete", "batch-write", "job");
    grant("read-write:test:mine");
    assertThat(allowedOn(MINE)).containsExactlyElementsOf(callsOn(MINE).keySet());
    for (Key key :
        List.of(
            THEIRS,
            new Key("test", "min", 1),
            new Key("test", null, 1),
            new Key("other", "mine", 1))) {
      assertThat(allowedOn(key)).as("%s", key).isEmpty();
    }
    grant(ADMINS + " truncate read-write:other");
    assertThat(allowedOn(MINE)).isEmpty();
  }

  @Test
  void aDigestDoesNotReachIntoAnotherSet() {
    grant("read-write:test:mine");
    node.client().put(null, THEIRS, new Bin("v", 7));
    client.put(null, MINE, BIN);
    Key disguised = new Key("test", THEIRS.digest, "mine", null);

    assertThat(
            Stream.<Runnable>of(
                    () -> client.get(null, disguised),
                    () -> client.put(null, disguised, BIN),
                    () -> client.delete(null, disguised),
                    () -> runRow(new BatchRead(disguised, true)))
                .map(Results::resultOf))
        .containsOnly(ResultCode.PARAMETER.code());
    assertThat(allowedOn(new Key("test", THEIRS.digest, null, null))).isEmpty();
    assertThat(query(MINE)).containsOnly("mine");
    assertThat(node.client().get(null, THEIRS).getInt("v")).isEqualTo(7);
  }

  @Test
  void aRefusalTellsNothingOfAnotherSetsRecord() throws IOException {
    grant("read-write:test:mine");
    node.client().put(null, THEIRS, BIN);
    Key disguised = new Key("test", THEIRS.digest, "mine", null);

    for (byte[] request :
        List.of(Frames.get(disguised), Frames.put(disguised, BIN), Frames.delete(disguised))) {
      assertThat(user.send(request).read().generation()).isZero();
    }
  }

  @Test
  void setsIndexesAndJobsAreListedOnlyForThoseWithARightOnThem() {
    for (Key key : List.of(MINE, THEIRS)) {
      node.client().put(null, key, BIN);
      node.client()
          .createIndex(null, "test", key.setName, "of-" + key.setName, "w", IndexType.NUMERIC)
          .waitTillComplete(10);
      node.client().scanAll(null, "test", key.setName, (_, _) -> {});
    }
    List<String> listings = words("sets sets/test sindex sindex-list query-show");

    grant("read:test:mine read:other");
    assertThat(listings)
        .allSatisfy(listing ->
            assertThat(info(user, listing)).contains("set=mine").doesNotContain("theirs"));
    assertThat(info(user, "sindex/test/of-theirs")).startsWith("ERROR:201");
    assertThat(info(user, "sindex-list")).contains("indexname=all");

    grant("sindex-admin");
    assertThat(listings)
        .allSatisfy(listing -> assertThat(info(user, listing)).contains("set=theirs"));
  }

  private static byte[] frameOf(TransferRequest request) {
    ByteBuf out = Unpooled.buffer();
    int frame = Frame.begin(out);
    TransferCodec.write(out, request);
    Frame.finish(out, frame, TransferCodec.FRAME_TYPE);
    return ByteBufUtil.getBytes(out);
  }

  @Test
  void aBackupEndsWhenItsRightIsRevoked() throws IOException {
    new Records(node).put(Records.keys("bulk", 60), 500_000);
    grant("read:test");
    Lane lane = new Lane(node.profile().run(), "test", 0);
    RawClient tool = node.connect();
    SignIn.logIn(tool, "user", SignIn.credential(PASSWORD));
    tool.send(frameOf(new TransferRequest.Export(lane, Marks.NOTHING, null, Duration.ZERO, false)))
        .readFrame();

    grant("");

    Refusal refusal = null;
    while (refusal == null) {
      ByteBuf reply = Unpooled.wrappedBuffer(tool.readFrame());
      refusal = TransferCodec.readRefusal(reply);
      assertThat(refusal == null && TransferCodec.readBatch(reply).isLast()).isFalse();
    }
    assertThat(refusal.code()).isEqualTo(ResultCode.NOT_PERMITTED);
  }

  private static ByteBuf transfer(TransferRequest request) throws IOException {
    try (RawClient socket = node.connect()) {
      SignIn.logIn(socket, "user", SignIn.credential(PASSWORD));
      return Unpooled.wrappedBuffer(socket.send(frameOf(request)).readFrame());
    }
  }

  @ParameterizedTest
  @CsvSource({
    "read:test, Survey Export",
    "write:test truncate:test, Survey Import",
    "write:test read:test:mine truncate:test:mine read-write:other truncate:other, ''",
    "sys-admin, ''"
  })
  void backupAndRestoreNeedTheWholeNamespace(String privileges, String expected)
      throws IOException {
    grant(privileges);
    Lane lane = new Lane(node.profile().run(), "test", 0);
    List<TransferRequest> requests =
        List.of(
            new TransferRequest.Survey(lane, Marks.NOTHING.partitions(), null),
            new TransferRequest.Export(lane, Marks.NOTHING, null, Duration.ZERO, false),
            new TransferRequest.Import(lane, Unpooled.buffer()));
    assertThat(TransferRequest.class.getPermittedSubclasses()).hasSize(2);
    assertThat(TransferRequest.OfLane.class.getPermittedSubclasses()).hasSameSizeAs(requests);

    List<String> allowed = new ArrayList<>();
    for (TransferRequest request : requests) {
      Refusal refusal = TransferCodec.readRefusal(transfer(request));
      if (refusal == null || refusal.code() != ResultCode.NOT_PERMITTED) {
        allowed.add(request.getClass().getSimpleName());
      }
    }
    assertThat(allowed).isEqualTo(words(expected));
  }

  @Test
  void everyHttpPathButReadyNeedsAUserAndKeysNeedMore() throws Exception {
    List<String> paths = stringsOfTheServer("/[\\w./-]*");
    Map<Integer, List<String>> ofStranger = byStatus(paths, null);
    assertThat(ofStranger).containsOnlyKeys(200, 401).containsEntry(200, List.of("/ready"));

    grant("read-write:test data-admin user-admin");
    Map<Integer, List<String>> ofUser = byStatus(paths, "user:" + PASSWORD);
    assertThat(ofUser.get(403)).containsExactly("/hot-keys", "/overview", "/slow-requests");
    assertThat(ofUser.get(200))
        .filteredOn(path -> !path.matches(".*\\.(js|css|svg)"))
        .containsExactly("/", "/metrics", "/ready");

    grant("read");
    assertThat(byStatus(ofUser.get(403), "user:" + PASSWORD)).containsOnlyKeys(200);
    assertThat(node.httpGet("/metrics", "user:wrong").status()).isEqualTo(401);
  }

  private static Map<Integer, List<String>> byStatus(List<String> paths, String signIn) {
    return paths.stream()
        .collect(Collectors.groupingBy(path -> node.httpGet(path, signIn).status()));
  }

  @Test
  @SuppressWarnings("BanJNDI") // It is the test's own node.
  void jmxNeedsSysAdminForEveryCall() throws IOException {
    var url = node.jmxUrl();
    var signIn = Map.of(JMXConnector.CREDENTIALS, new String[] {"user", PASSWORD});
    assertThatThrownBy(() -> JMXConnectorFactory.connect(url)).hasMessageContaining("sign in");
    grant("data-admin read");
    assertThatThrownBy(() -> JMXConnectorFactory.connect(url, signIn))
        .hasMessageContaining("no role");

    grant("sys-admin");
    try (JMXConnector connector = JMXConnectorFactory.connect(url, signIn)) {
      MBeanServerConnection beans = connector.getMBeanServerConnection();
      assertThat(beans.getMBeanCount()).isPositive();
      grant("");
      assertThatThrownBy(beans::getMBeanCount).isInstanceOf(SecurityException.class);
    }
  }

  @Test
  void strangersCannotPileUpConnectionsToJmx() throws IOException {
    List<Socket> idle = new ArrayList<>();
    try {
      for (int i = 0; i < 40; i++) {
        idle.add(node.dial(node.jmxAddress().resolve()));
      }
      assertThat(idle.getFirst().getInputStream().read()).isNegative();
      assertThat(node.log()).anyMatch(line -> line.contains("the jmx port has 32"));
    } finally {
      CloseHelper.closeAll(idle);
    }
  }
}
