package dev.ramjet.benchmarks.peers;

import dev.ramjet.benchmarks.servers.LocalNodes;
import dev.ramjet.benchmarks.servers.Site;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Ramjet's nodes, which are started for the cells that need them. */
final class RamjetNodes implements RecordRig.Nodes {
  private final LocalNodes.Shape shape;
  private final LocalNodes nodes;

  RamjetNodes(Site site, int firstPort, LocalNodes.Shape shape)
      throws IOException, InterruptedException {
    this.shape = shape;
    nodes = new LocalNodes(site, firstPort, shape);
  }

  @Override
  public String settings() {
    return Stream.concat(Stream.of("threads = " + shape.shards()), shape.namespace().lines())
        .collect(Collectors.joining("`, `", "`", "`"));
  }

  @Override
  public List<InetSocketAddress> addresses() {
    return IntStream.range(0, processes().size())
        .mapToObj(node -> Site.address(nodes.port(node)))
        .toList();
  }

  @Override
  public List<ProcessHandle> processes() {
    return nodes.processes();
  }

  @Override
  public void close() {
    nodes.close();
  }
}
