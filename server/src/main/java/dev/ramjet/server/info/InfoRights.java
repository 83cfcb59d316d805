package dev.ramjet.server.info;

import dev.ramjet.protocol.Handshake;
import dev.ramjet.protocol.Privilege.Kind;
import dev.ramjet.protocol.Refusal;
import dev.ramjet.server.monitor.Monitor;
import dev.ramjet.server.users.Rights;
import dev.ramjet.server.users.Session;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Who may give which info command. */
public final class InfoRights {
  private static final Refusal UNKNOWN = Refusal.invalid("unrecognized command");

  /** For what tells nothing of the data. It is answered before a node knows if there are users. */
  private static final Predicate<Rights> FINDING_NODES = _ -> true;

  private InfoRights() {}

  /** Where users sign in, a command that is not listed here is run for nobody. */
  public static @Nullable Refusal check(String text, Session session) {
    Predicate<Rights> need = needOf(InfoCommand.parse(text));
    if (FINDING_NODES.equals(need)) {
      return session.isAdmitted() ? null : Session.NOT_SIGNED_IN;
    } else if (need != null) {
      return session.check(need);
    }
    Refusal refusal = session.check(_ -> false);
    return Session.NOT_PERMITTED.equals(refusal) ? UNKNOWN : refusal;
  }

  private static @Nullable Predicate<Rights> needOf(InfoCommand command) {
    return switch (command.name()) {
      case "node",
          "build",
          "edition",
          "version",
          "features",
          "status",
          "cluster-name",
          "partitions",
          "service",
          "service-clear-std",
          "service-clear-alt",
          "service-tls-std",
          "service-tls-alt",
          "services",
          "peers-clear-std",
          "peers-clear-alt",
          "peers-tls-std",
          "peers-tls-alt",
          "cluster-stable",
          "partition-generation",
          "rebalance-generation",
          "peers-generation",
          "namespaces",
          "replicas",
          "rack-ids",
          "racks",
          Handshake.NAME ->
          FINDING_NODES;
      case NodeStatus.COMMAND,
          "statistics",
          "namespace",
          "sets",
          "sindex",
          "sindex-list",
          "sindex-exists",
          "sindex-stat",
          "udf-list",
          "query-show",
          "get-config",
          "roster" ->
          _ -> true;
      case Monitor.REPORT_COMMAND, "ramjet-hot-keys", "ramjet-slow-requests" -> Rights::maySeeKeys;
      case "truncate", "truncate-namespace" -> mayTruncate(command);
      case "sindex-create", "sindex-delete" -> rights -> rights.has(Kind.SINDEX_ADMIN);
      case "udf-put", "udf-remove" -> rights -> rights.has(Kind.UDF_ADMIN);
      case "query-abort", "truncate-undo" -> rights -> rights.has(Kind.DATA_ADMIN);
      case OrderCommand.NAME, "set-config" -> rights -> rights.has(Kind.SYS_ADMIN);
      default -> null;
    };
  }

  private static Predicate<Rights> mayTruncate(InfoCommand command) {
    Map<String, String> arguments =
        TruncateCommand.argumentsOf(command, command.name().equals("truncate-namespace"));
    return rights ->
        rights.has(
            Kind.TRUNCATE,
            arguments.getOrDefault("namespace", ""),
            arguments.getOrDefault("set", ""));
  }
}
