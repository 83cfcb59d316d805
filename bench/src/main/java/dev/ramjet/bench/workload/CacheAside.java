package dev.ramjet.bench.workload;

import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.random.RandomGenerator;

/** A mix as the user of a cache runs it: a read may miss, and its key is then written. */
public final class CacheAside implements Workload {
  private final Mix mix;
  private final OptionalLong calls;
  private final AtomicLong chosen = new AtomicLong();
  private final LongAdder misses = new LongAdder();

  /**
   * @param calls how many of the mix's, beside the writes that follow misses
   */
  public CacheAside(Mix mix, OptionalLong calls) {
    this.mix = mix;
    this.calls = calls;
  }

  @Override
  public String name() {
    return mix.name();
  }

  @Override
  public OptionalLong calls() {
    return calls;
  }

  public long misses() {
    return misses.sum();
  }

  @Override
  public Script newScript(RandomGenerator random) {
    Script ofMix = mix.newScript(random);
    return new Script() {
      private boolean missed;

      @Override
      public boolean next(Request request) {
        if (missed) {
          missed = false;
          request.set(Operation.WRITE, request.key());
          return true;
        }
        return (calls.isEmpty() || chosen.getAndIncrement() < calls.getAsLong())
            && ofMix.next(request);
      }

      @Override
      public boolean acceptsMiss() {
        misses.increment();
        missed = true;
        return true;
      }
    };
  }
}
