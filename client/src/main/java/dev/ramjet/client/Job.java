package dev.ramjet.client;

import dev.ramjet.protocol.ResultCode;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Work that the nodes do in the background. Each call blocks, and any thread may make it. */
public final class Job {
  /** How far a job has come. If the nodes differ, it is the first of these that any has. */
  public enum State {
    /** A node is still at work. */
    RUNNING,
    /** A node gave up on it, or has forgotten it, as after a restart. Records may be left. */
    FAILED,
    /** It was stopped. What it had done stays done. */
    CANCELLED,
    /** It has been through every record. */
    DONE
  }

  /**
   * A job on all its nodes together.
   *
   * @param id the nodes' name for it
   * @param set empty for the whole namespace
   * @param writes false for a scan or a query, which nodes list as jobs too
   * @param percent of its way
   * @param succeeded the records that it has changed, or returned
   * @param failed the records on which its operations failed, and that it left as they were
   * @param problem why it failed; else empty
   */
  public record Status(
      String id,
      String namespace,
      String set,
      boolean writes,
      State state,
      int percent,
      long succeeded,
      long failed,
      String problem) {}

  private final Supplier<ScanSource> source;
  private final Duration timeout;
  private final String id;
  private final List<InetSocketAddress> nodes;

  Job(Supplier<ScanSource> source, Duration timeout, String id, List<InetSocketAddress> nodes) {
    this.source = source;
    this.timeout = timeout;
    this.id = id;
    this.nodes = nodes;
  }

  /** The number by which nodes know it, and {@link Jobs#cancel} in any process. */
  public String id() {
    return id;
  }

  /** Asks each node that it was started on. */
  public Status status() {
    return status(new Errand(source.get(), "status of job " + id, timeout));
  }

  /**
   * Waits until every node is {@linkplain State#DONE done} with it. It goes on if the time runs
   * out.
   *
   * @throws WriteInDoubtException if it has failed or was cancelled, and so has changed only some
   *     records
   */
  public Status await(Duration patience) {
    Errand errand = new Errand(source.get(), "the wait for job " + id, patience);
    Status now = status(errand);
    for (; now.state() == State.RUNNING; now = status(errand)) {
      errand.pause("it is at " + now.percent() + "%, and goes on");
    }
    if (now.state() != State.DONE) {
      boolean failed = now.state() == State.FAILED;
      throw RamjetException.of(
          "job " + id,
          null,
          null,
          failed ? ErrorCode.SERVER_ERROR : ErrorCode.ABORTED,
          failed ? now.problem() : "it was cancelled",
          true);
    }
    return now;
  }

  /** Has each node stop at its next step, and returns whether any was still at work. */
  public boolean cancel() {
    return cancel(new Errand(source.get(), "cancelling of job " + id, timeout), nodes, id);
  }

  static boolean cancel(Errand errand, List<InetSocketAddress> nodes, String id) {
    boolean found = false;
    for (InetSocketAddress node : nodes) {
      found |= errand.ask(node, "query-abort:trid=" + id, ResultCode.KEY_NOT_FOUND).isPresent();
    }
    return found;
  }

  private Status status(Errand errand) {
    List<Status> parts = new ArrayList<>();
    for (InetSocketAddress node : nodes) {
      String lost = "the node at " + PlainSocket.nameOf(node) + " no longer knows it";
      parts.add(
          errand
              .ask(node, "query-show:trid=" + id, ResultCode.KEY_NOT_FOUND)
              .map(Job::parse)
              .orElseGet(() -> new Status(id, "", "", true, State.FAILED, 0, 0, 0, lost)));
    }
    return combine(parts);
  }

  /** One node's entry. */
  static Status parse(String entry) {
    Map<String, String> pairs = InfoText.pairs(entry);
    String word = pairs.getOrDefault("status", "");
    State state =
        switch (word) {
          case "done(ok)" -> State.DONE;
          case "done(user-aborted)" -> State.CANCELLED;
          default -> word.startsWith("active") ? State.RUNNING : State.FAILED;
        };
    return new Status(
        pairs.getOrDefault("trid", ""),
        InfoText.name(pairs, "ns"),
        InfoText.name(pairs, "set"),
        pairs.getOrDefault("job-type", "").startsWith("background"),
        state,
        (int) InfoText.number(pairs, "job-progress"),
        (long) InfoText.number(pairs, "recs-succeeded"),
        (long) InfoText.number(pairs, "recs-failed"),
        state == State.FAILED ? InfoText.unescape(pairs.getOrDefault("reason", word)) : "");
  }

  static Status combine(List<Status> parts) {
    Status known = Collections.max(parts, Comparator.comparing(Status::namespace));
    Status decisive = Collections.min(parts, Comparator.comparing(Status::state));
    return new Status(
        known.id(),
        known.namespace(),
        known.set(),
        known.writes(),
        decisive.state(),
        parts.stream().mapToInt(Status::percent).sum() / parts.size(),
        parts.stream().mapToLong(Status::succeeded).sum(),
        parts.stream().mapToLong(Status::failed).sum(),
        decisive.problem());
  }

  @Override
  public String toString() {
    return "job " + id;
  }
}
