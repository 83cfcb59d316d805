package dev.ramjet.cli;

import com.google.gson.Gson;
import dev.ramjet.cli.archive.Archive;
import dev.ramjet.cli.support.ExitStatus;
import dev.ramjet.cli.transfer.Nodes;
import dev.ramjet.cli.transfer.Restore;
import dev.ramjet.cli.transfer.Selection;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code ramjet restore}: a backup, into a node or a cluster of any size. */
@Command(
    name = "restore",
    description = {
      "Write a backup into a node or a cluster of any size.",
      "All its files are checked before anything is written."
    },
    footerHeading = "%nExamples:%n",
    footer = {
      "  ramjet restore /mnt/backups             the newest, into empty namespaces",
      "  ramjet restore /mnt/backups --number 3  an older one",
      "  ramjet restore /mnt/backups --check     only see that it is whole"
    },
    exitCodeListHeading = "%nExit status:%n",
    exitCodeList = {
      "0:restored, or with --check whole",
      "1:damaged, refused or not finished",
      "2:a bad command line",
      "3:no node answers"
    })
final class RestoreCommand implements Callable<Integer> {
  /**
   * What {@code --json} prints.
   *
   * @param restored what each namespace now holds; null after a mere check
   */
  private record Report(BackupSummary backup, @Nullable Map<String, Long> restored) {}

  /** At most one may be given. */
  static final class Way {
    @Option(names = "--replace", description = "Delete what the namespaces hold first.")
    private boolean replace;

    @Option(names = "--resume", description = "Go on with a restore that was cut off.")
    private boolean resume;

    @Option(names = "--check", description = "Only check the backup's files. It needs no node.")
    private boolean check;
  }

  @SuppressWarnings("NullAway.Init") // picocli sets it.
  @Spec
  private CommandSpec spec;

  @SuppressWarnings("NullAway.Init")
  @Parameters(paramLabel = "DIR", description = "The folder that was given to ramjet backup.")
  private Path folder;

  @Option(names = "--number", paramLabel = "N", description = "Which backup. Default: the newest.")
  private @Nullable Integer number;

  @Option(
      names = "--namespace",
      paramLabel = "NAME",
      split = ",",
      description = "Restore only these. Default: all.")
  private Set<String> namespaces = new TreeSet<>();

  @ArgGroup private Way way = new Way();
  @Mixin private PatienceOption patience = new PatienceOption();
  @Mixin private HostOption hosts = new HostOption();
  @Mixin private JsonOption json = new JsonOption();

  @Override
  public Integer call() throws IOException {
    PrintWriter err = spec.commandLine().getErr();
    Selection selection = Selection.checked(new Archive(folder), number, namespaces, err);
    Report report =
        new Report(
            BackupSummary.of(selection.number(), selection.manifest()),
            way.check ? null : restore(selection, err));
    spec.commandLine()
        .getOut()
        .println(json.isWanted() ? new Gson().toJson(report) : describe(report));
    return ExitStatus.OK;
  }

  private Map<String, Long> restore(Selection selection, PrintWriter err) throws IOException {
    Restore.Mode mode =
        way.replace ? Restore.Mode.REPLACE : way.resume ? Restore.Mode.RESUME : Restore.Mode.REFUSE;
    try (Nodes nodes = new Nodes(hosts.plain(), hosts.all())) {
      return new Restore(nodes, selection, patience.get(), err).run(mode);
    }
  }

  private static String describe(Report report) {
    return report.backup.describe()
        + System.lineSeparator()
        + (report.restored == null
            ? "Its files are whole."
            : "It is restored. The nodes now hold "
                + BackupSummary.describe(report.restored)
                + ".");
  }
}
