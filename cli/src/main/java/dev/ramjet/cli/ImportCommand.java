package dev.ramjet.cli;

import static java.util.Objects.requireNonNull;

import dev.ramjet.cli.importing.ClusterImport;
import dev.ramjet.cli.importing.Comparison;
import dev.ramjet.cli.importing.FileImport;
import dev.ramjet.cli.importing.ImportSummary;
import dev.ramjet.cli.importing.IndexImport;
import dev.ramjet.cli.importing.Loader;
import dev.ramjet.cli.support.ExitStatus;
import dev.ramjet.cli.support.NamespaceFigures;
import dev.ramjet.cli.support.Words;
import dev.ramjet.client.ClientOptions;
import dev.ramjet.client.PlainClient;
import dev.ramjet.client.RamjetClient;
import dev.ramjet.client.SecuritySettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ramjet import}: records from JSON Lines, or from a running cluster. */
@Command(
    name = "import",
    description = {
      "Load JSON Lines, or copy from Aerospike or another Ramjet.",
      "A record that is there already is left alone, so an import can be run again."
    },
    exitCodeList = {
      "0:every record is there",
      "1:some are not, or the copy differs from its source",
      "2:a bad command line, or a bad line in the file",
      Statuses.UNREACHABLE,
      Statuses.IN_DOUBT
    },
    footer = {
      "  ramjet import users.jsonl",
      "  zcat test.jsonl.gz | ramjet import - --namespace archive",
      "  ramjet import --from old:3000 --namespace test",
      "  ramjet import --from old:3000 --namespace test --replace --prune"
    })
final class ImportCommand extends Tool {
  private record Outcome(
      boolean complete,
      Loader.Tally records,
      Comparison.@Nullable Tally verification,
      List<String> indexes) {}

  @Parameters(
      arity = "0..1",
      paramLabel = "FILE",
      description = "As export writes it; - for standard input.")
  private @Nullable Path file;

  @Option(
      names = "--namespace",
      paramLabel = "NAME",
      description =
          "Where the records go. Default: the one that each line names, or the source's only one.")
  private @Nullable String namespace;

  @Option(names = "--replace", description = "Overwrite records that are there already.")
  private boolean replaces;

  @Mixin private final HostOption hosts = new HostOption();
  @Mixin private final JsonOption json = new JsonOption();

  @ArgGroup(exclusive = false, heading = "%nFrom a running cluster, which is only read:%n")
  private @Nullable Source source;

  private static final class Source {
    @Option(
        names = "--from",
        required = true,
        paramLabel = "HOST:PORT",
        split = ",",
        converter = HostOption.Address.class,
        description = "A node of the cluster to copy.")
    List<String> seeds = List.of();

    @Option(
        names = "--from-namespace",
        paramLabel = "NAME",
        description = "Default: the same as --namespace.")
    @Nullable String namespace;

    @Option(
        names = "--from-user",
        paramLabel = "NAME",
        description = "Sign in there, with the password in RAMJET_FROM_PASSWORD or as typed.")
    @Nullable String user;

    @Option(names = "--from-password-file", paramLabel = "FILE", description = "Or with this one.")
    @Nullable Path passwordFile;

    @Option(names = "--from-tls-ca", paramLabel = "FILE", description = "As --tls-ca, for there.")
    @Nullable Path authorities;

    @Option(
        names = "--from-tls-name",
        paramLabel = "NAME",
        description = "As --tls-name, for there.")
    @Nullable String tlsName;

    @Option(names = "--set", paramLabel = "NAME", description = "Default: every set.")
    @Nullable String set;

    @Option(names = "--prune", description = "Delete the records that the source does not have.")
    boolean prunes;

    @Option(
        names = "--rate",
        paramLabel = "N",
        converter = Converters.Positive.class,
        description = PaceOption.DESCRIPTION)
    @Nullable Integer recordsPerSecond;
  }

  @Override
  public Integer call() throws IOException {
    if ((file == null) == (source == null)) {
      throw mistake("name either a FILE, or a cluster with --from");
    } else if (file != null
        && !isStandardInput(file)
        && (!Files.isReadable(file) || Files.isDirectory(file))) {
      throw mistake(file + " is not a file that this user can read");
    } else if (source != null && "".equals(source.set)) {
      // With --prune, a script's variable that is unset would delete from every other set.
      throw mistake("--set is empty; name a set, or leave the option out for every set");
    }
    try (RamjetClient client = hosts.connect()) {
      Loader loader = new Loader(client, replaces, err());
      Outcome outcome = source != null ? copy(source, loader) : load(requireNonNull(file), loader);
      if (json.isWanted()) {
        printJson(outcome);
      } else {
        out()
            .println(
                ImportSummary.of(outcome.records(), outcome.verification(), outcome.indexes()));
      }
      return outcome.complete() ? ExitStatus.OK : ExitStatus.FAILED;
    }
  }

  private static boolean isStandardInput(Path path) {
    return path.toString().equals("-");
  }

  private Outcome load(Path path, Loader loader) throws IOException {
    FileImport lines = new FileImport(hosts.plain(), loader, namespace, err());
    Loader.Tally tally =
        isStandardInput(path) ? lines.fromPipe("standard input", System.in) : lines.fromFile(path);
    return new Outcome(tally.isComplete(), tally, null, List.of());
  }

  private Outcome copy(Source from, Loader loader) {
    PlainClient cluster =
        PlainClient.of(
            ClientOptions.seeds(from.seeds.toArray(String[]::new))
                .withSecurity(
                    SecurityOption.resolve(
                        new SecuritySettings(
                            from.user, from.passwordFile, from.authorities, from.tlsName),
                        "RAMJET_FROM_PASSWORD",
                        "--from-password-file")));
    String theirs =
        from.namespace != null
            ? from.namespace
            : namespace != null ? namespace : onlyNamespaceOf(cluster);
    var original = new ClusterImport.Side(cluster, theirs);
    var target =
        new ClusterImport.Side(hosts.plain(), Objects.requireNonNullElse(namespace, theirs));
    String set = Objects.requireNonNullElse(from.set, "");
    ClusterImport copy =
        new ClusterImport(
            original, target, set, PaceOption.scanOptions(from.recordsPerSecond), loader, err());
    Loader.Tally copied = copy.copy();
    Comparison.Tally verified = copy.verify(from.prunes);
    return new Outcome(
        verified.isExact(), copied, verified, IndexImport.copy(original, target, set, err()));
  }

  private String onlyNamespaceOf(PlainClient cluster) {
    List<String> names =
        NamespaceFigures.of(cluster).stream().map(NamespaceFigures::namespace).toList();
    if (names.size() != 1) {
      throw mistake(
          "choose one of the source's namespaces with --namespace: "
              + Words.printable(String.join(", ", names)));
    }
    return names.getFirst();
  }
}
