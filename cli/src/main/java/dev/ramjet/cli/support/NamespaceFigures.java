package dev.ramjet.cli.support;

import dev.ramjet.client.PlainClient;
import dev.ramjet.client.RamjetException;
import dev.ramjet.protocol.VoidTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * What a cluster says of one namespace, added up over the nodes that answer. Aerospike gives the
 * same figures under the same names.
 *
 * @param records each counted once, however many copies it has
 * @param usedBytes of all copies, as are the other sizes
 * @param time by which its records expire
 * @param recordsBySet exact while every record has as many copies as any other
 */
public record NamespaceFigures(
    String namespace,
    long records,
    long usedBytes,
    long totalBytes,
    long indexBytes,
    Instant time,
    SortedMap<String, Long> recordsBySet) {

  private static final Duration TIMEOUT = Duration.ofSeconds(10);
  private static final Pattern ESCAPE = Pattern.compile("%(\\p{XDigit}{2})");

  private record Nodes(PlainClient client, Collection<String> addresses) {}

  /** Every namespace. */
  public static List<NamespaceFigures> of(PlainClient cluster) {
    Nodes nodes = new Nodes(cluster, cluster.nodes().values());
    return namespacesOf(nodes).stream().map(namespace -> of(nodes, namespace)).toList();
  }

  /** Fails, and lists those that there are, if the cluster has no such namespace. */
  public static NamespaceFigures of(PlainClient cluster, String namespace) {
    Nodes nodes = new Nodes(cluster, cluster.nodes().values());
    List<String> known = namespacesOf(nodes);
    if (!known.contains(namespace)) {
      throw new Failure(
          ExitStatus.BAD_INPUT,
          "there is no namespace %s at %s; that cluster has %s"
              .formatted(
                  Words.quote(namespace),
                  nodes.addresses().iterator().next(),
                  Words.printable(String.join(", ", known))));
    }
    return of(nodes, namespace);
  }

  private static List<String> namespacesOf(Nodes nodes) {
    return entries(nodes, "namespaces").distinct().toList();
  }

  private static NamespaceFigures of(Nodes nodes, String namespace) {
    List<Map<String, String>> figures =
        answers(nodes, "namespace/" + namespace).map(answer -> pairsOf(answer, ";")).toList();
    long records = figure(figures, "master_objects").sum();
    double share = (double) records / Math.max(1, figure(figures, "objects").sum());
    SortedMap<String, Long> bySet = new TreeMap<>();
    entries(nodes, "sets/" + namespace)
        .map(entry -> pairsOf(entry, ":"))
        .forEach(set ->
            bySet.merge(
                unescape(set.getOrDefault("set", "")),
                figure(List.of(set), "objects").sum(),
                Long::sum));
    bySet.replaceAll((_, copies) -> Math.round(copies * share));
    return new NamespaceFigures(
        namespace,
        records,
        figure(figures, "data_used_bytes").sum(),
        figure(figures, "data_total_bytes").sum(),
        figure(figures, "index_used_bytes").sum(),
        Instant.ofEpochMilli(VoidTime.EPOCH_UNIX_MILLIS)
            .plusSeconds(figure(figures, "current_time").max().orElse(0)),
        bySet);
  }

  /** How many records a scan of a set, or of all if its name is empty, should find. */
  public long recordsIn(String set) {
    return set.isEmpty() ? records : recordsBySet.getOrDefault(set, 0L);
  }

  /** The {@code name=value} parts of an info answer, in their order. */
  public static Map<String, String> pairsOf(String answer, String separator) {
    Map<String, String> pairs = new LinkedHashMap<>();
    for (String part : answer.split(separator, 0)) {
      String[] pair = part.split("=", 2);
      if (pair.length == 2) {
        pairs.put(pair[0], pair[1]);
      }
    }
    return pairs;
  }

  /** Ramjet percent-encodes the punctuation in a set's name. */
  private static String unescape(String name) {
    return ESCAPE
        .matcher(name)
        .replaceAll(found ->
            Matcher.quoteReplacement(Character.toString(HexFormat.fromHexDigits(found.group(1)))));
  }

  private static LongStream figure(List<Map<String, String>> figures, String name) {
    return figures.stream()
        .map(node -> node.getOrDefault(name, ""))
        .filter(text -> text.matches("\\d{1,18}"))
        .mapToLong(Long::parseLong);
  }

  private static Stream<String> entries(Nodes nodes, String command) {
    return answers(nodes, command)
        .flatMap(answer -> Stream.of(answer.split(";", 0)))
        .filter(entry -> !entry.isEmpty());
  }

  /** A node that is down leaves its share out; if all are, it fails. */
  private static Stream<String> answers(Nodes nodes, String command) {
    List<String> answers = new ArrayList<>();
    RamjetException failure = null;
    for (String node : nodes.addresses()) {
      try {
        answers.add(nodes.client().info(node, command, TIMEOUT));
      } catch (RamjetException e) {
        failure = e;
      }
    }
    if (answers.isEmpty() && failure != null) {
      throw failure;
    }
    return answers.stream();
  }
}
