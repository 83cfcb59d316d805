package dev.ramjet.server.monitor;

import dev.ramjet.server.config.NamespaceConfig;
import dev.ramjet.server.config.NodeConfig;
import java.util.List;

/** Says which namespaces are nearly full, and of what. A cache is meant to be. */
final class CapacityWarnings {
  /** As in the dashboard and the alert rules. */
  private static final double NEARLY_FULL = 0.85;

  private CapacityWarnings() {}

  static List<String> of(NodeConfig config, Sample sample) {
    return config.namespaces().stream()
        .filter(namespace -> !namespace.evicts())
        .map(NamespaceConfig::name)
        .filter(namespace -> sample.get(Metric.FULLNESS_RATIO, namespace) >= NEARLY_FULL)
        .map(namespace -> describe(namespace, sample))
        .toList();
  }

  private static String describe(String namespace, Sample sample) {
    double fullness = sample.get(Metric.FULLNESS_RATIO, namespace);
    boolean isOfDevices =
        sample.get(Metric.DEVICE_USED_BYTES, namespace)
                / sample.get(Metric.DEVICE_CAPACITY_BYTES, namespace)
            >= fullness;
    return "namespace %s: its %s %d%% full; delete records, or add a node or room"
        .formatted(namespace, isOfDevices ? "devices are" : "index is", Math.round(100 * fullness));
  }
}
