package dev.ramjet.server.monitor;

import dev.ramjet.server.config.HostPort;
import dev.ramjet.server.config.NodeConfig;
import dev.ramjet.server.lobby.Lobby;
import dev.ramjet.server.tls.Tls;
import dev.ramjet.server.users.Guard;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.rmi.Remote;
import java.rmi.registry.Registry;
import java.rmi.server.RMIClientSocketFactory;
import java.rmi.server.RMIServerSocketFactory;
import java.rmi.server.UnicastRemoteObject;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import javax.management.MBeanServer;
import javax.management.remote.JMXAuthenticator;
import javax.management.remote.JMXServiceURL;
import javax.management.remote.rmi.RMIConnectorServer;
import javax.management.remote.rmi.RMIJRMPServerImpl;
import javax.rmi.ssl.SslRMIClientSocketFactory;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/**
 * Serves the JVM's MBeans on one port. The JDK's own MBeans can write files and load code, so
 * callers may only read. They also show the JVM's threads and settings, so where there are users it
 * takes sys-admin.
 */
public final class RemoteJmx implements AutoCloseable {
  private static final Set<String> READS =
      Set.of(
          "getAttribute",
          "getAttributes",
          "getClassLoaderFor",
          "getClassLoaderRepository",
          "getDefaultDomain",
          "getDomains",
          "getMBeanCount",
          "getMBeanInfo",
          "getObjectInstance",
          "isInstanceOf",
          "isRegistered",
          "queryMBeans",
          "queryNames",
          "addNotificationListener",
          "removeNotificationListener");

  /** What the arguments of those calls, and RMI's leases, are made of. */
  private static final String ARGUMENT_CLASSES =
      "maxdepth=16;maxarray=65536;maxbytes=1048576;java.lang.*;java.rmi.MarshalledObject;"
          + "java.rmi.dgc.*;java.rmi.server.ObjID;java.rmi.server.UID;javax.management.ObjectName;"
          + "javax.security.auth.Subject;!*";

  /** RMI gives each a thread, and does not say which has signed in. */
  private static final int MOST_CONNECTIONS = 32;

  /** Longer than RMI's clients keep an idle connection. */
  private static final Duration SILENCE = Duration.ofSeconds(20);

  /** One that makes way loses little: RMI dials again for its next call, in the same session. */
  private final Lobby lobby = new Lobby("jmx", MOST_CONNECTIONS);

  private final Registry registry;
  private final RMIConnectorServer connector;
  private final int port;

  public RemoteJmx(NodeConfig config, InetSocketAddress address, Tls tls, Guard guard)
      throws IOException {
    configureRmi(config, address);
    ServerSocket socket =
        new ServerSocket(address.getPort(), 0, address.getAddress()) {
          @Override
          public Socket accept() throws IOException {
            Caller caller = new Caller();
            implAccept(caller);
            caller.stay =
                lobby.enter(caller.getInetAddress(), () -> CloseHelper.quietClose(caller));
            return tls.secure(caller);
          }
        };
    port = socket.getLocalPort();
    RMIServerSocketFactory onePort = _ -> socket;
    RMIClientSocketFactory dialer = tls.isOn() ? new SslRMIClientSocketFactory() : null;
    Map<String, Object> settings =
        Map.of(
            RMIConnectorServer.AUTHENTICATOR,
            (JMXAuthenticator) credentials -> JmxUser.signIn(guard, credentials),
            RMIConnectorServer.SERIAL_FILTER_PATTERN,
            ARGUMENT_CLASSES,
            RMIConnectorServer.CREDENTIALS_FILTER_PATTERN,
            ARGUMENT_CLASSES);

    var exported = new RMIJRMPServerImpl(port, dialer, onePort, settings);
    connector =
        new RMIConnectorServer(
            new JMXServiceURL("rmi", "localhost", port), settings, exported, readOnly());
    connector.start();
    registry = fixedRegistry(port, dialer, onePort, exported.toStub());
  }

  private static final class Caller extends Socket {
    volatile Lobby.Stay stay = () -> {};

    @Override
    public void close() throws IOException {
      stay.end();
      super.close();
    }
  }

  /**
   * Any account on this machine may write to RMI's public kind of registry, and could so have
   * clients send their passwords elsewhere. This is the kind that the JDK's own agent uses.
   */
  private static Registry fixedRegistry(
      int port,
      @Nullable RMIClientSocketFactory dialer,
      RMIServerSocketFactory listener,
      Remote entry)
      throws IOException {
    try {
      Constructor<?> constructor =
          Class.forName("sun.management.jmxremote.SingleEntryRegistry")
              .getDeclaredConstructor(
                  int.class,
                  RMIClientSocketFactory.class,
                  RMIServerSocketFactory.class,
                  String.class,
                  Remote.class);
      constructor.setAccessible(true);
      return (Registry) constructor.newInstance(port, dialer, listener, "jmxrmi", entry);
    } catch (ReflectiveOperationException e) {
      throw new IOException("this JVM has no registry that only reads: " + e, e);
    }
  }

  /** RMI takes these from system properties only. An operator's own stand. */
  private static void configureRmi(NodeConfig config, InetSocketAddress address) {
    // It would otherwise stop the shards for a full collection every hour.
    System.getProperties().putIfAbsent("sun.rmi.dgc.server.gcInterval", "" + Long.MAX_VALUE / 2);
    System.getProperties()
        .putIfAbsent("sun.rmi.transport.tcp.readTimeout", "" + SILENCE.toMillis());
    if (config.advertise() != null || !address.getAddress().isAnyLocalAddress()) {
      HostPort dialable = config.dialable(address);
      System.getProperties().putIfAbsent("java.rmi.server.hostname", dialable.host());
    }
  }

  private static MBeanServer readOnly() {
    return (MBeanServer)
        Proxy.newProxyInstance(
            MBeanServer.class.getClassLoader(),
            new Class<?>[] {MBeanServer.class},
            (_, method, arguments) -> read(method, arguments));
  }

  private static @Nullable Object read(Method method, Object[] arguments) throws Throwable {
    JmxUser.checkCaller();
    if (!READS.contains(method.getName()) && method.getDeclaringClass() != Object.class) {
      throw new SecurityException("this port only reads; attach on the node's machine to do more");
    }
    try {
      return method.invoke(ManagementFactory.getPlatformMBeanServer(), arguments);
    } catch (InvocationTargetException e) {
      throw e.getTargetException();
    }
  }

  public int port() {
    return port;
  }

  @Override
  public void close() {
    CloseHelper.quietCloseAll(
        connector::stop, () -> UnicastRemoteObject.unexportObject(registry, true));
  }
}
