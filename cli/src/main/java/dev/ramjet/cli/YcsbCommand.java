package dev.ramjet.cli;

import dev.ramjet.client.SecuritySettings;
import dev.ramjet.ycsb.BindingSettings;
import dev.ramjet.ycsb.RamjetBinding;
import dev.ramjet.ycsb.StandardWorkload;
import dev.ramjet.ycsb.StockBinding;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import site.ycsb.Client;
import site.ycsb.DB;
import site.ycsb.DBException;

/** {@code ramjet ycsb}: gathers YCSB's properties, checks the server, and hands over to YCSB. */
@Command(
    name = "ycsb",
    description = "Run YCSB with one of its core workloads.",
    sortOptions = false,
    abbreviateSynopsis = true,
    exitCodeListHeading = "%nExit status:%n",
    exitCodeList = {
      "0:every operation returned OK",
      "1:one did not, or YCSB did not finish",
      "2:a bad command line",
      "3:the server or its namespace could not be reached"
    },
    footer = {
      "  ramjet ycsb load a -p recordcount=100000 -threads 64",
      "  ramjet ycsb run a -p recordcount=100000 -p operationcount=1000000 -threads 64",
      "  ramjet ycsb run f -p ramjet.checkgeneration=true -p ramjet.namespace=test"
    })
final class YcsbCommand implements Callable<Integer> {
  private enum Phase {
    LOAD,
    RUN;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private enum Library {
    RAMJET,
    STOCK;

    DB newBinding() {
      return this == RAMJET ? new RamjetBinding() : new StockBinding();
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  @SuppressWarnings("NullAway.Init") // picocli sets it.
  @Spec
  private CommandSpec spec;

  @SuppressWarnings("NullAway.Init")
  @Parameters(
      index = "0",
      paramLabel = "load|run",
      description = "Insert the records, or use them.")
  private Phase phase;

  @SuppressWarnings("NullAway.Init")
  @Parameters(index = "1", paramLabel = "WORKLOAD", description = "One of a to f.")
  private StandardWorkload workload;

  @Mixin private HostOption hosts = new HostOption();

  @Option(
      names = "--client",
      paramLabel = "NAME",
      description = "ramjet (the default), or stock for Aerospike's.")
  private Library library = Library.RAMJET;

  @Option(names = "-P", paramLabel = "FILE", description = "Properties, over the workload's.")
  private List<Path> files = List.of();

  @Option(names = "-p", paramLabel = "NAME=VALUE", description = "A property, over the files'.")
  private Map<String, String> overrides = Map.of();

  @Option(names = "-threads", paramLabel = "N", description = "Default: 1.")
  private @Nullable Integer threads;

  @Option(names = "-target", paramLabel = "N", description = "Operations a second, at most.")
  private @Nullable Integer target;

  @Option(names = "-s", description = "Print the status every 10 seconds.")
  private boolean status;

  @Option(names = "-l", paramLabel = "LABEL", description = "Starts each status line.")
  private @Nullable String label;

  /** It returns only if YCSB cannot start, since YCSB ends the process. */
  @Override
  public Integer call() {
    DB probe = library.newBinding();
    Properties properties = properties(probe);
    YcsbRehearsal.objectionTo(properties)
        .ifPresent(objection -> {
          throw mistake(objection);
        });
    try {
      probe.setProperties(properties);
      probe.init(); // Left open, so that connecting is no part of YCSB's run time.
    } catch (DBException e) {
      if (e.getCause() instanceof IllegalArgumentException) {
        throw mistake(String.valueOf(e.getMessage()));
      }
      spec.commandLine().getErr().println(e.getMessage());
      return HostOption.UNREACHABLE;
    }
    try {
      return YcsbRun.runAndExit(properties);
    } catch (NumberFormatException e) {
      throw mistake(YcsbRehearsal.explain(e, properties));
    }
  }

  private Properties properties(DB binding) {
    Properties properties = workload.properties();
    files.forEach(file -> load(file, properties));
    properties.putAll(overrides);
    if (properties.containsKey(Client.DB_PROPERTY)) {
      throw mistake("choose the binding with --client, not with the property db");
    }
    properties.setProperty(Client.DB_PROPERTY, binding.getClass().getName());
    properties.setProperty(Client.DO_TRANSACTIONS_PROPERTY, String.valueOf(phase == Phase.RUN));
    SecuritySettings security = hosts.signIn.settings();
    pass(properties, BindingSettings.HOSTS, "--host", String.join(",", hosts.all()));
    pass(properties, BindingSettings.USER, "--user", security.user());
    pass(properties, BindingSettings.PASSWORD_FILE, "--password-file", security.passwordFile());
    pass(properties, BindingSettings.TLS_CA, "--tls-ca", security.tlsAuthorities());
    pass(properties, BindingSettings.TLS_NAME, "--tls-name", security.tlsName());
    if (threads != null) {
      properties.setProperty(Client.THREAD_COUNT_PROPERTY, positive("-threads", threads));
    }
    if (target != null) {
      properties.setProperty(Client.TARGET_PROPERTY, positive("-target", target));
    }
    if (status) {
      properties.setProperty(Client.STATUS_PROPERTY, "true");
    }
    if (label != null) {
      properties.setProperty(Client.LABEL_PROPERTY, label);
    }
    return properties;
  }

  /** An option that was typed counts over a property, and a property over an option's default. */
  private void pass(Properties properties, String name, String option, @Nullable Object value) {
    if (value != null
        && (!properties.containsKey(name)
            || spec.commandLine().getParseResult().hasMatchedOption(option))) {
      properties.setProperty(name, value.toString());
    }
  }

  private void load(Path file, Properties into) {
    try (InputStream in = Files.newInputStream(file)) {
      into.load(in);
    } catch (IOException | IllegalArgumentException e) {
      throw mistake("-P: cannot read properties from " + file + " (" + e + ")");
    }
  }

  private String positive(String option, int value) {
    if (value < 1) {
      throw mistake(option + " must be 1 or more, not " + value);
    }
    return Integer.toString(value);
  }

  private ParameterException mistake(String message) {
    return new ParameterException(spec.commandLine(), message);
  }
}
