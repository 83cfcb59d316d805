package dev.ramjet.server.info;

import dev.ramjet.protocol.Info;
import dev.ramjet.protocol.Refusal;
import dev.ramjet.protocol.ResultCode;
import dev.ramjet.server.job.JobStatus;
import dev.ramjet.server.job.Jobs;
import java.math.BigInteger;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** {@code query-show} and {@code query-abort}. */
record JobCommands(Jobs jobs) {
  private static final String NOT_FOUND = Info.error(ResultCode.KEY_NOT_FOUND, "job not found");

  String show(InfoCommand command, BiPredicate<String, String> visible) {
    Predicate<JobStatus> shown = job -> visible.test(job.namespace(), job.set());
    return command.rest().isEmpty()
        ? jobs.all().stream()
            .filter(shown)
            .map(job -> describe(job) + ";")
            .collect(Collectors.joining())
        : jobOf(command).filter(shown).map(JobCommands::describe).orElse(NOT_FOUND);
  }

  String abort(InfoCommand command) {
    Optional<JobStatus> job = jobOf(command).filter(found -> !found.hasEnded());
    job.ifPresent(JobStatus::abort);
    return job.isPresent() ? "OK" : NOT_FOUND;
  }

  /** Clients differ in whether they print an id with a sign. */
  private Optional<JobStatus> jobOf(InfoCommand command) {
    return command.arguments(Set.of("trid", "id")).orElse(Map.of()).values().stream()
        .filter(id -> id.matches("-?\\d{1,20}"))
        .flatMap(id -> jobs.find(new BigInteger(id).longValue()).stream())
        .findAny();
  }

  private static String describe(JobStatus job) {
    boolean hasEnded = job.hasEnded();
    Refusal failure = job.failure();
    String ending =
        failure == null
            ? "ok"
            : job.isAborted() ? "user-aborted" : "abandoned-" + failure.code().code();
    return String.format(
        Locale.ROOT,
        "trid=%s:ns=%s:set=%s:job-type=%s:status=%s(%s):job-progress=%.2f:run-time=%d:recs-succeeded=%d:recs-filtered-bins=%d:recs-failed=%d:reason=%s",
        Long.toUnsignedString(job.id()),
        InfoCommand.escape(job.namespace()),
        InfoCommand.escape(job.set()),
        job.isBackground() ? "background-ops" : "basic",
        hasEnded ? "done" : "active",
        ending,
        100 * job.progress(),
        job.runTime().toMillis(),
        job.succeeded(),
        job.filtered(),
        job.failed(),
        failure == null ? "" : InfoCommand.escape(failure.reason()));
  }
}
