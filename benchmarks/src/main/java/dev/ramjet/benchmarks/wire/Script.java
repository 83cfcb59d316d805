package dev.ramjet.benchmarks.wire;

import dev.ramjet.bench.workload.Distribution;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** Chooses each call and its key. One that serves several runs goes on where it stopped. */
public record Script(Supplier<Call> calls, LongSupplier keys) {
  /** The key that ends a run before its time is up. */
  public static final long END = -1;

  /** Each of the calls is as likely as any other. */
  public static Script atRandom(Dataset dataset, Distribution distribution, List<Call> calls) {
    SplittableRandom random = new SplittableRandom();
    return new Script(
        () -> calls.get(random.nextInt(calls.size())),
        distribution.chooser(dataset.keys(), random));
  }

  /** Makes one call on each key. */
  public static Script inOrder(Dataset dataset, Call call) {
    AtomicLong next = new AtomicLong();
    return new Script(() -> call, () -> next.get() < dataset.keys() ? next.getAndIncrement() : END);
  }
}
