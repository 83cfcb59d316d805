package dev.ramjet.cli;

import com.google.gson.Gson;
import dev.ramjet.cluster.control.Order;
import dev.ramjet.cluster.map.Member;
import dev.ramjet.server.info.NodeStatus;
import dev.ramjet.server.info.NodeStatus.OfMember;
import dev.ramjet.server.info.OrderCommand;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/**
 * {@code ramjet node}: an order to the cluster, and its progress. The cluster carries it out, so
 * the tool may be ended and run again.
 */
@Command(
    name = "node",
    sortOptions = false,
    description = {
      "Change a cluster. Adding a node is starting it.",
      "",
      "  drain ID   move its copies to the other nodes, and keep it as a member",
      "  remove ID  the same, and then forget it; it stops by itself",
      "  resume ID  take either of those back",
      "  revive     serve the partitions whose current copies are lost",
      ""
    },
    exitCodeListHeading = "%nExit status:%n",
    exitCodeList = {"0:done", "1:refused", "2:a bad command line", "3:no node answers"},
    footer = {
      "  ramjet node drain c",
      "  ramjet node remove c",
      "  ramjet node revive --accept-loss b,c"
    })
final class NodeCommand implements Callable<Integer> {
  private static final Duration ANSWER_TIMEOUT = Duration.ofSeconds(20);
  private static final Duration POLL = Duration.ofMillis(250);

  private record Outcome(boolean done, @Nullable String refusal) {}

  @SuppressWarnings("NullAway.Init") // picocli sets it.
  @Spec
  private CommandSpec spec;

  @Parameters(index = "0", paramLabel = "ACTION", description = "drain, remove, resume or revive.")
  private Order.Kind kind = Order.Kind.RESUME;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "ID",
      description = "The node's id, as ramjet status shows it.")
  private String id = "";

  @Option(
      names = "--accept-loss",
      paramLabel = "ID",
      split = ",",
      description = "Give up the writes that only these nodes hold.")
  private List<String> acceptedLosses = new ArrayList<>();

  @Mixin private HostOption hosts = new HostOption();
  @Mixin private JsonOption json = new JsonOption();

  @Override
  public Integer call() throws InterruptedException {
    if (id.isEmpty() != (kind == Order.Kind.REVIVE)) {
      throw new ParameterException(
          spec.commandLine(),
          id.isEmpty()
              ? "name the node by its id"
              : "revive takes no id; name lost nodes with --accept-loss");
    }
    try {
      NodeStatus before = ClusterStatus.askAny(hosts.plain(), hosts.all());
      // The node that was asked may be the one that leaves.
      List<String> addresses =
          Stream.concat(hosts.all().stream(), before.members().stream().map(OfMember::address))
              .distinct()
              .toList();
      String answer = give(addresses);
      if (!answer.equals("ok")) {
        return end(new Outcome(false, answer.replaceFirst("^ERROR:\\d+:", "")));
      }
      follow(addresses);
      return end(new Outcome(true, null));
    } catch (IOException e) {
      spec.commandLine().getErr().println(e.getMessage());
      return HostOption.UNREACHABLE;
    }
  }

  private String give(List<String> addresses) throws IOException {
    for (int i = 0; ; i++) {
      try {
        return InfoSocket.ask(
            hosts.plain(),
            addresses.get(i),
            OrderCommand.of(new Order(kind, id, acceptedLosses)),
            ANSWER_TIMEOUT);
      } catch (IOException e) {
        if (i == addresses.size() - 1) {
          throw e;
        }
      }
    }
  }

  private void follow(List<String> addresses) throws IOException, InterruptedException {
    String shown = "";
    while (true) {
      Optional<String> left = whatIsLeft(ClusterStatus.askAny(hosts.plain(), addresses));
      if (left.isEmpty()) {
        return;
      }
      if (!left.get().equals(shown)) {
        shown = left.get();
        spec.commandLine().getErr().println(shown);
      }
      Thread.sleep(POLL);
    }
  }

  private Optional<String> whatIsLeft(NodeStatus status) {
    OfMember node =
        status.members().stream().filter(member -> member.id().equals(id)).findAny().orElse(null);
    int arriving =
        status.members().stream()
            .filter(member -> member.health().isRunning())
            .mapToInt(OfMember::awaited)
            .sum();
    String why =
        status.namespaces().stream()
            .map(NodeStatus.OfNamespace::why)
            .filter(Objects::nonNull)
            .findFirst()
            .orElse("waiting for the map");
    if (status.mapVersion() == 0) {
      return Optional.of("waiting for node " + status.node() + " to join");
    }
    return switch (kind) {
      case AMEND -> Optional.empty();
      case REVIVE, RESUME ->
          Optional.of(arriving + " copies are being made").filter(_ -> arriving > 0);
      case DRAIN, REMOVE ->
          node == null
                  || node.role() == Member.Role.REMOVED
                  || (kind == Order.Kind.DRAIN
                      && node.role() == Member.Role.DRAINED
                      && node.copies() == 0
                      && arriving == 0)
              ? Optional.empty()
              : Optional.of("%s holds %d copies; %s".formatted(id, node.copies(), why));
    };
  }

  private int end(Outcome outcome) {
    if (json.isWanted()) {
      spec.commandLine().getOut().println(new Gson().toJson(outcome));
    } else if (outcome.done()) {
      spec.commandLine().getOut().println("done");
    } else {
      spec.commandLine().getErr().println("refused: " + outcome.refusal());
    }
    return outcome.done() ? ExitCode.OK : ExitCode.SOFTWARE;
  }
}
