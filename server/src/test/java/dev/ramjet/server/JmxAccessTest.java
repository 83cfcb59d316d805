package dev.ramjet.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ramjet.server.testing.Authority;
import dev.ramjet.server.testing.Authority.Use;
import dev.ramjet.server.testing.NodeFixture;
import dev.ramjet.server.testing.TestNode;
import java.io.IOException;
import java.nio.file.Path;
import java.rmi.AccessException;
import java.rmi.Remote;
import java.rmi.registry.LocateRegistry;
import java.rmi.registry.Registry;
import java.time.Duration;
import java.util.Map;
import javax.management.ObjectName;
import javax.management.remote.JMXConnector;
import javax.management.remote.JMXConnectorFactory;
import javax.net.ssl.SSLContext;
import javax.rmi.ssl.SslRMIClientSocketFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The JDK's own JMX client, against a node that has TLS and users. */
class JmxAccessTest {
  @AutoClose static final TestNode node = new TestNode();
  private static SSLContext usual;
  private static Registry registry;

  @BeforeAll
  static void start(@TempDir Path files) throws Exception {
    Authority authority = new Authority();
    var certificate =
        authority.issue(
            Authority.NAME + " " + NodeFixture.HOST, Use.SERVER, "EC", Duration.ofDays(9));
    node.start("jmx = '127.0.0.1:0'\n" + authority.install(certificate, files) + node.withUsers());
    usual = SSLContext.getDefault();
    SSLContext.setDefault(authority.context()); // RMI takes no other.
    registry =
        LocateRegistry.getRegistry(
            NodeFixture.HOST, node.jmxAddress().port(), new SslRMIClientSocketFactory());
  }

  @AfterAll
  static void trustTheUsual() {
    SSLContext.setDefault(usual);
  }

  @SuppressWarnings("BanJNDI") // It is the test's own node.
  private static JMXConnector connect(String password) throws IOException {
    return JMXConnectorFactory.connect(
        node.jmxUrl(),
        Map.of(
            "com.sun.jndi.rmi.factory.socket",
            new SslRMIClientSocketFactory(),
            JMXConnector.CREDENTIALS,
            new String[] {"admin", password}));
  }

  @Test
  void aUserReadsThroughTlsAndNoOtherWay() throws Exception {
    try (JMXConnector connector = connect(NodeFixture.PASSWORD)) {
      var runtime = new ObjectName("java.lang:type=Runtime");
      assertThat(connector.getMBeanServerConnection().getAttribute(runtime, "Pid"))
          .isEqualTo(ProcessHandle.current().pid());
    }
    assertThatThrownBy(() -> connect("wrong")).hasMessageContaining("password is wrong");
    Registry plain = LocateRegistry.getRegistry(NodeFixture.HOST, node.jmxAddress().port());
    assertThatThrownBy(plain::list).isInstanceOf(IOException.class);
  }

  @Test
  void notEvenALocalAccountCanChangeTheRegistry() throws Exception {
    Remote entry = registry.lookup("jmxrmi");
    assertThatThrownBy(() -> registry.unbind("jmxrmi")).hasCauseInstanceOf(AccessException.class);
    assertThatThrownBy(() -> registry.rebind("jmxrmi", entry)).hasStackTraceContaining("REJECTED");
    assertThat(registry.list()).containsExactly("jmxrmi");
  }
}
