package dev.ramjet.cli;

import dev.ramjet.server.Node;
import dev.ramjet.server.StartupException;
import dev.ramjet.server.config.ConfigException;
import dev.ramjet.server.config.ConfigLoader;
import dev.ramjet.server.config.ConfigPrinter;
import dev.ramjet.server.config.HostPort;
import dev.ramjet.server.config.Machine;
import dev.ramjet.server.config.NodeConfig;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code ramjet server}: one node, in the foreground. */
@Command(
    name = "server",
    description = "Run one node in the foreground, until Ctrl-C or SIGTERM.",
    sortOptions = false,
    exitCodeListHeading = "%nExit status:%n",
    exitCodeList = {
      "0:a clean stop, or the node was removed from its cluster",
      "1:the node could not start, or its cluster refused it",
      "2:a bad config file or command line",
      "3:the heap ran out",
      "70:an internal error"
    })
final class ServerCommand implements Callable<Integer> {
  private static final Logger LOG = LoggerFactory.getLogger(ServerCommand.class);

  @SuppressWarnings("NullAway.Init") // picocli sets it.
  @Spec
  private CommandSpec spec;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description =
          "The node's TOML file. Without one: clients on 127.0.0.1:3000, HTTP on 127.0.0.1:3003,"
              + " namespace test, files under ./data.")
  private @Nullable Path configFile;

  @Option(names = "--check", description = "Print the settings in effect and exit.")
  private boolean check;

  @Option(
      names = "--accept-loss",
      description = "Start even though a device has damage that hides which records were lost.")
  private boolean acceptLoss;

  /** Set by the main thread once the node serves, and read by the shutdown hook. */
  private volatile @Nullable Node node;

  @Override
  public Integer call() {
    try {
      if (check) {
        spec.commandLine().getOut().print(ConfigPrinter.toToml(loadConfig(configFile)));
        spec.commandLine().getOut().flush();
        return ExitCode.OK;
      }
      return serveUntilSignal();
    } catch (ConfigException e) {
      spec.commandLine().getErr().println(e.getMessage());
      return ExitCode.USAGE;
    } catch (StartupException e) {
      spec.commandLine().getErr().println(e.getMessage());
      return ExitCode.SOFTWARE;
    }
  }

  static NodeConfig loadConfig(@Nullable Path configFile) throws ConfigException {
    return configFile == null
        ? ConfigLoader.defaults(Path.of(""), Machine.current())
        : ConfigLoader.load(configFile, Machine.current());
  }

  /** Returns only if the cluster will not have the node. */
  private int serveUntilSignal() throws ConfigException, StartupException {
    var onSignal = new Thread(this::stop, "ramjet-stop");
    Runtime.getRuntime().addShutdownHook(onSignal);
    try {
      NodeConfig config = loadConfig(configFile);
      Node started = Node.start(config, acceptLoss);
      node = started;
      LOG.info(
          "{}: clients on {}, HTTP on {}",
          config.isClustered() ? "started" : "ready",
          HostPort.of(started.clientAddress()),
          HostPort.of(started.httpAddress()));
      Node.Dismissal dismissal = started.dismissal().join();
      node = null;
      started.close();
      spec.commandLine().getErr().println(dismissal.reason());
      return dismissal.asOrdered() ? ExitCode.OK : ExitCode.SOFTWARE;
    } finally {
      // The hook would turn any exit status into 0.
      Runtime.getRuntime().removeShutdownHook(onSignal);
    }
  }

  /**
   * Halts, because the JVM would otherwise exit with 128 plus the signal's number. A start-up is
   * not waited for: it may take long, and storage survives being cut off at any point.
   */
  private void stop() {
    int status = ExitCode.SOFTWARE;
    try {
      LOG.info("stopping");
      Node started = node;
      if (started != null) {
        started.leaveAndClose();
      }
      status = ExitCode.OK;
    } catch (RuntimeException e) {
      LOG.error("the node did not stop cleanly", e);
    } finally {
      Runtime.getRuntime().halt(status);
    }
  }
}
