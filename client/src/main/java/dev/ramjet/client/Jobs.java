package dev.ramjet.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ramjet.protocol.MessageFlags;
import dev.ramjet.protocol.ResultCode;
import dev.ramjet.protocol.ScanWriter;
import dev.ramjet.protocol.Ttl;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import java.net.InetSocketAddress;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Changes many records on the nodes, in the background. Each record is changed atomically, and the
 * job as a whole is not. Of the {@link ScanOptions}, the filter, the rate and the timeout count;
 * the last only for the start. Each call blocks, and any thread may make it.
 *
 * <p>A start that may have reached a node and then fails throws {@link WriteInDoubtException},
 * which names the job.
 */
public final class Jobs {
  private static final SecureRandom IDS = new SecureRandom();

  private final Supplier<ScanSource> source;
  private final Duration timeout;

  Jobs(Supplier<ScanSource> source, Duration timeout) {
    this.source = source;
    this.timeout = timeout;
  }

  /** Starts to run operations that write on each record. The records keep their expiry. */
  public Job update(Query records, List<Operation> steps, ScanOptions options) {
    if (steps.isEmpty() || steps.stream().anyMatch(step -> step.flags != MessageFlags.WRITE)) {
      throw new IllegalArgumentException("a job needs at least one operation, and each must write");
    }
    Ops ops = Ops.join(steps.stream().map(Operation::encoded).toList()).checkCount();
    return start(records, ops, Ttl.KEEP_EXPIRY, options);
  }

  /** Starts to delete each record. */
  public Job delete(Query records, ScanOptions options) {
    return update(records, List.of(Operation.delete()), options);
  }

  /** Starts to make each record expire so long after the job has reached it. */
  public Job touch(Query records, Duration ttl, ScanOptions options) {
    return start(
        records, Operation.touch().encoded(), WriteOptions.defaults().withTtl(ttl).ttl, options);
  }

  private Job start(Query records, Ops ops, int ttl, ScanOptions options) {
    long id = IDS.nextLong(1, Long.MAX_VALUE);
    ByteBuf out = Ops.newBuffer(0);
    ScanWriter.job(out, records.namespace.getBytes(UTF_8), records.set.getBytes(UTF_8), id, ttl)
        .where(records.range)
        .filter(options.selection.packedFilter())
        .rate(options.recordsPerSecond)
        .finish(ops.count());
    ops.writeTo(out);
    Errand errand = new Errand(source.get(), "job " + id + " on " + records, options.timeout);
    List<InetSocketAddress> nodes = errand.primariesOf(records.namespace);
    errand.order(nodes, ByteBufUtil.getBytes(out));
    return new Job(source, timeout, Long.toString(id), nodes);
  }

  /**
   * The jobs of any client that are running, and those that ended last, as far as nodes know them.
   */
  public List<Job.Status> list() {
    Errand errand = new Errand(source.get(), "list of jobs", timeout);
    return everyNode(errand).stream()
        .flatMap(node -> errand.ask(node, "query-show", ResultCode.KEY_NOT_FOUND).stream())
        .flatMap(InfoText::entries)
        .map(Job::parse)
        .collect(Collectors.groupingBy(Job.Status::id, LinkedHashMap::new, Collectors.toList()))
        .values()
        .stream()
        .map(Job::combine)
        .toList();
  }

  /** As {@link Job#cancel}, for the job of any client. */
  public boolean cancel(String id) {
    if (!id.matches("\\d{1,20}")) {
      throw new IllegalArgumentException("a job's id is a number, unlike " + Checks.quote(id));
    }
    Errand errand = new Errand(source.get(), "cancelling of job " + id, timeout);
    return Job.cancel(errand, everyNode(errand), id);
  }

  private static List<InetSocketAddress> everyNode(Errand errand) {
    return errand.namespaces().stream()
        .flatMap(name -> errand.primariesOf(name).stream())
        .distinct()
        .toList();
  }
}
