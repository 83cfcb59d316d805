package dev.ramjet.server;

import dev.ramjet.server.client.ClientPort;
import dev.ramjet.server.command.RefusalLog;
import dev.ramjet.server.command.ScanBudget;
import dev.ramjet.server.command.Services;
import dev.ramjet.server.command.Workbench;
import dev.ramjet.server.config.NodeConfig;
import dev.ramjet.server.info.InfoCommands;
import dev.ramjet.server.job.Jobs;
import dev.ramjet.server.job.Shares;
import dev.ramjet.server.membership.Membership;
import dev.ramjet.server.metrics.Meters;
import dev.ramjet.server.monitor.Monitor;
import dev.ramjet.server.monitor.Sources;
import dev.ramjet.server.namespace.Namespace;
import dev.ramjet.server.namespace.Namespaces;
import dev.ramjet.server.relay.Relays;
import dev.ramjet.server.shard.Shards;
import dev.ramjet.server.tls.Tls;
import dev.ramjet.server.users.Guard;
import java.util.List;

/** The port that clients connect to, and what each shard needs to answer them. */
record Serving(ClientPort port, List<Workbench> workbenches) {
  /** Puts it together, and has the monitor watch it. */
  static Serving of(
      NodeConfig config,
      Platform platform,
      Namespace.Home home,
      Namespaces served,
      Membership member,
      Guard guard,
      Tls tls,
      Monitor monitor) {
    Shards shards = home.shards();
    RefusalLog refusals = new RefusalLog();
    Meters meters = new Meters(shards, served, platform.wallClock());
    List<Relays> relays =
        shards.onEach(shard -> {
          Relays own = new Relays(shard, home.fabric(), member::map);
          shard.addDuty(own);
          return own;
        });
    ClientPort port =
        new ClientPort(shards, refusals, platform.machine().memoryBytes(), config.isClustered());
    Jobs jobs = new Jobs();
    InfoCommands info =
        new InfoCommands(config, member, served, shards, relays, jobs, port::figures, monitor);
    List<Workbench> workbenches =
        Workbench.forEachShard(
            new Services(
                shards,
                served,
                relays,
                guard,
                info,
                refusals,
                meters,
                new ScanBudget(),
                jobs,
                new Shares(member)));
    monitor.watch(
        new Sources(shards, served, meters, member, home.fabric(), tls, guard, port::figures));
    return new Serving(port, workbenches);
  }
}
