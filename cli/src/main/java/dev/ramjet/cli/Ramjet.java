package dev.ramjet.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.ramjet.cli.records.BadTextException;
import dev.ramjet.cli.support.CheckedLines;
import dev.ramjet.cli.support.ExitStatus;
import dev.ramjet.cli.support.Failure;
import dev.ramjet.cli.support.Words;
import dev.ramjet.client.RamjetException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.ResourceBundle;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.RunLast;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point that {@code bin/ramjet} starts. */
@Command(
    name = "ramjet",
    description = "A record store that speaks Aerospike's wire protocol.",
    scope = ScopeType.INHERIT,
    mixinStandardHelpOptions = true,
    versionProvider = Ramjet.Version.class,
    sortOptions = false,
    abbreviateSynopsis = true,
    exitCodeListHeading = "%nExit status:%n",
    exitCodeList = {
      Statuses.DONE,
      Statuses.FAILED,
      Statuses.BAD_INPUT,
      Statuses.UNREACHABLE,
      Statuses.NOT_FOUND,
      Statuses.IN_DOUBT
    },
    footerHeading = "%nExamples:%n",
    footer = {
      "  ramjet server                             a node on 127.0.0.1:3000",
      "  ramjet server --config node.toml          a node from its config file",
      "  ramjet server --config node.toml --check  print its settings and exit",
      "  ramjet cluster --nodes 3                  three nodes on this machine",
      "  ramjet status                             who holds what, and what is wrong",
      "  ramjet put test users ada name=Ada        write a record",
      "  ramjet get test users ada                 read it",
      "  ramjet import --from old:3000             copy from Aerospike, and verify",
      "  ramjet backup DIR                         save every namespace; see: restore",
      "  ramjet plan --records 2B --size 500       the nodes, RAM and disks they need",
      "  ramjet bench                              load a node, and measure it",
      "  ramjet ycsb load a                        the same with YCSB, then: ycsb run a"
    })
public final class Ramjet {
  private static final List<Class<?>> COMMANDS =
      List.of(
          ServerCommand.class,
          ClusterCommand.class,
          StatusCommand.class,
          NodeCommand.class,
          UserCommand.class,
          RoleCommand.class,
          InfoCommand.class,
          GetCommand.class,
          PutCommand.class,
          DeleteCommand.class,
          ScanCommand.class,
          QueryCommand.class,
          IndexCommand.class,
          JobsCommand.class,
          TruncateCommand.class,
          ExportCommand.class,
          ImportCommand.class,
          BackupCommand.class,
          RestoreCommand.class,
          InspectCommand.class,
          PlanCommand.class,
          BenchCommand.class,
          YcsbCommand.class,
          CompletionCommand.class);

  private Ramjet() {}

  public static void main(String[] args) {
    // The locale's encoding could turn a record's text into question marks, and System.out hides a
    // failed write.
    PrintWriter out = new PrintWriter(new FileOutputStream(FileDescriptor.out), true, UTF_8);
    int status = commandLine(args).setOut(out).execute(args);
    if (out.checkError() && status == ExitStatus.OK) {
      System.err.println(CheckedLines.COMPLAINT);
      status = ExitStatus.FAILED;
    }
    System.exit(status);
  }

  private static String nameOf(Class<?> command) {
    return requireNonNull(command.getAnnotation(Command.class)).name();
  }

  /** It has only the command that the words name, if any, as each takes time to load. */
  static CommandLine commandLine(String... args) {
    List<Class<?>> named =
        COMMANDS.stream().filter(type -> args.length > 0 && nameOf(type).equals(args[0])).toList();
    var ramjet = new CommandLine(new Ramjet());
    (named.isEmpty() ? COMMANDS : named).forEach(ramjet::addSubcommand);
    return ramjet
        .setExpandAtFiles(false)
        .setExecutionStrategy(Ramjet::run)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setParameterExceptionHandler(Ramjet::explain)
        .setExecutionExceptionHandler(Ramjet::report);
  }

  /** The JVM puts U+FFFD for what it cannot decode, which would make different keys one. */
  private static int run(ParseResult parsed) {
    for (String word : parsed.originalArgs()) {
      if (word.indexOf('\uFFFD') >= 0) {
        throw new ParameterException(
            parsed.asCommandLineList().getLast(),
            Words.quote(word)
                + " is not text in this locale's encoding; set LANG=C.UTF-8, or write it with JSON's \\u escapes");
      }
    }
    return new RunLast().execute(parsed);
  }

  /** Anything else is a bug, and keeps its stack trace. */
  private static int report(Exception error, CommandLine command, ParseResult unused)
      throws Exception {
    Failure failure =
        switch (error) {
          case Failure known -> known;
          case RamjetException refusal -> Failure.of(refusal);
          case BadTextException unfit ->
              new Failure(ExitStatus.FAILED, String.valueOf(unfit.getMessage()));
          case IOException fault -> Failure.of(fault);
          case UncheckedIOException fault -> Failure.of(requireNonNull(fault.getCause()));
          default -> throw error;
        };
    command.getErr().println(failure.getMessage());
    return failure.status();
  }

  /** A command's whole help would push the one line that matters off the screen. */
  private static int explain(ParameterException mistake, String[] args) {
    CommandLine command = mistake.getCommandLine();
    PrintWriter err = command.getErr();
    err.println(mistake.getMessage());
    if (!UnmatchedArgumentException.printSuggestions(mistake, err)) {
      if (command.getSubcommands().isEmpty()) {
        err.println("See: " + command.getCommandSpec().qualifiedName() + " --help");
      } else {
        command.usage(err);
      }
    }
    return ExitCode.USAGE;
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      String version = ResourceBundle.getBundle("dev.ramjet.cli.build").getString("version");
      return new String[] {"ramjet " + version};
    }
  }
}
