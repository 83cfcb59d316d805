package dev.ramjet.client;

import dev.ramjet.protocol.ResultCode;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/** A cluster's secondary indexes and ordered sets. Each call blocks, and any thread may make it. */
public final class Indexes {
  /**
   * How an index stands on all nodes together.
   *
   * @param percentBuilt on the node that is furthest behind; queries are answered from 100
   * @param entries one for each value in each copy of a record
   */
  public record Status(int percentBuilt, long entries) {
    /** Whether every node has built it. */
    public boolean isReady() {
      return percentBuilt == 100;
    }
  }

  private final Function<String, Errand> errands;
  private final Supplier<ScanSource> source;

  Indexes(Supplier<ScanSource> source, Duration timeout) {
    this.source = source;
    errands = subject -> new Errand(source.get(), subject, timeout);
  }

  /**
   * Defines an index for the whole cluster, which then builds it in the background. It does nothing
   * if the very same is there already, so an application can call it at each start.
   *
   * @throws RamjetException {@link ErrorCode#INDEX_EXISTS} if another has its name
   */
  public void create(Index<?> index) {
    errands.apply("creation of " + index).askAny(index.namespace(), index.createCommand(), true);
  }

  /** Waits until every node has built an index. The building goes on if the time runs out. */
  public void await(Index<?> index, Duration timeout) {
    Errand errand = new Errand(source.get(), "the wait for " + index, timeout);
    for (Status now = status(errand, index); !now.isReady(); now = status(errand, index)) {
      errand.pause("it is " + now.percentBuilt() + "% built");
    }
  }

  /**
   * How far an index has been built.
   *
   * @throws RamjetException {@link ErrorCode#INDEX_NOT_FOUND} if no node has it
   */
  public Status status(Index<?> index) {
    return status(errands.apply("status of " + index), index);
  }

  private static Status status(Errand errand, Index<?> index) {
    String command = "sindex/" + index.namespace() + "/" + Index.checkName(index.name());
    // A node may hear of a new index a moment after the one that was asked to create it.
    List<Map<String, String>> nodes =
        errand.primariesOf(index.namespace()).stream()
            .map(node ->
                InfoText.pairs(errand.ask(node, command, ResultCode.INDEX_NOT_FOUND).orElse("")))
            .toList();
    if (nodes.stream().allMatch(Map::isEmpty)) {
      throw errand.fail(ErrorCode.INDEX_NOT_FOUND, "there is no such index");
    }
    return new Status(
        nodes.stream()
            .mapToInt(node -> (int) InfoText.number(node, "load_pct"))
            .min()
            .orElseThrow(),
        nodes.stream().mapToLong(node -> (long) InfoText.number(node, "entries")).sum());
  }

  /** Removes an index, if there is one of that name. The records stay. */
  public void drop(String namespace, String name) {
    String command = "sindex-delete:ns=" + namespace + ";indexname=" + Index.checkName(name);
    errands.apply("drop of " + Index.describe(namespace, name)).askAny(namespace, command, true);
  }

  /** The indexes of a namespace, built or not, by name. */
  public List<Index<Object>> list(String namespace) {
    String answer =
        errands
            .apply("list of the indexes of " + Checks.printable(namespace))
            .askAny(namespace, "sindex-list:ns=" + namespace + ";b64=true", false);
    return InfoText.entries(answer)
        .map(Index::restore)
        .sorted(Comparator.comparing(Index::name))
        .toList();
  }
}
