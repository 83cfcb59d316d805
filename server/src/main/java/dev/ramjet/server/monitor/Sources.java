package dev.ramjet.server.monitor;

import dev.ramjet.server.fabric.Fabric;
import dev.ramjet.server.membership.Membership;
import dev.ramjet.server.metrics.Meters;
import dev.ramjet.server.namespace.Namespaces;
import dev.ramjet.server.shard.Shards;
import dev.ramjet.server.tls.Tls;
import dev.ramjet.server.users.Guard;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The parts of a serving node that the monitor looks at. */
public record Sources(
    Shards shards,
    Namespaces namespaces,
    Meters meters,
    Membership membership,
    Fabric fabric,
    Tls tls,
    Guard guard,
    Supplier<ConnectionFigures> connections) {

  List<String> problems() {
    return Stream.concat(
            Stream.concat(namespaces.failure().stream(), membership.whyNotJoined().stream()),
            Stream.concat(membership.problems().stream(), tls.problems().stream()))
        .distinct()
        .toList();
  }
}
