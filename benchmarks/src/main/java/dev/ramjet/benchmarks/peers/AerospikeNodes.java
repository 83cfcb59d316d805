package dev.ramjet.benchmarks.peers;

import com.aerospike.client.Info;
import dev.ramjet.benchmarks.servers.Site;
import dev.ramjet.benchmarks.wire.Dataset;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.agrona.CloseHelper;

/** Running nodes of Aerospike. They are pinned and tuned for a while, and then put back. */
final class AerospikeNodes implements RecordRig.Nodes {
  private static final String SERVICE = "context=service";
  private static final String NAMESPACE = "context=namespace;id=" + Dataset.NAMESPACE;

  /** Its threads block on the device, so one core needs many. */
  private static final List<String> SERVICE_TUNING = List.of("service-threads=32");

  private static final List<String> NAMESPACE_TUNING =
      List.of(
          "max-write-cache=" + (1 << 30),
          "read-page-cache=false",
          "single-query-threads=8",
          "inline-short-queries=true",
          "transaction-pending-limit=0",
          "nsup-period=0");

  /** Those that matter, and that only its config file can set. */
  private static final List<String> FIXED =
      List.of("direct-files", "filesize", "replication-factor");

  private final List<InetSocketAddress> addresses;
  private final List<ProcessHandle> processes = new ArrayList<>();
  private final List<String> namespaceTuning = new ArrayList<>(NAMESPACE_TUNING);
  private final List<AutoCloseable> undoings = new ArrayList<>();

  AerospikeNodes(List<InetSocketAddress> addresses, Site site, int cacheMib) throws IOException {
    this.addresses = addresses;
    namespaceTuning.addFirst("post-write-cache=" + ((long) cacheMib << 20));
    try {
      for (InetSocketAddress node : addresses) {
        SERVICE_TUNING.forEach(setting -> tune(node, SERVICE, setting));
        namespaceTuning.forEach(setting -> tune(node, NAMESPACE, setting));
        ProcessHandle process = Processes.listeningOn(node.getPort());
        String cpus = Processes.cpusOf(process);
        undoings.add(() -> Processes.pin(process, cpus));
        Processes.pin(process, site.cpus());
        processes.add(process);
      }
    } catch (IOException | RuntimeException e) {
      close();
      throw e;
    }
  }

  private void tune(InetSocketAddress node, String context, String setting) {
    String name = setting.substring(0, setting.indexOf('='));
    String before =
        current(node, context, name)
            .orElseThrow(() ->
                new IllegalStateException(
                    node
                        + " has no "
                        + name
                        + "; it must be Aerospike 8, with a namespace test on a device"));
    if (!before.equals(setting)) {
      set(node, context, setting);
      undoings.add(() -> set(node, context, before));
    }
  }

  /** As {@code name=value}. */
  private static Optional<String> current(InetSocketAddress node, String context, String name) {
    return Stream.of(Info.request(node, "get-config:" + context).split(";", 0))
        .map(pair -> pair.replace("storage-engine.", ""))
        .filter(pair -> pair.startsWith(name + "="))
        .findAny();
  }

  private static void set(InetSocketAddress node, String context, String setting) {
    String answer = Info.request(node, "set-config:" + context + ";" + setting);
    if (!answer.equals("ok")) {
      throw new IllegalStateException(node + " refuses " + setting + ": " + answer);
    }
  }

  @Override
  public String settings() {
    InetSocketAddress node = addresses.getFirst();
    List<String> fixed =
        FIXED.stream().flatMap(name -> current(node, NAMESPACE, name).stream()).toList();
    return Stream.of(namespaceTuning, SERVICE_TUNING, fixed)
        .flatMap(List::stream)
        .collect(Collectors.joining("`, `", Info.request(node, "build") + ": `", "`"));
  }

  @Override
  public List<InetSocketAddress> addresses() {
    return addresses;
  }

  @Override
  public List<ProcessHandle> processes() {
    return processes;
  }

  @Override
  public void close() {
    CloseHelper.closeAll(undoings);
  }
}
