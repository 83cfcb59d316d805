package dev.ramjet.server.command;

import dev.ramjet.protocol.IndexRange;
import dev.ramjet.protocol.KeyRange;
import dev.ramjet.protocol.Refusal;
import dev.ramjet.protocol.Request;
import dev.ramjet.protocol.ScanRequest;
import dev.ramjet.server.job.JobStatus;
import dev.ramjet.server.namespace.Namespace;
import dev.ramjet.server.users.Quota;
import java.util.function.Consumer;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Starts what is not a request on given keys: scans, queries, ordered scans and background jobs.
 */
final class Scans {
  private Scans() {}

  /** Passes on the call that answers a request, or returns why there is none. */
  static @Nullable Refusal start(Caller caller, Request parsed, Consumer<Call> queue) {
    Workbench home = caller.home();
    Services services = home.services();
    Namespace namespace = services.namespaces().of(parsed);
    if (namespace == null) {
      return Outcomes.NO_SUCH_NAMESPACE;
    }
    Quota quota = caller.session().quotaOf(parsed);
    ScanRequest request = new ScanRequest(parsed, quota.perSecond());
    IndexRange range = request.range();
    KeyRange keys = request.keys();
    boolean lacksIndex =
        (range != null || keys != null)
            && !IndexWalk.hasIndex(namespace.indexesOn(home.shard()), request);
    if (lacksIndex && request.isJob() && isEmpty(namespace, request.set())) {
      queue.accept(out -> {
        out.writeLast(null);
        return true;
      });
      return null;
    } else if (lacksIndex) {
      return IndexWalk.NO_INDEX;
    }
    JobStatus status = new JobStatus(request, caller.session().permit(parsed), quota);
    Refusal refusal = admit(services, request, status);
    if (refusal != null) {
      return refusal;
    }
    Consumer<@Nullable Refusal> onEnd =
        failure -> {
          services.scans().giveBack(request);
          services.jobs().end(status, failure);
        };
    if (request.isJob()) {
      queue.accept(new BackgroundJob(caller, namespace, request, status, onEnd).starter());
    } else {
      Stretch whole =
          keys != null
              ? IndexStretch.of(keys)
              : range != null
                  ? IndexStretch.of(range, request.partitionSet(), request.resumed())
                  : TagStretch.of(request.partitions());
      queue.accept(new ScanCall(caller, namespace, request, whole, status, onEnd));
    }
    return null;
  }

  private static boolean isEmpty(Namespace namespace, byte[] set) {
    return set.length > 0 && !namespace.store().holds(new UnsafeBuffer(set));
  }

  private static @Nullable Refusal admit(Services services, ScanRequest request, JobStatus status) {
    if (!services.scans().take(request)) {
      return ScanBudget.SPENT;
    }
    Refusal refusal = services.jobs().start(status);
    if (refusal != null) {
      services.scans().giveBack(request);
    }
    return refusal;
  }
}
