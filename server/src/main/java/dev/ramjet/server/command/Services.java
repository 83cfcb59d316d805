package dev.ramjet.server.command;

import dev.ramjet.server.info.InfoCommands;
import dev.ramjet.server.job.Jobs;
import dev.ramjet.server.job.Shares;
import dev.ramjet.server.metrics.Meters;
import dev.ramjet.server.namespace.Namespaces;
import dev.ramjet.server.relay.Relays;
import dev.ramjet.server.shard.Shards;
import dev.ramjet.server.users.Guard;
import java.util.List;

/** What all calls on a node share. */
public record Services(
    Shards shards,
    Namespaces namespaces,
    List<Relays> relays,
    Guard guard,
    InfoCommands info,
    RefusalLog refusals,
    Meters meters,
    ScanBudget scans,
    Jobs jobs,
    Shares shares) {}
