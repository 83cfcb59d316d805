package dev.ramjet.server.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.aerospike.client.AerospikeClient;
import com.aerospike.client.Host;
import com.aerospike.client.Info;
import com.aerospike.client.policy.ClientPolicy;
import com.aerospike.client.policy.Policy;
import com.aerospike.client.policy.TlsPolicy;
import dev.ramjet.server.config.HostPort;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import javax.management.remote.JMXServiceURL;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import org.agrona.CloseHelper;
import org.junit.jupiter.api.Assumptions;

/**
 * A node as a test sees it, in this process or another: a temporary folder, a config, and ways to
 * talk to it. It takes free loopback ports at its first start, and keeps them across restarts.
 */
public abstract class NodeFixture implements AutoCloseable {
  public static final String HOST = "127.0.0.1";

  /** Small, so that a client that stops reading soon holds the node up. */
  private static final int RECEIVE_BUFFER_BYTES = 64 << 10;

  /** That of the user admin, where there are users. */
  public static final String PASSWORD = "s3cret of the admin";

  /** What the HTTP port answered. */
  public record HttpAnswer(int status, String text) {}

  private final Path folder;
  private final List<RawClient> rawClients = new CopyOnWriteArrayList<>();
  private String settings = "";
  private IndexSetup index = IndexSetup.RAM;
  private int clientPort;
  private int httpPort;
  private int controlPort;
  protected boolean reachedAlone;
  private AerospikeClient client;
  private SSLContext tls;
  private boolean hasUsers;

  protected NodeFixture() {
    try {
      folder = Files.createTempDirectory("ramjet-test");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Starts it with the last settings, and returns once it serves. */
  public abstract void start();

  /** Stops it cleanly, as SIGTERM does. */
  public abstract void stop();

  /** Ends it with no chance to write anything more, as SIGKILL does. */
  public abstract void kill();

  /** The lines that it has logged, over all of its runs. */
  public abstract List<String> log();

  /** Starts it with new settings: keys of {@code [node]} first, then any other tables. */
  public final void start(String toml) {
    configure(toml);
    start();
  }

  public final void configure(String toml) {
    settings = toml;
  }

  /** Applies to every later start, on top of its settings. */
  public final void use(IndexSetup index) {
    this.index = index;
  }

  /** Makes every way to talk to it use TLS, or with null go without. */
  public final void trust(Authority authority) {
    tls = authority == null ? null : authority.context();
  }

  /** Returns the table that asks for users, and makes its client and its HTTP requests admin's. */
  public final String withUsers() {
    hasUsers = true;
    try {
      Files.writeString(passwordFile(), PASSWORD + "\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return "[users]\nadmin-password-file = '" + passwordFile() + "'\n";
  }

  public final Path passwordFile() {
    return folder.resolve("admin.password");
  }

  /** The others are chosen at its next start. */
  public final void usePorts(int control) {
    controlPort = control;
    clientPort = httpPort = 0;
  }

  public final void restart() {
    stop();
    start();
  }

  public final void killAndRestart() {
    kill();
    start();
  }

  public final Path dataDir() {
    return folder.resolve("data");
  }

  /** Where the default namespace has its index files, unless {@code index-dir} is set. */
  public final Path indexDir() {
    return dataDir().resolve("index/test");
  }

  /** One for each file in its data folder, to show that nothing was changed. */
  public final Map<Path, Long> checksums() {
    try (Stream<Path> files = Files.walk(dataDir())) {
      Map<Path, Long> checksums = new TreeMap<>();
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        CRC32C checksum = new CRC32C();
        checksum.update(Files.readAllBytes(file));
        checksums.put(file, checksum.getValue());
      }
      return checksums;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public final InetSocketAddress clientAddress() {
    return new InetSocketAddress(InetAddress.ofLiteral(HOST), clientPort);
  }

  public final InetSocketAddress httpAddress() {
    return new InetSocketAddress(InetAddress.ofLiteral(HOST), httpPort);
  }

  /** Where its log says that JMX is. */
  public final HostPort jmxAddress() {
    return HostPort.parse(
        Pattern.compile("JMX on (\\S+),")
            .matcher(String.join("\n", log()))
            .results()
            .toList()
            .getLast()
            .group(1));
  }

  public final JMXServiceURL jmxUrl() throws IOException {
    return new JMXServiceURL("service:jmx:rmi:///jndi/rmi://" + jmxAddress() + "/jmxrmi");
  }

  /** A stock client for the current run. It never retries, so it hides no failure. */
  public final synchronized AerospikeClient client() {
    if (client == null) {
      client = newClient(hasUsers ? "admin" : null, PASSWORD);
    }
    return client;
  }

  /** Another such client, which the caller closes. */
  public final AerospikeClient newClient(String user, String password) {
    int timeoutMillis = (int) Await.DEADLINE.toMillis();
    ClientPolicy policy = new ClientPolicy();
    policy.timeout = timeoutMillis;
    policy.maxErrorRate = 0;
    policy.user = user;
    policy.password = password;
    policy.loginTimeout = timeoutMillis;
    policy.forceSingleNode = reachedAlone;
    policy.infoPolicyDefault.timeout = timeoutMillis;
    for (Policy each :
        List.of(
            policy.readPolicyDefault,
            policy.writePolicyDefault,
            policy.batchPolicyDefault,
            policy.batchParentPolicyWriteDefault,
            policy.scanPolicyDefault,
            policy.queryPolicyDefault)) {
      each.setTimeout(timeoutMillis);
      each.maxRetries = 0;
    }
    if (tls != null) {
      policy.tlsPolicy = new TlsPolicy();
      policy.tlsPolicy.context = tls;
    }
    return new AerospikeClient(
        policy, new Host(HOST, tls == null ? null : Authority.NAME, clientPort));
  }

  /** A socket to one of its ports. */
  public final Socket dial(InetSocketAddress port) throws IOException {
    Socket socket = tls == null ? new Socket() : tls.getSocketFactory().createSocket();
    socket.setReceiveBufferSize(RECEIVE_BUFFER_BYTES);
    socket.setTcpNoDelay(true);
    socket.setSoTimeout((int) Await.DEADLINE.toMillis());
    socket.connect(port);
    return socket;
  }

  /** A new socket to it, which is closed with the fixture at the latest. */
  public final RawClient connect() throws IOException {
    RawClient raw = new RawClient(dial(clientAddress()));
    rawClients.add(raw);
    return raw;
  }

  /** The same without TLS from another address of loopback, or skips the test if there is none. */
  public final RawClient connectFrom(String loopback) throws IOException {
    Socket socket = new Socket();
    try {
      socket.bind(new InetSocketAddress(InetAddress.ofLiteral(loopback), 0));
    } catch (BindException e) {
      socket.close();
      Assumptions.abort("this system lacks the address " + loopback);
    }
    socket.setSoTimeout((int) Await.DEADLINE.toMillis());
    socket.connect(clientAddress());
    rawClients.add(new RawClient(socket));
    return rawClients.getLast();
  }

  public final void disconnectRawClients() {
    CloseHelper.closeAll(rawClients);
  }

  public final String info(String command) {
    return Info.request(
        client().getInfoPolicyDefault(),
        Arrays.stream(client().getNodes())
            .filter(each -> each.getHost().port == clientPort)
            .findAny()
            .orElseThrow(),
        command);
  }

  /** One number from the answer to {@code statistics}, {@code namespace/NAME} or the like. */
  public final long figure(String command, String name) {
    String answer = info(command);
    for (String pair : answer.split("[;:]", 0)) {
      if (pair.startsWith(name + "=")) {
        return Long.parseLong(pair.substring(name.length() + 1));
      }
    }
    throw new AssertionError("no " + name + " in " + answer);
  }

  /** A figure of the default namespace. */
  public final long figure(String name) {
    return figure("namespace/test", name);
  }

  /** What its connections hold in large requests and replies. */
  public final long bufferBytes() {
    return figure("statistics", "client_buffer_bytes");
  }

  /** The status is 0 if nothing listens. */
  public final HttpAnswer httpGet(String path) {
    return httpGet(path, hasUsers ? "admin:" + PASSWORD : null);
  }

  public final HttpAnswer httpGet(String path, String userAndPassword) {
    try {
      URI uri = URI.create((tls == null ? "http://" : "https://") + HOST + ":" + httpPort + path);
      var connection = (HttpURLConnection) uri.toURL().openConnection(Proxy.NO_PROXY);
      if (connection instanceof HttpsURLConnection secure) {
        secure.setSSLSocketFactory(tls.getSocketFactory());
        secure.setHostnameVerifier((_, _) -> true);
      }
      if (userAndPassword != null) {
        connection.setRequestProperty(
            "Authorization",
            "Basic " + Base64.getEncoder().encodeToString(userAndPassword.getBytes(UTF_8)));
      }
      connection.setReadTimeout((int) Await.DEADLINE.toMillis());
      int status = connection.getResponseCode();
      try (InputStream body =
          status < 400 ? connection.getInputStream() : connection.getErrorStream()) {
        return new HttpAnswer(status, new String(body.readAllBytes(), UTF_8).strip());
      }
    } catch (IOException e) {
      return new HttpAnswer(0, e.toString());
    }
  }

  protected final Path writeConfig() {
    String toml =
        """
        [node]
        listen = '%1$s:%2$d'
        http = '%1$s:%3$d'
        fabric = '%1$s:0'
        control = '%1$s:%5$d'
        %4$s
        """
            .formatted(HOST, clientPort, httpPort, index.addTo(settings), controlPort);
    try {
      return Files.writeString(folder.resolve("node.toml"), toml);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  protected final void onStarted(int clientPort, int httpPort) {
    this.clientPort = clientPort;
    this.httpPort = httpPort;
  }

  protected final synchronized void onEnded() {
    if (client != null) {
      client.close();
      client = null;
    }
  }

  @Override
  public void close() {
    disconnectRawClients();
    kill();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.toList().reversed()) {
        Files.delete(file);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
