package dev.ramjet.cli;

import dev.ramjet.cli.support.ExitStatus;
import dev.ramjet.cli.support.Failure;
import dev.ramjet.cli.support.TextTable;
import dev.ramjet.cli.support.Words;
import dev.ramjet.client.Job;
import dev.ramjet.client.Jobs;
import dev.ramjet.client.RamjetClient;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code ramjet jobs}: the background jobs, scans and queries of every client. */
@Command(
    name = "jobs",
    description =
        "List the background jobs, and the scans and queries that are running; or cancel one.",
    exitCodeList = {
      Statuses.DONE,
      "1:no such job is running",
      Statuses.BAD_INPUT,
      Statuses.UNREACHABLE
    },
    footer = {"  ramjet jobs", "  ramjet jobs --cancel 4120394857"})
final class JobsCommand extends Tool {
  private record Outcome(String cancelled) {}

  @Option(
      names = "--cancel",
      paramLabel = "ID",
      description = "Stop it. What it has done stays done.")
  private @Nullable String unwanted;

  @Mixin private final HostOption hosts = new HostOption();
  @Mixin private final JsonOption json = new JsonOption();

  @Override
  public Integer call() {
    try (RamjetClient client = hosts.connect()) {
      if (unwanted == null) {
        list(client.jobs());
      } else {
        cancel(client.jobs(), unwanted);
      }
    }
    return ExitStatus.OK;
  }

  private void list(Jobs jobs) {
    Stream<Job.Status> shown =
        jobs.list().stream().filter(job -> job.writes() || job.state() == Job.State.RUNNING);
    if (json.isWanted()) {
      shown.forEach(this::printJson);
    } else {
      TextTable.print(
          List.of(
              "ID",
              "NAMESPACE",
              "SET",
              "KIND",
              "STATE",
              "PROGRESS",
              "RECORDS",
              "FAILED",
              "PROBLEM"),
          shown.map(JobsCommand::cellsOf),
          out()::println);
    }
  }

  private static List<String> cellsOf(Job.Status job) {
    return List.of(
        job.id(),
        job.namespace(),
        job.set(),
        job.writes() ? "write" : "read",
        job.state().name().toLowerCase(Locale.ROOT),
        job.percent() + "%",
        Words.number(job.succeeded()),
        Words.number(job.failed()),
        job.problem());
  }

  private void cancel(Jobs jobs, String id) {
    if (!typed("--cancel", () -> jobs.cancel(id))) {
      throw new Failure(ExitStatus.FAILED, "no job " + id + " is running; see ramjet jobs");
    } else if (json.isWanted()) {
      printJson(new Outcome(id));
    } else {
      out().println("Cancelled job " + id + ".");
    }
  }
}
