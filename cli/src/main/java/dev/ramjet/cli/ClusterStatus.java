package dev.ramjet.cli;

import com.google.gson.Gson;
import dev.ramjet.cli.support.Words;
import dev.ramjet.client.PlainClient;
import dev.ramjet.cluster.map.Member;
import dev.ramjet.protocol.Info;
import dev.ramjet.protocol.ResultCode;
import dev.ramjet.server.info.NodeStatus;
import dev.ramjet.server.info.NodeStatus.OfMember;
import dev.ramjet.server.info.NodeStatus.OfNamespace;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;

/**
 * A cluster as all its nodes see it: the newest map that any has, and each one's own problems.
 *
 * @param problems none if it is healthy
 */
record ClusterStatus(
    String cluster,
    int mapVersion,
    List<String> problems,
    List<OfMember> nodes,
    List<OfNamespace> namespaces) {
  private static final Duration TIMEOUT = Duration.ofSeconds(2);

  /** The view of the first of these nodes that answers. */
  static NodeStatus askAny(PlainClient client, List<String> addresses) throws IOException {
    List<String> failures = new ArrayList<>();
    for (String address : addresses) {
      try {
        return ask(client, address);
      } catch (IOException e) {
        failures.add(String.valueOf(e.getMessage()));
      }
    }
    throw new IOException(String.join("; ", failures) + "; name a running node with --host");
  }

  private static NodeStatus ask(PlainClient client, String address) throws IOException {
    String answer = InfoSocket.ask(client, address, NodeStatus.COMMAND, TIMEOUT);
    if (!answer.startsWith("{")) {
      String notJoined = Info.error(ResultCode.PARTITION_UNAVAILABLE, "");
      throw new IOException(
          answer.startsWith(notJoined)
              ? address + ": " + Words.printable(answer.substring(notJoined.length()))
              : address + " is not a Ramjet node");
    }
    return new Gson().fromJson(answer, NodeStatus.class);
  }

  /** Asks every running member, at the address that clients are given. */
  static ClusterStatus gather(PlainClient client, List<String> addresses) throws IOException {
    NodeStatus first = askAny(client, addresses);
    Map<String, NodeStatus> views = new ConcurrentSkipListMap<>(Map.of(first.node(), first));
    SortedSet<String> problems = new ConcurrentSkipListSet<>();
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      for (OfMember member : first.members()) {
        if (member.health().isRunning() && first.members().size() > 1) {
          threads.execute(() -> askMember(client, member, views, problems));
        }
      }
    }
    NodeStatus newest =
        Collections.max(views.values(), Comparator.comparingInt(NodeStatus::mapVersion));
    List<OfMember> members =
        newest.members().stream().filter(member -> member.role() != Member.Role.REMOVED).toList();
    members.stream()
        .filter(member -> !member.health().isRunning())
        .forEach(member -> problems.add("node " + member.id() + " is down"));
    views.forEach((id, view) ->
        view.problems().forEach(problem -> problems.add("node " + id + ": " + problem)));
    List<String> ofNamespaces =
        newest.namespaces().stream().map(OfNamespace::why).filter(Objects::nonNull).toList();
    return new ClusterStatus(
        newest.cluster(),
        newest.mapVersion(),
        Stream.concat(ofNamespaces.stream(), problems.stream()).toList(),
        members,
        newest.namespaces().stream()
            .map(namespace -> withRecordsOfAll(namespace, views.values()))
            .toList());
  }

  private static void askMember(
      PlainClient client, OfMember member, Map<String, NodeStatus> views, Set<String> problems) {
    try {
      NodeStatus view = ask(client, member.address());
      if (!view.node().equals(member.id())) {
        throw new IOException(member.address() + " is node " + view.node());
      }
      views.put(member.id(), view);
    } catch (IOException e) {
      problems.add(
          "node %s: clients may not reach it: %s; check its advertise setting"
              .formatted(member.id(), e.getMessage()));
    }
  }

  private static OfNamespace withRecordsOfAll(OfNamespace one, Collection<NodeStatus> views) {
    List<OfNamespace> all =
        views.stream()
            .flatMap(view -> view.namespaces().stream())
            .filter(each -> each.name().equals(one.name()))
            .toList();
    return new OfNamespace(
        one.name(),
        one.copies(),
        one.strong(),
        one.evicts(),
        all.stream().mapToLong(OfNamespace::records).sum(),
        all.stream().mapToLong(OfNamespace::evicted).sum(),
        one.partitions(),
        one.unavailable(),
        one.shortOfCopies(),
        one.why());
  }
}
