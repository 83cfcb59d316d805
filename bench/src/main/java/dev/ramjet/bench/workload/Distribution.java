package dev.ramjet.bench.workload;

import java.util.Locale;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;
import org.apache.commons.rng.sampling.distribution.RejectionInversionZipfSampler;

/** How often each key is chosen. */
public enum Distribution {
  UNIFORM,
  /** Key 0 is the hottest. The digest spreads the hot keys over the partitions. */
  ZIPFIAN;

  /** The same skew as YCSB's. */
  private static final double ZIPF_EXPONENT = 0.99;

  public LongSupplier chooser(int keys, RandomGenerator random) {
    return switch (this) {
      case UNIFORM -> () -> random.nextInt(keys);
      case ZIPFIAN -> {
        var ranks = RejectionInversionZipfSampler.of(random::nextLong, keys, ZIPF_EXPONENT);
        yield () -> ranks.sample() - 1L;
      }
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
