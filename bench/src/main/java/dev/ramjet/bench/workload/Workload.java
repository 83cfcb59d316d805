package dev.ramjet.bench.workload;

import java.util.OptionalLong;
import java.util.random.RandomGenerator;

/** The calls of one run. */
public interface Workload {
  /** The calls of one caller, which makes them one after another. */
  interface Script {
    /** Chooses the next call, or returns false if there is none. */
    boolean next(Request request);

    /** Hears that its last read found nothing, and says whether that is allowed. */
    default boolean acceptsMiss() {
      return false;
    }
  }

  String name();

  /** How many calls it makes in all. Empty if it goes on until its time is up. */
  OptionalLong calls();

  /** A script for one of several callers that run it together. */
  Script newScript(RandomGenerator random);
}
