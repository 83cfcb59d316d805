package dev.ramjet.cli;

import com.google.gson.Gson;
import dev.ramjet.cli.archive.Archive;
import dev.ramjet.cli.support.ExitStatus;
import dev.ramjet.cli.transfer.Backup;
import dev.ramjet.cli.transfer.Nodes;
import dev.ramjet.cluster.replica.WritePause;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code ramjet backup}: every namespace, as it is at one moment, to a folder. */
@Command(
    name = "backup",
    description = {
      "Copy every namespace, as it is at one moment, to a folder.",
      "Clients go on meanwhile. Older backups in the folder are kept, and one that was left unfinished is resumed."
    },
    footerHeading = "%nExamples:%n",
    footer = {
      "  ramjet backup /mnt/backups                a full backup",
      "  ramjet backup /mnt/backups --incremental  what has changed since the last"
    },
    exitCodeListHeading = "%nExit status:%n",
    exitCodeList = {"0:finished", "1:not finished", "2:a bad command line", "3:no node answers"})
final class BackupCommand implements Callable<Integer> {
  /** What {@code --json} prints. */
  private record Report(BackupSummary backup, long heldMillis) {}

  @SuppressWarnings("NullAway.Init") // picocli sets it.
  @Spec
  private CommandSpec spec;

  @SuppressWarnings("NullAway.Init")
  @Parameters(paramLabel = "DIR", description = "The folder of backups. It is made if need be.")
  private Path folder;

  @Option(
      names = "--incremental",
      description = "Copy only what has changed since the newest backup in the folder.")
  private boolean incremental;

  @Option(
      names = "--max-pause",
      paramLabel = "TIME",
      defaultValue = "0.5s",
      converter = Converters.Time.class,
      description = "The longest that writes are held, up to 2s. Default: ${DEFAULT-VALUE}.")
  private Duration maxPause = Duration.ZERO;

  @Option(
      names = "--accept-loss",
      description = "Leave out records that can be neither read nor mended, and name each.")
  private boolean acceptLoss;

  @Mixin private PatienceOption patience = new PatienceOption();
  @Mixin private HostOption hosts = new HostOption();
  @Mixin private JsonOption json = new JsonOption();

  @Override
  public Integer call() throws IOException {
    if (maxPause.toMillis() < 1 || maxPause.compareTo(WritePause.LONGEST) > 0) {
      throw new ParameterException(spec.commandLine(), "--max-pause must be from 0.001s to 2s");
    }
    if (Files.exists(folder) && !Files.isDirectory(folder)) {
      throw new ParameterException(spec.commandLine(), folder + " is not a folder");
    }
    Backup.Options options = new Backup.Options(incremental, maxPause, patience.get(), acceptLoss);
    try (Nodes nodes = new Nodes(hosts.plain(), hosts.all())) {
      Backup.Result result =
          new Backup(nodes, new Archive(folder), options, spec.commandLine().getErr()).run();

      Report report =
          new Report(
              BackupSummary.of(result.number(), result.manifest()), result.held().toMillis());
      spec.commandLine()
          .getOut()
          .println(
              json.isWanted()
                  ? new Gson().toJson(report)
                  : "%s%nWrites were held for at most %d ms."
                      .formatted(report.backup.describe(), report.heldMillis));
    }
    return ExitStatus.OK;
  }
}
