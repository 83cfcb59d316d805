package dev.ramjet.server.info;

import dev.ramjet.cluster.control.Order;
import dev.ramjet.protocol.Info;
import dev.ramjet.protocol.ResultCode;
import dev.ramjet.server.membership.Membership;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * {@value #NAME}{@code :kind=drain;node=b;accept-loss=b,c}, which answers once the order is in the
 * map.
 */
public final class OrderCommand {
  static final String NAME = "ramjet-order";

  private OrderCommand() {}

  /** The command that gives an order. */
  public static String of(Order order) {
    return "%s:kind=%s;node=%s;accept-loss=%s"
        .formatted(
            NAME,
            order.kind().name().toLowerCase(Locale.ROOT),
            InfoCommand.escape(order.node()),
            order.acceptedLosses().stream()
                .map(InfoCommand::escape)
                .collect(Collectors.joining(",")));
  }

  static CompletableFuture<String> run(InfoCommand command, Membership membership) {
    Map<String, String> arguments =
        command.arguments(Set.of("kind", "node", "accept-loss")).orElse(Map.of());
    Optional<Order.Kind> kind =
        Stream.of(Order.Kind.values())
            .filter(each -> each != Order.Kind.AMEND)
            .filter(each -> each.name().equalsIgnoreCase(arguments.get("kind")))
            .findAny();
    if (kind.isEmpty()) {
      return CompletableFuture.completedFuture(
          Info.error(ResultCode.PARAMETER, "expected a kind of drain, remove, resume or revive"));
    }
    List<String> losses =
        Stream.of(arguments.getOrDefault("accept-loss", "").split(",", 0))
            .filter(id -> !id.isEmpty())
            .toList();
    return membership
        .order(new Order(kind.get(), arguments.getOrDefault("node", ""), losses))
        .thenApply(refusal ->
            refusal.map(reason -> Info.error(ResultCode.PARAMETER, reason)).orElse("ok"));
  }
}
