package dev.ramjet.bench;

import dev.ramjet.bench.driver.Connector;
import dev.ramjet.bench.driver.Target;
import dev.ramjet.bench.workload.Workload;
import java.util.Optional;

/**
 * One workload, through one client, against one server.
 *
 * @param server its process, if it is on this machine and its CPU time is wanted
 */
public record Trial(
    Workload workload, Connector client, Target target, Optional<ProcessHandle> server) {
  /** Tells it from the others of a comparison. */
  public String label() {
    return workload.name() + ", " + client + ", " + target.host();
  }
}
